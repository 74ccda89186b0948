"""Data and helpers that several test files share."""

import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pyarrow as pa
from deltalake import DeltaTable, QueryBuilder

ROOT = Path(__file__).parent.parent
BIN = Path(sys.executable).parent
EXAMPLES = ROOT / "examples" / "articles.jsonl"


def read_jsonl(path):
    return [json.loads(line) for line in Path(path).read_bytes().splitlines()]


def write_jsonl(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def query(cli, tables, sql):
    return [
        json.loads(line)
        for line in cli("sql", sql, "--tables", tables, "--format", "json").splitlines()
    ]


ARTICLES = read_jsonl(EXAMPLES)
TOPICAL = [row for row in ARTICLES if row["label"] == "topical"]
ROUNDUPS = [row for row in ARTICLES if row["label"] == "roundup"]


def stored(tables, table="articles"):
    """A table's rows as delta-rs reads them, by id."""
    reader = QueryBuilder().register("t", DeltaTable(tables / table)).execute("SELECT * FROM t")
    return sorted(pa.table(reader.read_all()).to_pylist(), key=lambda row: row.get("id") or "")


def environment(**changes):
    """For a process of its own: this Python's commands, and nothing of this process's Spark."""
    own = {key: value for key, value in os.environ.items() if "SPARK" not in key}
    # Short-lived JVMs are quicker without the optimising compiler.
    quick = {"JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1", "SPARK_LOCAL_IP": "127.0.0.1"}
    return (
        own
        | quick
        | {"PATH": f"{BIN}{os.pathsep}{own['PATH']}"}
        | {k: str(v) for k, v in changes.items()}
    )


def start(*command, cwd=ROOT, **variables):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return subprocess.Popen(list(map(str, command)), cwd=cwd, env=environment(**variables), **pipes)


def finish(process, code=0):
    try:
        output = process.communicate(timeout=600)[0]
    finally:
        process.kill()
    assert process.returncode == code, output[-3000:]
    return output


def wait_for(condition, seconds=240):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return found


def descendants(process, marker):
    found = []
    for child in psutil.Process(process.pid).children(recursive=True):
        with suppress(psutil.Error):
            found += [child] * (marker in " ".join(child.cmdline()))
    return found


def many_articles(count):
    return [{"id": f"a{n:05}", "text": ARTICLES[n % len(ARTICLES)]["text"]} for n in range(count)]
