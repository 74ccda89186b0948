"""How to read an input and how to run, as opposed to the settings, which decide the results."""

import codecs
from dataclasses import dataclass, field

from storytree.errors import StorytreeError

FORMATS = ("jsonl", "json", "csv", "parquet", "text", "html")


@dataclass(frozen=True)
class InputOptions:
    format: str | None = None
    encoding: str = "utf-8"
    id_column: str | None = None
    text_column: str | None = None
    title_column: str | None = None
    language_column: str | None = None
    order_column: str | None = None
    keep: dict[str, str] = field(default_factory=dict)  # Stored names, and the input's.

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding)
        except LookupError:
            raise StorytreeError(
                f"--encoding {self.encoding} is unknown. Give one of Python's, such as cp1252."
            ) from None

    @property
    def is_utf8(self) -> bool:
        return codecs.lookup(self.encoding).name in ("utf-8", "utf-8-sig")


@dataclass(frozen=True)
class RunOptions:
    max_reject_share: float = 0.2
    min_rejects: int = 100
    step_rows: int | None = None  # By default, 50,000 for each core.
