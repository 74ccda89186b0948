"""Gives a task what the settings name: the user's models and vectors, sent once, and its GPU."""

import tempfile
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary
from zipfile import ZipFile

from pyspark import SparkFiles, TaskContext
from pyspark.sql import SparkSession

from storytree import files, gpu
from storytree.settings import Settings
from storytree.spark.session import is_local
from storytree.versions import own_files

_sent: WeakKeyDictionary[SparkSession, dict[str, tempfile.TemporaryDirectory[str]]] = (
    WeakKeyDictionary()
)


class Shipment(NamedTuple):
    copies: dict[str, str]  # For each path in the settings, what `ship_folder` returned.
    has_scheduler: bool

    @classmethod
    def of(cls, spark: SparkSession, settings: Settings) -> "Shipment":
        folders = {path: _as_folder(files.locate(path)) for path in own_files(settings)}
        return cls(
            {path: ship_folder(spark, own) for path, own in folders.items()}, not is_local(spark)
        )

    def unpack(self) -> None:
        """In each task, since a worker's next task may have another GPU."""
        task = TaskContext.get()
        devices = task.resources().get("gpu") if task else None
        gpu.assign((devices.addresses if devices else []) if self.has_scheduler else None)
        files.local_copies.update({path: shipped_path(name) for path, name in self.copies.items()})


def ship_folder(spark: SparkSession, folder: Path) -> str:
    """An absolute path where the tasks run here, or else the name of an archive on executors."""
    if is_local(spark):
        return str(folder.absolute())
    name, sent = f"storytree-{files.digest_of(folder)[:24]}", _sent.setdefault(spark, {})
    if name not in sent:
        # Executors fetch from it while the session lives.
        sent[name] = tempfile.TemporaryDirectory()
        archive = Path(sent[name].name, f"{name}.zip")
        with ZipFile(archive, "w") as packed:  # Not compressed: vectors hardly shrink.
            for file in filter(Path.is_file, folder.rglob("*")):
                packed.write(file, file.relative_to(folder))
        spark.addArtifacts(f"{archive}#{name}", archive=True)
    return name


def shipped_path(name: str) -> str:
    return name if Path(name).is_absolute() else SparkFiles.get(name)


def _as_folder(path: Path) -> Path:
    if path.is_dir():
        return path
    from storytree.vectors.keyed import mappable

    return mappable(path)
