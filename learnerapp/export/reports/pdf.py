"""A document on A4 pages. Each block becomes strips as wide as the page, which are then dealt to pages."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

from PySide6.QtCore import QBuffer, QIODevice, QLineF, QMarginsF, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QFontMetricsF,
    QPageSize,
    QPainter,
    QPdfWriter,
    QPen,
    QTextCharFormat,
    QTextLayout,
    QTextOption,
)

from learnerapp.export.reports.document import (
    MARGIN_MM,
    PAGE_MM,
    TEXT_WIDTH_MM,
    Block,
    Figure,
    Grid,
    Heading,
    Items,
    MathDisplay,
    MathFraction,
    MathLine,
    Paragraph,
    Report,
    writable,
)
from learnerapp.export.reports.typesetting import (
    BODY_PT,
    CELL_PADDING_MM,
    HEADING_PT,
    SMALL_PT,
    caption_label,
    is_kept_whole,
    serif,
    spans,
)
from learnerapp.export.reports.wording import is_chinese
from learnerapp.plots.qt.figures import paint_figure

_UNITS_AN_INCH = 96
_MM, _PT = _UNITS_AN_INCH / 25.4, _UNITS_AN_INCH / 72
_WIDTH, _HEIGHT = TEXT_WIDTH_MM * _MM, (PAGE_MM[1] - 2 * MARGIN_MM) * _MM
_LEFT, _CENTER, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight
_RANGE = re.compile(r"(?<=[\d%])([–～])(?=[\d−])")
"""Word joiners keep its ends on one line."""
_ROW_PADDING = 2 * _PT


@dataclass(frozen=True)
class Strip:
    height: float
    draw: Callable[[QPainter], object] | None = None
    """From the strip's top left corner. None for a gap."""
    with_next: bool = False
    heading: "Strip | None" = None
    """What is repeated above it, if it starts a page."""


