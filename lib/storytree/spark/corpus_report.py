"""Reads what the report and the drawings show. Spark counts and cuts; little reaches the driver."""

from collections import Counter
from typing import Any

from pyspark.errors import PySparkException
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from storytree.errors import StorytreeError
from storytree.report import facts
from storytree.report.facts import Corpus, Run, Selection
from storytree.spark.failures import sql_cause
from storytree.spark.picking import fetch, places_of, sample_places
from storytree.spark.sql_text import column
from storytree.spark.tables import Tables
from storytree.spark.views import create_views, kept_columns, views_in

_KEPT_COLUMNS = 8
_ALL_CHARS = 2**31 - 1


def count_corpus(tables: Tables) -> Corpus:
    bins = facts.COHERENCE_BINS
    coherence_bin = F.least(F.floor(F.col("coherence") * bins), F.lit(bins - 1)).alias("bin")
    languages: Counter[str | None] = Counter()
    roundups: Counter[bool | None] = Counter()
    coherence = [0] * bins
    groups = tables.articles().groupBy("language", "is_roundup", coherence_bin).count()
    for language, is_roundup, place, count in groups.collect():
        languages[language] += count
        roundups[is_roundup] += count
        coherence[place] += count
    rejects = tables.read("rejects")
    reasons = [] if rejects is None else rejects.groupBy("reason").count().collect()
    return Corpus(
        languages, roundups, coherence, Counter({r[0]: r[1] for r in reasons}), _runs(tables)
    )


def select_articles(tables: Tables, where: str | None, size: int) -> Selection:
    articles = tables.articles()
    if where and "select" in where.lower() and (views := views_in(where)):
        create_views(tables, views)
    try:
        places, matches = sample_places(articles.where(where) if where else articles, size)
    except PySparkException as error:
        if not where:
            raise
        cause = sql_cause(error).rstrip(".")
        raise StorytreeError(
            f"--where {where!r}: {cause}. Write a condition on the columns of `articles`, "
            "such as is_roundup AND language = 'en'."
        ) from error
    rows = fetch(articles, places, lambda rows: _cut(rows, facts.MAX_SENTENCES, facts.MAX_CHARS))
    return Selection(where, matches, rows)


def stored_article(tables: Tables, article_id: str, max_sentences: int) -> dict[str, Any]:
    articles = tables.articles()
    places = places_of(articles.where(F.col("id") == F.lit(article_id)), 1)
    if rows := fetch(articles, places, lambda rows: _cut(rows, max_sentences, _ALL_CHARS)):
        return rows[0]
    raise StorytreeError(
        f"No article in {tables.folder} has the id {article_id!r}. "
        "Look it up with `storytree sql`, in `articles` and in `rejects`."
    )


def stored_settings(tables: Tables, settings_hash: str) -> str | None:
    """As JSON. The latest run is the likeliest to name files that are still there."""
    if (log := tables.read("run_log")) is None:
        return None
    runs = log.where(F.col("settings_hash") == F.lit(settings_hash)).orderBy(F.desc("started"))
    row = runs.select("settings").first()
    return row.settings if row else None


def _runs(tables: Tables) -> list[Run]:
    create_views(tables, ["runs"])
    latest = tables.spark.table("runs").orderBy(F.desc("started"), F.desc("run_id"))
    # Formatted by Spark, whose zone is UTC; Python would get the machine's own.
    shown = latest.withColumn("started", F.date_format("started", "yyyy-MM-dd HH:mm"))
    return [Run(*row) for row in shown.select(*Run._fields).take(facts.MAX_RUNS)]


def _cut(articles: DataFrame, sentences: int, chars: int) -> DataFrame:
    """Each article's opening, with the trees of the stories that end within it."""
    opening = F.filter(F.slice("sentences", 1, sentences), lambda s: s.end_char <= chars)
    end = F.try_element_at(opening, F.lit(-1)).end_char
    stories = F.slice("stories", 1, sentences)
    kept = [
        F.struct(
            F.lit(name).alias("name"),
            F.substring(F.make_valid_utf8(column(name).cast("string")), 1, 200).alias("value"),
        )
        for name in kept_columns(articles)[:_KEPT_COLUMNS]
    ]
    return articles.select(
        *("id", "language", "is_roundup", "coherence", "settings_hash"),
        F.substring("title", 1, 500).alias("title"),
        F.substring("text", 1, chars).alias("text"),
        F.substring("summary", 1, 3000).alias("summary"),
        F.filter("summary_sentences", lambda s: s < sentences).alias("summary_sentences"),
        opening.alias("sentences"),
        F.transform(stories, lambda story: story.dropFields("summary")).alias("stories"),
        F.zip_with(
            stories,
            F.slice("trees", 1, sentences),
            lambda story, tree: F.when(story.end_char <= end, tree),
        ).alias("trees"),
        F.size("sentences").alias("sentence_count"),
        F.size("stories").alias("story_count"),
        (F.array(*kept) if kept else F.lit(None).cast("string")).alias("kept"),
    )
