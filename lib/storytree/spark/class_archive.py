"""Java's class-data archive, which spares a local Spark most of the loading of its classes.

Each command lists the classes that it loads. If they are clearly more than the archive has, it is
built anew in the background. Java ignores an archive that does not fit.
"""

import atexit
import os
import subprocess
import tempfile
import time
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import pyspark
from pyspark import SparkContext

from storytree.files import cache_folder

_GROWTH = 1.15
_DAY = 86_400
# Java 17 crashes when a profiler or an agent asks for the file of such an archived class.
_GENERATED = b"$Species_"
# Under other names until they are whole, since Java would crash on part of an archive.
_BUILD = 'nice -n 19 "$@" && mv -f "$0.part" "$0.jsa" && mv -f "$0.wanted" "$0.txt"'


class ClassArchive:
    def __init__(self, java: Path) -> None:
        self._java = java.resolve()
        jars = os.environ.get("SPARK_DIST_CLASSPATH", "").split(os.pathsep)
        paths = [self._java, Path(pyspark.__file__), *map(Path, filter(None, jars))]
        stamps = [(path, path.exists() and path.stat().st_mtime) for path in paths]
        self._stem = cache_folder() / f"classes-{sha256(str(stamps).encode()).hexdigest()[:16]}"
        self._archive = self._stem.with_suffix(".jsa")
        self._loaded = tempfile.NamedTemporaryFile(prefix="storytree-classes-")  # noqa: SIM115

    def java_options(self) -> str:
        listing = f'"-XX:DumpLoadedClassList={self._loaded.name}"'
        return listing + f' "-XX:SharedArchiveFile={self._archive}"' * self._archive.exists()

    def update_at_exit(self, context: SparkContext) -> None:
        assert context._jvm is not None
        atexit.register(self.update, context._jvm.System.getProperty("java.class.path"))

    def update(self, class_path: str) -> None:
        # A list that is already wanted means a build that is running, or that failed today.
        with suppress(OSError):
            lines = Path(self._loaded.name).read_bytes().splitlines(keepends=True)[:-1]
            classes = b"".join(line for line in lines if _GENERATED not in line)
            listed, wanted = self._stem.with_suffix(".txt"), self._stem.with_suffix(".wanted")
            archived = listed.stat().st_size if self._archive.exists() and listed.exists() else 0
            if len(classes) > _GROWTH * archived:
                self._remove_stale()
                with wanted.open("xb") as file:
                    file.write(classes)
                self._build(wanted, class_path)

    def _remove_stale(self) -> None:
        """What failed builds left, and the archives of other installs once they are old."""
        for file in self._stem.parent.glob("classes-*"):
            days = 1 if file.suffix in (".wanted", ".part") else 30
            if file.stat().st_mtime < time.time() - days * _DAY:
                file.unlink()

    def _build(self, classes: Path, class_path: str) -> None:
        files = [f"-XX:SharedClassListFile={classes}", f"-XX:SharedArchiveFile={self._stem}.part"]
        dump = [self._java, "-XX:+UseParallelGC", "-Xshare:dump", *files, "-cp", class_path]
        subprocess.Popen(
            ["sh", "-c", _BUILD, self._stem, *map(str, dump)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )
