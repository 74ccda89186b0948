import shutil
from collections import Counter

import lxml.html
import pytest

import storytree
from storytree.report import facts, page
from storytree.report.facts import Corpus, Selection
from support import ARTICLES, TOPICAL

HOSTILE = "</template></script><img src=x onerror=alert(1)>"
EMOJI = (
    "😀😀 Rain closed the hill road today. Crews 🚧 cleared the hill road by noon. "
    "Buses ran late all over town. Schools opened an hour later than usual."
)
HEBREW = "הגשם סגר את הכביש הראשי בבוקר. הצוותים פינו את הכביש עד הצהריים."
CORPUS = Corpus(Counter(en=3), Counter({False: 3}), [3] + [0] * 19, Counter(empty_text=2), [])


def selection_of(texts, titles):
    rows = storytree.analyze(texts).to_pylist()
    for row, title in zip(rows, titles, strict=True):
        counts = {"sentence_count": len(row["sentences"]), "story_count": len(row["stories"])}
        row.update(counts, id=title, title=title, kept=[{"name": "source", "value": title}])
    return Selection(HOSTILE, len(rows), rows)


def test_report_counts_all_and_shows_the_selected(cli, example_tables, tmp_path, monkeypatch):
    monkeypatch.setattr(facts, "MAX_SENTENCES", 4)
    output, publisher = tmp_path / "report.html", ARTICLES[0]["publisher"]
    matching = [row["title"] for row in ARTICLES if row["publisher"] == publisher]
    command = "report", "--tables", example_tables, "-o", output
    cli(*command, "--where", f'publisher = "{publisher}"', "--sample", 2)
    root = lxml.html.fromstring(output.read_text())
    assert root.findtext(".//h1") == f"{len(ARTICLES)} articles"
    assert f"A sample of 2 from {len(matching)} articles where" in root.text_content()
    assert len(set(root.xpath("//h3/text()")) & set(matching)) == 2
    assert len(root.xpath("//*[@class='prose']/*")) == 2 * 4
    assert root.text_content().count("only its opening is shown") == 2
    error = cli(*command, "--where", "publsher = 1", code=2)
    assert error.count("\n") == 1
    assert "--where 'publsher = 1'" in error


def test_a_sample_reads_few_files_and_no_replaced_rows(spark, tmp_path, monkeypatch):
    from storytree.spark import picking

    name = f"delta.`{tmp_path}/my tables`"
    rows = spark.range(0, 40, 1, 4).selectExpr("string(id) AS id", "'old' AS text")
    rows.writeTo(name).using("delta").tableProperty("delta.enableDeletionVectors", "true").create()
    spark.sql(f"UPDATE {name} SET text = 'new' WHERE id = '7'")
    table = spark.table(name)
    shaped = []
    places, _ = picking.sample_places(table, 40)
    fetched = picking.fetch(table, places, lambda rows: shaped.append(rows) or rows)
    assert Counter(row["text"] for row in fetched) == {"old": 39, "new": 1}
    assert len(shaped) == 1  # No falling back on the whole table.

    monkeypatch.setattr(picking, "_SAMPLED_BYTES", 0)
    places, matches = picking.sample_places(table, 5)
    assert (len(places), matches) == (5, 40)
    assert len(set(places.values())) <= 2


def test_the_file_stops_growing_and_says_so(monkeypatch):
    monkeypatch.setattr(page, "MAX_BYTES", 50_000)
    html, shown = page.report_page(CORPUS, selection_of([TOPICAL[0]["text"]] * 20, ["A"] * 20))
    assert 0 < shown < 20
    assert "More would make this file too large" in html


@pytest.mark.system
def test_the_page_in_a_browser(tmp_path):
    from playwright.sync_api import expect, sync_playwright

    selection = selection_of([EMOJI, HEBREW, TOPICAL[0]["text"]], [HOSTILE, "גשם", "Café"])
    file = tmp_path / "report.html"
    file.write_text(page.report_page(CORPUS, selection)[0])
    flags = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)
        tab, events = browser.new_page(), []
        for event in ("console", "pageerror", "request"):
            tab.on(event, lambda detail: events.append(detail))
        tab.goto(file.as_uri())
        expect(tab.locator("h3")).to_have_text(HOSTILE)

        tab.hover('.tree [data-sentence="1"]')
        expect(tab.locator(".prose .lit")).to_have_text("Crews 🚧 cleared the hill road by noon.")
        tab.hover('.prose [data-sentence="3"]')
        expect(tab.locator(".tree .lit")).to_have_text("3")

        tab.mouse.move(0, 0)
        tab.focus("#search")
        for key in ("Tab", "ArrowDown", "Tab", "ArrowLeft"):
            tab.keyboard.press(key)
        expect(tab.locator(".prose")).to_have_css("direction", "rtl")
        expect(tab.locator(".tree .lit")).to_have_text("1")

        tab.fill("#search", "CAFE")
        expect(tab.locator("#list li:visible")).to_have_count(1)
        expect(tab.locator("h3")).to_have_text("Café")
        tab.set_viewport_size({"width": 340, "height": 700})
        assert tab.evaluate("document.documentElement.scrollWidth") <= 340
        assert [event.url for event in events] == [file.as_uri()]
