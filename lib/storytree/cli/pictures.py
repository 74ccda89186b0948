"""`storytree draw` and `storytree report`."""

from argparse import Namespace
from typing import TYPE_CHECKING

from storytree.cli import cluster, common, inputs, quick_start
from storytree.errors import StorytreeError, require
from storytree.pictures.output import checked_output, write_output
from storytree.pictures.picture import KINDS, SUFFIXES, Picture

if TYPE_CHECKING:
    from storytree.settings import Settings


def add_commands(commands: common.Commands) -> None:
    parser = common.add_command(commands, "draw", draw)
    parser.add_argument(
        "file", metavar="FILE", nargs="?", help="a text or HTML file, or - for standard input"
    )
    parser.add_argument("--id", help="a stored article's id, with --tables")
    parser.add_argument("-o", "--output", metavar="OUT", required=True, help="an .svg or .png file")
    parser.add_argument("--kind", choices=KINDS, default="tree", help="default: tree")
    parser.add_argument("--title", help="the article's title, which helps to recognise a roundup")
    inputs.add_encoding(parser)
    common.add_settings(parser)
    cluster.add_spark(parser, tables=False)

    parser = common.add_command(commands, "report", report)
    parser.add_argument("-o", "--output", metavar="OUT", required=True, help="an .html file")
    parser.add_argument(
        "--where", metavar="SQL", help="show only such articles, as in is_roundup AND language='en'"
    )
    parser.add_argument(
        "--sample",
        metavar="N",
        type=common.number(int, 0, 1000),
        default=100,
        help="the most articles to show (default: 100)",
    )
    cluster.add_spark(parser)


def draw(args: Namespace) -> None:
    """Draw one article's story trees, persistence diagram or boundaries."""
    stored = [args.tables is not None, args.id is not None]
    if any(stored) if args.file is not None else not all(stored):
        raise StorytreeError("Name one article to draw: either FILE, or --tables DIR with --id ID.")
    output = checked_output(args.output, SUFFIXES)
    if output.suffix.lower() == ".png":
        require("resvg_py", "pictures")
    if args.kind == "persistence":
        require("ripser", "pictures")
    picture = _draw_stored(args) if args.file is None else _draw_file(args)
    picture.save(output)
    for note in picture.notes:
        common.say(note)
    common.say(f"Wrote {output}.")


def report(args: Namespace) -> None:
    """Write one HTML page about the corpus, with a sample of articles beside their trees."""
    output = checked_output(args.output, (".html", ".htm"))
    if args.where is not None and not args.where.strip():
        raise StorytreeError("--where is empty. Give a condition such as is_roundup, or omit it.")
    tables = cluster.tables_of(args)
    from storytree.report.page import report_page
    from storytree.spark.corpus_report import count_corpus, select_articles

    selection = select_articles(tables, args.where, args.sample)
    page, shown = report_page(count_corpus(tables), selection)
    write_output(output, page.encode())
    common.say(f"Wrote {output}, which shows {shown:,} of {selection.matches:,} articles.")


def _draw_file(args: Namespace) -> Picture:
    quick_start.pause_collector(args)
    settings, (text, title) = common.settings_of(args), inputs.read_article(args)
    if args.kind != "persistence":  # ripser does need SciPy.
        quick_start.skip_imports(args, settings)
    from storytree.pictures import drawing

    return drawing.draw(text, args.kind, title=title, settings=settings)


def _draw_stored(args: Namespace) -> Picture:
    if args.conf or args.set or args.title:
        raise StorytreeError(
            "A stored article is drawn as it was stored. Remove --conf, --set and --title."
        )
    tables = cluster.tables_of(args)
    from storytree.pictures.drawing import MAX_SENTENCES, check_size, draw_result
    from storytree.pictures.result import Result
    from storytree.spark.corpus_report import stored_article, stored_settings

    row = stored_article(tables, args.id, MAX_SENTENCES)
    check_size(row["sentence_count"])
    settings = _parsed(stored_settings(tables, row["settings_hash"]))
    return draw_result(Result.from_row(row), args.kind, settings)


def _parsed(settings_json: str | None) -> "Settings | None":
    from storytree.settings import Settings

    try:
        return Settings.model_validate_json(settings_json) if settings_json else None
    except ValueError:  # Written by a release with other settings.
        return None
