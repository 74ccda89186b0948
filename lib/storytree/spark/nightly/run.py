"""One run, from the inputs or the stored articles to its record."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from storytree.errors import TooManyRejectsError
from storytree.options import InputOptions, RunOptions
from storytree.progress import progress_bar
from storytree.schema import REASONS
from storytree.settings import Settings
from storytree.spark.nightly.journal import Counts, Journal
from storytree.spark.nightly.plan import CHANGED, DUPLICATE, FATES, NEW, RETAGGED, UNCHANGED, Plan
from storytree.spark.nightly.progress import following
from storytree.spark.nightly.steps import in_steps, one_of_each
from storytree.spark.nightly.store import Store
from storytree.spark.reading import open_inputs, read_articles
from storytree.spark.reading.source import shown_path
from storytree.spark.tables import Tables


def run(
    tables: Tables,
    inputs: Sequence[str],
    settings: Settings,
    reading: InputOptions = InputOptions(),  # noqa: B008 (frozen)
    options: RunOptions = RunOptions(),  # noqa: B008
) -> Counts:
    journal = Journal(tables, inputs, asdict(reading) | asdict(options), settings)
    with tables.writing(), journal.recording():
        articles = tables.read("articles")
        stored_types = {name.lower(): kind for name, kind in articles.dtypes} if articles else {}
        sources = open_inputs(tables.spark, inputs, reading, tables.folder)
        rows = read_articles(sources, reading, settings.text.max_chars, stored_types)
        plan = Plan(rows, tables, journal.settings_hash)
        try:
            return _carry_out(
                plan, tables, journal, settings, options, reading.order_column is not None
            )
        finally:
            for source in sources:
                source.release()


def refresh(tables: Tables, settings: Settings, options: RunOptions = RunOptions()) -> Counts:  # noqa: B008
    """Analyse again the stored articles that came from other settings or models."""
    journal, articles = (
        Journal(tables, [], asdict(options) | {"refresh": True}, settings),
        tables.articles(),
    )
    with tables.writing(), journal.recording():
        stale = articles.where(F.col("settings_hash") != journal.settings_hash)
        count, size = stale.select(F.count("*"), F.sum(F.octet_length("text"))).collect()[0]
        rows = stale.select(
            "id", "title", "text", "input_hash", "input_language", "input_order"
        ).withColumns(
            {
                "fate": F.lit(CHANGED),
                "source": F.lit("articles"),
                "line": F.lit(None).cast("bigint"),
                "kept": F.struct(),
            }
        )
        store = Store(tables, settings, journal.settings_hash, journal.run_id, [], stored=True)
        fates = Counter({CHANGED: count, UNCHANGED: articles.count() - count})
        failed = _analyse(tables, journal, store, rows, fates, size, options)
        return _conclude(tables, journal, fates, None, failed, options, expected=())


def _carry_out(
    plan: Plan,
    tables: Tables,
    journal: Journal,
    settings: Settings,
    options: RunOptions,
    is_ordered: bool,
) -> Counts:
    store = Store(tables, settings, journal.settings_hash, journal.run_id, plan.kept)
    size = plan.bytes[NEW] + plan.bytes[CHANGED]
    failed = _analyse(tables, journal, store, plan.rows(NEW, CHANGED), plan.counts, size, options)
    if plan.counts[RETAGGED]:
        store.retag(one_of_each(plan.rows(RETAGGED)))
    # Without an order, many versions of one id more likely mean the wrong id column.
    expected = ("forgotten", "superseded") if is_ordered else ("forgotten",)
    return _conclude(tables, journal, plan.counts, plan.rejects(), failed, options, expected)


def _analyse(
    tables: Tables,
    journal: Journal,
    store: Store,
    rows: DataFrame,
    fates: Counter[str],
    size: int,
    options: RunOptions,
) -> list[Row]:
    failed: list[Row] = []
    # A row that was rejected for a bad value may be a copy of a good one in all else.
    has_copies = any(fates[fate] for fate in (DUPLICATE, "bad_value", "invalid_text"))
    if count := fates[NEW] + fates[CHANGED]:
        with progress_bar() as bar:
            bar.add_task(f"Analysing {count:,} articles", total=1)
            for part, tasks, share in in_steps(
                tables, journal.run_id, rows, count, size, options.step_rows
            ):
                with following(tables.spark, bar, tasks, share):
                    failed += store.analyse(
                        one_of_each(part) if has_copies else part, fates[CHANGED] > 0
                    )
    return failed


def _conclude(
    tables: Tables,
    journal: Journal,
    planned: Counter[str],
    rejects: DataFrame | None,
    failed: list[Row],
    options: RunOptions,
    expected: Sequence[str],
) -> Counts:
    fates = planned + Counter(row.error for row in failed) - Counter(row.fate for row in failed)
    reasons = Counter({fate: count for fate, count in fates.items() if fate not in FATES})
    if reasons:
        _write_rejects(tables, journal.run_id, rejects, failed)
    journal.counts = counts = Counts(
        read=fates.total(),
        new=fates[NEW],
        changed=fates[CHANGED] + fates[RETAGGED],
        unchanged=fates[UNCHANGED],
        duplicate=fates[DUPLICATE],
        rejected=reasons.total(),
        analysed=planned[NEW] + planned[CHANGED],
    )
    faults = Counter({reason: count for reason, count in reasons.items() if reason not in expected})
    too_many = (
        faults.total() > options.max_reject_share * counts.read
        and faults.total() >= options.min_rejects
    )
    if faults and (too_many or faults.total() == counts.read):
        reason = faults.most_common(1)[0][0]
        raise TooManyRejectsError(
            f"{faults.total():,} of {counts.read:,} rows were rejected, most as {reason}: "
            f"{REASONS[reason]}. The others are stored. To see them: SELECT * FROM rejects "
            f"WHERE run_id = '{journal.run_id}'"
        )
    return counts


def _write_rejects(
    tables: Tables, run_id: str, planned: DataFrame | None, failed: list[Row]
) -> None:
    rows = tables.frame("rejects", [row.asDict() | {"reason": row.error} for row in failed])
    rows = rows if planned is None else rows.unionByName(planned, allowMissingColumns=True)
    meanings = F.create_map(*(F.lit(text) for pair in REASONS.items() for text in pair))
    columns = {
        "run_id": F.lit(run_id),
        "detail": F.coalesce("detail", meanings[F.col("reason")]),
        "source": shown_path("source"),
    }
    tables.append("rejects", rows.withColumns(columns).coalesce(1))
