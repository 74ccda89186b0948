"""Prints an evaluation's figures: a table for each setup, with methods down and metrics across."""

from collections.abc import Sequence

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from storytree.evaluation.figure import Figure
from storytree.terminal import printable


def print_figures(figures: Sequence[Figure]) -> None:
    console = Console(width=160)
    for setup in dict.fromkeys(figure.setup for figure in figures):
        own = [figure for figure in figures if figure.setup == setup]
        cells = {(figure.method, figure.metric): _cell(figure) for figure in own}
        sizes = {figure.method: figure.articles for figure in own}
        metrics = list(dict.fromkeys(figure.metric for figure in own))
        table = Table(setup, "n", *metrics, box=box.SIMPLE_HEAD, pad_edge=False)
        for method, size in sizes.items():
            table.add_row(
                Text(printable(method)),
                f"{size:,}",
                *(cells.get((method, metric), "-") for metric in metrics),
            )
        console.print(table)


def _cell(figure: Figure) -> str:
    if figure.low is not None:
        return f"{figure.value:.2f} ({figure.low:.2f} to {figure.high:.2f})"
    return f"{figure.value:.3g}"
