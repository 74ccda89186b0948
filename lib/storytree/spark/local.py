"""Starts a Spark on this machine: tuned for it, quiet, and with Delta's jars."""

import os
import re
import shutil
import sys
import tempfile
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from threading import Thread
from typing import IO
from urllib.parse import urlsplit
from urllib.request import url2pathname

from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkRuntimeError
from pyspark.java_gateway import launch_gateway

from storytree.errors import StorytreeError
from storytree.files import cache_folder
from storytree.redaction import redact
from storytree.spark.class_archive import ClassArchive

DELTA_PACKAGE = f"io.delta:delta-spark_4.2_2.13:{version('delta-spark')}"
_OPTIONS = "spark.driver.extraJavaOptions"
# Spark's classes outgrow the usual metaspace, at the price of a full collection each time.
_MEMORY = "-XX:+UseParallelGC -XX:MetaspaceSize=512m"
# Java's optimising compiler takes cores from the analysis, so it gets only the hottest code.
_LATE_OPTIMISER = (
    "-XX:Tier4InvocationThreshold=75000 -XX:Tier4MinInvocationThreshold=9000 "
    "-XX:Tier4CompileThreshold=200000 -XX:Tier4BackEdgeThreshold=400000"
)
_NO_OPTIMISER = "-XX:TieredStopAtLevel=1"
_QUIET = Path(__file__).with_name("quiet.properties")
_JVM_NOISE = re.compile(r"WARNING: Using incubator|Picked up |::|Ivy |The jars for|io\.delta#|\s|$")
_DELTA_CHATTER = re.compile(rb"Deleted \d+ files and directories")


def start_context(
    master: str | None, overrides: dict[str, str], verbose: bool, brief: bool
) -> SparkContext:
    """For `brief` work the JVM leaves out its optimising compiler, which would not pay back."""
    java = _find_java()
    os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    # A second try for each task, since a Python worker may be killed for memory.
    settings = {"spark.master": master or f"local[{own_cores()},2]", "spark.ui.enabled": "false"}
    if settings["spark.master"].startswith("local"):
        settings |= _tuning(own_cores(), brief)
    settings |= overrides
    to_fetch = _delta_jars(settings)
    settings |= to_fetch
    # An archive can hold only the classes that are on this JVM's own class path.
    is_usual = is_in_process(settings["spark.master"]) and _OPTIONS not in overrides
    archive = ClassArchive(java) if is_usual and not to_fetch else None
    options = [settings.get(_OPTIONS, ""), archive.java_options() if archive else ""]
    if not verbose:
        options.append(f"-Dlog4j2.configurationFile={_QUIET.as_uri()}")
    settings[_OPTIONS] = " ".join(options)
    conf = SparkConf(loadDefaults=False).setAll(list(settings.items()))
    with tempfile.TemporaryFile() as failure:
        reading, writing = os.pipe()
        relay = Thread(target=_relay, args=(reading, failure, verbose), daemon=True)
        relay.start()
        try:
            gateway = launch_gateway(conf, {"stdout": writing, "stderr": writing})
        except PySparkRuntimeError:
            gateway = None
        os.close(writing)
        if gateway is None:
            relay.join(5)
            failure.seek(0)
            raise _launch_error(failure.read().decode(errors="replace"))
    context = SparkContext(conf=conf, gateway=gateway)
    if settings.get("spark.jars.packages") == DELTA_PACKAGE and "spark.jars" not in overrides:
        _remember(context.getConf().get("spark.jars", ""))
    if archive:
        archive.update_at_exit(context)
    return context


def own_cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def is_in_process(master: str) -> bool:
    return re.match(r"local(\[|$)", master) is not None


def _find_java() -> Path:
    home = os.environ.get("JAVA_HOME")
    if found := shutil.which(str(Path(home, "bin", "java")) if home else "java"):
        return Path(found)
    cause = f"JAVA_HOME is {home}, which has no bin/java" if home else "there is none on PATH"
    raise StorytreeError(f"Spark needs Java, and {cause}. Install Java 17 or 21 and set JAVA_HOME.")


def _tuning(cores: int, brief: bool) -> dict[str, str]:
    gigabytes = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") >> 30
    return {
        "spark.driver.memory": f"{max(1, min(gigabytes // 3, 2 + cores))}g",
        _OPTIONS: f"{_MEMORY} {_NO_OPTIMISER if brief else _LATE_OPTIMISER}",
        "spark.driver.host": "127.0.0.1",  # Nothing needs to listen beyond this machine.
        "spark.sql.shuffle.partitions": str(cores),
        "spark.databricks.delta.snapshotPartitions": "1",
        "spark.sql.warehouse.dir": str(cache_folder() / "warehouse"),
    }


def _jar_list() -> Path:
    return cache_folder() / f"{DELTA_PACKAGE.replace(':', '-')}.txt"


def _delta_jars(settings: dict[str, str]) -> dict[str, str]:
    """Ivy fetches the jars once. Later starts name them, which is quicker and works offline."""
    jars = _jar_list().read_text().splitlines() if _jar_list().exists() else []
    own = {"spark.jars.packages", "spark.jars.ivy"} & settings.keys()
    if (
        is_in_process(settings["spark.master"])
        and not own
        and jars
        and all(map(os.path.exists, jars))
    ):
        # Last on the class path: some are older copies of Spark's own libraries.
        jars.append(os.environ.get("SPARK_DIST_CLASSPATH", ""))
        os.environ["SPARK_DIST_CLASSPATH"] = os.pathsep.join(filter(None, jars))
        return {}
    if "delta" in settings.get("spark.jars", ""):
        return {}
    return {
        "spark.jars.packages": ",".join(
            filter(None, [DELTA_PACKAGE, settings.get("spark.jars.packages")])
        )
    }


def _remember(uris: str) -> None:
    scratch = _jar_list().with_suffix(f".{os.getpid()}")
    scratch.write_text("\n".join(url2pathname(urlsplit(uri).path) for uri in uris.split(",")))
    scratch.replace(_jar_list())


def _relay(pipe: int, start_up: IO[bytes], verbose: bool) -> None:
    """Hold back what the JVM prints while it starts; pass on the rest, such as workers' logs."""
    with os.fdopen(pipe, "rb") as lines:
        for line in lines:
            if verbose or (start_up.closed and not _DELTA_CHATTER.match(line)):
                sys.stderr.write(redact(line.decode(errors="replace")))
            with suppress(ValueError):  # It closes once the JVM is up.
                start_up.write(line)


def _launch_error(output: str) -> StorytreeError:
    if "UnsupportedClassVersionError" in output or "Unrecognized option" in output:
        return StorytreeError(
            "This Java is too old for Spark. Install Java 17 or 21 and set JAVA_HOME."
        )
    if re.search("unresolved dependency|download failed", output):
        return StorytreeError(
            f"Cannot fetch Delta's jars ({DELTA_PACKAGE}) from Maven Central. Check the network, "
            "or set DEFAULT_ARTIFACT_REPOSITORY to a Maven mirror's URL."
        )
    lines = [line for line in output.splitlines() if not _JVM_NOISE.match(line)]
    return StorytreeError(
        f"Spark did not start: {' '.join(lines[:2])} Use --verbose to see its log."
    )
