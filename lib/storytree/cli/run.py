"""`storytree run`."""

import time
from argparse import Namespace
from typing import TYPE_CHECKING

from storytree.cli import cluster, common, inputs
from storytree.errors import StorytreeError
from storytree.options import RunOptions
from storytree.redaction import redact

if TYPE_CHECKING:
    from storytree.spark.nightly.journal import Counts


def add_commands(commands: common.Commands) -> None:
    parser = common.add_command(commands, "run", run)
    parser.add_argument(
        "inputs", metavar="INPUT", nargs="*", help="a file, folder, glob, Delta table or table:NAME"
    )
    parser.add_argument(
        "--refresh", action="store_true", help="bring the stored articles up to these settings"
    )
    group = inputs.add_reading(parser)
    group.add_argument(
        "--order-column",
        metavar="C",
        help="a number or time: of rows with one id, the highest wins",
    )
    group.add_argument(
        "--keep",
        metavar="C,C",
        action="append",
        default=[],
        help="columns to store too; NEW=OLD renames one",
    )
    limits = parser.add_argument_group("limits")
    limits.add_argument(
        "--max-reject-share",
        metavar="R",
        type=common.number(float, 0, 1),
        default=RunOptions.max_reject_share,
        help="fail above this share of rejects (default: %(default)s)",
    )
    limits.add_argument(
        "--min-rejects",
        metavar="N",
        type=common.number(int, 0),
        default=RunOptions.min_rejects,
        help="but only from this many (default: %(default)s)",
    )
    limits.add_argument(
        "--step-rows",
        metavar="N",
        type=common.number(int, 1),
        help="articles in each commit (default: 50,000 a core)",
    )
    common.add_settings(parser)
    cluster.add_spark(parser)


def run(args: Namespace) -> None:
    """Analyse new and changed articles into Delta tables."""
    if not args.inputs and not args.refresh:
        raise StorytreeError("There is nothing to do. Name an INPUT, or pass --refresh.")
    started = time.monotonic()
    settings, reading = common.checked_settings(args), inputs.reading_of(args)
    options = RunOptions(args.max_reject_share, args.min_rejects, args.step_rows)
    tables = cluster.tables_of(args)
    from storytree.spark import nightly

    if args.inputs:
        _close(
            "Read",
            nightly.run(tables, args.inputs, settings, reading, options),
            started,
            tables.folder,
        )
    if args.refresh:
        _close("Checked", nightly.refresh(tables, settings, options), started, tables.folder)


def _close(verb: str, counts: "Counts", started: float, folder: str) -> None:
    parts = ", ".join(
        f"{getattr(counts, name):,} {name}"
        for name in ("new", "changed", "unchanged", "duplicate", "rejected")
    )
    rejects = ", and reasons in `rejects`" if counts.rejected else ""
    seconds = time.monotonic() - started
    print(
        f"{verb} {counts.read:,} rows in {seconds:.1f} s: {parts}. Results are in "
        f"{redact(folder)}/articles{rejects}."
    )
