"""Real processes, killed and obstructed."""

import random
import time

import pytest

import storytree
from support import (
    BIN,
    EXAMPLES,
    descendants,
    finish,
    many_articles,
    start,
    stored,
    wait_for,
    write_jsonl,
)

pytestmark = pytest.mark.system
ROWS = many_articles(3000)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("faults") / "many.jsonl", ROWS)


@pytest.fixture(scope="module")
def undisturbed():
    summaries = storytree.analyze([row["text"] for row in ROWS])["summary"].to_pylist()
    return [(row["id"], summary) for row, summary in zip(ROWS, summaries, strict=True)]


def results(tables):
    return [(row["id"], row["summary"]) for row in stored(tables)]


def commits(tables):
    return len(list(tables.glob("articles/_delta_log/*.json")))


def test_a_killed_driver_loses_only_its_step(source, undisturbed, tmp_path):
    command, rng = (
        (BIN / "storytree", "run", source, "--tables", tmp_path, "--step-rows", 500),
        random.Random(0),
    )
    moments = [
        lambda: list(tmp_path.glob("articles/*.parquet")),  # Files, but no commit yet.
        lambda: commits(tmp_path) >= 2 and not time.sleep(rng.uniform(0, 1.5)),
    ]
    for moment in moments:
        run = start(*command)
        wait_for(moment)
        for process in [*descendants(run, "java"), run]:
            process.kill()
        run.communicate()
        seen = results(tmp_path) if commits(tmp_path) else []
        assert len(set(seen)) == len(seen) < len(ROWS)
        assert set(seen) <= set(undisturbed)
    assert f"{len(seen):,} unchanged" in finish(start(*command))
    assert results(tmp_path) == undisturbed
    assert not list(tmp_path.glob("_staging/*"))
    outcomes = sorted(row["outcome"] for row in stored(tmp_path, "run_log"))
    assert outcomes == ["succeeded", "unfinished", "unfinished", "unfinished"]


def test_a_second_run_is_refused_and_a_killed_worker_is_replaced(source, undisturbed, tmp_path):
    command = (BIN / "storytree", "run", source, "--tables", tmp_path)
    runs = [start(*command), start(*command)]
    refused = wait_for(lambda: next((run for run in runs if run.poll() is not None), None))
    assert "Another storytree command is writing" in finish(refused, 75)
    runs.remove(refused)
    # The first process of that name only forks the workers.
    wait_for(lambda: descendants(runs[0], "pyspark.daemon")[1:])[0].kill()
    assert "3,000 new" in finish(runs[0])
    assert results(tmp_path) == undisturbed


def test_an_unwritable_output_fails_in_one_line_and_the_next_run_goes_on(tmp_path):
    command = (BIN / "storytree", "run", EXAMPLES, "--tables", tmp_path)
    (tmp_path / "articles").symlink_to(tmp_path / "unmounted" / "disk")  # Stops root too.
    message = finish(start(*command), 1)
    assert message.count("\n") == 1
    assert "articles" in message
    assert "failed" in [row["outcome"] for row in stored(tmp_path, "run_log")]
    (tmp_path / "articles").unlink()
    assert "30 new" in finish(start(*command))


def test_a_missing_java_or_jar_gets_one_line(tmp_path):
    command = (BIN / "storytree", "run", EXAMPLES, "--tables", tmp_path / "t")
    assert finish(start(*command, JAVA_HOME=tmp_path), 2).splitlines() == [
        f"storytree: Spark needs Java, and JAVA_HOME is {tmp_path}, which has no bin/java. "
        "Install Java 17 or 21 and set JAVA_HOME."
    ]
    empty = {"XDG_CACHE_HOME": tmp_path, "DEFAULT_ARTIFACT_REPOSITORY": tmp_path.as_uri()}
    run = start(
        *command,
        "--spark-conf",
        f"spark.jars.ivy={tmp_path}/ivy",
        JAVA_TOOL_OPTIONS=f"-Duser.home={tmp_path}",
        **empty,
    )
    (line,) = finish(run, 2).splitlines()
    assert "Cannot fetch Delta's jars" in line
