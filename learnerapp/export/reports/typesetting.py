"""What the three formats have in common: fonts, numbering, and tables and equations that fit the page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Literal

from PySide6.QtGui import QFont, QFontMetricsF

from learnerapp.common.i18n import HAN, _
from learnerapp.export.reports.document import (
    TEXT_WIDTH_MM,
    Block,
    Figure,
    Grid,
    MathDisplay,
    MathFraction,
    MathLine,
    Report,
    writable,
)
from learnerapp.export.reports.wording import MINUS, SUPERSCRIPTS, is_chinese, typeset_numbers
from learnerapp.plots.qt.fonts import bundled_family
from learnerapp.plots.qt.page import natural_height

LATIN = ("Times New Roman", "Liberation Serif")
SONG = ("SimSun", "Songti SC", "Noto Serif CJK SC")
HEI = ("SimHei", "Heiti SC", "Noto Sans CJK SC")
BODY_PT, SMALL_PT = 10.5, 9.0
HEADING_PT = {1: 16.5, 2: 13.5, 3: 12.0}
CELL_PADDING_MM = 1.5

_FEW_LINES = 24
_SLACK = 1.04
"""The reader's fonts may be a little wider than ours."""
_TEXT_COLUMN_MM, _EQUATION_MM, _TALLEST_FIGURE_MM = 42.0, 128.0, 220.0
_LOWERED = str.maketrans(SUPERSCRIPTS, f"{MINUS}0123456789")
_STYLED = re.compile(
    rf"(?<=10)([{SUPERSCRIPTS}]+)"
    r"|(^[pPtzFn]$|(?<![\w“])(?:[pPntFHU](?=\s[=<>≥]|[- ]values?\b| 值| tests?\b| 检验| intervals| 区间|\(\d)|R(?=²)))"
)
_WORDS = re.compile(rf"[{HAN}]{{1,2}}|[^ \n{HAN}]+")

Style = Literal["", "raised", "italic"]


def typeset(report: Report) -> Report:
    """With its tables, figures and equations numbered and fitted to the page."""
    counts, blocks = Counter[type](), list[Block]()
    for block in report.blocks:
        counts[type(block)] += 1
        match block:
            case Grid():
                blocks += _fitted(replace(block, number=counts[Grid]))
            case Figure():
                height = min(natural_height(block.chart, block.width_mm), _TALLEST_FIGURE_MM)
                blocks.append(replace(block, number=counts[Figure], height_mm=height))
            case MathDisplay():
                blocks.append(MathDisplay(_joined(block.lines), counts[MathDisplay]))
            case _:
                blocks.append(block)
    return replace(report, blocks=blocks)


def is_kept_whole(grid: Grid) -> bool:
    """A longer table may run on to the next page, since moving it would leave much of one empty."""
    return sum(1 + max(cell.count("\n") for cell in row) for row in grid.rows) <= _FEW_LINES


def caption_label(block: Grid | Figure) -> tuple[str, str]:
    """What stands before and after its number."""
    label = _("Table {number}.") if isinstance(block, Grid) else _("Figure {number}.")
    before, _number, after = label.partition("{number}")
    return before, after + ("\u3000" if is_chinese() else " ")


def spans(text: str) -> list[tuple[str, Style]]:
    """The text in pieces, with powers of ten raised and statistical symbols in italics."""
    styles: tuple[Style, ...] = ("", "raised", "italic")
    pieces = ((piece, styles[index % 3]) for index, piece in enumerate(_STYLED.split(writable(text))) if piece)
    return [(piece.translate(_LOWERED) if style == "raised" else piece, style) for piece, style in pieces]


