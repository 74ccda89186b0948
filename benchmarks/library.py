"""Benchmarks of the pipeline in this process, on one core."""

import cProfile
import pstats
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pyarrow.parquet as pq

import storytree
from benchmarks.corpus import Corpus
from benchmarks.peers import sumy_summary
from storytree.settings import load_settings

_STEPS = {
    "markup and language": ["take_in"],
    "words and sentences": ["read"],
    "vectors": ["embed"],
    "boundaries": ["detect"],
    "roundups": ["scores"],
    "trees": ["grow_forest", "coherence_of"],
    "summaries": ["summarise"],
    "result columns": ["result_rows"],
}


def _each(work: Callable[[list[str]], object], texts: list[str], warm_up: list[str]) -> float:
    """Microseconds for each text, after a warm-up on other texts."""
    work(warm_up)
    started = time.perf_counter()
    work(texts)
    return (time.perf_counter() - started) / len(texts) * 1e6


def against_sumy(corpus: Corpus) -> None:
    wild = pq.read_table(corpus.data / "roundups/wild.parquet")["text"].to_pylist()
    sets = {"CNN/Daily Mail": corpus.texts, "wild": [text for text in wild if text]}
    for name, texts in sets.items():
        first, rest = texts[:20], texts[20:]
        batch = _each(storytree.analyze, rest, first)
        single = _each(lambda own: list(map(storytree.summarize, own)), rest[::10], first)
        sumy = _each(lambda own: list(map(sumy_summary, own)), rest[::10], first)
        print(
            f"{name}: sumy's LexRank {sumy:,.0f} us; analyze {batch:,.0f} us, {sumy / batch:.1f} "
            f"times; summarize {single:,.0f} us, {sumy / single:.1f} times",
            flush=True,
        )


def steps(corpus: Corpus) -> None:
    storytree.analyze(corpus.texts)
    with cProfile.Profile() as profile:
        storytree.analyze(corpus.texts)
    own = {
        key[2]: row[3] for key, row in pstats.Stats(profile).stats.items() if "storytree" in key[0]
    }
    times = {step: sum(own[name] for name in names) for step, names in _STEPS.items()}
    times["boundaries"] -= times["vectors"]  # The detector is the first to ask for them.
    for step, seconds in times.items():
        print(f"{step}: {seconds / sum(times.values()):.0%}")


def methods(corpus: Corpus) -> None:
    vectors = str(corpus.data / "googlenews-44k.bin.gz")
    paper = load_settings(Path(__file__).parent.parent / "conf/paper.toml")
    minilm = {
        "embedder.kind": "sentence-transformers",
        "embedder.path": "sentence-transformers/all-MiniLM-L6-v2",
    }
    names = ("coverage", "salient-stl", "k-center", "k-center-stl", "lead", "random")
    cases = {name: ({"summary.method": name}, 2000) for name in names} | {
        "gensim vectors": ({"embedder.kind": "gensim", "embedder.path": vectors}, 2000),
        "conf/paper.toml": (paper.changed({"embedder.path": vectors}), 2000),
        "all-MiniLM-L6-v2": (minilm, 30),
    }
    for name, (settings, count) in cases.items():
        texts = corpus.texts[:count]
        each = _each(
            lambda own, settings=settings: storytree.analyze(own, settings=settings),
            texts,
            corpus.texts[-count:],
        )
        print(f"{name}: {each:,.0f} us", flush=True)
    _classifiers(corpus)
    _bilstm(corpus)


def _classifiers(corpus: Corpus) -> None:
    from storytree.boundaries import load_detector
    from storytree.model import Model
    from storytree.roundups import METHODS
    from storytree.training.corpus import examples_of, signal_batches

    rows = pq.read_table(corpus.data / "roundups/natural.parquet").to_pylist()
    detector = load_detector(Model.named(None, "boundaries"))
    embedder = storytree.Settings().embedder
    signals, examples = next(signal_batches(examples_of(rows)))
    boundaries = detector.detect(signals)
    for name, method in METHODS.items():
        texts = [example.article.text for example in examples]
        each = _each(
            lambda _, method=method: method.features(signals, boundaries, embedder), texts, []
        )
        print(f"features of {name}: {each:,.0f} us")


def _bilstm(corpus: Corpus) -> None:
    from benchmarks.gpu import detect_all, paper_sized
    from storytree.boundaries import load_detector
    from storytree.training.corpus import examples_of

    examples = examples_of({"text": text} for text in corpus.texts[:100])
    rate, _ = detect_all(load_detector(paper_sized(corpus.scratch, examples)), examples)
    print(f"the BiLSTM detector: {1e6 / rate:,.0f} us")


def long_texts(corpus: Corpus) -> None:
    table = storytree.analyze(corpus.texts[:1500]).select(["text", "sentences"]).to_pylist()
    lines = [
        row["text"][s["start_char"] : s["end_char"]] for row in table for s in row["sentences"]
    ]
    with ProcessPoolExecutor(1, get_context("spawn")) as alone:
        for count in (200, 2000, 20_000):
            seconds, megabytes = alone.submit(
                _time_long, "\n".join(lines[:count]), 20_000 // count
            ).result()
            print(f"{count:,} sentences: {seconds:.3f} s; the process's peak is {megabytes} MB")


def _time_long(text: str, turns: int) -> tuple[float, int]:
    storytree.analyze([text[:300_000]])
    started = time.perf_counter()
    for _ in range(turns):
        storytree.analyze([text])
    seconds = (time.perf_counter() - started) / turns
    peak = Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]
    return seconds, int(peak) >> 10
