import json
import shutil
import time
from importlib.util import find_spec
from pathlib import Path

import duckdb
import polars
import pyarrow as pa
import pytest
from deltalake import DeltaTable, write_deltalake
from pyspark.sql import functions as F

import storytree
from storytree.schema import RESULT
from storytree.settings import Settings
from storytree.spark import udf
from storytree.spark.local import own_cores
from storytree.spark.nightly import store
from storytree.spark.table_schemas import COUNTS
from support import ARTICLES, EXAMPLES, query, stored, wait_for, write_jsonl

RESULTS = [name for name in RESULT.names if name != "error"]


def last_counts(tables):
    run = max(
        (row for row in stored(tables, "run_log") if row["finished"]),
        key=lambda row: row["finished"],
    )
    assert run["read"] == sum(run[name] for name in COUNTS[1:])
    return {name: run[name] for name in (*COUNTS[1:], "analysed") if run[name]}


def reasons(tables):
    return sorted((row["id"] or "", row["reason"]) for row in stored(tables, "rejects"))


def article(name, **changes):
    return {"id": name, "text": f"The {name} opened today. Crowds came.", **changes}


@pytest.fixture
def night(cli, tmp_path):
    def run(rows, *arguments, code=0):
        source = write_jsonl(tmp_path / "night.jsonl", rows)
        printed = cli("run", source, "--tables", tmp_path / "t", *arguments, code=code)
        return printed if code else last_counts(tmp_path / "t")

    run.tables = tmp_path / "t"
    return run


def test_every_interface_gives_the_same_results(spark, example_tables):
    rows = sorted(ARTICLES, key=lambda row: row["id"])
    expected = (
        storytree.analyze([r["text"] for r in rows], [r["title"] for r in rows])
        .select(RESULTS)
        .to_pylist()
    )
    assert [{name: row[name] for name in RESULTS} for row in stored(example_tables)] == expected

    frame = spark.read.json(str(EXAMPLES)).repartition(3)
    storytree.spark.register(spark)
    in_sql = frame.selectExpr("id", "storytree(text, title) AS result").select("id", "result.*")
    for results in (storytree.spark.analyze(frame), in_sql):
        assert results.toArrow().sort_by("id").select(RESULTS).to_pylist() == expected


def test_a_stream_is_analysed(spark, tmp_path):
    write_jsonl(tmp_path / "a.jsonl", [article("fair"), {"id": "blank"}])
    stream = spark.readStream.schema("id string, text string").json(str(tmp_path))
    writer = storytree.spark.analyze(stream).writeStream.format("memory").queryName("streamed")
    writer.trigger(availableNow=True).start().awaitTermination()
    rows = spark.sql("SELECT id, error, size(sentences) FROM streamed ORDER BY id").collect()
    assert list(map(tuple, rows)) == [("blank", "empty_text", None), ("fair", None, 2)]


def test_results_never_overwrite_a_users_column(spark):
    with pytest.raises(storytree.StorytreeError, match="overwrite the column summary"):
        storytree.spark.analyze(spark.sql("SELECT 'a' AS text, 'mine' AS summary"))


def test_views_slice_the_text(cli, example_tables):
    rows = {row["id"]: row for row in stored(example_tables)}
    stories = query(cli, example_tables, "SELECT * FROM stories")
    sentences = query(
        cli, example_tables, "SELECT * FROM sentences WHERE in_summary ORDER BY sentence"
    )
    assert len(stories) == sum(len(row["stories"]) for row in rows.values())
    assert all(
        s["text"] == rows[s["id"]]["text"][s["start_char"] : s["end_char"]] and s["publisher"]
        for s in stories
    )
    assert all(
        row["summary"].split("\n") == [s["text"] for s in sentences if s["id"] == name]
        for name, row in rows.items()
    )
    assert query(cli, example_tables, "SELECT count(*) AS n FROM rejects") == [{"n": 0}]


def test_sql_output_is_inert_and_errors_are_short(cli, example_tables):
    sql = (
        "sql",
        "SELECT '=1+1' AS f, -2 AS n, :mine AS mine",
        "--param",
        "mine=\x1b[2J' [red]",
        "--tables",
        example_tables,
    )
    assert cli(*sql, "--format", "csv").splitlines()[1].startswith("'=1+1,-2,")
    assert "\\x1b[2J' [red]" in cli(*sql)
    assert json.loads(cli(*sql, "--format", "json"))["mine"] == "\x1b[2J' [red]"
    message = cli("sql", "SELECT * FROM storys", "--tables", example_tables, code=2)
    assert "The views are articles, stories" in message
    assert message.count("\n") == 1


