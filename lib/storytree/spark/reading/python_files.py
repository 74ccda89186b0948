"""Streams whole files through the parsers in `storytree.formats`, on the executors."""

import codecs
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import groupby
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc
from pyspark import StorageLevel
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema

from storytree.columns import USUAL_NAMES
from storytree.formats import read_records
from storytree.options import InputOptions
from storytree.spark.paths import literal
from storytree.spark.session import cores_of, temporarily

_TEXT = pa.string()
_RECORDS = pa.schema(
    {
        "source": _TEXT,
        "line": pa.int64(),
        "fields": pa.map_(_TEXT, _TEXT),
        "json": _TEXT,
        "problem": _TEXT,
        "detail": _TEXT,
    }
)
_BATCH_BYTES = 4 << 20


def parsed_in_python(
    spark: SparkSession, kind: str, files: list[str], options: InputOptions
) -> DataFrame:
    """The files' records, stored so that each file is parsed once."""
    text_names = (options.text_column.lower(),) if options.text_column else USUAL_NAMES["text"]
    parse = partial(_parse, kind=kind, encoding=options.encoding, text_names=text_names)
    # Spark unpacks each file and cuts it at line feeds. No file may be shared between tasks.
    lines = spark.read.text(list(map(literal, files)), lineSep="\n")
    pieces = lines.select("_metadata.file_path", F.col("value").cast("binary"))
    size, each = 1 << 50, max(1, min(len(files) // cores_of(spark), 5000))
    conf = {
        "spark.sql.files.maxPartitionBytes": str(size),
        "spark.sql.files.openCostInBytes": str(size // each - 1),
        "spark.sql.files.minPartitionNum": "1",
        "spark.sql.execution.arrow.maxRecordsPerBatch": "20000",  # These rows are mere lines.
    }
    with temporarily(spark, conf):
        records = pieces.mapInArrow(parse, from_arrow_schema(_RECORDS)).persist(
            StorageLevel.DISK_ONLY
        )
        read = {row.source for row in records.select("source").distinct().collect()}
    if kind in ("text", "html") and (empty := {_plain(f) for f in files} - set(map(_plain, read))):
        rows = pa.Table.from_pylist(
            [{"source": f, "problem": "empty_text"} for f in empty], _RECORDS
        )
        return records.union(spark.createDataFrame(rows))
    return records


def _plain(uri: str) -> str:
    return uri.replace("file:///", "file:/")


def _parse(
    batches: Iterable[pa.RecordBatch], kind: str, encoding: str, text_names: tuple[str, ...]
) -> Iterator[pa.RecordBatch]:
    rows, size = [], 0
    for uri, own in groupby(_blocks(batches), lambda block: block[0]):
        source = unquote(uri)  # As `file_name` would, but not once for each line.
        chunks = _rejoined((block for _, block in own), encoding)
        for record in read_records(chunks, kind, encoding, text_names):
            rows.append((source, *record))
            size += 100 + len(record.json or "") + sum(map(len, (record.fields or {}).values()))
            if size > _BATCH_BYTES:
                yield _batch(rows)
                rows, size = [], 0
    if rows:
        yield _batch(rows)


def _blocks(batches: Iterable[pa.RecordBatch]) -> Iterator[tuple[str, bytes]]:
    """Each run of one file's lines, joined."""
    for uris, lines in (batch.columns for batch in batches):
        runs = pc.run_end_encode(uris)
        lists = pa.ListArray.from_arrays([0, *runs.run_ends.to_pylist()], lines.cast(pa.binary()))
        yield from zip(
            runs.values.to_pylist(), pc.binary_join(lists, b"\n").to_pylist(), strict=True
        )


def _rejoined(blocks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
    """The file's bytes again, but for a last line feed, which only a wide encoding needs."""
    first = next(blocks)
    size = len(first)
    yield first
    for block in blocks:
        size += len(block) + 1
        yield b"\n" + block
    if size % 2 and codecs.lookup(encoding).name.startswith(("utf-16", "utf-32")):
        yield b"\n"


def _batch(rows: Iterable[tuple[object, ...]]) -> pa.RecordBatch:
    return pa.RecordBatch.from_arrays(list(zip(*rows, strict=True)), schema=_RECORDS)
