"""Scores summaries on the executors, and stores any evaluation's figures."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from storytree.errors import StorytreeError
from storytree.evaluation.figure import Figure
from storytree.evaluation.rouge import METRICS
from storytree.evaluation.summaries import Inputs, rouge_figures, score_articles
from storytree.settings import Settings
from storytree.spark.nightly.journal import new_id
from storytree.spark.session import cores_of
from storytree.spark.shipping import Shipment
from storytree.spark.tables import Tables

_GROUPS = 10_000  # The bootstrap draws groups, so the driver's work is bounded.


def evaluate_summaries(
    rows: DataFrame, methods: Sequence[str], baseline: str, settings: Settings, min_sentences: int
) -> list[Figure]:
    shipment = Shipment.of(rows.sparkSession, settings)
    names = [f"s{n}" for n in range(len(methods) * len(METRICS))]

    def score(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        shipment.unpack()
        for batch in filter(len, batches):
            texts, titles, languages, references = (
                batch[name].to_pylist() for name in ("text", "title", "language", "reference")
            )
            scores = score_articles(
                (texts, titles, languages), references, methods, settings, min_sentences
            )
            columns = dict(zip(names, scores.reshape(len(batch), -1).T, strict=True))
            yield pa.record_batch({"group": batch["group"], **columns}).filter(
                ~np.isnan(scores[:, 0, 0])
            )

    grouped = rows.withColumn("group", F.pmod(F.xxhash64("text", "reference"), F.lit(_GROUPS)))
    scored = grouped.repartition(2 * cores_of(rows.sparkSession)).mapInArrow(
        score, ", ".join(["group bigint", *(f"{n} double" for n in names)])
    )
    totals = np.array(
        sorted(scored.groupBy("group").agg(F.count("*"), *map(F.sum, names)).collect())
    )
    if not len(totals):
        raise StorytreeError(
            "No row has both a usable text and a reference in Latin letters, which is all that "
            "rouge-score reads. Check --reference-column and --only."
        )
    return rouge_figures(
        totals[:, 2:].reshape(len(totals), len(methods), -1), totals[:, 1], methods, baseline
    )


def store_figures(tables: Tables, task: str, data: str, figures: Sequence[Figure]) -> str:
    facts = {"evaluation_id": new_id(), "evaluated": datetime.now(UTC), "task": task, "data": data}
    tables.refuse_foreign()
    tables.append(
        "evaluations", tables.frame("evaluations", [facts | f._asdict() for f in figures])
    )
    return str(facts["evaluation_id"])


def sample_articles(rows: DataFrame, count: int, seed: int) -> Inputs:
    sample = rows.orderBy(F.xxhash64("text", F.lit(seed))).limit(count).toArrow()
    return sample["text"].to_pylist(), sample["title"].to_pylist(), sample["language"].to_pylist()
