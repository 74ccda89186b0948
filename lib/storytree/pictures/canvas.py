"""Blocks of SVG, and the ways to arrange them on a page."""

import textwrap
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from storytree.pictures.markup import Markup, Value, join, shortened, tag

INK, MUTED, FAINT, WHITE = "#1f2328", "#646b75", "#e3e6ea", "#fff"
FONTS = "Helvetica, Arial, 'Liberation Sans', 'DejaVu Sans', sans-serif"
PAGE_WIDTH = 680
_MARGIN = 22
_LETTER = 0.56  # In ems. SVG cannot wrap or measure text, so this allows for a wide font.


class Block(NamedTuple):
    width: float
    height: float
    body: Markup


def label(x: float, y: float, text: str, size: float = 12, **attributes: Value) -> Markup:
    """Text that is centred vertically on `y`."""
    return tag("text", text, x=x, y=y + 0.35 * size, font_size=size, **attributes)


def moved(x: float, y: float, *children: Markup, **attributes: Value) -> Markup:
    return tag("g", *children, transform=f"translate({x:g} {y:g})", **attributes)


def text_width(text: str, size: float) -> float:
    wide = sum(unicodedata.east_asian_width(character) in "WF" for character in text)
    capitals = sum(map(str.isupper, text))
    return size * (wide + _LETTER * (len(text) - wide + 0.25 * capitals))


def paragraph(text: str, width: float, size: float = 12, lines: int = 3, **style: Value) -> Block:
    text = shortened(text, 1000)
    columns = int(width * len(text) / text_width(text, size)) if text else 1
    rows = [shortened(text, columns)] if lines == 1 else textwrap.wrap(text, columns)
    if len(rows) > lines:
        rows[lines - 1 :] = [shortened(" ".join(rows[lines - 1 :]), columns)]
    # The isolate lets right-to-left text keep its order while the line stays left-aligned.
    rows = [row if row.isascii() else f"\u2068{row}\u2069" for row in rows]
    pitch = round(1.4 * size)
    body = (label(0, (n + 0.5) * pitch, row, size, **style) for n, row in enumerate(rows))
    return Block(width, pitch * len(rows), join(*body))


def stack(blocks: Sequence[Block], gap: float) -> Block:
    top, parts = 0.0, []
    for block in blocks:
        parts.append(moved(0, top, block.body))
        top += block.height + gap
    return Block(max(block.width for block in blocks), top - gap, join(*parts))


def flow(blocks: Sequence[Block], width: float, gap: float, row_gap: float) -> Block:
    """Side by side, in as many rows as `width` calls for."""
    rows: list[Block] = []
    for block in blocks:
        if rows and (left := rows[-1].width + gap) + block.width <= width:
            row = rows.pop()
            body = join(row.body, moved(left, 0, block.body))
            block = Block(left + block.width, max(row.height, block.height), body)
        rows.append(block)
    return stack(rows, row_gap)


def legend(entries: Sequence[tuple[Markup, str]], width: float = PAGE_WIDTH) -> Block:
    """Each symbol is drawn around the origin."""
    blocks = [
        Block(34 + text_width(text, 11), 30, moved(15, 15, symbol, label(20, 0, text, 11)))
        for symbol, text in entries
    ]
    return flow(blocks, width, 10, 0)


def svg(block: Block, description: str) -> Markup:
    width, height = round(block.width), round(block.height)
    return tag(
        "svg",
        block.body,
        xmlns="http://www.w3.org/2000/svg",
        width=width,
        height=height,
        viewBox=f"0 0 {width} {height}",
        role="img",
        aria_label=description,
        font_family=FONTS,
        fill=INK,
        direction="ltr",
    )


def page(title: str, subtitle: str, blocks: Sequence[Block], notes: Sequence[str]) -> Markup:
    """A whole picture. It brings its own white sheet, and so is legible on a dark page."""
    heading = [
        paragraph(title, PAGE_WIDTH - 40, 16, 2, font_weight="bold"),
        paragraph(subtitle, PAGE_WIDTH, fill=MUTED),
    ]
    footer = [paragraph(note, PAGE_WIDTH, 11, fill=MUTED) for note in notes]
    content = stack([stack(heading, 3), *blocks, *footer], 14)
    width, height = content.width + 2 * _MARGIN, content.height + 2 * _MARGIN
    sheet = tag("rect", width=width, height=height, rx=8, fill=WHITE)
    body = join(sheet, moved(_MARGIN, _MARGIN, content.body))
    return svg(Block(width, height, body), f"{shortened(title, 200)}. {subtitle}")
