"""The persistence diagram, after Figure 2 of Haghighatkah et al. (LREC 2022)."""

import math
import warnings

import numpy as np

from storytree.errors import require
from storytree.numeric.arrays import Floats
from storytree.pictures import canvas, symbols
from storytree.pictures.canvas import FAINT, MUTED, PAGE_WIDTH, Block, label, moved
from storytree.pictures.markup import Markup, join, tag
from storytree.pictures.result import Result, Tree
from storytree.pictures.tree import titled

_COMPONENT = tag("circle", r=3.5, fill=symbols.BLUE, fill_opacity=0.7)
_HOLE = tag("path", d="M0-6L6 5H-6Z", fill="#ffc21a", stroke=symbols.OCHRE)
_TRIMMED = tag("path", d="M-4-4H4V4H-4Z", fill=symbols.PALE_GREY, stroke=MUTED)
_LEFT, _TOP, _BOTTOM = 46, 26, 38

Interval = tuple[float, float]


def holes_of(vectors: Floats) -> list[Interval]:
    """The birth and death of each H1 class of unit vectors, under cosine distance."""
    ripser = require("ripser", "pictures")
    if len(vectors) < 4:
        return []
    distances = np.maximum(0, 1 - vectors @ vectors.T)
    np.fill_diagonal(distances, 0)
    with warnings.catch_warnings(action="ignore"):
        diagram = ripser.ripser(distances, maxdim=1, distance_matrix=True)["dgms"][1]
    return [(birth, death) for birth, death in diagram.tolist()]


def persistence_picture(
    result: Result, holes: list[list[Interval]] | None, notes: list[str]
) -> Markup:
    """`holes` has a list for each story, or is None where they are not known."""
    trees = [story.tree for story in result.stories if story.tree is not None]
    own_holes = holes or [[] for _ in trees]
    deaths = [merge.distance for tree in trees for merge in tree.merges]
    deaths += [death for own in own_holes for _, death in own]
    limit = math.ceil(4 * max([1.0, *deaths]) - 1e-4) / 4  # One scale for all stories.
    side = 400 if len(trees) == 1 else 155
    panels = [_panel(tree, own, limit, side) for tree, own in zip(trees, own_holes, strict=True)]
    if len(panels) > 1:
        panels = [titled(panel, f"Story {n}") for n, panel in enumerate(panels, 1)]
    entries = [
        (_COMPONENT, "H0: a sentence's component"),
        *([] if holes is None else [(_HOLE, "H1: a hole")]),
        (symbols.node(True), "Salient pair"),
        (_TRIMMED, "Trimmed pair"),
    ]
    subtitle = "Persistence in cosine distance. The farther from the diagonal, the longer it lasts."
    blocks = [canvas.flow(panels, PAGE_WIDTH, 16, 14), canvas.legend(entries)]
    return canvas.page(result.title or "Persistence diagram", subtitle, blocks, notes)


def _panel(tree: Tree, holes: list[Interval], limit: float, side: int) -> Block:
    floor, right, never = _TOP + side, _LEFT + side, _TOP - 18

    def place(birth: float, death: float) -> tuple[float, float]:
        return round(_LEFT + side * birth / limit, 1), round(floor - side * death / limit, 1)

    parts = []
    for tick in np.arange(0, limit + 0.01, 0.25 if side > 200 else 0.5).tolist():
        x, y = place(tick, tick)
        parts += [
            tag("path", d=f"M{x} {_TOP}V{floor}M{_LEFT} {y}H{right}", stroke=FAINT),
            label(x, floor + 12, f"{tick:g}", 10, fill=MUTED, text_anchor="middle"),
            label(_LEFT - 8, y, f"{tick:g}", 10, fill=MUTED, text_anchor="end"),
        ]
    death = tag("g", label(0, 0, "death", 11, text_anchor="middle"), transform="rotate(-90)")
    parts += [
        tag("path", d=f"M{_LEFT} {never}V{floor}H{right}", fill="none", stroke=MUTED),
        tag(
            "path",
            d=f"M{_LEFT} {floor}L{right} {_TOP}M{_LEFT} {never}H{right}",
            stroke=symbols.GREY,
            stroke_dasharray=symbols.DASHES,
        ),
        label(_LEFT - 8, never, "∞", 13, fill=MUTED, text_anchor="end"),
        label(_LEFT + side / 2, floor + 29, "birth", 11, text_anchor="middle"),
        moved(6, _TOP + side / 2, death),
        moved(_LEFT, never, _COMPONENT),
        *(moved(*place(0, merge.distance), _COMPONENT) for merge in tree.merges),
        *(moved(*place(*hole), _HOLE) for hole in holes),
        *(
            moved(*place(pair.birth, pair.death), symbols.node(True) if pair.salient else _TRIMMED)
            for pair in tree.pairs
        ),
    ]
    return Block(right + 10, floor + _BOTTOM, join(*parts))
