import csv
import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nltk.metrics import segmentation
from rouge_score.rouge_scorer import RougeScorer
from sklearn.metrics import calinski_harabasz_score, silhouette_score
from wordfreq import word_frequency

import storytree
from storytree.evaluation.preferences import preference_figures
from storytree.evaluation.rouge import METRICS, Rouge
from storytree.evaluation.roundups import mcnemar
from storytree.evaluation.segmentation import Segmentation, window_errors
from storytree.evaluation.summaries import summaries_by
from storytree.roundups import METHODS
from storytree.roundups.baselines import relatedness, sentence_similarity
from storytree.roundups.clusters import calinski_harabasz, silhouette
from storytree.sentences import Reader
from storytree.signals import Signals
from storytree.text.intake import Article
from support import ARTICLES, EXAMPLES, TOPICAL, stored

SCORER = RougeScorer(METRICS, use_stemmer=True)
words = st.sampled_from(["run", "running", "Runs", "a", "the", "é", "7", "dying", ",", "\n", "\n"])
texts = st.lists(words, max_size=30).map(" ".join)


def rouge_score(reference, summary):
    return [score.fmeasure for score in SCORER.score(reference, summary).values()]


def figures(tables, setup):
    return {
        (row["method"], row["metric"]): row
        for row in stored(tables, "evaluations")
        if row["setup"] == setup
    }


@given(texts, texts)
def test_rouge_equals_rouge_score(reference, summary):
    assert Rouge(reference).score(summary) == pytest.approx(rouge_score(reference, summary))


@given(
    st.integers(8, 40).flatmap(
        lambda n: st.tuples(st.just(n), *[st.sets(st.integers(1, n - 1), max_size=6)] * 2)
    )
)
def test_pk_and_windowdiff_equal_nltks(case):
    n, *starts = case
    width = max(1, round(n / (len(starts[0]) + 1) / 2))
    marks = ["".join("01"[gap in own] for gap in range(1, n)) for own in starts]
    expected = segmentation.pk(*marks, width), segmentation.windowdiff(*marks, width)
    assert window_errors(
        Segmentation(n, *(np.array([0, *sorted(own)]) for own in starts))
    ) == pytest.approx(expected)


def test_mcnemar_and_relatedness_worked_by_hand():
    assert mcnemar(np.array([True] * 6), np.array([True] + [False] * 5)) == pytest.approx(2 / 32)
    left, right = np.float32([[1, 0], [0, 1]]), np.float32([[0, 1]])
    assert relatedness(left, np.array([9, 4]), right, np.array([6])) == pytest.approx(
        (4 / 2 + 4 / 1) / 2
    )


def test_a_repeated_sentence_is_as_related_as_its_words_are_informative():
    words = ["farmers", "harvest", "golden", "wheat", "barley"]
    text = f"{' '.join(words).capitalize()}. " * 2
    signals = Signals([Article(text, "", "en")], Reader())
    expected = np.mean([-np.log(word_frequency(word, "en")) for word in words])
    found = sentence_similarity(signals, None, storytree.Settings().embedder)
    assert found[0, 0] == pytest.approx(expected, rel=1e-4)


def test_random_gives_three_different_summaries():
    inputs = [TOPICAL[0]["text"], "One."], [None] * 2, [None] * 2
    assert [len(set(own)) for own in summaries_by(inputs, "random", storytree.Settings())] == [3, 1]


def test_summaries_are_scored_as_rouge_score_would(cli, tmp_path):
    cli(
        "evaluate",
        "summaries",
        EXAMPLES,
        "--methods",
        "upper,coverage,random",
        "--set",
        "summary.sentences=3",
        "--tables",
        tmp_path,
    )
    summaries = storytree.analyze(
        [r["text"] for r in ARTICLES], [r["title"] for r in ARTICLES], {"summary.sentences": 3}
    )["summary"].to_pylist()
    expected = np.mean(
        [rouge_score(row["reference"], own) for row, own in zip(ARTICLES, summaries, strict=True)],
        0,
    )
    scores, gains = figures(tmp_path, "F1"), figures(tmp_path, "gain over random")
    assert [scores["coverage", metric]["value"] for metric in METRICS] == pytest.approx(
        100 * expected
    )
    gain = gains["coverage", "rouge1"]
    assert 0 < gain["low"] < gain["value"] < gain["high"] < gains["upper", "rouge1"]["high"]


