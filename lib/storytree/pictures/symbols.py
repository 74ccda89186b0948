"""The tree's symbols, each drawn around the origin. Shape repeats all that colour says."""

from storytree.pictures.canvas import INK, MUTED, WHITE, label
from storytree.pictures.markup import Markup, join, tag

RED, BLUE, PURPLE, GREEN = "#c62828", "#1565c0", "#7b2d9e", "#1a9641"
GREY, PALE_GREY, YELLOW, OCHRE = "#8c939d", "#eceef1", "#ffe27a", "#a67c00"
DASHES = "3 2"


def leaf(
    number: str = "", *, salient_stl: bool = False, k_center: bool = False, trimmed: bool = False
) -> Markup:
    """A square, which points up for Salient STL and down for k-center."""
    outline = f"M-10-9{'L0-15' * salient_stl}L10-9V9{'L0 15' * k_center}L-10 9Z"
    if salient_stl or k_center:
        fill = PURPLE if salient_stl and k_center else RED if salient_stl else BLUE
        stroke, ink = fill, WHITE
    else:
        fill, stroke, ink = (PALE_GREY, GREY, MUTED) if trimmed else (WHITE, INK, INK)
    dashes = DASHES if trimmed else None
    shape = tag("path", d=outline, fill=fill, stroke=stroke, stroke_dasharray=dashes)
    return join(shape, numeral(number, ink))


def numeral(number: str, ink: str = MUTED) -> Markup:
    return label(0, 0, number, 11 if len(number) < 3 else 9.5, fill=ink, text_anchor="middle")


def summary_ring() -> Markup:
    return tag("circle", r=16, fill=YELLOW, stroke=OCHRE)


def node(salient: bool) -> Markup:
    if salient:
        return tag("path", d="M0-8L8 0L0 8L-8 0Z", fill=GREEN, stroke=WHITE)
    return tag("path", d="M-3-3H3V3H-3Z")
