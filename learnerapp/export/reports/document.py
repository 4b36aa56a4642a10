"""A report as a flat list of blocks, which every format writes in its own way. All text is plain, never markup."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from learnerapp.plots.specs.marks import Chart

PAGE_MM, MARGIN_MM = (210.0, 297.0), 20.0
TEXT_WIDTH_MM = PAGE_MM[0] - 2 * MARGIN_MM

_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str
    minor: bool = False

    @property
    def leads_in(self) -> bool:
        """It belongs on one page with what follows."""
        return self.text.endswith((":", "："))


@dataclass(frozen=True)
class Items:
    texts: Sequence[str]


@dataclass(frozen=True)
class Grid:
    """A table whose first row holds the headings."""

    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    """This many are set to the left, and may wrap. The rest hold numbers."""
    marked: int | None = None
    """The index of a row to stress."""
    caption: str = ""
    """Without its number."""
    note: str = ""
    """Printed under it."""
    number: int = 0
    widths_mm: Sequence[float] = ()
    continued: bool = False
    """It holds further columns of the table before. Typesetting fills in these three."""


@dataclass(frozen=True)
class Figure:
    chart: Chart
    caption: str = ""
    """Without its number."""
    width_mm: float = 120.0
    height_mm: float = 0.0
    number: int = 0
    """Typesetting fills in these two."""


@dataclass(frozen=True)
class MathText:
    text: str
    kind: Literal["number", "operator", "name", "variable"]
    """A variable is one italic letter, and a name is upright."""
    exponent: str = ""


@dataclass(frozen=True)
class MathFraction:
    top: Sequence[MathText]
    bottom: Sequence[MathText]


MathLine = Sequence[MathText | MathFraction]


@dataclass(frozen=True)
class MathDisplay:
    """A numbered equation."""

    lines: Sequence[MathLine]
    """Typesetting joins those that fit on one line."""
    number: int = 0


Topic = Literal["data", "scores", "comparisons", "model"]


@dataclass(frozen=True)
class Procedure:
    """How a table or figure was worked out, in a paper's past tense. It is moved to the Methods."""

    text: str
    topic: Topic = "model"
    """Each has a paragraph of its own."""


@dataclass(frozen=True)
class Point:
    """Advice on a table or figure. It is moved to the points to check."""

    text: str


Block = Heading | Paragraph | Items | Grid | Figure | MathDisplay | Procedure | Point


@dataclass(frozen=True)
class Report:
    title: str
    blocks: Sequence[Block]


def writable(text: str) -> str:
    """XML cannot hold control characters, so they are spelled out, as in \\x07."""
    return _UNWRITABLE.sub(lambda found: ascii(found[0])[1:-1], text)
