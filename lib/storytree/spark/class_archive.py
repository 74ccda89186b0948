"""Java's class-data archive, which spares a local Spark most of the loading of its classes.

Each command lists the classes that it loads. If they are clearly more than the archive has, it is
built anew in the background. Java ignores an archive that is missing or does not fit.
"""

import atexit
import os
import subprocess
import tempfile
from contextlib import suppress
from hashlib import sha256
from pathlib import Path

import pyspark
from pyspark import SparkContext

from storytree.files import cache_folder

_GROWTH = 1.15
# Under another name until it is whole, since Java would crash on a part.
_BUILD = 'nice -n 19 "$@" "-XX:SharedArchiveFile=$0.$$" && mv -f "$0.$$" "$0"; rm -f "$0.$$"'


class ClassArchive:
    def __init__(self, java: Path) -> None:
        self._java = java.resolve()
        stamps = [(path, path.stat().st_mtime) for path in (self._java, Path(pyspark.__file__))]
        key = sha256(f"{stamps} {os.environ.get('SPARK_DIST_CLASSPATH')}".encode()).hexdigest()
        self._archive = cache_folder() / f"classes-{key[:16]}.jsa"
        self._loaded = tempfile.NamedTemporaryFile(prefix="storytree-classes-")  # noqa: SIM115

    def java_options(self) -> str:
        paths = {"SharedArchiveFile": self._archive, "DumpLoadedClassList": self._loaded.name}
        return " ".join(f'"-XX:{option}={path}"' for option, path in paths.items())

    def update_at_exit(self, context: SparkContext) -> None:
        assert context._jvm is not None
        atexit.register(self.update, context._jvm.System.getProperty("java.class.path"))

    def update(self, class_path: str) -> None:
        listed = self._archive.with_suffix(".txt")
        with suppress(OSError):  # A full disk costs only speed.
            classes = Path(self._loaded.name).read_bytes().rpartition(b"\n")[0]
            if listed.exists() and len(classes) < _GROWTH * listed.stat().st_size:
                return
            listed.write_bytes(classes + b"\n")
            dump = ["-Xshare:dump", f"-XX:SharedClassListFile={listed}", "-cp", class_path]
            subprocess.Popen(
                ["sh", "-c", _BUILD, self._archive, self._java, "-XX:+UseParallelGC", *dump],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                process_group=0,
            )
