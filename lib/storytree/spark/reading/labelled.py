"""Reads articles with further columns, for training and evaluation."""

from collections.abc import Mapping, Sequence

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from storytree.columns import USUAL_NAMES
from storytree.errors import StorytreeError
from storytree.options import InputOptions
from storytree.spark.reading.inputs import open_inputs
from storytree.spark.reading.source import Source, column_of, text_of, union

_LISTS = {"story_starts": "array<bigint>", "starts": "array<bigint>", "sentences": "array<string>"}


def read_labelled(
    spark: SparkSession,
    inputs: Sequence[str],
    options: InputOptions,
    columns: Mapping[str, str | None],
    only: Sequence[str] = (),
    with_text: bool = True,
) -> DataFrame:
    """Rows of id, title, text, language, source and `columns`.

    `columns` maps each name to the input's column, which must exist, or to None if it need not.
    `only` holds conditions of the form COLUMN=VALUE.
    """
    roles = {
        role: getattr(options, f"{role}_column")
        for role in USUAL_NAMES
        if with_text or role == "id"
    }
    frames = [
        _rows(source, roles | dict(columns), only) for source in open_inputs(spark, inputs, options)
    ]
    rows = union(frames)
    if broken := rows.where("problem IS NOT NULL").select("source", "problem").first():
        raise StorytreeError(
            f"{broken.source} has a row that cannot be read ({broken.problem}). Mend or remove it."
        )
    return rows.drop("problem")


def _rows(source: Source, wanted: dict[str, str | None], only: Sequence[str]) -> DataFrame:
    frame, values = source.frame, []
    for condition in only:
        key, _, required = condition.partition("=")
        frame = frame.where(
            text_of(source, column_of(source, "only", key, "--only COLUMN=VALUE")) == required
        )
    is_benchmark = "sentences" in wanted and {"sentences", "starts"} <= set(source.names)
    for role, given in wanted.items():
        skipped = role in ("sentences", "starts") and not is_benchmark
        absent = role == "text" and is_benchmark and "text" not in source.names
        name = None if skipped or absent else column_of(source, role, given)
        value = (
            _list(source, name, _LISTS[role])
            if role in _LISTS
            else F.make_valid_utf8(text_of(source, name))
        )
        values.append(value.alias(role))
    origin = source.origin
    problem = F.when(
        origin["problem"] != "empty_text", F.coalesce(origin["detail"], origin["problem"])
    )
    return frame.select(
        *values,
        F.substring_index(origin["source"], "/", -1).alias("source"),
        problem.alias("problem"),
    )


def _list(source: Source, name: str | None, kind: str) -> Column:
    value = source.as_typed(name) if name else F.lit(None)
    is_json = source.frame.select(value).dtypes[0][1] == "string"
    return F.from_json(value, kind) if is_json else value.cast(kind)
