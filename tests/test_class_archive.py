import shlex
import shutil
import subprocess
from pathlib import Path

from storytree.spark.class_archive import ClassArchive
from support import wait_for


def test_an_archive_is_built_once_and_java_accepts_it(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "a cache"))
    java = shutil.which("java")

    def command(*options):
        archive = ClassArchive(Path(java))
        arguments = [java, *options, *shlex.split(archive.java_options()), "-version"]
        code = subprocess.run(arguments, capture_output=True).returncode
        archive.update("")
        return code

    assert command() == 0
    [built] = wait_for(lambda: list(tmp_path.rglob("*.jsa")))
    listed = built.with_suffix(".txt").stat().st_mtime_ns
    assert command("-Xshare:on") == 0  # With this option, Java refuses an archive that is unfit.
    assert built.with_suffix(".txt").stat().st_mtime_ns == listed
