"""The folder of Delta tables: opening, creating and locking them."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
from pyspark.errors import AnalysisException
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql.pandas.types import to_arrow_schema
from pyspark.sql.types import StructType

from storytree.errors import StorytreeError, TablesBusyError
from storytree.spark.paths import delta_table, list_files, literal, on_this_disk, qualified, remove
from storytree.spark.session import temporarily
from storytree.spark.sql_text import identifier
from storytree.spark.table_schemas import FORMAT, FORMAT_PROPERTY, NAMES, SCHEMAS

STAGING = "_staging"


class Tables:
    def __init__(self, spark: SparkSession, folder: str) -> None:
        if not folder.strip():
            raise StorytreeError("--tables is empty. Name the folder that holds the tables.")
        self.spark, self.folder = spark, qualified(spark, folder)
        self._checked: set[str] = set()

    def path(self, name: str) -> str:
        return f"{self.folder}/{name}"

    def sql_name(self, name: str) -> str:
        return f"delta.{identifier(self.path(name))}"

    def read(self, name: str) -> DataFrame | None:
        """The table, if it exists. Someone else's, or one of a later format, is refused."""
        table = delta_table(self.spark, self.path(name))
        if table is not None and name not in self._checked:
            properties = self.spark.sql(f"SHOW TBLPROPERTIES {self.sql_name(name)}").collect()
            values = {row.key: row.value for row in properties}
            found = values.get(FORMAT_PROPERTY, values.get(f"delta.{FORMAT_PROPERTY}"))
            if found is None:
                raise self._foreign(self.path(name))
            if not found.isdigit() or int(found) > FORMAT:
                raise StorytreeError(
                    f"{self.path(name)} has table format {found}, and this storytree knows format "
                    f"{FORMAT}. Upgrade storytree. Nothing was changed."
                )
            self._checked.add(name)
        return table

    def exists(self, name: str) -> bool:
        return name in self._checked or self.read(name) is not None

    def existing(self) -> list[str]:
        if names := [name for name in NAMES if self.exists(name)]:
            return names
        raise StorytreeError(
            f"There are no storytree tables in {self.folder}. Check --tables, or start with "
            "`storytree run`."
        )

    def articles(self) -> DataFrame:
        if (articles := self.read("articles")) is None:
            raise StorytreeError(
                f"There is no `articles` table in {self.folder}. Check --tables, or start with "
                "`storytree run`."
            )
        return articles

    def create(self, name: str, rows: DataFrame) -> None:
        """Create the table and fill it, in one commit that fails if the table exists."""
        properties = {
            FORMAT_PROPERTY: str(FORMAT),
            "delta.dataSkippingStatsColumns": rows.columns[0],
        }
        if name in ("articles", "predictions"):
            properties["delta.enableDeletionVectors"] = "true"
        writer = rows.writeTo(self.sql_name(name)).using("delta")
        for key, value in properties.items():
            writer = writer.tableProperty(key, value)
        try:
            writer.create()
        except AnalysisException as error:
            if error.getCondition() != "TABLE_OR_VIEW_ALREADY_EXISTS":
                raise
            # The catalog takes the empty log of a killed first write for a table. `save` does
            # not, and still refuses a real one, but stores only properties named delta.*.
            options = {f"delta.{key.removeprefix('delta.')}": v for key, v in properties.items()}
            unknown = {"spark.databricks.delta.allowArbitraryProperties.enabled": "true"}
            with temporarily(self.spark, unknown):
                rows.write.format("delta").options(**options).save(self.path(name))
        self._checked.add(name)

    def append(self, name: str, rows: DataFrame) -> None:
        if self.exists(name):
            rows.write.format("delta").mode("append").save(self.path(name))
        else:
            self.create(name, rows)

    def frame(self, name: str, rows: list[dict[str, Any]]) -> DataFrame:
        """Rows for one of the small tables. Through Arrow, so that no Python worker starts."""
        schema: Any = StructType.fromDDL(SCHEMAS[name])
        table = pa.Table.from_pylist(rows, to_arrow_schema(schema, timezone="UTC"))
        return self.spark.createDataFrame(table, schema).coalesce(1)

    def execute(self, statement: str, **frames: DataFrame) -> Any:
        """Run a command, in which each of `frames` is a view, and return its first row."""
        for name, frame in frames.items():
            frame.createOrReplaceTempView(name)
        rows = self.spark.sql(statement).collect()
        return rows[0] if rows else None

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Check that the folder is ours and, on a local disk, keep other writers out."""
        self.refuse_foreign()
        folder = on_this_disk(self.spark, self.folder)
        if folder is None:  # There, Delta's own check of each commit does it.
            yield
            return
        try:
            folder.mkdir(parents=True, exist_ok=True)
            lock = (folder / "_lock").open("a")
        except OSError as error:
            raise StorytreeError(
                f"Cannot write to {folder}: {error.strerror}. Choose another --tables, or mend "
                "its permissions."
            ) from error
        with lock:  # The system releases it when the process ends, however that happens.
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise TablesBusyError(
                    f"Another storytree command is writing to {folder}. Run this one when it has "
                    "ended."
                ) from None
            remove(self.spark, self.path(STAGING))  # What a killed run left.
            yield

    def refuse_foreign(self) -> None:
        if delta_table(self.spark, self.folder) is not None:
            raise StorytreeError(
                f"{self.folder} is itself a Delta table. --tables names a folder of tables: give "
                "the one above it, or a new one."
            )
        missing = [name for name in NAMES if not self.exists(name)]
        # Once a folder is ours, files without a log are what a killed first write left behind.
        if len(missing) == len(NAMES):
            for name in set(NAMES) - {"run_log"}:
                if list_files(self.spark, literal(self.path(name))):
                    raise self._foreign(self.path(name))

    def _foreign(self, path: str) -> StorytreeError:
        return StorytreeError(
            f"{path} holds data that storytree did not write, and is untouched. Choose another "
            "--tables."
        )
