"""`storytree summarize`."""

import json
import shutil
import sys
import textwrap
from argparse import Namespace
from typing import Any

from storytree.cli import common, inputs, quick_start
from storytree.terminal import printable


def add_commands(commands: common.Commands) -> None:
    parser = common.add_command(commands, "summarize", summarize)
    parser.add_argument("file", metavar="FILE", help="a text or HTML file, or - for standard input")
    length = parser.add_mutually_exclusive_group()
    length.add_argument("--sentences", metavar="N", type=int)
    length.add_argument("--words", metavar="N", type=int)
    length.add_argument("--ratio", metavar="R", type=float, help="the share of the sentences")
    parser.add_argument(
        "--method",
        metavar="M",
        help="coverage, salient-stl, k-center, k-center-stl, lead or random",
    )
    parser.add_argument("--title", help="the article's title, which helps to recognise a roundup")
    parser.add_argument("--json", action="store_true", help="print the whole result")
    inputs.add_encoding(parser)
    common.add_settings(parser)


def summarize(args: Namespace) -> None:
    """Print one article's key sentences. This needs no Java."""
    quick_start.pause_collector(args)
    given = {key: getattr(args, key) for key in ("sentences", "words", "ratio", "method")}
    changes = {f"summary.{key}": value for key, value in given.items() if value is not None}
    settings, article = common.settings_of(args).changed(changes), inputs.read_article(args)
    quick_start.skip_imports(args, settings)
    if not args.json:
        quick_start.skip_compiler(args, settings, article[0])
    from storytree.api import analyze_one

    row = analyze_one(*article, settings)
    if args.json:
        print(json.dumps(row))
    elif not sys.stdout.isatty():
        print(printable(row["summary"]))
    else:
        print(_for_terminal(row))


def _for_terminal(row: dict[str, Any]) -> str:
    """A roundup goes story by story."""
    width, stories = min(shutil.get_terminal_size().columns, 100), row["stories"]
    blocks = []
    for number, story in enumerate(stories, 1):
        lines = [f"\x1b[1mStory {number} of {len(stories)}\x1b[0m"] if len(stories) > 1 else []
        for sentence in printable(story["summary"]).split("\n"):
            lines += textwrap.wrap(sentence, width, initial_indent="• ", subsequent_indent="  ")
        blocks.append("\n".join(lines))
    return "\n\n".join(blocks)