def test_nights_do_only_new_work(night, cli, spark, monkeypatch):
    seen, real = spark.sparkContext.accumulator(0), store.result_columns

    def counting(session, settings, text, *rest, **more):
        from pyspark.sql.functions import udf

        return real(session, settings, udf(lambda value: seen.add(1) or value)(text), *rest, **more)

    monkeypatch.setattr(store, "result_columns", counting)
    first = [article("fair", desk="arts"), article("dock", desk="trade"), article("zoo", desk=None)]
    assert night([*first, first[0]], "--keep", "desk") == {"new": 3, "duplicate": 1, "analysed": 3}
    version = DeltaTable(night.tables / "articles").version()
    assert night(first, "--keep", "desk") == {"unchanged": 3}
    assert DeltaTable(night.tables / "articles").version() == version

    second = [
        article("fair", text="The fair closed."),
        article("dock", desk="ports"),
        article("zoo", text="?!"),
        article("mill"),
    ]
    assert night(second, "--keep", "desk") == {"new": 1, "changed": 2, "rejected": 1, "analysed": 3}
    assert seen.value == 6
    expected = [
        ("dock", "The dock opened today.\nCrowds came.", "ports"),
        ("fair", "The fair closed.", None),
        ("mill", "The mill opened today.\nCrowds came.", None),
        ("zoo", "The zoo opened today.\nCrowds came.", None),
    ]
    assert [(row["id"], row["summary"], row["desk"]) for row in stored(night.tables)] == expected
    assert reasons(night.tables) == [("zoo", "empty_text")]

    # Other engines must honour the deletion vectors that those corrections left.
    path = str(night.tables / "articles")
    assert sorted(polars.read_delta(path).select("id", "summary", "desk").rows()) == expected
    package = find_spec("duckdb_extension_delta").origin
    duckdb.load_extension(str(next(Path(package).parent.rglob("*.duckdb_extension"))))
    assert (
        duckdb.execute("SELECT id, summary, desk FROM delta_scan(?) ORDER BY id", [path]).fetchall()
        == expected
    )


def test_refresh_needs_no_source_and_gives_what_a_new_run_would(night, cli):
    rows = [
        article("tag", text="Use &lt;b&gt; for bold. It is <i>old</i>.", language="fra"),
        article("fair"),
    ]
    night(rows)
    cli("run", "--refresh", "--tables", night.tables, "--set", "summary.sentences=1")
    assert last_counts(night.tables) == {"changed": 2, "analysed": 2}
    tag = stored(night.tables)[1]
    assert (tag["text"], tag["language"], len(tag["summary_sentences"])) == (
        "Use <b> for bold. It is old.",
        "fr",
        1,
    )
    assert night(rows, "--set", "summary.sentences=1") == {"unchanged": 2}


def test_the_newest_version_wins_tonight_and_later(night):
    old, new = article("fair", text="Old.", at=9), article("fair", text="New.", at=10)
    assert night([new, old], "--order-column", "at") == {"new": 1, "rejected": 1, "analysed": 1}
    assert night([old, article("x", at="last week")], "--order-column", "at") == {"rejected": 2}
    assert [row["text"] for row in stored(night.tables)] == ["New."]
    assert reasons(night.tables) == [
        ("fair", "superseded"),
        ("fair", "superseded"),
        ("x", "bad_value"),
    ]


def test_a_rejected_copy_does_not_double_its_id(night):
    rows = [article("fair", at=1), article("fair", at="soon")]
    assert night(rows, "--order-column", "at") == {"new": 1, "rejected": 1, "analysed": 1}
    assert [row["input_order"] for row in stored(night.tables)] == [1]


def test_a_night_of_empty_files_reads_nothing(night, cli, tmp_path):
    assert night([], "--keep", "desk") == {}
    (tmp_path / "none.csv").write_text("id,text\n")
    assert "Read 0 rows" in cli("run", tmp_path / "none.csv", "--tables", night.tables)


