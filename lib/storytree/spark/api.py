"""storytree inside a user's own Spark code."""

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from storytree.columns import find_column
from storytree.errors import StorytreeError
from storytree.schema import RESULT
from storytree.settings import SettingsLike, as_settings
from storytree.spark.sql_text import column
from storytree.spark.tables import Tables
from storytree.spark.udf import analysis_udf, result_columns
from storytree.spark.views import create_catalog_views, create_views


def analyze(
    df: DataFrame,
    text_column: str = "text",
    title_column: str | None = None,
    language_column: str | None = None,
    settings: SettingsLike = None,
) -> DataFrame:
    """The frame with the result columns added, for a batch or a stream.

    A title or language column with a usual name is found, as `storytree run` finds it.
    """
    given = {"text": text_column, "title": title_column, "language": language_column}
    names = {
        role: find_column(df.columns, role, name, f"{role}_column") for role, name in given.items()
    }
    replaced = [name for name in df.columns if name.lower() in RESULT.names]
    if lost := [name for name in replaced if name not in (names["text"], names["language"])]:
        raise StorytreeError(
            f"The results would overwrite the column {lost[0]}. Rename it first, "
            f"with df.withColumnRenamed({lost[0]!r}, 'given_{lost[0]}')."
        )
    if (kind := dict(df.dtypes)[str(names["text"])]) not in ("string", "binary", "void"):
        raise StorytreeError(
            f"The column {names['text']} holds {kind}. Pass a string column as text_column."
        )
    inputs = [(column(name) if name else F.lit(None)).cast("string") for name in names.values()]
    results = result_columns(df.sparkSession, as_settings(settings), *inputs)
    return df.select(*(column(name) for name in df.columns if name not in replaced), *results)


def register(
    spark: SparkSession,
    tables: str | None = None,
    settings: SettingsLike = None,
    database: str | None = None,
) -> None:
    """Add the SQL function `storytree(text[, title[, language]])` and, with `tables`, the views.

    The views last for the session or, with `database`, are created in the catalog for good.
    """
    spark.udf.register("storytree", analysis_udf(spark, as_settings(settings)))
    if database and not tables:
        raise StorytreeError(f"database={database!r} needs `tables`, the folder to register.")
    if tables and database:
        create_catalog_views(Tables(spark, str(tables)), database)
    elif tables:
        create_views(Tables(spark, str(tables)))
