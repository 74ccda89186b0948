"""Compaction and takedowns."""

from collections.abc import Sequence
from typing import NamedTuple

import pyarrow as pa
from pyspark.sql import functions as F

from storytree.spark.paths import remove
from storytree.spark.session import temporarily
from storytree.spark.tables import STAGING, Tables


class Compaction(NamedTuple):
    table: str
    files_before: int
    files_after: int


def maintain(tables: Tables, retain_hours: float) -> list[Compaction]:
    """Compact each table, and delete the files that it stopped using over `retain_hours` ago."""
    names, done = tables.existing(), []
    shorter = {"spark.databricks.delta.retentionDurationCheck.enabled": "false"}
    with tables.writing(), temporarily(tables.spark, shorter):
        for name in names:
            table = tables.sql_name(name)
            before = tables.execute(f"DESCRIBE DETAIL {table}").numFiles
            tables.execute(f"OPTIMIZE {table}")
            tables.execute(f"VACUUM {table} RETAIN {retain_hours:f} HOURS")
            done.append(
                Compaction(name, before, tables.execute(f"DESCRIBE DETAIL {table}").numFiles)
            )
        remove(tables.spark, tables.path(STAGING))
    return done


def forget(tables: Tables, ids: Sequence[str], undo: bool = False) -> dict[str, int]:
    """Delete the ids' rows, and keep later runs from storing them again. Returns rows by table."""
    names = tables.existing()
    wanted = tables.spark.createDataFrame(pa.table({"id": pa.array(sorted(set(ids)), pa.string())}))
    hashes = wanted.select(
        F.sha2("id", 256).alias("id_hash"), F.current_timestamp().alias("forgotten")
    )

    def delete(name: str, key: str) -> int:
        statement = (
            f"MERGE INTO {tables.sql_name(name)} stored USING _storytree_ids gone "
            f"ON stored.{key} = gone.{key} WHEN MATCHED THEN DELETE"
        )
        return int(
            tables.execute(statement, _storytree_ids=hashes if undo else wanted).num_deleted_rows
        )

    with tables.writing():
        if undo:
            return {"forgotten": delete("forgotten", "id_hash") if "forgotten" in names else 0}
        tables.append("forgotten", hashes.coalesce(1))
        deleted: dict[str, int] = {
            name: delete(name, "id")
            for name in ("articles", "predictions", "rejects")
            if name in names
        }
        for name in deleted.keys() - {"rejects"}:
            # A deletion vector only hides a row. This writes its file again without it.
            tables.execute(f"REORG TABLE {tables.sql_name(name)} APPLY (PURGE)")
        remove(tables.spark, tables.path(STAGING))
    return deleted
