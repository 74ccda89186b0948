import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from storytree.spark.class_archive import ClassArchive
from support import EXAMPLES, finish, start, wait_for

JAVA = shutil.which("java")


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "a cache"))
    return tmp_path / "a cache/storytree"


def command(*options, builder=JAVA):
    archive = ClassArchive(Path(builder))
    own = shlex.split(archive.java_options())
    subprocess.run([JAVA, *options, *own, "-version"], capture_output=True, check=True)
    archive.update("")
    return " ".join(own)


def test_an_archive_is_built_when_missing_and_java_accepts_it(cache):
    assert ".jsa" not in command()
    wait_for(lambda: list(cache.glob("*.txt")))
    assert ".jsa" in command("-Xshare:on")  # With this option, Java refuses an unfit archive.
    assert sorted(file.suffix for file in cache.iterdir()) == [".jsa", ".txt"]
    next(cache.glob("*.jsa")).unlink()
    command()
    assert wait_for(lambda: list(cache.glob("*.jsa")))


def test_a_failed_build_is_tried_again_only_after_a_day(cache):
    failing = shutil.which("false")
    command(builder=failing)
    [wanted] = cache.iterdir()
    written = wanted.stat().st_mtime_ns
    command(builder=failing)
    assert wanted.stat().st_mtime_ns == written
    os.utime(wanted, (0, 0))
    command(builder=failing)
    assert wanted.stat().st_mtime_ns >= written


@pytest.mark.system
def test_spark_runs_from_the_archive_while_a_profiler_watches_its_classes(cache, tmp_path):
    run = ("storytree", "run", EXAMPLES, "--tables")
    for name in ("fetching", "listing"):
        finish(start(*run, tmp_path / name))
    wait_for(lambda: list(cache.glob("classes-*.txt")))
    profiler = f"-XX:StartFlightRecording=filename={tmp_path}/profile.jfr -Xshare:on"
    assert "30 new" in finish(start(*run, "tables", cwd=tmp_path, JAVA_TOOL_OPTIONS=profiler))
