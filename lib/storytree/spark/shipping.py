"""Sends the user's models and vectors to the executors, once for each session."""

import shutil
import tempfile
from pathlib import Path
from weakref import WeakKeyDictionary

from pyspark.sql import SparkSession

from storytree.files import digest_of, locate
from storytree.settings import Settings
from storytree.spark.session import is_local
from storytree.versions import own_files

_shipped: WeakKeyDictionary[SparkSession, dict[str, tempfile.TemporaryDirectory[str]]] = (
    WeakKeyDictionary()
)


def ship(spark: SparkSession, settings: Settings) -> dict[str, str]:
    """For each path in the settings: an absolute path, or the name of an archive on executors."""
    return {path: ship_folder(spark, _as_folder(locate(path))) for path in own_files(settings)}


def ship_folder(spark: SparkSession, folder: Path) -> str:
    if is_local(spark):
        return str(folder.absolute())
    name, sent = f"storytree-{digest_of(folder)[:24]}", _shipped.setdefault(spark, {})
    if name not in sent:
        sent[name] = (
            tempfile.TemporaryDirectory()
        )  # Executors fetch from it while the session lives.
        archive = shutil.make_archive(str(Path(sent[name].name, name)), "tar", folder)
        spark.addArtifacts(f"{archive}#{name}", archive=True)
    return name


def shipped_path(name: str) -> str:
    from pyspark import SparkFiles

    return name if Path(name).is_absolute() else SparkFiles.get(name)


def _as_folder(path: Path) -> Path:
    if path.is_dir():
        return path
    from storytree.vectors.keyed import mappable

    return mappable(path)
