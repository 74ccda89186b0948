import io
import random
import re
from xml.etree import ElementTree

import numpy as np
import pytest
import resvg_py
from PIL import Image

import storytree
from storytree import StorytreeError
from storytree.cli import main
from storytree.pictures import drawing, symbols
from storytree.pictures.layout import Branch, Node, lay_out
from storytree.pictures.persistence import holes_of
from storytree.pictures.picture import KINDS
from storytree.pictures.result import Merge
from support import ARTICLES, ROUNDUPS, TOPICAL

TEXT = TOPICAL[0]["text"]
SVG = "{http://www.w3.org/2000/svg}"


def leaves(svg, *fills):
    """The sentences drawn in one of these colours, or all of them."""
    return sorted(
        int(group.get("data-sentence"))
        for group in ElementTree.fromstring(svg).findall(".//*[@data-sentence]")
        if not fills or any(shape.get("fill") in fills for shape in group)
    )


def story_choices(text, method):
    row = storytree.analyze([text], settings={"summary.method": method}).to_pylist()[0]
    lines = {line for story in row["stories"] for line in story["summary"].split("\n")}
    spans = enumerate(row["sentences"])
    return [n for n, s in spans if text[s["start_char"] : s["end_char"]] in lines]


def test_trunks_rise_above_the_oldest_pair_that_is_not_trimmed():
    links = [(1, 2, False), (0, 4, False), (3, 4, True), (2, 3, False)]
    layout = lay_out(range(5), [Merge(a, b, 0.5, salient) for a, b, salient in links], {1, 2})
    assert layout.leaf_rows == {1: 0, 2: 0, 0: 1, 4: 1, 3: 2}
    assert layout.nodes == [Node(0, 2, True), Node(0, 3, False)]
    assert layout.branches[-2:] == [Branch(1, 0, 3, 0), Branch(0, 1, 3, 0)]


@pytest.mark.parametrize("text", [TEXT, ROUNDUPS[0]["text"]], ids=["topical", "roundup"])
def test_colours_agree_with_the_methods(text):
    row = storytree.analyze([text]).to_pylist()[0]
    svg = storytree.draw(text)._repr_svg_()
    assert leaves(svg, symbols.RED, symbols.PURPLE) == story_choices(text, "salient-stl")
    assert leaves(svg, symbols.BLUE, symbols.PURPLE) == story_choices(text, "k-center")
    assert leaves(svg, symbols.YELLOW) == row["summary_sentences"]
    salient_nodes = sum(merge["salient"] for tree in row["trees"] for merge in tree["merges"])
    assert svg.count(symbols.GREEN) == salient_nodes + 1  # One is the legend's.


def test_rows_of_any_library_draw_alike():
    table = storytree.analyze([TEXT])
    for row in (table, table.to_pylist()[0], table.to_pandas().iloc[0]):
        assert storytree.draw(row) == storytree.draw(TEXT)
    with pytest.raises(StorytreeError, match="empty_text"):
        storytree.draw(storytree.analyze([""]))


def test_other_vectors_are_left_out_rather_than_wrong():
    settings = {"embedder.name_weight": 0.1}
    row = storytree.analyze([TEXT], settings=settings)
    colours = symbols.RED, symbols.BLUE, symbols.PURPLE
    assert leaves(storytree.draw(row, settings=settings).svg, *colours)
    assert not leaves(storytree.draw(row).svg, *colours)
    assert "H1 is left out" in storytree.draw(row, "persistence").svg


def test_four_points_on_a_circle_have_one_hole():
    assert holes_of(np.array([[1.0, 0], [0, 1], [-1, 0], [0, -1]])) == [(1, 2)]


@pytest.mark.parametrize("kind", KINDS)
def test_text_stays_text(kind):
    title = '</text><script>&"\x00\x1b\uffff\ud800'
    picture = storytree.draw("Rain & wind shut\x01 the 5 < 6 road.", kind, title=title)
    texts = [node.text for node in ElementTree.fromstring(picture.svg).iter(f"{SVG}text")]
    assert '</text><script>&"' in texts[0]


def test_missing_boundaries_are_not_drawn_as_zero():
    row = storytree.analyze([TEXT]).to_pylist()[0]
    row["sentences"] = [sentence | {"boundary": None} for sentence in row["sentences"]]
    svg = storytree.draw(row, "boundaries").svg
    assert "The strip is empty" in svg
    assert ">0.00<" not in svg


def test_long_texts_are_drawn_and_huge_ones_refused_unanalysed(monkeypatch):
    words = re.findall("[a-z]{5,}", " ".join(row["text"] for row in ARTICLES))
    pick = random.Random(0).sample
    sentences = [f"The {' '.join(pick(words, 9))}." for _ in range(200)]
    picture = storytree.draw(" ".join(sentences), settings={"roundups.split": False})
    assert leaves(picture.svg) == list(range(200))
    monkeypatch.delattr(drawing, "analyze_one")
    with pytest.raises(StorytreeError, match="20,000 sentences"):
        storytree.draw(" ".join(sentences * 100))


def test_png_has_text_on_a_machine_without_fonts(monkeypatch):
    render = resvg_py.svg_to_bytes
    monkeypatch.setattr(resvg_py, "svg_to_bytes", lambda **k: render(**k, skip_system_fonts=True))
    image = Image.open(io.BytesIO(storytree.draw("Rain closed the road.").png()))
    assert np.asarray(image.convert("L").crop((44, 44, 300, 84))).min() < 80  # The title's ink.


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("draw -o a.svg", "Name one article"),
        ("draw a.txt --id 1 -o a.svg", "Name one article"),
        ("draw --tables t --id 1 -o a.pdf", ".svg or .png"),
        ("draw --tables t --id 1 -o a.svg --set trees.min_words=1", "as it was stored"),
        ("report --tables t -o missing/a.html", "no folder missing"),
        ("report --tables t -o a.html --where=", "--where is empty"),
    ],
)
def test_bad_arguments_fail_before_spark(arguments, message, capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr("storytree.cli.cluster.tables_of")
    assert main(arguments.split()) == 2
    assert message in capsys.readouterr().err


def test_a_stored_article_draws_as_its_text_does(cli, example_tables, tmp_path):
    article, output = ROUNDUPS[0], tmp_path / "tree.svg"
    cli("draw", "--tables", example_tables, "--id", article["id"], "-o", output)
    assert output.read_text() == storytree.draw(article["text"], title=article["title"]).svg
    error = cli("draw", "--tables", example_tables, "--id", "' OR ''='", "-o", output, code=2)
    assert "No article" in error
