"""What a run came to: its counts, its rejects, and whether those are too many."""

from collections import Counter
from collections.abc import Collection

from pyspark.sql import DataFrame, Row
from pyspark.sql import functions as F

from storytree.errors import TooManyRejectsError
from storytree.options import RunOptions
from storytree.schema import REASONS
from storytree.spark.nightly.journal import Counts, Journal
from storytree.spark.nightly.plan import CHANGED, DUPLICATE, FATES, NEW, RETAGGED, UNCHANGED
from storytree.spark.reading.source import shown_path
from storytree.spark.tables import Tables


def conclude(
    tables: Tables,
    journal: Journal,
    planned: Counter[str],
    rejects: DataFrame | None,
    failed: list[Row],
    options: RunOptions,
    expected: Collection[str] = (),
) -> Counts:
    """Store the rejects and the counts. Rejects for an `expected` reason never fail the run."""
    counts, reasons = _final_fates(planned, failed)
    journal.counts = counts
    if reasons:
        _write_rejects(tables, journal.run_id, rejects, failed)
    faults = Counter({reason: count for reason, count in reasons.items() if reason not in expected})
    _check_rejects(faults, counts.read, options, journal.run_id)
    return counts


def _final_fates(planned: Counter[str], failed: list[Row]) -> tuple[Counts, Counter[str]]:
    """The run's counts, and its rejects by reason."""
    fates = planned + Counter(row.error for row in failed) - Counter(row.fate for row in failed)
    reasons = Counter({fate: count for fate, count in fates.items() if fate not in FATES})
    counts = Counts(
        read=fates.total(),
        new=fates[NEW],
        changed=fates[CHANGED] + fates[RETAGGED],
        unchanged=fates[UNCHANGED],
        duplicate=fates[DUPLICATE],
        rejected=reasons.total(),
        analysed=planned[NEW] + planned[CHANGED],
    )
    return counts, reasons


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


def _check_rejects(faults: Counter[str], read: int, options: RunOptions, run_id: str) -> None:
    count = faults.total()
    too_many = count > options.max_reject_share * read and count >= options.min_rejects
    if count and (too_many or count == read):
        reason = faults.most_common(1)[0][0]
        raise TooManyRejectsError(
            f"{count:,} of {read:,} rows were rejected, most as {reason}: {REASONS[reason]}. "
            f"The others are stored. To see them: SELECT * FROM rejects WHERE run_id = '{run_id}'"
        )
