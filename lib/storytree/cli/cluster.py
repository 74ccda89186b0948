"""The arguments that choose a Spark and a folder of tables."""

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from storytree.errors import StorytreeError
from storytree.files import are_small

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from storytree.spark.tables import Tables


def add_spark(parser: ArgumentParser, tables: bool | None = True) -> None:
    """`tables` says whether --tables is required; None leaves it out."""
    if tables is not None:
        parser.add_argument(
            "--tables",
            metavar="DIR",
            required=tables,
            help="the folder of Delta tables: a path or a Hadoop URI",
        )
    group = parser.add_argument_group("Spark")
    group.add_argument(
        "--master",
        metavar="URL",
        help="a Spark master, or sc://HOST for Connect (default: a local Spark)",
    )
    group.add_argument(
        "--spark-conf", metavar="KEY=VALUE", action="append", default=[], help="a Spark property"
    )
    group.add_argument("--verbose", action="store_true", help="show Spark's log and whole traces")


def spark_of(args: Namespace) -> "SparkSession":
    from storytree.spark.session import get_session

    for pair in args.spark_conf:
        if "=" not in pair:
            raise StorytreeError(f"--spark-conf {pair}: write KEY=VALUE.")
    conf = dict(pair.split("=", 1) for pair in args.spark_conf)
    reads = getattr(args, "inputs", None) if not getattr(args, "refresh", False) else None
    return get_session(args.master, conf, args.verbose, are_small(reads or [args.tables]))


def tables_of(args: Namespace) -> "Tables":
    from storytree.spark.tables import Tables

    return Tables(spark_of(args), args.tables)