def as_pdf(document: Report) -> bytes:
    """Of a typeset report."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(document.title)
    writer.setCreator("Learner")
    writer.setResolution(_UNITS_AN_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number, page in enumerate(_pages([strip for block in document.blocks for strip in _strips(block)]), 1):
            if number > 1:
                writer.newPage()
            gap = Strip(_HEIGHT + 6 * _MM - sum(strip.height for strip in page))
            painter.resetTransform()
            painter.translate(MARGIN_MM * _MM, MARGIN_MM * _MM)
            _stack(painter, [*page, gap, *_lines(str(number), SMALL_PT, _CENTER)])
    return bytes(buffer.data().data())


def _stack(painter: QPainter, strips: Sequence[Strip], top: float = 0.0) -> None:
    for strip in strips:
        if strip.draw:
            painter.save()
            painter.translate(0, top)
            strip.draw(painter)
            painter.restore()
        top += strip.height


def _pages(strips: Sequence[Strip]) -> list[list[Strip]]:
    pages: list[list[Strip]] = [[]]
    used = 0.0
    for index, strip in enumerate(strips):
        end = index + 1
        if not (index and strips[index - 1].with_next):
            while strips[end - 1].with_next and end < len(strips):
                end += 1
        needed = sum(each.height for each in strips[index:end])
        if used and used + (needed if needed <= _HEIGHT else strip.height) > _HEIGHT:
            if not (strip.draw or strip.with_next):
                continue
            pages.append([strip.heading] if strip.heading else [])
            used = strip.heading.height if strip.heading else 0.0
        if strip.draw or used:
            pages[-1].append(strip)
            used += strip.height
    return pages


def _strips(block: Block) -> Iterator[Strip]:
    match block:
        case Heading(text, level):
            lines = _lines("", HEADING_PT[level], _CENTER if level == 1 else _LEFT, bold=text)
            yield from _kept([Strip(9 * _PT), *lines, Strip(4 * _PT)])
        case Paragraph(text, True):
            yield from (*_without_strays(_lines(text, SMALL_PT)), Strip(6 * _PT))
        case Paragraph(text):
            indent = 2 * BODY_PT * _PT * is_chinese()
            # Qt stretches only spaces, of which Chinese has few.
            lines = _lines(text, BODY_PT, _LEFT if is_chinese() else Qt.AlignmentFlag.AlignJustify, indent=indent)
            yield from _kept(lines) if block.leads_in else _without_strays(lines)
            yield Strip(6 * _PT, with_next=block.leads_in)
        case Items(texts):
            for text in texts:
                yield _beside([_lines("•", BODY_PT), _lines(text, BODY_PT, left=5 * _MM, width=_WIDTH - 5 * _MM)])
                yield Strip(3 * _PT)
        case Figure():
            *caption, last = _caption(block)
            yield from (*_kept([Strip(6 * _PT), _figure(block), Strip(3 * _PT), *caption]), last, Strip(9 * _PT))
        case Grid():
            yield from _table(block)
        case MathDisplay(equation, number):
            *rows, last = (_math_line(line, (16 if index else 8) * _MM) for index, line in enumerate(equation))
            label = _lines(f"({number})", BODY_PT, _RIGHT)[0]
            numbered = _beside([[last], [Strip((last.height - label.height) / 2), label]])
            yield from (*_kept(rows), numbered, Strip(6 * _PT))


def _kept(strips: Sequence[Strip]) -> list[Strip]:
    return [replace(strip, with_next=True) for strip in strips]


def _without_strays(lines: Sequence[Strip]) -> list[Strip]:
    """No line stands alone at the foot or the head of a page."""
    joined = {0, len(lines) - 2} - {len(lines) - 1}
    return [replace(line, with_next=index in joined) for index, line in enumerate(lines)]


def _beside(columns: Sequence[Sequence[Strip]], padding: float = 0.0) -> Strip:
    height = max(sum(strip.height for strip in column) for column in columns)

    def draw(painter: QPainter) -> None:
        for column in columns:
            _stack(painter, column, padding)

    return Strip(height + 2 * padding, draw)


def _lines(
    text: str,
    points: float,
    alignment: Qt.AlignmentFlag = _LEFT,
    bold: str = "",
    left: float = 0.0,
    width: float = _WIDTH,
    indent: float = 0.0,
) -> list[Strip]:
    """`bold` is text that goes before the rest."""
    pixels, whole, formats = round(points * _PT), "", []
    for is_bold, (piece, style) in [(part is bold, span) for part in (bold, text) for span in spans(part)]:
        look, piece = QTextCharFormat(), _RANGE.sub("\u2060\\1\u2060", piece)
        part: Any = QTextLayout.FormatRange()
        look.setFont(serif(pixels, is_bold))
        look.setFontItalic(style == "italic")
        if style == "raised":
            look.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignSuperScript)
        part.start, part.length, part.format = (
            len(whole.encode("utf-16-le")) // 2,
            len(piece.encode("utf-16-le")) // 2,
            look,
        )
        formats.append(part)
        whole += piece
    layout, option = QTextLayout(whole.replace("\n", "\u2028"), serif(pixels)), QTextOption(alignment)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    layout.setTextOption(option)
    layout.setFormats(formats)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    height = pixels * (1.25 if points < BODY_PT else 1.6 if is_chinese() else 1.35)
    while (line := layout.createLine()).isValid():
        inset = 0 if line.lineNumber() else indent
        line.setLineWidth(width - inset)
        # On one baseline, whichever fonts the line holds.
        line.setPosition(QPointF(left + inset, height / 2 + 0.33 * pixels - line.ascent()))
    layout.endLayout()

    def strip(index: int) -> Strip:
        return Strip(height, lambda painter: layout.lineAt(index).draw(painter, QPointF()))

    return [strip(index) for index in range(layout.lineCount())]


def _caption(block: Grid | Figure) -> list[Strip]:
    label = str(block.number).join(caption_label(block))
    return _lines(block.caption, SMALL_PT, _CENTER if is_chinese() else _LEFT, bold=label)


def _figure(figure: Figure) -> Strip:
    def draw(painter: QPainter) -> None:
        width = figure.width_mm * _MM
        paint_figure(
            painter, figure.chart, QRectF((_WIDTH - width) / 2, 0, width, figure.height_mm * _MM), figure.width_mm
        )

    return Strip(figure.height_mm * _MM, draw)


def _rule(points: float) -> Strip:
    def draw(painter: QPainter) -> None:
        painter.setPen(QPen(Qt.GlobalColor.black, points * _PT, c=Qt.PenCapStyle.FlatCap))
        painter.drawLine(QLineF(0, points * _PT / 2, _WIDTH, points * _PT / 2))

    return Strip(points * _PT, draw)


def _table(grid: Grid) -> Iterator[Strip]:
    lefts = [0.0, *accumulate(grid.widths_mm)]

    def cell(index: int, place: int) -> list[Strip]:
        text = grid.rows[index][place]
        plain, bold = ("", text) if index in (0, grid.marked) else (text, "")
        left, width = (lefts[place] + CELL_PADDING_MM) * _MM, (grid.widths_mm[place] - 2 * CELL_PADDING_MM) * _MM
        return _lines(plain, SMALL_PT, _LEFT if place < grid.text_columns else _CENTER, bold, left, width)

    first, *rows = (
        _beside([cell(index, place) for place in range(len(grid.widths_mm))], _ROW_PADDING)
        for index in range(len(grid.rows))
    )
    heading = _beside([[_rule(1.5), first, _rule(0.75)]])
    yield from _kept([Strip(6 * _PT), *_caption(grid), Strip(4 * _PT), heading])
    whole = is_kept_whole(grid)
    for index, row in enumerate(rows):
        yield replace(row, with_next=whole or index >= len(rows) - 2, heading=heading)
    note = _lines(grid.note, SMALL_PT) if grid.note else []
    ending = [_rule(1.5), Strip(3 * _PT), *note]
    yield from _kept(ending[:-1])
    yield from (ending[-1], Strip(9 * _PT))


def _math_line(line: MathLine, left: float) -> Strip:
    height = BODY_PT * _PT * (2.8 if any(isinstance(part, MathFraction) for part in line) else 1.5)
    return Strip(height, lambda painter: _math(line, left, height / 2 + 0.33 * BODY_PT * _PT, painter))


def _math(line: MathLine, x: float, baseline: float, painter: QPainter | None = None) -> float:
    """Where it ends. Without a painter it is only measured."""
    size = BODY_PT * _PT
    for part in line:
        if isinstance(part, MathFraction):
            width, axis = max(_math(half, 0, 0) for half in (part.top, part.bottom)) + size / 2, baseline - size / 4
            for half, shift in ((part.top, -0.4 * size), (part.bottom, size)):
                _math(half, x + (width - _math(half, 0, 0)) / 2, axis + shift, painter)
            if painter:
                painter.setPen(QPen(Qt.GlobalColor.black, 0.5 * _PT))
                painter.drawLine(QLineF(x + size / 8, axis, x + width - size / 8, axis))
            x += width
            continue
        spaced = part.kind == "operator" and part.text not in "()"
        for text, scale in ((f" {part.text} " if spaced else writable(part.text), 1.0), (part.exponent, 0.7)):
            font = serif(round(size * scale))
            font.setItalic(part.kind == "variable" and scale == 1)
            if painter:
                painter.setFont(font)
                painter.drawText(QPointF(x, baseline - 1.2 * size * (1 - scale)), text)
            x += QFontMetricsF(font).horizontalAdvance(text)
    return x
