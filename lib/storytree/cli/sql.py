"""`storytree sql` and `storytree register`."""

from argparse import Namespace

from storytree.cli import cluster, common, inputs


def add_commands(commands: common.Commands) -> None:
    parser = common.add_command(commands, "sql", sql)
    parser.add_argument(
        "query", metavar="QUERY", help="Spark SQL, or - to read it from standard input"
    )
    parser.add_argument(
        "--format",
        choices=("table", "csv", "json"),
        default="table",
        help="json is one object a line",
    )
    parser.add_argument(
        "--param",
        metavar="NAME=VALUE",
        action="append",
        default=[],
        help="a string for :NAME in the query",
    )
    common.add_settings(parser)
    cluster.add_spark(parser)

    parser = common.add_command(commands, "register", register)
    parser.add_argument("--database", metavar="NAME", required=True)
    cluster.add_spark(parser)


def sql(args: Namespace) -> None:
    """Query the tables and views."""
    query = inputs.read_text("-", "utf-8") if args.query == "-" else args.query
    settings, tables = common.checked_settings(args), cluster.tables_of(args)
    from storytree.spark.query import print_result, run_query

    parameters = {name: value for name, _, value in (pair.partition("=") for pair in args.param)}
    print_result(run_query(tables, query, settings, parameters), args.format)


def register(args: Namespace) -> None:
    """Create the views in a database of the session's catalog."""
    from storytree.spark.views import VIEWS, create_catalog_views

    create_catalog_views(cluster.tables_of(args), args.database)
    common.say(f"Registered in {args.database}: {', '.join(VIEWS)}.")
