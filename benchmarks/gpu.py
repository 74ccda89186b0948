"""python -m benchmarks.gpu: both detectors on this machine's GPU, against its CPU.

It needs no data and no trained BiLSTM: speed does not depend on the weights.
"""

import json
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

import numpy as np
import torch

from storytree import StorytreeError
from storytree.boundaries import Detector, load_detector
from storytree.boundaries.bilstm_network import BiLstmNetwork
from storytree.gpu import required_device
from storytree.model import Model, save_model
from storytree.training.corpus import Example, examples_of, signal_batches
from storytree.training.torch_tools import weights_of

TOLERANCE = 1e-3


def detect_all(detector: Detector, examples: list[Example]) -> tuple[float, np.ndarray]:
    """Articles a second, from text to probabilities."""
    detector.detect(next(signal_batches(examples[:20]))[0])
    started = time.perf_counter()
    found = [detector.detect(signals).if_roundup for signals, _ in signal_batches(examples)]
    return len(examples) / (time.perf_counter() - started), np.concatenate(found)


def paper_sized(folder: Path, examples: list[Example]) -> Model:
    """The paper's network with random weights, over random 300-wide vectors."""
    torch.manual_seed(0)
    words = sorted({word.strip(".,") for e in examples for word in e.article.text.split()})
    np.save(folder / "vectors.npy", torch.randn(len(words), 300).numpy())
    (folder / "words.txt").write_text("\n".join(words), "utf-8")
    card = {"width": 300, "embedder": {"kind": "gensim", "path": str(folder)}}
    return save_model(
        folder / "model", "boundaries", "bilstm", weights_of(BiLstmNetwork(300)), **card
    )


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=20_000)
    count = parser.parse_args().articles
    device = required_device()
    print(torch.cuda.get_device_name(device))
    lines = (Path(__file__).parent.parent / "examples/articles.jsonl").read_bytes().splitlines()
    texts = [json.loads(line)["text"] for line in lines]
    # Two examples joined are about as long as a news article.
    examples = examples_of(
        {"text": f"{texts[n % 30]}\n\n{texts[n // 30 % 30]}"} for n in range(count)
    )
    with tempfile.TemporaryDirectory() as scratch:
        for model in (Model.named(None, "boundaries"), paper_sized(Path(scratch), examples[:30])):
            cpu_rate, expected = detect_all(load_detector(model), examples[:100])
            gpu_rate, found = detect_all(load_detector(model, on_gpu=True), examples)
            gap = np.abs(found[: len(expected)] - expected).max()
            print(
                f"{model.method}: GPU {gpu_rate:,.0f} articles/s, CPU {cpu_rate:,.0f}; largest "
                f"gap {gap:.1e}"
            )
            if gap > TOLERANCE:
                raise SystemExit(f"The GPU's probabilities differ by more than {TOLERANCE}.")


if __name__ == "__main__":
    try:
        main()
    except StorytreeError as error:
        raise SystemExit(str(error)) from None
