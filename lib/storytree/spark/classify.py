"""Reads stored results for a downstream classifier, and writes its `predictions`."""

from collections.abc import Iterable, Iterator
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from storytree.columns import find_column
from storytree.downstream import Classifier
from storytree.files import digest_of
from storytree.model import Model
from storytree.spark.shipping import ship_folder, shipped_path
from storytree.spark.sql_text import column
from storytree.spark.tables import Tables

MAX_TRAINING_ROWS = 200_000


def _results(articles: DataFrame) -> DataFrame:
    counts = [F.size(f"{name}.start_char").alias(name) for name in ("stories", "sentences")]
    return articles.select(
        "id", "run_id", "title", "summary", "language", "roundup_score", "coherence", *counts
    )


def labelled_results(tables: Tables, label_column: str, labels: DataFrame | None) -> pa.Table:
    """Stored results with a `label`: from a frame of id and label, or else from a kept column."""
    articles = tables.articles()
    if labels is None:
        name = find_column(
            articles.columns, "label", label_column, "--label-column, or give --labels"
        )
        labels = articles.select("id", column(str(name)).cast("string").alias("label"))
    labels = (
        labels.where(F.trim("label") != "").select("id", F.trim("label").alias("label")).distinct()
    )
    sample = labels.orderBy(F.xxhash64("id"), "label").limit(MAX_TRAINING_ROWS)
    rows = _results(articles).join(F.broadcast(sample), "id", "inner")
    return rows.withColumn("tenth", F.pmod(F.hash("id"), F.lit(10))).toArrow().sort_by("id")


def classify(tables: Tables, model: Model, name: str) -> int:
    """Predict for the articles that this model has not seen as they are now. Returns how many."""
    digest, rows = digest_of(model.folder)[:16], _results(tables.articles())
    with tables.writing():
        if (stored := tables.read("predictions")) is not None:
            current = stored.where((F.col("classifier") == name) & (F.col("model_hash") == digest))
            rows = rows.join(current, ["id", "run_id"], "left_anti")
        predict = partial(_predict, folder=ship_folder(tables.spark, model.folder), digest=digest)
        scored = rows.mapInArrow(predict, "id string, run_id string, chances array<float>")
        labels, chances = F.array(*map(F.lit, model.card["labels"])), F.col("chances")
        predictions = scored.select(
            "id",
            F.lit(name).alias("classifier"),
            F.element_at(labels, F.array_position(chances, F.array_max(chances)).cast("int")).alias(
                "label"
            ),
            F.array_max(chances).alias("probability"),
            F.map_from_arrays(labels, chances).alias("probabilities"),
            F.lit(digest).alias("model_hash"),
            "run_id",
        ).persist(StorageLevel.DISK_ONLY)
        count = predictions.count()
        if stored is None:
            tables.create("predictions", predictions)
        elif count:
            tables.execute(
                f"MERGE INTO {tables.sql_name('predictions')} stored USING _storytree_rows "
                "incoming "
                "ON stored.id = incoming.id AND stored.classifier = incoming.classifier "
                "WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *",
                _storytree_rows=predictions,
            )
        predictions.unpersist()
    return count


@lru_cache(maxsize=2)
def _classifier(folder: str, digest: str) -> Classifier:
    return Classifier(Model(Path(shipped_path(folder)), "classifier"))


def _predict(
    batches: Iterable[pa.RecordBatch], folder: str, digest: str
) -> Iterator[pa.RecordBatch]:
    for batch in filter(len, batches):
        chances = _classifier(folder, digest).probabilities(batch).astype(np.float32)
        offsets = np.arange(len(batch) + 1, dtype=np.int32) * chances.shape[1]
        yield batch.select(["id", "run_id"]).append_column(
            "chances", pa.ListArray.from_arrays(offsets, chances.ravel())
        )
