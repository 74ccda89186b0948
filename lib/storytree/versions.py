"""What a stored result depends on, so that a rerun knows when to analyse again."""

import hashlib

from storytree.files import digest_of, locate
from storytree.model import Model
from storytree.settings import Settings

ANALYSIS = 1  # Raise this with any change of code that changes results.


def named_models(settings: Settings) -> list[Model]:
    paths = {"boundaries": settings.boundaries.model, "roundups": settings.roundups.model}
    if settings.summary.method == "coverage":
        paths["summaries"] = settings.summary.model
    return [Model.named(path, task) for task, path in paths.items()]


def own_files(settings: Settings) -> list[str]:
    """The user's files and folders that the analysis reads: models, and their vectors."""
    paths = [settings.boundaries.model, settings.roundups.model, settings.summary.model]
    embedders = [settings.embedder]
    if any(paths):
        embedders += [model.embedder for model in named_models(settings)]
    # A sentence-transformers model may be a name on the hub, and so no file.
    paths += [
        e.path
        for e in embedders
        if e.path and (e.kind == "gensim" or locate(e.path, False).exists())
    ]
    return list(dict.fromkeys(filter(None, paths)))


def own_files_digest(settings: Settings) -> str:
    return " ".join(digest_of(locate(path)) for path in own_files(settings))


def settings_hash(settings: Settings) -> str:
    """Files count by content, not by place. Limits and devices do not change a result."""
    exclude = {
        "text": {"max_chars"},
        "boundaries": {"model", "device"},
        "roundups": {"model"},
        "summary": {"model"},
    }
    if settings.embedder.path in own_files(settings):
        exclude["embedder"] = {"path"}
    parts = [
        str(ANALYSIS),
        settings.model_dump_json(exclude=exclude, exclude_defaults=True),
        own_files_digest(settings),
        *(digest_of(model.folder) for model in named_models(settings)),
    ]
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()[:16]
