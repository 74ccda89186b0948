"""The strip of boundary probabilities, after Figure 3 of the Summary Articles paper."""

from storytree.pictures import canvas
from storytree.pictures.canvas import FAINT, INK, MUTED, PAGE_WIDTH, Block, label, moved
from storytree.pictures.markup import Markup, join, tag
from storytree.pictures.result import Result

_ROW, _STRIP_LEFT, _STRIP_WIDTH, _TEXT_LEFT = 19, 30, 44, 118
_DARK = "#0b2e59"


def boundaries_picture(result: Result) -> Markup:
    parts = [moved(0, n * _ROW, _row(result, n)) for n in range(len(result.sentences))]
    if len(result.stories) > 1:
        for number, story in enumerate(result.stories, 1):
            top = story.sentences.start * _ROW
            name = f"Story {number}"
            parts += [
                tag("path", d=f"M0 {top}H{PAGE_WIDTH}", stroke=INK, stroke_width=0.8),
                label(PAGE_WIDTH, top + _ROW / 2, name, 11, font_weight="bold", text_anchor="end"),
            ]
    notes = []
    if all(sentence.boundary is None for sentence in result.sentences):
        notes.append(
            f"The strip is empty: stories are not looked for in this language "
            f"({result.language or 'unknown'}) or with these settings."
        )
    strip = Block(PAGE_WIDTH, len(result.sentences) * _ROW, join(*parts))
    subtitle = "The probability that a story starts at each sentence. Darker is likelier."
    return canvas.page(result.title or "Story boundaries", subtitle, [strip], notes)


def _row(result: Result, position: int) -> Markup:
    probability, middle = result.sentences[position].boundary, _ROW / 2
    cell = tag(
        "rect",
        x=_STRIP_LEFT,
        width=_STRIP_WIDTH,
        height=_ROW,
        fill=_DARK,
        fill_opacity=probability or 0,
        stroke=FAINT,
    )
    figure = "–" if probability is None else f"{probability:.2f}"
    text = canvas.paragraph(result.sentence_text(position), PAGE_WIDTH - _TEXT_LEFT - 56, 11, 1)
    return join(
        label(_STRIP_LEFT - 7, middle, str(position), 10, fill=MUTED, text_anchor="end"),
        cell,
        label(_STRIP_LEFT + _STRIP_WIDTH + 8, middle, figure, 10, fill=MUTED),
        moved(_TEXT_LEFT, 2, text.body),
    )
