"""Finds which of an input's columns holds the id, the text, the title and the language."""

from collections.abc import Collection

from storytree.errors import StorytreeError

USUAL_NAMES = {
    "id": ("id", "article_id", "url", "link"),
    "text": ("text", "content", "body", "article"),
    "title": ("title", "headline"),
    "language": ("language", "lang"),
}


def find_column(names: Collection[str], role: str, given: str | None, flag: str) -> str | None:
    """The column in any letter case. Only the text must exist; "" says that there is none."""
    if given in names:
        return given
    if given == "" and role != "text":
        return None
    wanted = (given.lower(),) if given else USUAL_NAMES.get(role, (role,))
    groups = [[name for name in names if name.strip().lower() == usual] for usual in wanted]
    # An id beats a URL, and a title a headline. Of two texts, nothing says which is meant.
    found = (
        [name for group in groups for name in group]
        if role == "text"
        else next(filter(None, groups), [])
    )
    if len(found) == 1 or not (found or given or role == "text"):
        return found[0] if found else None
    if found:
        problem = f"The {role} could be in {' or '.join(map(repr, found))}"
    else:
        problem = (
            f"There is no column {given!r}" if given else "No column has a usual name for the text"
        )
    listed = ", ".join(name[:60] for name in list(names)[:60])
    raise StorytreeError(f"{problem}. The columns are: {listed}. Name the right one with {flag}.")
