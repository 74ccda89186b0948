"""The figures for the whole corpus."""

from collections.abc import Sequence

import pycountry

from storytree.pictures.canvas import MUTED, Block, label, svg
from storytree.pictures.markup import Markup, join, tag
from storytree.report.facts import MAX_RUNS, Corpus, Run
from storytree.schema import REASONS

_LISTED_LANGUAGES = 6


def overview(corpus: Corpus) -> Markup:
    cards = _roundups(corpus), _coherence(corpus.coherence), _languages(corpus), _rejects(corpus)
    return join(tag("div", *cards, class_="cards"), _runs(corpus.runs))


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def language_name(code: str | None) -> str:
    if not code:
        return "Unknown language"
    language = pycountry.languages.get(alpha_2=code)
    return language.name.partition(" (")[0] if language else code


def _card(heading: str, *content: Markup) -> Markup:
    return tag("section", tag("h2", heading), *content, class_="card")


def _note(text: str) -> Markup:
    return tag("p", text, class_="note")


def _roundups(corpus: Corpus) -> Markup:
    roundups, single, unjudged = (corpus.roundups[key] for key in (True, False, None))
    rows = [("One story", single), ("Roundup", roundups), ("Not judged", unjudged)]
    judged = roundups + single
    return _card(
        "Roundups",
        tag("p", f"{roundups / judged:.1%}" if judged else "–", class_="figure"),
        _note(f"of {counted(judged, 'judged article')}"),
        _bars([row for row in rows if row[1]]),
    )


def _coherence(counts: list[int]) -> Markup:
    step, floor, parts = 240 / len(counts), 88, []
    for place, count in enumerate(counts):
        height = max(1, 84 * count / max(counts)) if count else 0
        span = f"{place / len(counts):.2f} to {(place + 1) / len(counts):.2f}"
        tip = tag("title", f"{span}: {counted(count, 'article')}")
        x = 6 + place * step
        parts.append(tag("rect", tip, x=x, y=floor - height, width=step - 1, height=height))
    ticks = [
        label(6 + 60 * n, floor + 11, f"{n / 4:g}", 10, fill=MUTED, text_anchor="middle")
        for n in range(5)
    ]
    axis = tag("path", d=f"M6 {floor}h240", stroke=MUTED)
    peak = counts.index(max(counts)) / len(counts)
    commonest = f"Most often {peak:.2f} to {peak + 1 / len(counts):.2f}." if any(counts) else ""
    chart = svg(Block(252, 106, join(*parts, axis, *ticks)), f"Articles by coherence. {commonest}")
    return _card("Coherence", chart, _note(f"How well a text hangs together. {commonest}"))


def _languages(corpus: Corpus) -> Markup:
    rows = _largest_first([(language_name(code), n) for code, n in corpus.languages.items()])
    if len(rest := rows[_LISTED_LANGUAGES:]) > 1:
        rows[_LISTED_LANGUAGES:] = [(f"{len(rest)} others", sum(count for _, count in rest))]
    return _card("Languages", _bars(rows))


def _rejects(corpus: Corpus) -> Markup:
    if not corpus.rejects:
        return _card("Rejects", _note("No row was rejected."))
    bars = _bars(_largest_first(list(corpus.rejects.items())))
    return _card("Rejects", bars, _note("Rows that could not be used, over all runs."))


def _largest_first(rows: list[tuple[str, int]]) -> list[tuple[str, int]]:
    return sorted(rows, key=lambda row: (-row[1], row[0]))


def _bars(rows: Sequence[tuple[str, int]]) -> Markup:
    total = sum(count for _, count in rows)
    lines = (
        tag(
            "tr",
            tag("th", name, scope="row", title=REASONS.get(name)),
            tag("td", tag("progress", value=100 * count / total, max=100, aria_hidden="true")),
            tag("td", f"{count:,}"),
        )
        for name, count in rows
    )
    return tag("table", *lines, class_="bars")


def _runs(runs: list[Run]) -> Markup:
    names = ["Run", "Started (UTC)", *map(str.capitalize, Run._fields[2:])]
    head = tag("tr", *(tag("th", name, scope="col") for name in names))
    rows = (tag("tr", *(tag("td", _cell(value)) for value in run)) for run in runs)
    table = tag("table", tag("thead", head), tag("tbody", *rows))
    heading = "Runs" if len(runs) < MAX_RUNS else f"The latest {MAX_RUNS} runs"
    return _card(heading, tag("div", table, class_="runs", tabindex=0))


def _cell(value: object) -> str:
    return f"{value:,}" if isinstance(value, int) else str(value or "–")
