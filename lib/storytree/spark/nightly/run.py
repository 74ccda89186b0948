"""One run, from the inputs or the stored articles to its record."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

from pyspark.sql import Row
from pyspark.sql import functions as F

from storytree.options import InputOptions, RunOptions
from storytree.progress import progress_bar
from storytree.settings import Settings
from storytree.spark.nightly.journal import Counts, Journal
from storytree.spark.nightly.outcome import conclude
from storytree.spark.nightly.plan import CHANGED, RETAGGED, UNCHANGED, Plan, Work
from storytree.spark.nightly.progress import following
from storytree.spark.nightly.steps import in_steps, one_of_each
from storytree.spark.nightly.store import Store
from storytree.spark.reading import open_inputs, read_articles
from storytree.spark.tables import Tables
from storytree.spark.udf import warming_up

_READING, _OPTIONS = InputOptions(), RunOptions()


def run(
    tables: Tables,
    inputs: Sequence[str],
    settings: Settings,
    reading: InputOptions = _READING,
    options: RunOptions = _OPTIONS,
) -> Counts:
    journal = Journal(tables, inputs, asdict(reading) | asdict(options), settings)
    with tables.writing(), warming_up(tables.spark, settings) as wait, journal.recording():
        articles = tables.read("articles")
        stored_types = {name.lower(): kind for name, kind in articles.dtypes} if articles else {}
        sources = open_inputs(tables.spark, inputs, reading, tables.folder)
        try:
            rows = read_articles(sources, reading, settings.text.max_chars, stored_types)
            plan = Plan(rows, tables, journal.settings_hash)
            store = Store(tables, settings, journal.settings_hash, journal.run_id, plan.kept)
            work = plan.work()
            if work.articles:
                wait()
            failed = _analyse(tables, journal.run_id, store, work, options)
            if plan.counts[RETAGGED]:
                store.retag(one_of_each(plan.rows(RETAGGED)))
        finally:
            for source in sources:
                source.release()
        # Without an order, many versions of one id more likely mean the wrong id column.
        expected = ("forgotten", "superseded") if reading.order_column else ("forgotten",)
        return conclude(tables, journal, plan.counts, plan.rejects(), failed, options, expected)


def refresh(tables: Tables, settings: Settings, options: RunOptions = _OPTIONS) -> Counts:
    """Analyse again the stored articles that came from other settings or models."""
    journal = Journal(tables, [], asdict(options) | {"refresh": True}, settings)
    articles, is_stale = tables.articles(), F.col("settings_hash") != journal.settings_hash
    with tables.writing(), journal.recording():
        # The stories' ends give the size without a reading of the texts.
        size = F.sum(F.when(is_stale, F.array_max("stories.end_char")))
        total, count, chars = articles.select(F.count("*"), F.count_if(is_stale), size).collect()[0]
        stale = articles.where(is_stale).select(
            *("id", "title", "text", "input_hash", "input_language", "input_order"),
            F.lit(CHANGED).alias("fate"),
            F.lit("articles").alias("source"),
            F.lit(None).cast("bigint").alias("line"),
            F.struct().alias("kept"),
        )
        store = Store(tables, settings, journal.settings_hash, journal.run_id, [], stored=True)
        work = Work(stale, count, chars, has_changes=True, has_copies=False)
        failed = _analyse(tables, journal.run_id, store, work, options)
        planned = Counter({CHANGED: count, UNCHANGED: total - count})
        return conclude(tables, journal, planned, None, failed, options)


def _analyse(
    tables: Tables, run_id: str, store: Store, work: Work, options: RunOptions
) -> list[Row]:
    """Commit the work step by step, and return the rows that the analysis rejected."""
    failed: list[Row] = []
    if work.articles:
        with progress_bar() as bar:
            bar.add_task(f"Analysing {work.articles:,} articles", total=1)
            for rows, tasks, share in in_steps(tables, run_id, work, options.step_rows):
                with following(tables.spark, bar, tasks, share):
                    distinct = one_of_each(rows) if work.has_copies else rows
                    failed += store.analyse(distinct, work.has_changes)
    return failed
