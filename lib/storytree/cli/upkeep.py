"""`storytree maintain` and `storytree forget`."""

from argparse import Namespace

from storytree.cli import cluster, common, inputs
from storytree.errors import StorytreeError

_SAFE_HOURS = 168


def add_commands(commands: common.Commands) -> None:
    parser = common.add_command(commands, "maintain", maintain)
    parser.add_argument(
        "--retain-hours",
        metavar="H",
        type=common.number(float, 0, 1e6),
        default=_SAFE_HOURS,
        help="keep unused files this long (default: %(default)s)",
    )
    parser.add_argument(
        "--force",
        action="store_true",
        help="allow fewer hours; only while nothing else uses the tables",
    )
    cluster.add_spark(parser)

    parser = common.add_command(commands, "forget", forget)
    parser.add_argument("ids", metavar="ID", nargs="*")
    parser.add_argument("--ids-file", metavar="FILE", help="one id a line, or - for standard input")
    parser.add_argument("--undo", action="store_true", help="let later runs store these ids again")
    inputs.add_encoding(parser)
    cluster.add_spark(parser)


def maintain(args: Namespace) -> None:
    """Compact the tables and delete their unused files."""
    if args.retain_hours < _SAFE_HOURS and not args.force:
        raise StorytreeError(
            f"--retain-hours {args.retain_hours:g} could delete files that a running query or "
            "writer needs. Add --force if nothing else uses the tables now."
        )
    from storytree.spark import upkeep

    for table, before, after in upkeep.maintain(cluster.tables_of(args), args.retain_hours):
        print(f"{table}: {before:,} files, now {after:,}")


def forget(args: Namespace) -> None:
    """Remove ids from every table, and keep them out of later runs."""
    listed = inputs.read_text(args.ids_file, args.encoding).splitlines() if args.ids_file else []
    ids = [*args.ids, *filter(None, map(str.strip, listed))]
    if not ids:
        raise StorytreeError("No id was given. Name some, or pass --ids-file.")
    from storytree.spark import upkeep

    deleted = upkeep.forget(cluster.tables_of(args), ids, args.undo)
    print(
        f"Deleted rows: {', '.join(f'{count:,} from {name}' for name, count in deleted.items())}."
    )
    if not args.undo:
        if missing := len(set(ids)) - deleted.get("articles", 0):
            common.say(
                f"{missing:,} of the ids were not in `articles`. They are barred all the same."
            )
        common.say("Their bytes stay in old files until `storytree maintain` runs 7 days from now.")
