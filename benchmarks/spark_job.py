"""One Spark process: KIND MASTER OUTPUT INPUT... It prints the seconds that each input took.

A small first input is the warm-up, so that the others show the rate with start-up apart.
"""

import sys
import time
from collections.abc import Iterator

import pandas as pd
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


kind, master, output, *inputs = sys.argv[1:]
spark = get_session(master)
for number, path in enumerate(inputs):
    started, folder = time.monotonic(), f"{output}/{number}"
    if kind == "storytree":
        nightly.run(Tables(spark, folder), [path], storytree.Settings())
    else:
        rows = spark.read.parquet(path)
        if kind == "sql":
            storytree.spark.register(spark)
            rows = rows.selectExpr("id", "storytree(text) AS result").select("id", "result.*")
        elif kind == "frame":
            rows = storytree.spark.analyze(rows)
        else:
            udf = F.pandas_udf({"sumy": sumy, "floor": floor}[kind], "string")
            rows = rows.withColumn("summary", udf("text"))
        rows.write.format("delta").save(folder)
    print(time.monotonic() - started)
