import json
import math
import random
import subprocess
import sys
from itertools import pairwise

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import storytree
from storytree import StorytreeError, pipeline
from support import ARTICLES, ROOT, TOPICAL, read_jsonl

CASES = read_jsonl(ROOT / "tests/cases/texts.jsonl")
METHODS = ["coverage", "salient-stl", "k-center", "k-center-stl", "lead", "random"]
TEXTS = [row["text"] for row in ARTICLES]
PIECES = [
    "Mr. Fox",
    "rain fell",
    ". ",
    "? ",
    "\n",
    "\n\n",
    '"',
    "“",
    "”",
    "3.5",
    "雨。",
    "<b>",
    "&amp;",
    " ",
    "Sign up here",
]
odd_texts = st.lists(st.one_of(st.text(max_size=12), st.sampled_from(PIECES)), max_size=40).map(
    "".join
)


def sentences_of(row):
    return [row["text"][s["start_char"] : s["end_char"]] for s in row["sentences"] or []]


def check_invariants(row):
    if row["error"]:
        assert row["error"] == "empty_text"
        return
    spans = [(s["start_char"], s["end_char"]) for s in row["sentences"]]
    assert all(0 <= a < b <= len(row["text"]) for a, b in spans)
    assert all(one[1] <= two[0] for one, two in pairwise(spans))
    chosen, lines = row["summary_sentences"], row["summary"].split("\n")
    assert chosen == sorted(set(chosen))
    assert lines == [" ".join(sentences_of(row)[s].splitlines()) for s in chosen]
    assert len(set(lines)) == len(lines)
    assert all(
        math.isfinite(s["score"]) and 0 <= (s["boundary"] or 0) <= 1 for s in row["sentences"]
    )
    assert 0 <= (row["coherence"] or 0) <= 1
    assert 0 <= (row["roundup_score"] or 0) <= 1
    assert len(row["trees"]) == len(row["stories"]) >= 1
    assert row["is_roundup"] or len(row["stories"]) == 1
    assert all(story["summary"] for story in row["stories"])


def test_awkward_texts_split_as_a_reader_would():
    stated = [case for case in CASES if case.get("sentences") is not None]
    rows = storytree.analyze([case["text"] for case in stated]).to_pylist()
    wrong = [
        case["id"]
        for case, row in zip(stated, rows, strict=True)
        if sentences_of(row) != case["sentences"]
    ]
    assert wrong == []


@pytest.mark.parametrize("method", METHODS)
def test_every_text_with_a_word_gets_a_summary(method):
    texts = [case["text"] for case in CASES] + TEXTS
    for text, row in zip(
        texts,
        storytree.analyze(texts, settings={"summary.method": method}).to_pylist(),
        strict=True,
    ):
        check_invariants(row)
        assert bool(row["summary"]) == any(map(str.isalnum, text or ""))


@given(st.lists(odd_texts, max_size=5), st.sampled_from(METHODS))
def test_arbitrary_unicode_holds_the_invariants(texts, method):
    rows = storytree.analyze(texts, settings={"summary.method": method}).to_pylist()
    assert len(rows) == len(texts)
    for row in rows:
        check_invariants(row)


@pytest.mark.parametrize("method", METHODS)
def test_a_result_does_not_depend_on_its_neighbours(method):
    texts = TEXTS + [case["text"] for case in CASES]
    random.Random(1).shuffle(texts)
    settings = storytree.Settings().changed({"summary.method": method})
    together = pipeline.Pipeline(settings).analyze(texts).to_pylist()
    assert together == [
        storytree.analyze([text], settings=settings).to_pylist()[0] for text in texts
    ]


@pytest.mark.parametrize("method", METHODS)
def test_lengths(method):
    text = TOPICAL[0]["text"]
    total = len(storytree.analyze([text])["sentences"][0])
    for count in (1, 4, 11, 1000):
        assert len(storytree.summarize(text, sentences=count, method=method)) == min(count, total)
    assert len(storytree.summarize(text, ratio=0.5, method=method)) == int(total / 2 + 0.5)
    assert 50 <= len(" ".join(storytree.summarize(text, words=80, method=method)).split()) <= 80


def test_unusable_texts_get_reasons_in_their_places():
    texts = pd.Series([None, "Rain fell.", " ... ", "bad \udc80 byte", "x" * 101, float("nan")])
    errors = storytree.analyze(texts, settings={"text.max_chars": 100})["error"].to_pylist()
    assert errors == ["empty_text", None, "empty_text", "invalid_text", "too_long", "empty_text"]


