"""The commands' SparkSession: the one that they are given, or else a local one."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

import pyarrow as pa
from pyspark import SparkConf, SparkContext
from pyspark.logger import PySparkLogger
from pyspark.sql import SparkSession, functions

from storytree.errors import StorytreeError
from storytree.schema import RESULT, leaf_paths
from storytree.spark.local import DELTA_PACKAGE, is_in_process, own_cores, start_context

_DELTA = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
}
# Parquet would build, and then drop, a dictionary and statistics for each of these columns.
_BULKY = [path for path in leaf_paths(pa.struct(RESULT)) if "." in path] + ["text", "summary"]
_SQL = {
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.parquet.compression.codec": "zstd",
    "parquet.compression.codec.zstd.level": "1",
    "parquet.size.statistics.enabled": "false",
    **{f"parquet.column.statistics.enabled#{path}": "false" for path in _BULKY},
    **{f"parquet.enable.dictionary#{path}": "false" for path in _BULKY if "role" not in path},
    "spark.sql.legacy.parquet.nanosAsLong": "true",
    "spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
    # Delta's parser does not pass on a query's parameters in the newer way.
    "spark.sql.legacy.parameterSubstitution.constantsOnly": "true",
    "spark.sql.mapKeyDedupPolicy": "LAST_WIN",
    # Filters that Spark infers would parse each JSON line again.
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.execution.arrow.pyspark.validateSchema.enabled": "true",
    # Rows here are whole articles, so batches of the usual thousands would fill the memory.
    "spark.sql.execution.arrow.maxRecordsPerBatch": "2000",
    "spark.sql.execution.arrow.maxBytesPerBatch": "8m",
    "spark.sql.inMemoryColumnarStorage.batchSize": "500",
    "spark.sql.inMemoryColumnarStorage.compressed": "false",
    "spark.sql.parquet.columnarReaderBatchSize": "512",
    # Results are stored before a merge reads them, so Delta need not copy them again.
    "spark.databricks.delta.merge.materializeSource": "none",
    "spark.databricks.delta.merge.materializeCachedSource": "false",
    "spark.databricks.delta.merge.failSourceCachedAfterMaterialization": "false",
}


def get_session(
    master: str | None = None,
    conf: dict[str, str] | None = None,
    verbose: bool = False,
    brief: bool = False,
) -> SparkSession:
    conf = conf or {}
    for name in ("SQLQueryContextLogger", "DataFrameQueryContextLogger"):
        PySparkLogger.getLogger(name).disabled = not verbose  # They print every error as JSON.
    remote = master if master and master.startswith("sc://") else os.environ.get("SPARK_REMOTE")
    if spark := SparkSession.getActiveSession():
        pass
    elif remote:
        spark = SparkSession.builder.remote(remote).getOrCreate()
    elif "PYSPARK_GATEWAY_PORT" in os.environ:
        spark = _submitted(verbose)
    else:
        check_gpu_amount(master or "local", conf)
        quiet = {
            "spark.ui.showConsoleProgress": "false",
            "spark.app.name": "storytree",
            # It would send the JVM a Python line number with each column that is built.
            "spark.python.sql.dataFrameDebugging.enabled": "false",
        }
        spark = SparkSession(start_context(master, _DELTA | quiet | conf, verbose, brief))
    # Listing files, as VACUUM does, would otherwise take 10,000 tasks however few there are.
    listing = {"spark.sql.sources.parallelPartitionDiscovery.parallelism": str(4 * cores_of(spark))}
    for key, value in (_SQL | listing).items():
        spark.conf.set(key, conf.get(key, value))
    return spark


def _submitted(verbose: bool) -> SparkSession:
    SparkContext._ensure_initialized()
    conf, jvm = SparkConf(), SparkContext._jvm
    assert jvm is not None
    master = conf.get("spark.master") or ""
    check_gpu_amount(master, dict(conf.getAll()))
    if not jvm.org.apache.spark.util.Utils.classIsLoadable(_DELTA["spark.sql.extensions"]):
        raise StorytreeError(
            f"This Spark lacks Delta. Give spark-submit: --packages {DELTA_PACKAGE}"
        )
    for key, value in _DELTA.items():
        conf.setIfMissing(key, value)
    if not verbose:
        conf.setIfMissing("spark.log.level", "ERROR")
    if is_in_process(master):
        conf.setIfMissing("spark.databricks.delta.snapshotPartitions", "1")
        conf.setIfMissing("spark.sql.shuffle.partitions", str(own_cores()))
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
    return SparkSession.builder.config(conf=conf).getOrCreate()


def check_gpu_amount(master: str, conf: dict[str, str]) -> None:
    if is_in_process(master) and float(conf.get("spark.task.resource.gpu.amount", 0)):
        raise StorytreeError(
            f"The master {master} assigns no GPUs, so tasks that ask for one would wait for ever. "
            "Remove spark.task.resource.gpu.amount: boundaries.device=gpu takes this machine's."
        )


def is_connect(spark: SparkSession) -> bool:
    return not hasattr(spark, "_jsc")


def is_local(spark: SparkSession) -> bool:
    """Whether the tasks run on this very machine, with its files and its GPU."""
    return not is_connect(spark) and is_in_process(str(spark.sparkContext.master))


def cores_of(spark: SparkSession) -> int:
    return _connect_cores(spark) if is_connect(spark) else spark.sparkContext.defaultParallelism


@lru_cache(maxsize=1)
def _connect_cores(spark: SparkSession) -> int:
    return spark.range(1 << 20).select(functions.spark_partition_id()).distinct().count()


@contextmanager
def temporarily(spark: SparkSession, conf: dict[str, str]) -> Iterator[None]:
    before = {key: spark.conf.get(key, None) for key in conf}
    try:
        for key, value in conf.items():
            spark.conf.set(key, value)
        yield
    finally:
        for key, old in before.items():
            spark.conf.unset(key) if old is None else spark.conf.set(key, old)
