from itertools import pairwise

import numpy as np
import pyarrow.parquet as pq
import pytest
import torch

import storytree
from storytree import StorytreeError, gpu
from storytree.boundaries import bilstm, compact, load_detector
from storytree.boundaries.passages import passages_of
from storytree.model import Model
from storytree.roundups import METHODS
from storytree.settings import EmbedderSettings
from storytree.training import bilstm as bilstm_training
from storytree.training.corpus import examples_of, grouped_folds, signal_batches
from storytree.training.recipes import Corpus, train_roundups
from support import ARTICLES, EXAMPLES, ROUNDUPS, TOPICAL, stored, write_jsonl

LABELLED, STATIC = examples_of(ARTICLES), EmbedderSettings()


def signals_of(examples):
    return next(signal_batches(examples))[0]


@pytest.fixture(scope="module")
def paper_detector(tmp_path_factory):
    return bilstm_training.train_bilstm(
        examples_of(TOPICAL), tmp_path_factory.mktemp("lstm"), STATIC, 2, 0
    )


def test_the_papers_preprocessing():
    text = (
        "A heading\n\nThe 3 old ferries left the harbour at dawn. They sank. Divers found two "
        "hulls on Monday. It rained."
    )
    passages = passages_of(signals_of(examples_of([{"text": text}])), STATIC)
    words = [
        [passages.spell(row) for row in passages.rows[a:b]]
        for a, b in pairwise(passages.word_offsets)
    ]
    assert words == [
        ["old", "ferries", "left", "harbour", "dawn"],
        ["sank", "Divers", "found", "two", "hulls", "Monday", "rained"],
    ]


def test_a_resumed_training_ends_like_an_unbroken_one(paper_detector, tmp_path, monkeypatch):
    real, calls = bilstm_training._loss, []

    def breaks_once(*arguments):
        calls.append(1)
        if len(calls) == 2:
            raise KeyboardInterrupt
        return real(*arguments)

    monkeypatch.setattr(bilstm_training, "_loss", breaks_once)
    monkeypatch.setattr(bilstm_training, "_CHECKPOINT_SECONDS", 0)
    arguments = examples_of(TOPICAL), tmp_path, STATIC, 2
    with pytest.raises(KeyboardInterrupt):
        bilstm_training.train_bilstm(*arguments, 0)
    resumed = bilstm_training.train_bilstm(*arguments, 0)
    assert len(calls) == 3
    assert all(
        np.allclose(resumed.weights[name], own, atol=1e-6)
        for name, own in paper_detector.weights.items()
    )
    with pytest.raises(StorytreeError, match="another seed"):
        bilstm_training.train_bilstm(*arguments, 1)


def test_the_gpu_path_gives_the_cpus_results(paper_detector, monkeypatch):
    """On a GPU if there is one. Otherwise the same batches and padding run on the CPU."""
    if not torch.cuda.is_available():
        for module in (bilstm, compact):
            monkeypatch.setattr(module, "required_device", lambda: "cpu")
    signals = signals_of([*LABELLED[:8], *examples_of([{"text": "Of."}])])
    for model in (Model.named(None, "boundaries"), paper_detector):
        cpu, batched = (load_detector(model, on_gpu).detect(signals) for on_gpu in (False, True))
        assert np.array(batched) == pytest.approx(np.array(cpu), abs=1e-4)


def test_a_gpu_that_is_not_there_is_an_error(monkeypatch):
    for assigned, message in (([], "gave this task no GPU"), (["93"], "GPU 93 was asked for")):
        monkeypatch.setattr(gpu, "_assigned", assigned)
        with pytest.raises(StorytreeError, match=message):
            storytree.analyze(["Rain fell."], settings={"boundaries.device": "gpu"})


@pytest.mark.parametrize("method", METHODS)
def test_each_roundup_method_trains_and_can_be_selected(method, tmp_path):
    detector = load_detector(Model.named(None, "boundaries"))
    train_roundups(Corpus.of(LABELLED * 3), method, detector, STATIC, tmp_path, 0)
    texts = [row["text"] for row in [*ROUNDUPS, *TOPICAL]]
    table = storytree.analyze([*texts, "Of."], settings={"roundups.model": str(tmp_path)})
    assert table["error"].null_count == len(table)
    scores = table["roundup_score"].to_numpy()
    assert scores[: len(ROUNDUPS)].mean() > scores[len(ROUNDUPS) :].mean()


