"""A report as a flat list of blocks, which every format writes in its own way. All text is plain, never markup."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from learnerapp.plots.specs.marks import Chart

TEXT_WIDTH_MM = 170.0
"""An A4 page less its margins."""
MARGIN_MM = 20.0

_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: str
    minor: bool = False


@dataclass(frozen=True)
class Items:
    texts: Sequence[str]


@dataclass(frozen=True)
class Grid:
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    """This many are set to the left. The rest hold numbers."""
    marked: int | None = None
    """The index of a row to stress."""
    headed: bool = True
    """The first row holds headings."""
    caption: str = ""
    """Without its number."""
    note: str = ""
    """Printed under it."""


@dataclass(frozen=True)
class Figure:
    chart: Chart
    height_mm: float = 105.0


@dataclass(frozen=True)
class Listing:
    """Text whose line breaks matter."""

    text: str


@dataclass(frozen=True)
class Procedure:
    """How a table or figure was worked out, in a paper's past tense. It is moved to the Methods."""

    text: str


Block = Heading | Paragraph | Items | Grid | Figure | Listing | Procedure


@dataclass(frozen=True)
class Report:
    title: str
    blocks: Sequence[Block]


def writable(text: str) -> str:
    """XML cannot hold control characters, so they are spelled out, as in \\x07."""
    return _UNWRITABLE.sub(lambda found: ascii(found[0])[1:-1], text)
