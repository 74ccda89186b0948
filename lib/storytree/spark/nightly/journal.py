"""Records a run in `run_log` when it starts and when it ends, however it ends."""

import json
import logging
import platform
import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from importlib.metadata import version
from typing import Any

from storytree import __version__
from storytree.errors import TooManyRejectsError
from storytree.redaction import redact
from storytree.settings import Settings
from storytree.spark.failures import explained, one_line
from storytree.spark.tables import Tables
from storytree.versions import settings_hash

logger = logging.getLogger("storytree")


@dataclass
class Counts:
    read: int
    new: int
    changed: int
    unchanged: int
    duplicate: int
    rejected: int
    analysed: int


def new_id() -> str:
    """Ids sort by time."""
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S}-{secrets.token_hex(3)}"


class Journal:
    def __init__(
        self, tables: Tables, inputs: Sequence[str], options: dict[str, Any], settings: Settings
    ) -> None:
        self._tables, self._started = tables, datetime.now(UTC)
        self.run_id, self.settings_hash = new_id(), settings_hash(settings)
        self.counts: Counts | None = None
        self._facts = {
            "run_id": self.run_id,
            "started": self._started,
            "inputs": list(map(redact, inputs)),
            "options": json.dumps(options),
            "settings": redact(settings.model_dump_json()),
            "settings_hash": self.settings_hash,
            "versions": {
                "storytree": __version__,
                "spark": tables.spark.version,
                "delta": version("delta-spark"),
                "python": platform.python_version(),
            },
        }

    @contextmanager
    def recording(self) -> Iterator[None]:
        self._write({"outcome": "unfinished"})
        try:
            yield
        except BaseException as error:
            outcome = "failed" if isinstance(error, Exception) else "interrupted"
            try:
                self._finish(
                    outcome, one_line(explained(error)), isinstance(error, TooManyRejectsError)
                )
            except Exception as second:
                logger.warning("The failure could not be recorded in `runs`: %s", one_line(second))
            raise
        self._finish("succeeded", None, True)

    def _finish(self, outcome: str, error: str | None, complete: bool) -> None:
        now = datetime.now(UTC)
        counts = asdict(self.counts) if self.counts and complete else {}
        seconds = (now - self._started).total_seconds()
        self._write(
            {"finished": now, "seconds": seconds, "outcome": outcome, "error": error, **counts}
        )

    def _write(self, row: dict[str, Any]) -> None:
        self._tables.append("run_log", self._tables.frame("run_log", [self._facts | row]))
