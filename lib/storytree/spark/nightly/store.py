"""Analyses one step's rows and commits them to `articles`."""

from collections.abc import Sequence

from pyspark import StorageLevel
from pyspark.sql import Column, DataFrame, Row
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from storytree.schema import RESULT
from storytree.settings import Settings
from storytree.spark.session import temporarily
from storytree.spark.sql_text import identifier
from storytree.spark.tables import Tables
from storytree.spark.udf import result_columns

_INPUT = ("input_hash", "input_language", "input_order")
# Spark sizes a scan's tasks by whole files, of which a merge mostly reads only the ids.
_LONG_SCANS = {"spark.sql.files.maxPartitionBytes": "2g"}


class Store:
    def __init__(
        self,
        tables: Tables,
        settings: Settings,
        settings_hash: str,
        run_id: str,
        kept: Sequence[str],
        stored: bool = False,
    ) -> None:
        self._stored = stored  # Whether the texts come from the table itself.
        self._tables, self._settings, self._kept = tables, settings, kept
        self._run_id = F.lit(run_id).alias("run_id")
        self._hash = F.lit(settings_hash).alias("settings_hash")

    def analyse(self, rows: DataFrame, has_changes: bool) -> list[Row]:
        """Commit the good results, and return the rows that the analysis rejected."""
        inputs = map(F.col, ("text", "title", "input_language"))
        columns = result_columns(self._tables.spark, self._settings, *inputs, stored=self._stored)
        others = ["id", "title", *_INPUT, "fate", "source", "line", *["kept"] * bool(self._kept)]
        # Stored on the executors' disks, so that nothing below analyses an article again.
        results = rows.select(*others, *columns).persist(StorageLevel.DISK_ONLY)
        try:
            failed = (
                results.where("error IS NOT NULL")
                .select("id", "error", "fate", "source", "line")
                .collect()
            )
            names = [name for name in RESULT.names if name != "error"]
            good = results.where("error IS NULL").select(
                "id", "title", *self._kept_columns(), *names, self._run_id, *_INPUT, self._hash
            )
            if not failed or not good.isEmpty():
                self._merge(good, updates=has_changes, inserts=not self._stored)
        finally:
            results.unpersist()
        return failed

    def retag(self, rows: DataFrame) -> None:
        changes = rows.select("id", *self._kept_columns(), "input_order", self._run_id)
        self._merge(changes.localCheckpoint(), updates=True, inserts=False)

    def _kept_columns(self) -> list[Column]:
        return [F.col("kept").getField(name).alias(name) for name in self._kept]

    def _merge(self, rows: DataFrame, updates: bool, inserts: bool) -> None:
        """One commit. Even new rows are merged: an append would not see another writer's."""
        table, articles = self._tables.sql_name("articles"), self._tables.read("articles")
        if articles is None:
            self._tables.create("articles", rows)
            return
        present = {name.lower() for name in articles.columns}
        if added := [field for field in rows.schema if field.name.lower() not in present]:
            self._tables.execute(
                f"ALTER TABLE {table} ADD COLUMNS ({StructType(added).toNullable().toDDL()})"
            )
        names = list(map(identifier, rows.columns))
        values = [f"incoming.{name}" for name in names]
        pairs = [f"{name} = {value}" for name, value in zip(names[1:], values[1:], strict=True)]
        update = f"WHEN MATCHED THEN UPDATE SET {', '.join(pairs)}"
        insert = f"WHEN NOT MATCHED THEN INSERT ({', '.join(names)}) VALUES ({', '.join(values)})"
        with temporarily(self._tables.spark, _LONG_SCANS):
            self._tables.execute(
                f"MERGE INTO {table} stored USING _storytree_rows incoming "
                f"ON stored.id = incoming.id {update * updates} {insert * inserts}",
                _storytree_rows=rows,
            )
