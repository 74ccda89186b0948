"""Paths on any Hadoop file system, reached through DataFrame calls so that Connect works too."""

import os
import re
import shutil
from pathlib import Path
from urllib.parse import unquote

from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession

from storytree.spark.session import is_connect

_SCHEME = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+:/")
_GLOB = re.compile(r"[\\*?\[\]{}]")


def qualified(spark: SparkSession, path: str) -> str:
    """An absolute path. One without a scheme is on the session's default file system."""
    if _SCHEME.match(path):
        return path.rstrip("/")
    if not is_connect(spark):
        default = spark._jsc.hadoopConfiguration().get("fs.defaultFS")
        if not default.startswith("file:"):
            home = "" if path.startswith("/") else f"/user/{spark.sparkContext.sparkUser()}/"
            return f"{default.rstrip('/')}{home}{path.rstrip('/')}"
    return os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111 (links stay links)


def local_path(path: str) -> Path | None:
    path = re.sub("^file:/+", "/", path)
    return None if _SCHEME.match(path) else Path(path)


def on_this_disk(spark: SparkSession, path: str) -> Path | None:
    """The path, if this process sees there what Spark does. A Connect server has its own disk."""
    return None if is_connect(spark) else local_path(path)


def literal(path: str) -> str:
    """The path as a glob that matches only itself."""
    return _GLOB.sub(r"\\\g<0>", path)


def list_files(spark: SparkSession, glob: str) -> list[str]:
    """The files under a path, but for those whose name or folder starts with `_` or `.`."""
    local = on_this_disk(spark, glob)
    if local and literal(glob) == glob and not local.exists():  # Asking Spark costs more.
        return []
    try:
        files = spark.read.option("recursiveFileLookup", True).format("binaryFile").load(glob)
        return sorted(map(unquote, files.inputFiles()))
    except AnalysisException as error:
        if error.getCondition() == "PATH_NOT_FOUND":
            return []
        raise


def delta_table(spark: SparkSession, path: str) -> DataFrame | None:
    """The Delta table at the path, if it has one."""
    local = on_this_disk(spark, path)
    if local and not (local / "_delta_log").is_dir():  # Asking Delta costs more.
        return None
    try:
        table = spark.read.format("delta").load(path)
        return table if table.columns else None
    except AnalysisException as error:
        if re.search(
            "NOT_FOUND|MISSING_DELTA|NOT_EXIST|SCHEMA_NOT_SET|NON_EXIST", error.getCondition() or ""
        ):
            return None
        raise


def remove(spark: SparkSession, path: str) -> None:
    """Delete a folder or, where only Spark can reach it, leave one empty file in it."""
    if local := on_this_disk(spark, path):
        shutil.rmtree(local, ignore_errors=True)
    elif list_files(spark, literal(path)):
        spark.range(0).write.mode("overwrite").parquet(path)
