"""Runs the notebooks, and every example in the docs that needs no outside data or hardware."""

import re
import shlex
import shutil
from importlib.util import find_spec
from pathlib import Path

import duckdb
import nbformat
import pytest
from nbclient import NotebookClient

import storytree
from storytree.schema import REASONS
from support import ROOT, environment

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)


@pytest.fixture
def checkout(example_tables, tmp_path, monkeypatch):
    """What a user has after `make demo`."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    shutil.copytree(example_tables, tmp_path / "build/demo")
    monkeypatch.chdir(tmp_path)


@pytest.mark.system
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search("```(sh|python)", page.read_text("utf-8"))],
    ids=lambda page: page.stem,
)
def test_commands_and_code_run(page, cli, checkout):
    package = Path(find_spec("duckdb_extension_delta").origin).parent
    duckdb.load_extension(str(next(package.rglob("*.duckdb_extension"))))
    for block in blocks(page, "sh"):
        for line in block.replace("\\\n", " ").splitlines():
            program, *arguments = shlex.split(line, comments=True)
            assert program == "storytree"
            cli(*arguments)
    for block in blocks(page, "python"):
        exec(block, {})


@pytest.mark.system
def test_queries_find_rows(spark, checkout, cli):
    Path("blank.jsonl").write_text(
        '{"id": "blank", "text": ""}\n{"id": "short", "text": "Rain."}\n'
    )
    cli("run", "blank.jsonl", "--tables", "build/demo")
    storytree.spark.register(spark, "build/demo")
    queries = [
        query
        for page in PAGES
        for block in blocks(page, "sql")
        for query in block.split(";\n")
        if query.strip()
    ]
    assert len(queries) >= 12
    assert [query for query in queries if not spark.sql(query).collect()] == []


@pytest.mark.system
@pytest.mark.parametrize(
    "path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda path: path.stem
)
def test_notebooks_run(path):
    client = NotebookClient(
        nbformat.read(path, 4), timeout=600, resources={"metadata": {"path": path.parent}}
    )
    outputs = [
        output
        for cell in client.execute(env=environment()).cells
        for output in cell.get("outputs", [])
    ]
    assert any("image/svg+xml" in output.get("data", {}) for output in outputs)


def test_every_setting_and_reason_is_documented():
    keys = [f"{name}.{key}" for name, section in storytree.Settings() for key, _ in section]
    for page, names in (("settings", keys), ("tables", REASONS)):
        text = (ROOT / f"docs/{page}.md").read_text("utf-8")
        assert [name for name in names if f"`{name}`" not in text] == []


def test_links_lead_somewhere():
    for page in PAGES:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            linked = page.parent / target if target else page
            assert linked.exists(), (page.name, target)
            headings = re.findall(r"^#+ (.+)", linked.read_text("utf-8"), re.M) if anchor else [""]
            assert anchor in [
                re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
            ], (page.name, anchor)