def test_a_backfill_commits_in_steps(night):
    rows = [article(f"hall{n}", desk=n) for n in range(40)]
    assert night(rows + rows[:3], "--step-rows", "20", "--keep", "desk") == {
        "new": 40,
        "duplicate": 3,
        "analysed": 40,
    }
    assert DeltaTable(night.tables / "articles").version() == 1
    assert sorted(row["desk"] for row in stored(night.tables)) == list(range(40))
    assert not list(night.tables.glob("_staging/*/*"))


def test_failures_are_loud_and_recorded(night, cli):
    blanks = [{"id": f"b{n}", "text": ""} for n in range(100)]
    assert "100 of 101 rows were rejected, most as empty_text" in night(
        [article("fair"), *blanks], code=3
    )
    assert last_counts(night.tables) == {"new": 1, "rejected": 100, "analysed": 1}
    assert "1 of 1 rows" in night(blanks[:1], code=3)
    message = cli("run", "nofs://user:SECRET@box/a.jsonl", "--tables", night.tables, code=1)
    runs = query(cli, night.tables, "SELECT * FROM runs")
    assert [run["outcome"] for run in runs] == ["failed"] * 3
    assert "SECRET" not in message + json.dumps(runs)


def test_other_peoples_tables_are_refused_untouched(cli, tmp_path):
    rows = pa.table({"id": ["theirs"]})
    write_deltalake(tmp_path / "delta/articles", rows)
    (tmp_path / "plain/articles").mkdir(parents=True)
    (tmp_path / "plain/articles/notes.txt").write_text("mine")
    before = sorted(tmp_path.rglob("*"))
    for folder in ("delta", "plain", "delta/articles"):
        assert str(tmp_path / folder) in cli("run", EXAMPLES, "--tables", tmp_path / folder, code=2)
    assert "did not write" in cli("maintain", "--tables", tmp_path / "delta", code=2)
    assert sorted(tmp_path.rglob("*")) == before


def test_a_newer_format_is_refused(cli, spark, example_tables, tmp_path):
    shutil.copytree(example_tables, tmp_path / "t")
    spark.sql(
        f"ALTER TABLE delta.`{tmp_path}/t/articles` SET TBLPROPERTIES ('storytree.format' = '2')"
    )
    for command in (("run", EXAMPLES), ("sql", "SELECT 1 FROM articles")):
        assert "has table format 2" in cli(*command, "--tables", tmp_path / "t", code=2)


def test_forget_removes_the_bytes_and_bars_the_id(night, cli):
    gone = article("it's `gone`", text="A libel.")
    night([gone, gone | {"text": ""}, article("fair")])
    night([article("dock")])
    assert "1 from articles, 1 from rejects" in cli("forget", gone["id"], "--tables", night.tables)
    assert night([gone, article("fair")]) == {"unchanged": 1, "rejected": 1}
    assert reasons(night.tables) == [("", "forgotten")]
    assert "--force" in cli("maintain", "--tables", night.tables, "--retain-hours", "0", code=2)
    cli("maintain", "--tables", night.tables, "--retain-hours", "0", "--force")
    (file,) = (night.tables / "articles").glob("*.parquet")
    assert sorted(polars.read_parquet(file)["id"]) == ["dock", "fair"]
    cli("forget", gone["id"], "--undo", "--tables", night.tables)
    assert night([gone])["new"] == 1


def test_views_can_live_in_the_catalog(cli, spark, example_tables, tmp_path):
    shutil.copytree(example_tables, tmp_path / "t")
    storytree.spark.register(spark, tmp_path / "t", database="newsroom")
    assert spark.table("newsroom.stories").count() > spark.table("newsroom.articles").count() == 30
    spark.sql("DROP DATABASE newsroom CASCADE")
    assert len(stored(tmp_path / "t")) == 30


@pytest.mark.skipif(own_cores() < 2, reason="One core warms nothing up")
def test_a_run_without_work_does_not_wait_for_the_workers_start(spark, monkeypatch):
    slow = F.udf(lambda: time.sleep(3600), "string")
    monkeypatch.setattr(udf, "result_columns", lambda *_: [slow()])
    tracker = spark.sparkContext.statusTracker()
    with udf.warming_up(spark, Settings()):
        wait_for(tracker.getActiveJobsIds)
    assert wait_for(lambda: not tracker.getActiveJobsIds())
