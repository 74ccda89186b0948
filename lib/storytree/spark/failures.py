"""Turns Spark's pages of trace into the line that matters."""

import re

from storytree.errors import StorytreeError, TablesBusyError
from storytree.redaction import redact

_OURS = re.compile(r"^(?:.*: )?storytree\.errors\.StorytreeError: (.+)", re.M)
_CONFLICT = re.compile(
    r"\[(DELTA_(CONCURRENT|PROTOCOL_CHANGED|METADATA_CHANGED|PATH_EXISTS|LOG_ALREADY|TABLE_ALREADY)"
    r"|TABLE_OR_VIEW_ALREADY_EXISTS)"
)
_CAUSE = re.compile(r"^(?:Caused by: |: )?[\w.$]+(?:Error|Exception): (.+)", re.M)


def explained(error: BaseException) -> BaseException:
    """The error as a StorytreeError, if Spark only carried one or met another writer."""
    if isinstance(error, StorytreeError):
        return error
    if found := _OURS.search(str(error)):
        return StorytreeError(found[1])
    if _CONFLICT.search(str(error)):
        return TablesBusyError(
            "Another writer changed the tables during this command. Nothing is stored twice; run "
            "it again."
        )
    return error


def one_line(error: BaseException) -> str:
    text = str(error).strip()
    if not isinstance(error, StorytreeError):
        causes, first = _CAUSE.findall(text), text.partition("\n")[0]
        # The outermost cause names the file or the task, and the innermost what was wrong.
        text = " ".join(dict.fromkeys(causes[:1] + causes[-1:])) if causes else first
        text = text[:700] or type(error).__name__
    return redact(text)


def sql_cause(error: BaseException) -> str:
    """What is wrong with a user's query, without Spark's plan of it."""
    return str(error).strip().partition("\n")[0].partition(" SQLSTATE")[0]
