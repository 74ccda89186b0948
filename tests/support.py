"""Data and helpers that several test files share."""

import json
from pathlib import Path

ROOT = Path(__file__).parent.parent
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
