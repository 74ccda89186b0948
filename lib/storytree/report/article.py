"""One article: its entry in the list, and its text beside its trees.

The text is sliced here, so that the page's script never meets an offset.
"""

import unicodedata
from typing import Any

from storytree.pictures.canvas import svg
from storytree.pictures.markup import Markup, join, shortened, tag
from storytree.pictures.result import Result, Story
from storytree.pictures.tree import Picks, tree_panel
from storytree.report.overview import counted, language_name


def list_entry(row: dict[str, Any]) -> Markup:
    """The article waits in a template, so that the browser lays out only the one that is open."""
    result = Result.from_row(row)
    title = shortened(result.title or result.text, 200 if result.title else 90)
    form = counted(row["story_count"], "story", "stories")
    form = f"Roundup of {form}" if row["is_roundup"] else form
    length = counted(row["sentence_count"], "sentence")
    button = tag(
        "button",
        tag("span", title, dir="auto", class_="title"),
        tag("span", f"{form} · {length}", class_="note roundup" if row["is_roundup"] else "note"),
        type="button",
        tabindex=-1,
    )
    details = [form, length, language_name(row["language"]), f"coherence {row['coherence']:.2f}"]
    details += [f"{kept['name']}: {kept['value']}" for kept in row["kept"] or () if kept["value"]]
    details.append(f"id: {shortened(row['id'], 300)}")
    page = join(
        tag("h3", title, dir="auto"),
        tag("p", *(join(tag("bdi", detail), " ") for detail in details), class_="details"),
        _summary(row["summary"], result),
        *_sections(result, row["sentence_count"], row["story_count"]),
    )
    return tag("li", button, tag("template", page))


def _summary(summary: str, result: Result) -> Markup:
    lines = (tag("li", line) for line in summary.split("\n"))
    return tag("ul", *lines, class_="summary", aria_label="Summary", dir=_direction(result.text))


def _sections(result: Result, sentence_count: int, story_count: int) -> list[Markup]:
    sections, done = [], 0
    for number, story in enumerate(result.stories, 1):
        if done < story.sentences.start:
            sections.append(_section("", _prose(result, range(done, story.sentences.start))))
        heading = f"Story {number} of {story_count}" if story_count > 1 else ""
        sections.append(_section(heading, _prose(result, story.sentences), _tree(result, story)))
        done = story.sentences.stop
    if done < len(result.sentences):
        sections.append(_section("", _prose(result, range(done, len(result.sentences)))))
    if not result.sentences:  # The very first sentence is over the limit.
        sections.append(_section("", tag("div", result.text, class_="prose", dir="auto")))
    if len(result.sentences) < sentence_count:
        notice = (
            f"This article is long: only its opening is shown, of {sentence_count:,} sentences."
        )
        sections.append(tag("p", notice, class_="notice"))
    return sections


def _section(heading: str, *content: Markup) -> Markup:
    return tag("section", tag("h4", heading) if heading else "", *content, class_="story")


def _prose(result: Result, positions: range) -> Markup:
    parts: list[str] = []
    start = end = result.sentences[positions.start].start
    for position in positions:
        sentence = result.sentences[position]
        name = "mark" if position in result.summary else "span"
        text = result.sentence_text(position)
        parts += [
            result.text[end : sentence.start],
            tag(name, text, data_sentence=position, tabindex=-1 if position else 0),
        ]
        end = sentence.end
    direction = _direction(result.text[start:end])
    return tag("div", *parts, class_="prose", dir=direction, lang=result.language)


def _tree(result: Result, story: Story) -> Markup:
    if story.tree is None:
        return tag("p", "This story is too long for its tree to be shown.", class_="notice")
    panel = tree_panel(result, story, Picks(), tooltips=False)
    description = f"Story tree of sentences {story.sentences[0]} to {story.sentences[-1]}"
    # A small tree may shrink to fit. A large one would become illegible, and scrolls.
    return tag("div", svg(panel, description), class_="tree fits" if panel.width < 700 else "tree")


def _direction(text: str) -> str:
    """By majority: dir=auto goes by the first letter, which may be in a Latin dateline."""
    kinds = [unicodedata.bidirectional(character) for character in text[:1000]]
    return "rtl" if kinds.count("R") + kinds.count("AL") > kinds.count("L") else "ltr"
