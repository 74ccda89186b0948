"""The command line. A command imports what it needs when it runs, so that --help is instant."""

import logging
import os
import signal
import sys
import traceback
from argparse import ArgumentParser
from collections.abc import Sequence
from io import TextIOWrapper

from storytree import __version__
from storytree.cli import classify, evaluate, pictures, run, sql, summarize, train, upkeep
from storytree.errors import StorytreeError
from storytree.redaction import redact
from storytree.terminal import printable


def build_parser() -> ArgumentParser:
    parser = ArgumentParser(
        "storytree", description="Find the stories in news articles and summarise each one."
    )
    parser.add_argument("--version", action="version", version=f"storytree {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for module in (run, sql, summarize, pictures, classify, evaluate, train, upkeep):
        module.add_commands(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(arguments)
    args.is_whole_process = arguments is None
    if isinstance(sys.stdout, TextIOWrapper):  # Schedulers often set an ASCII locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    logger = logging.getLogger("storytree")
    if not logger.handlers:
        logger.addHandler(logging.StreamHandler())
    # A scheduler's SIGTERM ends a run as Ctrl-C does, with its record written.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        args.handler(args)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception as error:
        if getattr(args, "verbose", False):
            print(redact(traceback.format_exc()), file=sys.stderr)
        return _report(error)
    return 0


def _report(error: BaseException) -> int:
    message = redact(str(error) or type(error).__name__)
    if "pyspark" in sys.modules:
        from storytree.spark.failures import explained, one_line

        error = explained(error)
        message = one_line(error)
    print(f"storytree: {printable(message)}", file=sys.stderr)
    return error.exit_code if isinstance(error, StorytreeError) else 1
