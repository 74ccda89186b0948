"""What all commands share: their declaration, the settings, and messages."""

import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from storytree.redaction import redact
from storytree.terminal import printable

if TYPE_CHECKING:
    from storytree.settings import Settings

Commands = Any  # What `add_subparsers` returns; argparse keeps its class private.


def add_command(
    commands: Commands, name: str, handler: Callable[[Namespace], None]
) -> ArgumentParser:
    """The handler's docstring is the command's help."""
    parser: ArgumentParser = commands.add_parser(
        name, help=handler.__doc__, description=handler.__doc__
    )
    parser.set_defaults(handler=handler)
    return parser


def number(kind: type, lowest: float, highest: float = float("inf")) -> Callable[[str], Any]:
    def parse(text: str) -> Any:
        if not lowest <= kind(text) <= highest:
            limit = (
                f"at least {lowest}" if highest == float("inf") else f"from {lowest} to {highest}"
            )
            raise ArgumentTypeError(f"{text} is out of range; give a number {limit}")
        return kind(text)

    parse.__name__ = kind.__name__
    return parse


def add_settings(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("settings")
    group.add_argument("--conf", metavar="FILE", help="a TOML file of settings")
    group.add_argument(
        "--set",
        metavar="KEY=VALUE",
        action="append",
        default=[],
        help="one setting, such as summary.words=60",
    )


def settings_of(args: Namespace) -> "Settings":
    from storytree.settings import load_settings

    return load_settings(args.conf, args.set)


def checked_settings(args: Namespace) -> "Settings":
    """The settings, tried on this machine first, so that a fault shows before Spark starts."""
    settings = settings_of(args)
    if not settings.is_self_contained:
        from storytree.pipeline import pipeline_for

        pipeline_for(settings.changed({"boundaries.device": "cpu"}))
    return settings


def say(message: str) -> None:
    """A line about the work, as opposed to its output."""
    print(printable(redact(message)), file=sys.stderr)