def test_a_classifier_is_refused_with_another_detector(paper_detector):
    with pytest.raises(StorytreeError, match="another boundary model"):
        storytree.analyze(["Rain fell."], settings={"boundaries.model": str(paper_detector.folder)})


def test_folds_keep_a_series_whole():
    examples = examples_of(row | {"series": f"s{n % 7}"} for n, row in enumerate(ARTICLES))
    folds = grouped_folds(examples, 5)
    assert len({(example.group, fold) for example, fold in zip(examples, folds, strict=True)}) == 7
    assert set(folds) == set(range(5))


def test_the_default_models_retrain_from_the_command_line(cli, tmp_path):
    detector, classifier = tmp_path / "detector", tmp_path / "classifier"
    cli("train", "boundaries", EXAMPLES, "--steps", 60, "-o", detector)
    cli("train", "roundups", EXAMPLES, "--set", f"boundaries.model={detector}", "-o", classifier)
    settings = {"boundaries.model": str(detector), "roundups.model": str(classifier)}
    table = storytree.analyze([ROUNDUPS[0]["text"], TOPICAL[0]["text"]], settings=settings)
    assert table["is_roundup"].to_pylist() == [True, False]
    assert "is a model for boundaries" in cli(
        "train", "summaries", EXAMPLES, "-o", detector, code=2
    )


def test_the_summariser_learns_what_a_users_references_keep(cli, tmp_path):
    rows = [{"text": row["text"], "gist": " ".join(row["text"].split()[-50:])} for row in TOPICAL]
    cli(
        "train",
        "summaries",
        write_jsonl(tmp_path / "own.jsonl", rows[3:]),
        "--reference-column",
        "gist",
        "-o",
        tmp_path / "m",
    )
    table = storytree.analyze(
        [row["text"] for row in rows[:3]], settings={"summary.model": str(tmp_path / "m")}
    )
    assert all(
        np.mean(row["summary_sentences"]) > len(row["sentences"]) / 2 for row in table.to_pylist()
    )


def test_synthetic_roundups_follow_chois_protocol(cli, tmp_path):
    cli("synthesize", EXAMPLES, "--count", 25, "-o", tmp_path / "made")
    made, topics = (
        pq.read_table(tmp_path / "made").to_pylist(),
        {" ".join(r["text"].split()): r["topic"] for r in TOPICAL},
    )
    assert len({row["id"] for row in made}) == 25
    for row in made:
        segments = [row["text"][a:b].strip() for a, b in pairwise([*row["story_starts"], None])]
        drawn = [
            next(topic for text, topic in topics.items() if segment in text) for segment in segments
        ]
        assert 2 <= len(set(drawn)) == len(drawn) <= 10


def test_a_classifier_learns_from_stored_results(cli, tmp_path):
    rows = [
        {"id": f"{word}{n}", "text": f"The {word} was on day {n}.", "desk": word}
        for word in ("match", "vote")
        for n in range(12)
    ]
    tables, model = ("--tables", tmp_path / "t"), tmp_path / "desks"
    cli("run", write_jsonl(tmp_path / "a.jsonl", rows), "--keep", "desk", *tables)
    assert "100.0%" in cli("train", "classifier", "--label-column", "desk", "-o", model, *tables)
    assert "Classified 24" in cli("classify", "--model", model, *tables)
    cli(
        "run",
        write_jsonl(tmp_path / "a.jsonl", [{"id": "match0", "text": "The vote passed."}]),
        *tables,
    )
    assert "Classified 1 " in cli("classify", "--model", model, *tables)
    predictions = {row["id"]: row["label"] for row in stored(tmp_path / "t", "predictions")}
    assert predictions == {row["id"]: row["desk"] for row in rows} | {"match0": "vote"}
