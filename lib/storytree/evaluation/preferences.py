"""The Story Trees paper's preference study: a blind sheet of pairs, and what judges made of it."""

import csv
import io
import json
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import combinations, product
from pathlib import Path
from typing import Any

import numpy as np

from storytree.errors import StorytreeError, require
from storytree.evaluation.figure import Figure
from storytree.evaluation.summaries import Inputs, summaries_by
from storytree.formats.delimited import delimited_records
from storytree.numeric.hashing import hash_text
from storytree.settings import Settings
from storytree.terminal import inert_cell

_CELL_CHARS = 32_000  # Excel's cells hold no more.
Key = dict[str, Any]
Choices = dict[str, int]  # For each judged pair, 0 for summary A and 1 for B.


def write_study(
    inputs: Inputs, methods: Sequence[str], settings: Settings, sheet: Path, key_path: Path
) -> int:
    """Write the sheet and, apart, the key to it. Returns the number of pairs."""
    rng = random.Random(settings.summary.seed)
    by_method = {method: summaries_by(inputs, method, settings) for method in methods}
    key: Key = {"methods": list(methods), "summaries": [], "pairs": {}}
    rows: list[list[str]] = []
    for article, text in enumerate(inputs[0]):
        makers: dict[str, list[str]] = {}  # Identical summaries are shown once.
        for method, summaries in by_method.items():
            for summary in summaries[article]:
                makers.setdefault(summary, []).append(method)
        numbered = list(enumerate(makers, len(key["summaries"])))
        key["summaries"] += makers.values()
        pairs = [rng.sample(pair, 2) for pair in combinations(numbered, 2)]
        for (a, first), (b, second) in rng.sample(pairs, len(pairs)):
            name = f"p{hash_text(f'{text}{first}{len(rows)}{second}') % 16**10:010x}"
            key["pairs"][name] = [a, b]
            rows.append(
                [name, *(inert_cell(str(cell)[:_CELL_CHARS]) for cell in (text, first, second)), ""]
            )
    with sheet.open("x", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([["pair", "article", "summary_a", "summary_b", "better"], *rows])
    key_path.write_text(json.dumps(key))
    return len(rows)


def read_choices(name: str, sheet: str, key: Key) -> Choices:
    choices = {}
    for record in delimited_records(io.StringIO(sheet, newline=""), ("better",)):
        cells = {column.lower(): cell.strip() for column, cell in (record.fields or {}).items()}
        pair, choice = cells.get("pair"), cells.get("better")
        if pair not in key["pairs"] or choice is None:
            cause = record.detail or "its columns `pair` and `better` do not match the key"
            raise StorytreeError(
                f"{name}, line {record.line}: {cause}. Use the sheet that was written with this "
                "key."
            )
        if choice.upper() not in ("A", "B", ""):
            raise StorytreeError(
                f"{name}, line {record.line}: `better` is {choice!r}. Write A or B, or leave it "
                "empty."
            )
        if choice:
            choices[str(pair)] = "AB".index(choice.upper())
    if not choices:
        raise StorytreeError(f"{name} has no judgements. Write A or B in its column `better`.")
    return choices


def preference_figures(key: Key, judges: Mapping[str, Choices]) -> list[Figure]:
    """How often each method is preferred to each other, in percent, and the judges' agreement."""
    wins: dict[tuple[str, str], float] = dict.fromkeys(product(key["methods"], repeat=2), 0)
    for choices in judges.values():
        for pair, choice in choices.items():
            better, worse = (
                key["summaries"][key["pairs"][pair][side]] for side in (choice, 1 - choice)
            )
            for rivals in product(better, worse):
                wins[rivals] += 1
        # Methods that made the same summary share the point.
        for summary in {summary for pair in choices for summary in key["pairs"][pair]}:
            for rivals in product(key["summaries"][summary], repeat=2):
                wins[rivals] += 0.5
    figures = [
        Figure("preferred to, %", a, b, 100 * won / total, round(total))
        for (a, b), won in wins.items()
        if a != b and (total := won + wins[b, a])
    ]
    agreements = [_agreement(key, judges[a], judges[b]) for a, b in combinations(judges, 2)]
    for metric, values in zip(
        ("spearman", "same_choice"), zip(*filter(None, agreements), strict=True), strict=False
    ):
        if known := [value for value in values if not np.isnan(value)]:
            figures.append(
                Figure("agreement", "judges", metric, float(np.mean(known)), len(key["pairs"]))
            )
    return figures


def _agreement(key: Key, one: Choices, other: Choices) -> tuple[float, float] | None:
    """On pairs that both judged: the rank correlation of summaries' wins, and like choices."""
    shared = [pair for pair in one if pair in other]
    if not shared:
        return None
    summaries = sorted({summary for pair in shared for summary in key["pairs"][pair]})
    tallies = [
        Counter(key["pairs"][pair][judge[pair]] for pair in shared) for judge in (one, other)
    ]
    ranks = [[tally[summary] for summary in summaries] for tally in tallies]
    varied = all(len(set(own)) > 1 for own in ranks)
    spearman = require("scipy.stats", "evaluate").spearmanr(*ranks).statistic if varied else np.nan
    return float(spearman), float(np.mean([one[pair] == other[pair] for pair in shared]))
