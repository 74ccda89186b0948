"""Data flows one way: a part imports only those before it, as docs/architecture.md lists them."""

import ast

from support import ROOT

PACKAGE = ROOT / "lib/storytree"
ORDER = """
errors redaction terminal progress numeric columns options settings files gpu schema network model
versions text formats sentences vectors signals boundaries roundups stories trees summaries results
pipeline api downstream training evaluation pictures report spark cli
""".split()  # noqa: SIM905


def imports():
    for file in PACKAGE.rglob("*.py"):
        part = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        body = ast.parse(file.read_bytes()).body
        run = [node for node in body if not ast.unparse(node).startswith("if TYPE_CHECKING")]
        for node in ast.walk(ast.Module(run, [])):
            if isinstance(node, ast.Import | ast.ImportFrom) and not part.startswith("__"):
                module = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((part, f"{module}{alias.name}".split(".")) for alias in node.names)


def test_no_part_imports_a_later_one():
    own = {(part, name[1]) for part, name in imports() if name[0] == "storytree"}
    assert {part for part, _ in own} <= set(ORDER)
    assert not [(a, b) for a, b in own if b in ORDER and ORDER.index(b) > ORDER.index(a)]


def test_spark_stays_at_the_edge():
    users = {part for part, name in imports() if name[0] in ("pyspark", "delta")}
    assert users == {"spark"}