def test_table_2_has_every_method(cli, tmp_path):
    ordinary = tmp_path / "ordinary.jsonl"
    ordinary.write_text(
        "".join(
            json.dumps({"id": f"o{n}", "text": row["text"]}) + "\n"
            for n, row in enumerate(TOPICAL * 2)
        )
    )
    methods = [
        method for method in METHODS if method != "image"
    ]  # Its export is slow; see training.
    cli(
        "evaluate",
        "roundups",
        EXAMPLES,
        ordinary,
        "--folds",
        "rows",
        "--methods",
        ",".join(methods),
        "--tables",
        tmp_path / "t",
    )
    for setup in ("natural training, folds by row", "composite training"):
        table = figures(tmp_path / "t", setup)
        assert {method for method, metric in table if metric == "f1"} == set(methods)
        assert 0 < table["statistics", "p against bag-of-words"]["value"] <= 1
        assert table["statistics", "f1"]["value"] > 0.6
    assert (
        figures(tmp_path / "t", "held-out ordinary articles")["ordinary.jsonl", "flagged, %"][
            "value"
        ]
        < 20
    )


def test_boundaries_and_coherence_are_measured(cli, tmp_path):
    for task in ("boundaries", "coherence"):
        cli("evaluate", task, EXAMPLES, "--tables", tmp_path)
    scores = figures(tmp_path, "story starts")
    assert scores["compact", "pk"]["value"] < scores["texttiling", "pk"]["value"]
    assert figures(tmp_path, "real against mixed")["en", "auc"]["value"] > 0.9


def test_a_preference_study_goes_through_a_spreadsheet(cli, tmp_path):
    sheet, key_path = tmp_path / "sheet.csv", tmp_path / "sheet.key.json"
    cli("evaluate", "pairs", EXAMPLES, "--articles", 4, "--methods", "coverage,random", "-o", sheet)
    assert "random" not in sheet.read_text("utf-8-sig")
    key = json.loads(key_path.read_text())
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    judges = [tmp_path / "one.csv", tmp_path / "two.csv"]
    for path, delimiter in zip(judges, ",;", strict=True):
        with path.open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, rows[0], delimiter=delimiter)
            writer.writeheader()
            writer.writerows(
                row | {"better": "ba"["coverage" in key["summaries"][key["pairs"][row["pair"]][0]]]}
                for row in rows
            )
    cli("evaluate", "preferences", *judges, "--key", key_path, "--tables", tmp_path / "t")
    assert figures(tmp_path / "t", "preferred to, %")["coverage", "random"]["value"] == 100
    assert figures(tmp_path / "t", "agreement")["judges", "spearman"]["value"] == pytest.approx(1)
    assert "no judgements" in cli("evaluate", "preferences", sheet, "--key", key_path, code=2)


def test_methods_with_the_same_summary_share_the_point():
    key = {"methods": ["x", "y", "z"], "summaries": [["x", "y"], ["z"]], "pairs": {"p": [1, 0]}}
    matrix = {(f.method, f.metric): f.value for f in preference_figures(key, {"judge": {"p": 1}})}
    assert (matrix["x", "y"], matrix["x", "z"], matrix["z", "y"]) == (50, 100, 0)


@pytest.mark.parametrize("seed", range(8))
def test_cluster_scores_are_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    # As words do, points repeat; and one cluster has a single point.
    points = rng.normal(size=(30, 16)).astype(np.float32)[rng.integers(30, size=80)]
    labels = np.append(np.arange(79) % (seed + 1), seed + 1)
    assert silhouette(points, labels) == pytest.approx(silhouette_score(points, labels), abs=1e-4)
    assert calinski_harabasz(points, labels) == pytest.approx(
        calinski_harabasz_score(points, labels), rel=1e-4
    )