def test_an_article_that_throws_is_rejected_alone(monkeypatch):
    real = pipeline.summarise

    def fussy(stories, *rest):
        if any("poison" in text for text in stories.batch.tokens.texts):
            raise ZeroDivisionError
        return real(stories, *rest)

    monkeypatch.setattr(pipeline, "summarise", fussy)
    errors = storytree.analyze([TEXTS[0], "Some poison here.", TEXTS[1]])["error"].to_pylist()
    assert errors == [None, "analysis_failed", None]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: storytree.analyze("one text"), "single string"),
        (lambda: storytree.analyze([3]), r"texts\[0\] has the type int"),
        (lambda: storytree.analyze(["a"], ["b", "c"]), "1 texts but 2 titles"),
        (lambda: storytree.summarize("a", sentences=0), "summary.sentences = 0"),
        (lambda: storytree.summarize("a", sentences=2, words=9), "keep one of them"),
        (lambda: storytree.summarize("a", method="magic"), "'magic'.*coverage"),
        (lambda: storytree.analyze(["a"], settings={"summary.sentenses": 2}), "Unknown setting"),
        (lambda: storytree.analyze(["a"], settings={"roundups.model": "nowhere"}), "nowhere"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises(StorytreeError, match=message):
        call()


def test_the_default_pipeline_needs_no_extra_and_no_spark():
    heavy = ("torch", "gensim", "nltk", "sklearn", "pyspark", "ripser")
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({heavy})); import storytree; "
        "print(storytree.summarize('It works.'))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "['It works.']\n"


def long_text(count):
    lines = [
        s
        for row in storytree.analyze([row["text"] for row in TOPICAL]).to_pylist()
        for s in sentences_of(row)
    ]
    rng = random.Random(0)
    return " ".join(
        f"{rng.choice(lines)[:-1]} and {rng.choice(lines).lower()}" for _ in range(count)
    )


@pytest.mark.parametrize("method", ["coverage", "salient-stl"])
def test_a_long_texts_summary_draws_on_all_of_it(method):
    settings = {"summary.method": method, "summary.sentences": 4, "roundups.split": False}
    row = storytree.analyze([long_text(1500)], settings=settings).to_pylist()[0]
    assert [round(s / len(row["sentences"]) * 4 - 0.5) for s in row["summary_sentences"]] == [
        0,
        1,
        2,
        3,
    ]


def test_exact_k_center_refuses_a_huge_text():
    settings = {"summary.method": "k-center", "roundups.split": False}
    assert (
        storytree.analyze([long_text(3000)], settings=settings)["error"][0].as_py()
        == "too_long_for_method"
    )


def test_a_long_batchs_slices_change_nothing(monkeypatch):
    texts = ["One.", TEXTS[0], "Two.", "Three.", *TEXTS[1:6], "Four."]
    expected = storytree.analyze(texts)
    for rows in (1, 7):
        monkeypatch.setattr("storytree.boundaries.compact.SLICE_ROWS", rows)
        assert storytree.analyze(texts).equals(expected)


def test_the_loops_give_the_same_results_as_plain_python():
    """`storytree summarize` runs them so. NumPy's scalars overflow where numba's widen."""
    rng = random.Random(0)
    texts = [*TEXTS, *(case["text"] for case in CASES if len(case["text"]) < 5000)]
    texts += ["".join(rng.choices(PIECES, k=rng.randrange(60))) for _ in range(60)]
    script = """
import json, sys, numpy, storytree.numeric.jit
storytree.numeric.jit.interpreted = True
numpy.seterr(all="ignore")
rows = storytree.analyze(json.load(sys.stdin), settings={"summary.words": 70}).to_pylist()
assert "numba" not in sys.modules
print(json.dumps(rows))
"""
    printed = subprocess.check_output(
        [sys.executable, "-c", script], input=json.dumps(texts).encode()
    )
    expected = storytree.analyze(texts, settings={"summary.words": 70}).to_pylist()
    for plain, compiled in zip(json.loads(printed), expected, strict=True):
        assert [plain[key] for key in ("summary", "stories", "error")] == [
            compiled[key] for key in ("summary", "stories", "error")
        ]
        for one, other in zip(plain["sentences"] or [], compiled["sentences"] or [], strict=True):
            assert (one["score"], one["boundary"]) == pytest.approx(
                (other["score"], other["boundary"]), abs=1e-5
            )
