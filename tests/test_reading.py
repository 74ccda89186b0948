import csv
import gzip
import json
from datetime import datetime

import pandas as pd
import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake

from storytree import StorytreeError
from storytree.options import InputOptions
from storytree.spark.reading import open_inputs, read_articles
from support import write_jsonl

ROWS = [
    {"ID": "007", "Headline": "Café", "Body": 'She said "no";\r\nthen, she left.'},
    {"ID": "12345678901234567890123", "Headline": "Tea", "Body": "=Tea is served."},
]
EXPECTED = [(row["ID"], row["Headline"], row["Body"], None) for row in ROWS]


@pytest.fixture
def read(spark):
    def rows(*paths, types=None, **options):
        reading = InputOptions(**options)
        sources = open_inputs(spark, list(map(str, paths)), reading)
        found = read_articles(sources, reading, 1000, types or {}).collect()
        return sorted(found, key=lambda row: (row.id or "", row.source, row.fault or []))

    return rows


def plain(rows):
    return [(row.id, row.title, row.text, row.fault and row.fault[0]) for row in rows]


def save_csv(path, encoding, delimiter):
    with path.open("w", encoding=encoding, newline="") as file:
        rows = [["My export"], [], list(ROWS[0]), *(row.values() for row in ROWS)]
        csv.writer(file, delimiter=delimiter).writerows(rows)


def test_every_format_gives_the_same_rows(read, spark, tmp_path):
    folder = tmp_path / "new [1] +%20 é" / "deep"
    folder.mkdir(parents=True)
    lines = "".join(json.dumps(row, ensure_ascii=False) + "\r\n\r\n" for row in ROWS)
    (folder / "a.jsonl").write_text("\ufeff" + lines, "utf-8")
    (folder / "a.JSONL.gz").write_bytes(gzip.compress(lines.encode()))
    (folder / "a.json").write_text(json.dumps(ROWS, indent=1))
    save_csv(folder / "a.csv", "utf-8-sig", ";")
    save_csv(folder / "a.tsv", "utf-8", "\t")
    pd.DataFrame(ROWS).to_parquet(folder / "a.parquet")
    write_deltalake(tmp_path / "delta", pa.Table.from_pylist([*ROWS, ROWS[0] | {"ID": "x"}]))
    DeltaTable(tmp_path / "delta").delete("\"ID\" = 'x'")
    spark.createDataFrame(ROWS).createOrReplaceTempView("exported")
    rows = read(folder.parent, tmp_path / "delta", "table:exported")
    assert plain(rows) == [row for row in EXPECTED for _ in range(8)]
    assert len({row.input_hash for row in rows}) == 2
    assert plain(read(tmp_path / "new*" / "*" / "*.jsonl")) == EXPECTED
    with pytest.raises(StorytreeError, match="is a Delta table"):
        read(tmp_path)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-be"])
def test_another_encoding_is_one_option(read, tmp_path, encoding):
    save_csv(tmp_path / "a.csv", encoding, ",")
    assert plain(read(tmp_path, encoding=encoding)) == EXPECTED


def test_broken_lines_are_rejects_that_name_their_file(read, tmp_path):
    lines = [
        b'{"id": 1.10, "text": "Fine \\ud83d\\ude00."}',
        b'{"id": 2, "text": ["A list."]}',
        b'{"id": 3, "text": "Half \\ud83d an emoji."}',
        b'{"id": 4, "text": "' + b"long " * 300 + b'"}',
        b'{"id": 5, "text": "caf\xe9"}',
        b"[1, 2]",
        b'{"id": 6, "text": "Half writ',
    ]
    (tmp_path / "a b.jsonl").write_bytes(b"\n".join(lines))
    rows = read(tmp_path)
    assert [(row.id, row.fault and row.fault[0]) for row in rows] == [
        (None, "bad_encoding"),
        (None, "broken_row"),
        (None, "broken_row"),
        ("1.10", None),
        ("2", "bad_value"),
        ("3", "invalid_text"),
        ("4", "too_long"),
    ]
    assert all(row.source.endswith("/a b.jsonl") for row in rows)


def test_folders_of_texts_and_pages_account_for_every_file(read, tmp_path):
    files = {
        "a.txt": "\ufeffOne.\r\nTwo.".encode(),
        "b.txt": b"",
        "c.txt": b"caf\xe9",
        "d.html": b"<title>A &amp; B</title><p>Hi",
    }
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    assert plain(read(tmp_path)) == [
        (f"{tmp_path}/a.txt", None, "One.\r\nTwo.", None),
        (f"{tmp_path}/b.txt", None, None, "empty_text"),
        (f"{tmp_path}/c.txt", None, None, "bad_encoding"),
        (f"{tmp_path}/d.html", "A & B", files["d.html"].decode(), None),
    ]


def test_ids_keep_their_digits_or_are_derived_from_the_content(read, tmp_path):
    pd.DataFrame({"id": [12345678901.0, None], "text": ["One.", "Two."]}).to_parquet(
        tmp_path / "a.parquet"
    )
    given, derived = (row.id for row in sorted(read(tmp_path), key=lambda row: row.text))
    assert given == "12345678901"
    assert read(write_jsonl(tmp_path / "b.jsonl", [{"content": "Two."}]))[0].id == derived


def test_kept_columns_keep_their_types(read, tmp_path):
    (tmp_path / "day=2027-01-04").mkdir()
    at = datetime(2027, 1, 4, 9, 30)
    pd.DataFrame({"text": ["One."], "at": [at]}).to_parquet(tmp_path / "day=2027-01-04/a.parquet")
    kept = read(tmp_path, keep={"day": "day", "seen": "at"})[0].kept
    assert (kept.day, kept.seen.timestamp()) == (at.date(), pd.Timestamp(at, tz="UTC").timestamp())

    rows = [
        {"id": "a", "text": "One.", "n": 1, "tags": ["x"]},
        {"id": "b", "text": "Two.", "n": 1.5},
    ]
    path, keep = write_jsonl(tmp_path / "a.jsonl", rows), {"n": "n", "tags": "tags"}
    assert [tuple(row.kept) for row in read(path, keep=keep)] == [(1.0, ["x"]), (1.5, None)]
    assert [row[3] for row in plain(read(path, keep=keep, types={"n": "bigint"}))] == [
        None,
        "bad_value",
    ]


def test_mistakes_name_the_cause_and_the_fix(read, tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"text": "One.", "summary": "x"}, {"body": "Two."}])
    (tmp_path / "a.xlsx").write_text("x")
    save_csv(tmp_path / "wide.csv", "utf-16", ",")
    mistakes = [
        ((tmp_path / "none*.jsonl",), {}, "matches no file"),
        ((tmp_path / "a.xlsx",), {}, "--format"),
        ((tmp_path / "wide.csv",), {}, "--encoding utf-16"),
        ((path,), {}, "columns are: body, summary, text.*--text-column"),
        ((path,), {"text_column": "text", "id_column": "key"}, "no column 'key'"),
        ((path,), {"keep": {"summary": "summary"}}, "--keep given_summary=summary"),
    ]
    for paths, options, message in mistakes:
        with pytest.raises(StorytreeError, match=message):
            read(*paths, **options)
