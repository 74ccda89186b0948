"""`storytree classify`."""

from argparse import Namespace
from pathlib import Path

from storytree.cli import cluster, common


def add_commands(commands: common.Commands) -> None:
    parser = common.add_command(commands, "classify", classify)
    parser.add_argument(
        "--model", metavar="DIR", type=Path, required=True, help="from `storytree train classifier`"
    )
    parser.add_argument("--name", help="its name in `predictions` (default: the folder's)")
    cluster.add_spark(parser)


def classify(args: Namespace) -> None:
    """Apply your classifier to the stored articles, writing `predictions`."""
    from storytree.model import Model
    from storytree.spark.classify import classify

    model, name = Model(args.model, "classifier"), args.name or args.model.resolve().name
    count = classify(cluster.tables_of(args), model, name)
    print(
        f"Classified {count:,} new or changed articles. The results are in `predictions`, as "
        f"{name}."
    )
