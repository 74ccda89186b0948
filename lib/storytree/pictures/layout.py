"""Places a story tree as the paper does: a column for each sentence, a row for each merge."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from storytree.pictures.result import Merge


class Branch(NamedTuple):
    """Rises in `column` from row `bottom` to row `top`, and there turns to the column `trunk`."""

    column: int
    bottom: int
    top: int
    trunk: int


class Node(NamedTuple):
    column: int
    row: int
    salient: bool


class Layout(NamedTuple):
    leaf_rows: dict[int, int]
    branches: list[Branch]
    nodes: list[Node]


def lay_out(leaves: Collection[int], merges: Sequence[Merge], trimmed: Collection[int]) -> Layout:
    """A leaf stands at its first merge, and a trunk above the left sentence of its oldest pair.

    A trimmed pair gives up its trunk however old it is, so that the story tree stands without it.
    """
    trunks = {leaf: leaf for leaf in leaves}
    rows: dict[int, int] = {}
    branches, nodes = [], []
    for row, merge in enumerate(merges):
        is_pair = merge.a not in rows and merge.b not in rows
        rows.setdefault(merge.a, row)
        rows.setdefault(merge.b, row)
        ends = trunks[merge.a], trunks[merge.b]
        ages = sorted((rows[end] == row, end in trimmed, rows[end], end) for end in ends)
        elder, younger = (age[-1] for age in ages)
        branches.append(Branch(younger, rows[younger], row, elder))
        if not is_pair:
            nodes.append(Node(elder, row, merge.salient))
        trunks = {leaf: elder if trunk == younger else trunk for leaf, trunk in trunks.items()}
    if merges:
        root = trunks[merges[0].a]
        branches.append(Branch(root, rows[root], len(merges) - 1, root))
    return Layout({leaf: rows.get(leaf, 0) for leaf in leaves}, branches, nodes)
