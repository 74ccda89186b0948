"""The story tree, after Figure 3 of Haghighatkah et al. (LREC 2022)."""

from typing import NamedTuple

from storytree.pictures import canvas, symbols
from storytree.pictures.canvas import FAINT, INK, MUTED, PAGE_WIDTH, Block, label, moved
from storytree.pictures.layout import Branch, lay_out
from storytree.pictures.markup import Markup, join, shortened, tag
from storytree.pictures.result import Result, Story

_LEAF_ROLES = ("salient", "secondary", "leaf", "irrelevant")
_LEFT, _TOP = 18, 18
_ROOMY_SENTENCES = 40
_LISTED_SENTENCES = 12


class Picks(NamedTuple):
    """The sentences that the paper's methods choose. None where that is not known."""

    salient_stl: frozenset[int] | None = None
    k_center: frozenset[int] | None = None


class _Grid(NamedTuple):
    first: int
    rows: int
    across: int
    up: int

    def x(self, sentence: int) -> float:
        return _LEFT + (sentence - self.first + 0.5) * self.across

    def y(self, row: int) -> float:
        return _TOP + (self.rows - 1 - row) * self.up


def tree_picture(result: Result, picks: Picks, notes: list[str]) -> Markup:
    count = len(result.stories)
    panels = [tree_panel(result, story, picks, tooltips=True) for story in result.stories]
    if count > 1:
        panels = [titled(panel, f"Story {n}") for n, panel in enumerate(panels, 1)]
    width = max(PAGE_WIDTH, *(panel.width for panel in panels))
    blocks = [
        canvas.flow(panels, width, 26, 18),
        canvas.legend(legend_entries(picks), width),
        *_summary(result),
    ]
    what = "Story tree" if count == 1 else f"{count} stories"
    subtitle = f"{what}. Sentences run from left to right; the most alike join first, lowest down."
    return canvas.page(result.title or "Story tree", subtitle, blocks, notes)


def titled(panel: Block, title: str) -> Block:
    return canvas.stack([Block(64, 16, label(0, 8, title, font_weight="bold")), panel], 4)


def tree_panel(result: Result, story: Story, picks: Picks, *, tooltips: bool) -> Block:
    """One story's tree. Each sentence is a group with its position in `data-sentence`."""
    assert story.tree is not None
    roles = {position: result.sentences[position].role for position in story.sentences}
    leaves = [position for position, role in roles.items() if role in _LEAF_ROLES]
    asides = {leaf for leaf in leaves if roles[leaf] == "irrelevant"}
    layout = lay_out(leaves, story.tree.merges, asides)
    pitch = (28, 22) if len(roles) <= _ROOMY_SENTENCES else (24, 17)
    grid = _Grid(story.sentences.start, max(1, len(story.tree.merges)), *pitch)
    right, floor = _LEFT + len(roles) * grid.across, grid.y(0) + 19

    guides = "".join(f"M{grid.x(s):g} {grid.y(r):g}V{floor:g}" for s, r in layout.leaf_rows.items())
    trimmed = [branch for branch in layout.branches if branch.column in asides]
    kept = [branch for branch in layout.branches if branch.column not in asides]
    parts = [
        tag("path", d=guides, stroke=FAINT, stroke_dasharray="1 3"),
        _axes(right, floor),
        _branches(trimmed, grid, symbols.GREY, symbols.DASHES),
        _branches(kept, grid, INK, None),
        *(moved(grid.x(n.column), grid.y(n.row), symbols.node(n.salient)) for n in layout.nodes),
    ]
    # The summary's rings go first, so that none covers a neighbouring leaf.
    for position in sorted(roles, key=lambda position: position not in result.summary):
        row = layout.leaf_rows.get(position)
        symbol = _symbol(result, position, picks, is_leaf=row is not None)
        tip = tag("title", shortened(result.sentence_text(position), 300)) if tooltips else Markup()
        y = floor + 17 if row is None else grid.y(row)
        parts.append(moved(grid.x(position), y, tip, symbol, data_sentence=position))
    return Block(right + 4, floor + (35 if len(leaves) < len(roles) else 6), join(*parts))


def legend_entries(picks: Picks) -> list[tuple[Markup, str]]:
    entries = [(join(symbols.summary_ring(), symbols.leaf()), "In the summary")]
    if picks.salient_stl is not None:
        entries.append((symbols.leaf(salient_stl=True), "Salient STL's choice"))
    if picks.k_center is not None:
        entries.append((symbols.leaf(k_center=True), "k-center's choice"))
        entries.append((symbols.leaf(salient_stl=True, k_center=True), "Chosen by both"))
    return [
        *entries,
        (symbols.node(True), "Salient node: a main thread"),
        (symbols.leaf(trimmed=True), "Trimmed pair: an aside"),
        (symbols.numeral("7"), "Left out: short, repeated or clutter"),
    ]


def _symbol(result: Result, position: int, picks: Picks, *, is_leaf: bool) -> Markup:
    ring = symbols.summary_ring() if position in result.summary else Markup()
    if not is_leaf:
        return join(ring, symbols.numeral(str(position)))
    leaf = symbols.leaf(
        str(position),
        salient_stl=position in (picks.salient_stl or ()),
        k_center=position in (picks.k_center or ()),
        trimmed=result.sentences[position].role == "irrelevant",
    )
    return join(ring, leaf)


def _branches(branches: list[Branch], grid: _Grid, colour: str, dashes: str | None) -> Markup:
    lines = "".join(
        f"M{grid.x(b.column):g} {grid.y(b.bottom):g}V{grid.y(b.top):g}H{grid.x(b.trunk):g}"
        for b in branches
    )
    return tag(
        "path", d=lines, fill="none", stroke=colour, stroke_width=1.3, stroke_dasharray=dashes
    )


def _axes(right: float, floor: float) -> Markup:
    lines = f"M{_LEFT - 3} 2V{floor:g}H{right:g}"
    axes = tag("path", d=lines, fill="none", stroke=symbols.GREY, stroke_width=0.7)
    if floor < 110:
        return axes
    name = label(0, 0, "order of merging", 10, fill=MUTED, text_anchor="middle")
    return join(axes, moved(6, floor / 2, tag("g", name, transform="rotate(-90)")))


def _summary(result: Result) -> list[Block]:
    positions, lines = sorted(result.summary), []
    for position in positions[:_LISTED_SENTENCES]:
        text = canvas.paragraph(result.sentence_text(position), PAGE_WIDTH - 40)
        mark = moved(15, 16, symbols.summary_ring(), symbols.leaf(str(position)))
        height = max(32, text.height)
        body = join(mark, moved(40, (height - text.height) / 2, text.body))
        lines.append(Block(PAGE_WIDTH, height, body))
    if rest := positions[_LISTED_SENTENCES:]:
        lines.append(canvas.paragraph(f"And {len(rest)} more.", PAGE_WIDTH, fill=MUTED))
    return [titled(canvas.stack(lines, 6), "Summary")] if lines else []