def serif(pixels: int, bold: bool = False) -> QFont:
    font = QFont([*LATIN, *(HEI if bold else SONG), bundled_family()])
    font.setPixelSize(pixels)
    font.setBold(bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


@cache
def _metrics(bold: bool) -> QFontMetricsF:
    return QFontMetricsF(serif(100, bold))


def _width_mm(text: str, points: float = SMALL_PT, bold: bool = False) -> float:
    return max(map(_metrics(bold).horizontalAdvance, writable(text).split("\n"))) * points / 100 * 25.4 / 72


def _fitted(grid: Grid) -> Iterator[Grid]:
    """Text and headings wrap first, then intervals go under their values, and then columns go to a further table."""
    texts = grid.text_columns
    head, *body = grid.rows
    grid = replace(grid, rows=[head, *([*row[:texts], *map(typeset_numbers, row[texts:])] for row in body)])
    if sum(_room(grid)[0]) > TEXT_WIDTH_MM:
        grid = _stacked(grid)
    least, most = _room(grid)
    # Of the ways with the fewest tables, the most even one.
    ways = (_parted(least, texts, TEXT_WIDTH_MM * share / 20) for share in range(10, 21))
    parts = min(ways, key=len)
    for part in parts:
        columns = [*range(texts), *part]
        yield replace(
            grid,
            rows=[[row[index] for index in columns] for row in grid.rows],
            widths_mm=_shared([least[index] for index in columns], [most[index] for index in columns]),
            continued=part is not parts[0],
            caption=grid.caption if part is parts[0] else _("(continued)"),
            note=grid.note if part is parts[-1] else "",
        )


def _stacked(grid: Grid) -> Grid:
    """With intervals under their values, in the rows where that saves room."""
    texts = grid.text_columns
    head, *body = grid.rows
    narrow = [[*row[:texts], *(re.sub(r" +(?=[(\[])", "\n", cell) for cell in row[texts:])] for row in body]
    room = _room(replace(grid, rows=[head, *narrow]))[0][texts:]

    def fits(index: int) -> bool:
        widths = (_width_mm(cell, bold=index == grid.marked) for cell in grid.rows[index][texts:])
        return all(width * _SLACK + 2 * CELL_PADDING_MM <= most for width, most in zip(widths, room, strict=True))

    return replace(grid, rows=[head, *(grid.rows[at] if fits(at) else row for at, row in enumerate(narrow, 1))])


def _parted(widths: Sequence[float], texts: int, room: float) -> list[list[int]]:
    """The number columns of each table. All tables repeat the text columns."""
    parts: list[list[int]] = [[]]
    for column in range(texts, len(widths)):
        if parts[-1] and sum(widths[index] for index in (*range(texts), *parts[-1], column)) > room:
            parts.append([])
        parts[-1].append(column)
    return parts


def _room(grid: Grid) -> tuple[list[float], list[float]]:
    """For each column, the least width that breaks no number, and the width at which nothing wraps."""
    least, most = [], []
    for place, (head, *cells) in enumerate(zip(*grid.rows, strict=True)):
        widest = max((_width_mm(cell, bold=row == grid.marked) for row, cell in enumerate(cells, 1)), default=0)
        word = max((_width_mm(word, bold=True) for word in _WORDS.findall(head)), default=0)
        needed = min(widest, _TEXT_COLUMN_MM) if place < grid.text_columns else widest
        least.append(max(needed, min(word, _TEXT_COLUMN_MM)) * _SLACK + 2 * CELL_PADDING_MM)
        most.append(max(widest, _width_mm(head, bold=True)) * _SLACK + 2 * CELL_PADDING_MM)
    return least, most


def _shared(least: Sequence[float], most: Sequence[float]) -> list[float]:
    """The page's width, shared out so that as little wraps as can be."""
    if sum(most) <= TEXT_WIDTH_MM:
        return [width + (TEXT_WIDTH_MM - sum(most)) / len(most) for width in most]
    if sum(least) >= TEXT_WIDTH_MM:
        return [width * TEXT_WIDTH_MM / sum(least) for width in least]
    share = (TEXT_WIDTH_MM - sum(least)) / (sum(most) - sum(least))
    return [low + share * (high - low) for low, high in zip(least, most, strict=True)]


def _joined(terms: Sequence[MathLine]) -> list[MathLine]:
    lines: list[MathLine] = []
    for term in terms:
        if lines and _math_mm([*lines[-1], *term]) <= _EQUATION_MM:
            lines[-1] = [*lines[-1], *term]
        else:
            lines.append(term)
    return lines


def _math_mm(line: MathLine) -> float:
    return sum(
        max(_math_mm(part.top), _math_mm(part.bottom))
        if isinstance(part, MathFraction)
        else _width_mm(f" {part.text} " if part.kind == "operator" else part.text + part.exponent, BODY_PT)
        for part in line
    )
