"""`storytree.draw`: from a text or a result row to a picture."""

from collections.abc import Mapping
from typing import Any

from storytree.api import analyze_one
from storytree.errors import StorytreeError, UnusableArticleError
from storytree.pictures.boundaries import boundaries_picture
from storytree.pictures.persistence import holes_of, persistence_picture
from storytree.pictures.picture import KINDS, Picture
from storytree.pictures.regrowth import leaf_vectors, picks_of, regrow
from storytree.pictures.result import Result
from storytree.pictures.tree import Picks, tree_picture
from storytree.sentences import Reader
from storytree.settings import Settings, SettingsLike, as_settings
from storytree.text.intake import take_in

MAX_SENTENCES = 500
_COLUMNS = ("text", "language", "sentences", "stories", "trees", "summary_sentences")
_NO_VECTORS = "left out: the vectors that these trees were made from could not be computed again."


def draw(
    article: Any, kind: str = "tree", *, title: str | None = None, settings: SettingsLike = None
) -> Picture:
    """Draw a text, or one row of results: a dict, a one-row Arrow table, a Spark or pandas row.

    `kind` is tree, persistence or boundaries. For a row, `settings` are those that made it.
    """
    if kind not in KINDS:
        raise StorytreeError(f"Unknown kind {kind!r}: choose from {', '.join(KINDS)}.")
    chosen = as_settings(settings)
    row = _analysed(article, title, chosen) if isinstance(article, str) else _as_row(article)
    check_size(len(row["sentences"]))
    return draw_result(Result.from_row({**row, "title": title or row.get("title")}), kind, chosen)


def draw_result(result: Result, kind: str, settings: Settings | None) -> Picture:
    """Without the settings that made the result, whatever needs vectors is left out."""
    if kind == "boundaries":
        return Picture(str(boundaries_picture(result)))
    stories = regrow(result, settings) if settings else None
    if kind == "persistence":
        holes = [holes_of(vectors) for vectors in leaf_vectors(stories)] if stories else None
        notes = [] if stories else [f"H1 is {_NO_VECTORS}"]
        return Picture(str(persistence_picture(result, holes, notes)), tuple(notes))
    picks = picks_of(stories) if stories else Picks()
    notes = [] if stories else [f"Salient STL and k-center are {_NO_VECTORS}"]
    if stories and picks.k_center is None:
        notes.append("k-center is left out: its exact search does not finish on this text.")
    return Picture(str(tree_picture(result, picks, notes)), tuple(notes))


def check_size(sentences: int) -> None:
    if sentences > MAX_SENTENCES:
        raise StorytreeError(
            f"This text has {sentences:,} sentences, and a picture holds {MAX_SENTENCES}. "
            "Draw a part of it."
        )


def _analysed(text: str, title: str | None, settings: Settings) -> dict[str, Any]:
    """Sentences are counted first, since growing a tree takes time quadratic in their number."""
    try:
        article = take_in(text, title, None, settings.text)
    except UnusableArticleError:
        pass  # The analysis words the reason.
    else:
        check_size(len(Reader(settings.sentences).read([article.text], [article.language]).spans))
    return analyze_one(text, title, settings)


def _as_row(given: Any) -> Mapping[str, Any]:
    if hasattr(given, "to_pylist") and len(given) == 1:
        given = given.to_pylist()[0]
    elif hasattr(given, "asDict"):
        given = given.asDict(recursive=True)
    elif getattr(given, "ndim", None) == 1 and hasattr(given, "to_dict"):
        given = given.to_dict()
    if not isinstance(given, Mapping):
        raise StorytreeError(
            f"Cannot draw this {type(given).__name__}. Pass a text, or one row of results, "
            "such as analyze(texts).slice(0, 1)."
        )
    if isinstance(reason := given.get("error"), str):
        raise StorytreeError(f"This row has no result to draw ({reason}). Choose another row.")
    if missing := [name for name in _COLUMNS if name not in given]:
        raise StorytreeError(f"The row lacks {', '.join(missing)}. Pass all its result columns.")
    return given
