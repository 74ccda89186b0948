"""Decides each input row's fate from ids and hashes alone, before any text moves."""

from collections import Counter
from typing import NamedTuple

from pyspark import StorageLevel
from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F

from storytree.spark.session import is_local
from storytree.spark.sql_text import column
from storytree.spark.tables import Tables

# A RETAGGED row differs from the stored one only in kept columns, and needs no analysis. A fate
# other than these is a reason for rejection.
FATES = ("new", "changed", "retagged", "unchanged", "duplicate")
NEW, CHANGED, RETAGGED, UNCHANGED, DUPLICATE = FATES
# A row with such a fate may have the same id and hashes as a row that is wanted.
_LOOKALIKES = (DUPLICATE, "bad_value", "invalid_text")
_BROADCAST_ROWS = 2_000_000


class Work(NamedTuple):
    """The rows to analyse."""

    rows: DataFrame
    articles: int
    size: int  # Of their texts, in bytes or characters: it only sizes the tasks.
    has_changes: bool  # Whether any replaces a stored row.
    has_copies: bool  # Whether an id may have several rows.


class Plan:
    def __init__(self, rows: DataFrame, tables: Tables, settings_hash: str) -> None:
        self.kept: list[str] = rows.schema["kept"].dataType.names  # type: ignore[attr-defined]
        self._rows = rows.withColumn(
            "kept_hash", _hash([F.col("kept").getField(n) for n in self.kept])
        )
        self._rows = self._rows.withColumn("version", F.xxhash64("id", "input_hash", "kept_hash"))
        # Cut from its sources, or Spark would decide again after each commit. A second copy
        # outlives a lost executor.
        level = StorageLevel(True, True, False, False, 1 if is_local(tables.spark) else 2)
        self._fates = self._decide(tables, settings_hash).localCheckpoint(storageLevel=level)
        totals = self._fates.groupBy("fate").agg(F.count("*"), F.sum("bytes")).collect()
        self.counts = Counter({fate: count for fate, count, _ in totals})
        self._bytes = Counter({fate: size or 0 for fate, _, size in totals})

    def _decide(self, tables: Tables, settings_hash: str) -> DataFrame:
        hashes = F.struct("input_hash", "kept_hash")
        rivals = Window.partitionBy("id").orderBy(
            F.col("fault").isNotNull(), F.desc_nulls_last("input_order"), hashes, "source", "line"
        )
        keys = self._rows.withColumn("bytes", F.octet_length("text")).drop("text", "title", "kept")
        keys = keys.withColumns(
            {"place": F.row_number().over(rivals), "wins": F.first(hashes).over(rivals) == hashes}
        )
        fate = F.when(F.col("fault").isNotNull(), F.col("fault")[0])
        shown_id = F.col("id")
        if (forgotten := tables.read("forgotten")) is not None:
            keys = keys.join(
                forgotten.select("id_hash").distinct(),
                F.sha2("id", 256) == F.col("id_hash"),
                "left",
            )
            fate = F.when(F.col("id_hash").isNotNull(), "forgotten").when(
                F.col("fault").isNotNull(), F.col("fault")[0]
            )
            shown_id = F.when(F.col("id_hash").isNull(), shown_id)
        fate = fate.when(~F.col("wins"), "superseded").when(F.col("place") > 1, DUPLICATE)
        if (articles := tables.read("articles")) is not None:
            keys = keys.join(self._stored(articles, settings_hash), "id", "left")
            same_input = F.col("stored_input") == F.col("input_hash")
            same = same_input & (F.col("stored_kept") == F.col("kept_hash"))
            fate = (
                fate.when(F.col("stored_input").isNull(), NEW)
                .when(~same & (F.col("input_order") < F.col("stored_order")), "superseded")
                .when(~same_input | ~F.col("is_current"), CHANGED)
                .when(~same, RETAGGED)
            )
        fate = fate.otherwise(NEW if articles is None else UNCHANGED).alias("fate")
        detail = F.col("fault")[1].alias("detail")
        return keys.select(shown_id.alias("id"), "version", "bytes", "source", "line", fate, detail)

    def _stored(self, articles: DataFrame, settings_hash: str) -> DataFrame:
        present = {name.lower() for name in articles.columns}
        kept = [column(name) if name.lower() in present else F.lit(None) for name in self.kept]
        return articles.select(
            "id",
            F.col("input_hash").alias("stored_input"),
            _hash(kept).alias("stored_kept"),
            F.col("input_order").alias("stored_order"),
            (F.col("settings_hash") == settings_hash).alias("is_current"),
        )

    def work(self) -> Work:
        return Work(
            self.rows(NEW, CHANGED),
            self.counts[NEW] + self.counts[CHANGED],
            self._bytes[NEW] + self._bytes[CHANGED],
            has_changes=self.counts[CHANGED] > 0,
            has_copies=any(self.counts[fate] for fate in _LOOKALIKES),
        )

    def rows(self, *fates: str) -> DataFrame:
        """The whole rows with these fates, and any identical copies of them."""
        wanted = self._fates.where(F.col("fate").isin(*fates)).select("version", "fate")
        small = sum(self.counts[fate] for fate in fates) <= _BROADCAST_ROWS
        return self._rows.join(F.broadcast(wanted) if small else wanted, "version", "inner")

    def rejects(self) -> DataFrame:
        rejected = self._fates.where(~F.col("fate").isin(*FATES))
        return rejected.select("id", F.col("fate").alias("reason"), "detail", "source", "line")


def _hash(values: list[Column]) -> Column:
    # As JSON, because Spark's hash skips nulls, and refuses maps.
    named = [value.alias(str(place)) for place, value in enumerate(values)]
    options = dict.fromkeys(("timestampFormat", "timestampNTZFormat"), "yyyy-MM-dd HH:mm:ss.SSSSSS")
    return F.xxhash64(F.to_json(F.struct(*named), options)) if values else F.lit(0)
