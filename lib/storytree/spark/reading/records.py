"""Inputs without a schema: JSON, CSV, text and HTML. Every row becomes a map of strings."""

import re

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from storytree.errors import StorytreeError
from storytree.formats.record import ENCODING_ADVICE, EXCERPT_CHARS
from storytree.options import InputOptions
from storytree.spark.paths import literal
from storytree.spark.reading.python_files import parsed_in_python
from storytree.spark.reading.source import Source, file_name, origin_of, shown_path

_JSON_OPTIONS = {"allowNumericLeadingZeros": "true", "allowUnquotedControlChars": "true"}
# Half of a surrogate pair, written as an escape. The JVM would turn it into "?".
_LONE_SURROGATE = r"(?i)(?<!\\)\\ud[89ab]..(?!\\ud[c-f])|(?<!\\|\\ud[89ab]..)\\ud[c-f]"
_JSON_TYPES = re.compile(r"VOID|BIGINT|BOOLEAN|ARRAY<(STRING|BIGINT)>")


def record_source(
    spark: SparkSession, label: str, kind: str, files: list[str], options: InputOptions
) -> Source:
    in_jvm = kind == "jsonl" and options.is_utf8
    records = _json_lines(spark, files) if in_jvm else parsed_in_python(spark, kind, files, options)
    is_json, is_document = kind in ("json", "jsonl"), kind in ("text", "html")
    frame = _parsed(records) if is_json else records
    json_types: dict[str, str] = {}

    def as_text(name: str) -> Column:
        value = F.try_element_at("fields", F.lit(name))
        return _as_written(value, name) if is_json else value

    def as_typed(name: str) -> Column:
        if not is_json:
            return F.nullif(as_text(name), F.lit(""))
        if name not in json_types:  # Each pass reads the whole input, so one serves all kept keys.
            kept = {given.lower() for given in options.keep.values()}
            wanted = {name, *(other for other in names if other.strip().lower() in kept)}
            json_types.update(_json_types(frame, sorted(wanted)))
        found = json_types[name]
        if found == "VOID":
            return F.lit(None)
        return (
            F.from_json(as_text(name), found) if "ARRAY" in found else as_text(name).try_cast(found)
        )

    if is_document:
        names = ["text", "title"]
    else:
        keys = F.json_object_keys("json") if is_json else F.map_keys("fields")
        names = sorted(
            row[0] for row in records.select(F.explode(keys)).distinct().limit(5000).collect()
        )
    if not names and (first := frame.where("problem IS NOT NULL").select("detail").first()):
        raise StorytreeError(f"No row of {label} can be read: {first.detail}.")
    origin = origin_of(*map(F.col, ("source", "line", "problem", "detail")))
    default_id = shown_path("source") if is_document else None
    return Source(
        label, frame, names, as_text, as_typed, origin, default_id, is_json, records.unpersist
    )


def _json_lines(spark: SparkSession, files: list[str]) -> DataFrame:
    lines = spark.read.text(list(map(literal, files))).where(
        (F.octet_length("value") > 500) | F.col("value").rlike(r"\S")
    )
    valid = F.is_valid_utf8("value") & ~F.col("value").substr(1, 4).contains("\0")
    return lines.select(
        file_name().alias("source"),
        F.lit(None).alias("line"),
        F.when(valid, F.col("value")).alias("json"),
        F.when(~valid, "bad_encoding").alias("problem"),
        F.when(~valid, f"the line is not UTF-8; {ENCODING_ADVICE}").alias("detail"),
    )


def _parsed(records: DataFrame) -> DataFrame:
    json, problem = F.col("json"), F.col("problem")
    rows = records.withColumn(
        "fields", F.from_json(F.ltrim(json, F.lit("\ufeff")), "map<string, string>", _JSON_OPTIONS)
    )
    broken = F.col("fields").isNull()
    halved = (json.contains("\\ud") | json.contains("\\uD")) & json.rlike(_LONE_SURROGATE)
    excerpt = F.concat(F.lit("not one whole JSON object: "), json.substr(1, EXCERPT_CHARS))
    return rows.withColumns(
        {
            "problem": F.coalesce(
                problem, F.when(broken, "broken_row").when(halved, "invalid_text")
            ),
            "detail": F.coalesce("detail", F.when(broken, excerpt)),
        }
    )


def _as_written(value: Column, name: str) -> Column:
    """Spark's parser writes 1.10 as 1.1 and 007 as 7, so a number is looked up in its line."""
    written = F.regexp_extract("json", rf'"{re.escape(name)}"\s*:\s*(-?[\d.eE+-]+)', 1)
    is_number = (F.octet_length(value) < 30) & value.rlike(r"^-?\d[\d.E-]*$")
    same = written.try_cast("double") == value.try_cast("double")
    # Long integers that differ may be equal as doubles, and Spark keeps those as they are.
    differs = written.rlike(r"^-?0|[.eE]")
    return F.when(is_number & differs & same, written).otherwise(value)


def _json_types(frame: DataFrame, names: list[str]) -> dict[str, str]:
    """The type that all of a key's values share."""
    rows = frame.select(F.try_parse_json("json").try_cast("map<string, variant>").alias("fields"))
    schemas = [F.schema_of_variant_agg(F.try_element_at("fields", F.lit(name))) for name in names]
    return dict(zip(names, map(_stored_type, rows.select(schemas).collect()[0]), strict=True))


def _stored_type(found: str) -> str:
    """Objects and mixtures stay JSON text."""
    if found == "DOUBLE" or re.fullmatch(r"DECIMAL\(\d+,[1-9]\d*\)", found):
        return "DOUBLE"
    return found if _JSON_TYPES.fullmatch(found) else "STRING"
