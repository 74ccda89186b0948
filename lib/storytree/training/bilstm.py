"""Trains the paper's detector. It saves checkpoints as it goes, and resumes from the last."""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save_file

from storytree.boundaries.bilstm import network_inputs
from storytree.boundaries.bilstm_network import BiLstmNetwork
from storytree.boundaries.passages import passages_of
from storytree.errors import StorytreeError
from storytree.model import Model, save_model
from storytree.numeric.hashing import hash_text
from storytree.progress import progress_bar
from storytree.sentences import Reader
from storytree.settings import EmbedderSettings
from storytree.signals import Signals
from storytree.training.choi import ChoiProtocol
from storytree.training.corpus import Example, start_sentences
from storytree.training.torch_tools import weights_of

CHECKPOINT = "checkpoint.safetensors"
_ARTICLES, _RATE, _CHECKPOINT_SECONDS = 8, 1e-3, 60


def train_bilstm(
    examples: Sequence[Example], folder: Path, embedder: EmbedderSettings, steps: int, seed: int
) -> Model:
    """Learn from the examples with known story starts or, if none has any, from Choi's protocol."""
    torch.manual_seed(seed)
    draw, reader = _source(examples), Reader()
    width = passages_of(Signals([examples[0].article], reader), embedder).table.shape[1]
    device = "cuda" if torch.cuda.is_available() else "cpu"
    network = BiLstmNetwork(width).to(device)
    optimiser = torch.optim.Adam(network.parameters(), fused=True)
    recipe = str(hash_text(f"{seed} {embedder} {[example.group for example in examples]}"))
    done, saved_at = _resume(network, optimiser, folder / CHECKPOINT, recipe), time.monotonic()
    with progress_bar() as bar:
        task = bar.add_task("Training", total=steps, completed=done)
        for step in range(done, steps):
            # A step's articles depend on its number alone, so a resumed run learns the same.
            batch = [draw(f"{seed} {step} {row}") for row in range(_ARTICLES)]
            loss = _loss(network, batch, reader, embedder, device)
            optimiser.param_groups[0]["lr"] = _RATE * min(
                (step + 1) / 50, 1, 4 * (1 - step / steps)
            )
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()
            bar.update(task, advance=1, description=f"Training, loss {loss.item():.3f}")
            if step + 1 == steps or time.monotonic() > saved_at + _CHECKPOINT_SECONDS:
                _save(network, optimiser, folder / CHECKPOINT, recipe, step + 1)
                saved_at = time.monotonic()
    card = {"width": width, "embedder": embedder.model_dump(), "steps": max(steps, done)}
    return save_model(folder, "boundaries", "bilstm", weights_of(network), **card)


def _source(examples: Sequence[Example]) -> Callable[[str], Example]:
    if marked := [example for example in examples if example.starts]:
        return lambda seed: random.Random(seed).choice(marked)
    return ChoiProtocol([example for example in examples if not example.is_roundup]).roundup


def _loss(
    network: BiLstmNetwork,
    batch: list[Example],
    reader: Reader,
    embedder: EmbedderSettings,
    device: str,
) -> torch.Tensor:
    signals = Signals([example.article for example in batch], reader)
    passages = passages_of(signals, embedder)
    if not len(passages.sentences):
        raise StorytreeError(
            "The word vectors know no word of these articles. Check embedder.path."
        )
    ends = np.zeros(len(passages.sentences), np.int64)
    for article, example in enumerate(batch):
        starts = start_sentences(signals.batch, article, example.starts or ())
        holders = np.searchsorted(
            passages.sentences, signals.batch.offsets[article] + starts, "right"
        )
        ends[holders - 2] = 1
    ends[passages.offsets[1:] - 1] = -100  # An article's own end is no boundary: left out.
    logits = network(*network_inputs(passages, np.unique(passages.offsets), device))
    targets = torch.from_numpy(ends).to(device)
    return torch.nn.functional.cross_entropy(logits, targets, reduction="sum") / len(ends)


def _save(
    network: BiLstmNetwork, optimiser: torch.optim.Adam, path: Path, recipe: str, step: int
) -> None:
    tensors = {f"network/{name}": tensor for name, tensor in network.state_dict().items()}
    for parameter, state in optimiser.state_dict()["state"].items():
        tensors |= {f"{parameter}/{name}": tensor for name, tensor in state.items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    copies = {name: tensor.cpu().clone() for name, tensor in tensors.items()}
    save_file(copies, path.with_suffix(".part"), {"recipe": recipe, "step": str(step)})
    path.with_suffix(".part").replace(path)


def _resume(network: BiLstmNetwork, optimiser: torch.optim.Adam, path: Path, recipe: str) -> int:
    if not path.exists():
        return 0
    groups: dict[str, dict[str, torch.Tensor]] = {}
    with safe_open(path, "pt") as checkpoint:
        saved = checkpoint.metadata()
        for key in checkpoint.keys():  # noqa: SIM118 (it is no dict)
            group, _, name = key.partition("/")
            groups.setdefault(group, {})[name] = checkpoint.get_tensor(key)
    if saved["recipe"] != recipe:
        raise StorytreeError(
            f"{path} comes from other articles, vectors or another seed. Choose another folder."
        )
    network.load_state_dict(groups.pop("network"))
    state = {int(parameter): tensors for parameter, tensors in groups.items()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": state})
    return int(saved["step"])
