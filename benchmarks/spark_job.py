"""One Spark process: MASTER OUTPUT KIND=INPUT... It prints the seconds that each job took."""

import shutil
import sys
import time
from collections.abc import Iterator

import pandas as pd
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

import storytree
from storytree.spark import nightly
from storytree.spark.session import get_session
from storytree.spark.tables import Tables


def sumy(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
    from benchmarks.peers import sumy_summary

    return (texts.map(sumy_summary) for texts in batches)


def floor(batches: Iterator[pd.Series]) -> Iterator[pd.Series]:
    return (texts.str[:400] for texts in batches)


def results(kind: str, rows: DataFrame) -> DataFrame:
    if kind == "sql":
        return rows.selectExpr("id", "storytree(text) AS result").select("id", "result.*")
    if kind == "frame":
        return storytree.spark.analyze(rows)
    udf = F.pandas_udf({"sumy": sumy, "floor": floor}[kind], "string")
    return rows.withColumn("summary", udf("text"))


master, output, *jobs = sys.argv[1:]
spark = get_session(master)
storytree.spark.register(spark)
for number, (kind, path) in enumerate(job.split("=", 1) for job in jobs):
    started, folder = time.monotonic(), f"{output}/{number}"
    if kind == "storytree":
        nightly.run(Tables(spark, folder), [path], storytree.Settings())
    else:
        results(kind, spark.read.parquet(path)).write.format("delta").save(folder)
    print(time.monotonic() - started)
    shutil.rmtree(folder)
