"""Cuts the work into steps that commit one by one, and each step into even tasks."""

import math
from collections.abc import Iterator

from pyspark.sql import DataFrame, Window
from pyspark.sql import functions as F

from storytree.spark.nightly.plan import Work
from storytree.spark.paths import remove
from storytree.spark.session import cores_of
from storytree.spark.tables import STAGING, Tables

_ROWS_PER_CORE = 50_000
_SMALL_BYTES, _TASK_BYTES = 2 << 20, 48 << 20


def in_steps(
    tables: Tables, run_id: str, work: Work, step_rows: int | None
) -> Iterator[tuple[DataFrame, int, float]]:
    """Each step's rows, its number of tasks and its share of the work."""
    rows, size, cores = work.rows, work.size, cores_of(tables.spark)
    steps = math.ceil(work.articles / (step_rows or _ROWS_PER_CORE * cores))
    # A little work is not worth starting a second Python worker for.
    waves = math.ceil(size / steps / _TASK_BYTES / cores)
    tasks = min(waves * cores, math.ceil(size / steps / _SMALL_BYTES)) or 1
    if steps == 1:
        yield rows.repartition(tasks, "id"), tasks, 1
        return
    # Staged, because each step would otherwise read the whole input again.
    path = tables.path(f"{STAGING}/{run_id}")
    names = rows.schema["kept"].dataType.names  # type: ignore[attr-defined]
    staged = rows.withColumn("step", F.pmod(F.xxhash64("id"), F.lit(steps)))
    try:
        staged.drop(*([] if names else ["kept"])).write.partitionBy("step").parquet(
            path, compression="lz4"
        )
        for step in range(steps):
            part = tables.spark.read.parquet(path).where(F.col("step") == step)
            yield part.repartition(tasks, "id"), tasks, 1 / steps
    finally:
        remove(tables.spark, path)


def one_of_each(rows: DataFrame) -> DataFrame:
    copies = Window.partitionBy("id").orderBy(F.desc_nulls_last("input_order"), "source", "line")
    return rows.withColumn("copy", F.row_number().over(copies)).where("copy = 1")
