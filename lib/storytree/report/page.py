"""Puts the page together, with a policy that admits only its own style and script."""

import base64
import hashlib
from importlib.resources import files
from string import Template

from storytree.pictures.canvas import Block, moved, svg
from storytree.pictures.markup import Markup, join, tag
from storytree.pictures.tree import Picks, legend_entries
from storytree.report.article import list_entry
from storytree.report.facts import MAX_BYTES, Corpus, Selection
from storytree.report.overview import counted, overview


def report_page(corpus: Corpus, selection: Selection) -> tuple[str, int]:
    """The HTML, and the number of articles that it has room for."""
    entries, size = [], 0
    for row in selection.rows:
        entry = list_entry(row)
        size += len(entry.encode())
        if size > MAX_BYTES:
            break
        entries.append(entry)
    style, script = _asset("report.css"), _asset("report.js")
    page = Template(_asset("report.html")).substitute(
        style=style,
        style_hash=_hash(style),
        script=script,
        script_hash=_hash(script),
        total=counted(corpus.languages.total(), "article"),
        overview=overview(corpus),
        scope=_scope(selection, len(entries)),
        entries=join(*entries),
        legend=_legend(),
    )
    return page, len(entries)


def _scope(selection: Selection, shown: int) -> Markup:
    total = counted(selection.matches, "article")
    amount = f"A sample of {shown:,} from {total}" if shown < selection.matches else total
    condition = join(" where ", tag("code", selection.where)) if selection.where else ""
    is_full = shown < len(selection.rows)
    return join(amount, condition, ". More would make this file too large." if is_full else ".")


def _legend() -> Markup:
    entries = (
        tag("li", svg(Block(34, 34, moved(17, 17, symbol)), "Symbol"), text)
        for symbol, text in legend_entries(Picks())
    )
    return join(*entries)


def _asset(name: str) -> str:
    return files("storytree.report").joinpath(name).read_text("utf-8")


def _hash(source: str) -> str:
    return base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()
