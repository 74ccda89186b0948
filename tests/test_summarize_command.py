import io
import json
import subprocess
import sys

import pytest

import storytree
from storytree.cli import main
from support import ROUNDUPS, TOPICAL

TEXT = TOPICAL[1]["text"]


@pytest.fixture
def summarize(tmp_path, capsys):
    def run(content, *arguments, code=0):
        (tmp_path / "a.txt").write_bytes(content)
        assert main(["summarize", str(tmp_path / "a.txt"), *arguments]) == code
        return capsys.readouterr()[code != 0]

    return run


def test_a_file_as_windows_saves_it_gives_the_same_summary(summarize):
    expected = "\n".join(storytree.summarize(TEXT, words=60)) + "\n"
    windows = TEXT.replace("\n", "\r\n")
    assert summarize(windows.encode("utf-8-sig"), "--words", "60") == expected
    assert summarize(windows.encode("cp1252"), "--words", "60", "--encoding", "cp1252") == expected
    for encoding in ("cp1252", "utf-16", "utf-16-le"):
        assert "--encoding" in summarize(windows.encode(encoding), code=2)


def test_standard_input_and_json(monkeypatch, capsys):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    assert main(["summarize", "-", "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == storytree.analyze([TEXT]).to_pylist()[0]


def test_a_terminal_shows_a_roundup_story_by_story_and_no_escapes(summarize, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "Story 2 of" in summarize(ROUNDUPS[0]["text"].encode())
    assert summarize(b"Screens went \x1b[2J blank.") == "• Screens went \\x1b[2J blank.\n"


@pytest.mark.parametrize("method", ["coverage", "k-center"])
def test_the_whole_process_works_on_a_page(method, tmp_path):
    (tmp_path / "a.html").write_text(
        f"<html><body><article><p>{TEXT}</p></article></body></html>", "utf-8"
    )
    expected = storytree.summarize((tmp_path / "a.html").read_text("utf-8"), method=method)
    command = [
        sys.executable,
        "-m",
        "storytree",
        "summarize",
        tmp_path / "a.html",
        "--method",
        method,
    ]
    assert subprocess.check_output(command, encoding="utf-8").splitlines() == expected


def test_help_loads_nothing_heavy():
    script = (
        "import sys, storytree.cli as c; c.build_parser(); print({'numpy', 'pydantic', "
        "'pyspark'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
