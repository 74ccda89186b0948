"""A finished drawing, which shows itself in a notebook and saves as SVG or PNG."""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path

from storytree.errors import require
from storytree.pictures.output import checked_output, write_output

KINDS = ("tree", "persistence", "boundaries")
SUFFIXES = (".svg", ".png")
_MAX_PIXELS = 40_000_000


@dataclass(frozen=True)
class Picture:
    svg: str = field(repr=False)
    notes: tuple[str, ...] = ()  # What was left out, and why. The picture says so too.

    def _repr_svg_(self) -> str:
        return self.svg

    def png(self) -> bytes:
        """At twice the SVG's size, unless that is huge."""
        resvg = require("resvg_py", "pictures")
        # A server may have no fonts, and resvg would then drop all text. matplotlib carries one.
        fonts = Path(require("matplotlib", "pictures").get_data_path(), "fonts", "ttf")
        width, height = map(int, re.findall(r'viewBox="0 0 (\d+) (\d+)"', self.svg)[0])
        image = resvg.svg_to_bytes(
            svg_string=self.svg,
            zoom=min(2, math.sqrt(_MAX_PIXELS / (width * height))),
            font_files=[str(fonts / name) for name in ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf")],
        )
        return bytes(image)

    def save(self, path: str | Path) -> None:
        """The suffix, .svg or .png, chooses the format."""
        file = checked_output(path, SUFFIXES)
        write_output(file, self.png() if file.suffix.lower() == ".png" else self.svg.encode())
