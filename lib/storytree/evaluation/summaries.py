"""Scores summarisers against references, with paired bootstrap intervals."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any, get_args

import numpy as np
import pyarrow as pa

from storytree.evaluation.figure import Figure
from storytree.evaluation.rouge import METRICS, Rouge
from storytree.numeric.arrays import Floats
from storytree.pipeline import Strings, pipeline_for
from storytree.settings import Method, Settings

METHODS = ("upper", *get_args(Method))
RANDOM_SUMMARIES = 3
_RANDOM_TRIES, _RESAMPLES = 12, 1000
Inputs = tuple[Strings, Strings, Strings]  # Texts, titles and languages.


def _analyse(inputs: Inputs, method: str, settings: Settings, seed: int = 0) -> pa.Table:
    changes: dict[str, Any] = {
        "summary.method": method,
        "summary.seed": (settings.summary.seed + seed) % 2**63,
    }
    if method != "coverage":
        changes["summary.model"] = None
    if method == "lead":  # The published baseline knows nothing of roundups.
        changes["roundups.split"] = False
    return pipeline_for(settings.changed(changes)).analyze(*inputs)


def summaries_by(inputs: Inputs, method: str, settings: Settings) -> list[list[str]]:
    """Each text's summary; three different ones for `random`; none if the text is unusable."""
    summaries = _analyse(inputs, method, settings)["summary"].to_pylist()
    found = [[summary] if summary else [] for summary in summaries]
    for seed in range(1, _RANDOM_TRIES if method == "random" else 0):
        rows = [row for row, own in enumerate(found) if 0 < len(own) < RANDOM_SUMMARIES]
        texts, titles, languages = ([column[row] for row in rows] for column in inputs)
        again = _analyse((texts, titles, languages), method, settings, seed)["summary"].to_pylist()
        for row, summary in zip(rows, again, strict=True):
            found[row] += [summary] * (summary not in found[row])
    return found


def score_articles(
    inputs: Inputs,
    references: Strings,
    methods: Sequence[str],
    settings: Settings,
    min_sentences: int = 1,
) -> Floats:
    """Articles by methods by METRICS. NaN throughout for an article that any method cannot use."""
    rouges = [Rouge(reference or "") for reference in references]
    # The paper's own k, and the number of sentences, cost one more pass.
    rows = cache(lambda: _analyse(inputs, "random", settings))
    scores = np.full((len(rouges), len(methods), len(METRICS)), np.nan)
    for place, method in enumerate(methods):
        found = (
            _upper(rows(), rouges) if method == "upper" else summaries_by(inputs, method, settings)
        )
        for row, summaries in enumerate(found):
            if summaries and not rouges[row].is_empty:
                scores[row, place] = np.mean([rouges[row].score(s) for s in summaries], 0)
    scores[np.isnan(scores).any((1, 2))] = np.nan
    if min_sentences > 1:
        sizes = rows()["sentences"].combine_chunks().value_lengths().fill_null(0).to_numpy()
        scores[sizes < min_sentences] = np.nan
    return scores


def _upper(table: pa.Table, rouges: list[Rouge]) -> Iterator[list[str]]:
    rows = table.select(["text", "sentences", "summary_sentences"]).to_pylist()
    for row, rouge in zip(rows, rouges, strict=True):
        spans = row["sentences"] or []
        lines = [" ".join(row["text"][s["start_char"] : s["end_char"]].split()) for s in spans]
        best = rouge.greedy_best(lines, len(row["summary_sentences"] or []))
        yield ["\n".join(lines[sentence] for sentence in best)] if best else []


def rouge_figures(
    sums: Floats, counts: Floats, methods: Sequence[str], baseline: str
) -> list[Figure]:
    """Means and gains over the baseline, in percent, from groups' summed scores and sizes."""
    rng, flat = np.random.default_rng(0), sums.reshape(len(sums), -1)
    draws = rng.multinomial(len(sums), np.full(len(sums), 1 / len(sums)), _RESAMPLES)
    draws = np.vstack([np.ones(len(sums)), draws])  # The first is the sample itself.
    means = (100 * draws @ flat / (draws @ counts)[:, None]).reshape(-1, *sums.shape[1:])
    gains = means - means[:, [methods.index(baseline)]]
    return [
        Figure(
            setup,
            method,
            metric,
            float(values[0, m, k]),
            int(counts.sum()),
            *np.percentile(values[1:, m, k], [2.5, 97.5]).tolist(),
        )
        for setup, values in (("F1", means), (f"gain over {baseline}", gains))
        for m, method in enumerate(methods)
        for k, metric in enumerate(METRICS)
        if values is means or method != baseline
    ]
