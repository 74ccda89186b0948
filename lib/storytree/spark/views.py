"""The names that SQL sees. `articles` is the truth; flatter shapes are views of it."""

import re
from collections.abc import Collection

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from storytree.schema import RESULT
from storytree.spark.sql_text import identifier
from storytree.spark.table_schemas import LEADING, SCHEMAS, TRAILING
from storytree.spark.tables import Tables
from storytree.spark.udf import RESULT_TYPE

# Each view's table.
VIEWS = {
    "articles": "articles",
    "stories": "articles",
    "sentences": "articles",
    "runs": "run_log",
    "rejects": "rejects",
    "predictions": "predictions",
    "evaluations": "evaluations",
}
_OWN_COLUMNS = [*re.findall(r"(\w+) [a-z]", f"{LEADING}, {TRAILING}"), *RESULT.names]
RESERVED = frozenset([*_OWN_COLUMNS, "story", "start_char", "end_char"])


def kept_columns(articles: DataFrame) -> list[str]:
    return [name for name in articles.columns if name not in _OWN_COLUMNS]


def views_in(query: str) -> list[str]:
    """The views that a query may name. Opening a table takes time, so the rest stay closed."""
    words = set(re.findall(r"\w+", query.lower()))
    return list(VIEWS) if "show" in words else [name for name in VIEWS if name in words]


def create_views(tables: Tables, names: Collection[str] = VIEWS) -> None:
    if not any(tables.exists(VIEWS[name]) for name in names):
        tables.existing()
    for name in names:
        table = tables.read(VIEWS[name])
        source = tables.sql_name(VIEWS[name])
        if table is None:
            table, source = _empty(tables, VIEWS[name]), f"_storytree_empty_{VIEWS[name]}"
            table.createOrReplaceTempView(source)
        tables.execute(f"CREATE OR REPLACE TEMPORARY VIEW {name} AS {_query(name, source, table)}")


def create_catalog_views(tables: Tables, database: str) -> None:
    """Views by path, so that dropping one can never delete a table's files."""
    tables.existing()
    prefix = ".".join(map(identifier, database.split(".")))
    tables.execute(f"CREATE DATABASE IF NOT EXISTS {prefix}")
    for name, table in VIEWS.items():
        if not tables.exists(table):
            tables.create(table, _empty(tables, table))
        query = _query(name, tables.sql_name(table), tables.articles())
        tables.execute(f"CREATE OR REPLACE VIEW {prefix}.{name} WITH SCHEMA EVOLUTION AS {query}")


def _empty(tables: Tables, name: str) -> DataFrame:
    results = ", ".join(
        f"{f.name} {f.dataType.simpleString()}" for f in RESULT_TYPE if f.name != "error"
    )
    schema = SCHEMAS.get(name, f"{LEADING}, {results}, {TRAILING}")
    return (
        tables.spark.range(0).select(F.from_json(F.lit("{}"), schema).alias("row")).select("row.*")
    )


def _query(name: str, source: str, table: DataFrame) -> str:
    text = "substring(a.text, part.start_char + 1, part.end_char - part.start_char) AS text"
    if name == "stories":
        kept = "".join(f"a.{identifier(column)}, " for column in kept_columns(table))
        return f"""
            SELECT a.id, s.story, a.title, {kept} {text}, part.summary, part.start_char,
              part.end_char, a.is_roundup, a.language, a.run_id
            FROM {source} a LATERAL VIEW posexplode(a.stories) s AS story, part"""
    if name == "sentences":
        return f"""
            SELECT a.id, s.sentence, {text},
              array_contains(a.summary_sentences, s.sentence) AS in_summary,
              nullif(size(filter(a.stories, t -> t.start_char <= part.start_char)) - 1, -1)
                AS story,
              part.score, part.role, part.boundary, part.start_char, part.end_char
            FROM (SELECT id, text, summary_sentences, stories, sentences FROM {source}) a
            LATERAL VIEW posexplode(a.sentences) s AS sentence, part"""
    if name == "runs":  # A run logs a row when it starts and one when it ends.
        return f"""
            SELECT * EXCEPT (latest) FROM (
              SELECT *, row_number() OVER (PARTITION BY run_id ORDER BY finished DESC) AS latest
              FROM {source}
            ) WHERE latest = 1"""
    return f"SELECT * FROM {source}"
