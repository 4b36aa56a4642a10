"""A document for Word, in Word's own styles so that it can be edited."""

from datetime import UTC, datetime
from io import BytesIO

import docx
from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from learnerapp.export.reports.document import (
    MARGIN_MM,
    TEXT_WIDTH_MM,
    Block,
    Figure,
    Grid,
    Heading,
    Items,
    Listing,
    Paragraph,
    Report,
    writable,
)
from learnerapp.plots.qt.figures import DPI, figure_png

_NOTE, _CELL = "Note", "Table Text"
_CHARACTER_MM, _PADDING_MM = 1.7, 4.5
_NARROWEST_TEXT_MM = 24


def as_word(document: Report) -> bytes:
    file, stream = _blank_file(), BytesIO()
    properties = file.core_properties
    properties.title, properties.author, properties.comments = writable(document.title)[:255], "", ""
    properties.created = properties.modified = datetime.now(UTC)
    for block in document.blocks:
        _add(file, block)
    file.save(stream)
    return stream.getvalue()


def _blank_file() -> WordFile:
    file = docx.Document()
    page = file.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(MARGIN_MM)
    normal = file.styles["Normal"]
    normal.font.name, normal.font.size = "Arial", Pt(10)
    normal.paragraph_format.space_before = normal.paragraph_format.space_after = Pt(4)
    # Without these, Word takes Chinese characters for Japanese ones.
    normal.element.rPr.rFonts.set(qn("w:eastAsia"), "Microsoft YaHei")
    for language in file.styles.element.xpath("//w:lang | //w:themeFontLang"):
        language.set(qn("w:eastAsia"), "zh-CN")
    note, cell = (file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH) for name in (_NOTE, _CELL))
    for style in (note, cell):
        style.base_style, style.font.size = normal, Pt(8)
    note.font.color.rgb = RGBColor(0x57, 0x60, 0x6A)
    cell.paragraph_format.space_before = cell.paragraph_format.space_after = Pt(1)
    return file


def _add(file: WordFile, block: Block) -> None:
    match block:
        case Heading(text, level):
            file.add_heading(writable(text), level - 1)
        case Paragraph(text, minor):
            file.add_paragraph(writable(text), _NOTE if minor else None)
        case Listing(text):
            file.add_paragraph(writable(text))
        case Items(texts):
            for text in texts:
                file.add_paragraph(writable(text), "List Bullet")
        case Figure(chart, height):
            picture = BytesIO(figure_png(chart, TEXT_WIDTH_MM, height, DPI))
            file.add_picture(picture, width=Mm(TEXT_WIDTH_MM))
        case Grid():
            _add_table(file, block)


def _widths(grid: Grid) -> list[float]:
    """In millimeters. Numbers get the room not to wrap, and text shares the rest."""
    if not grid.headed:
        return [0.35 * TEXT_WIDTH_MM, 0.65 * TEXT_WIDTH_MM]
    columns = list(zip(*grid.rows, strict=True))[grid.text_columns :]
    numbers = [_PADDING_MM + _CHARACTER_MM * max(4, *map(len, [*head.split(), *cells])) for head, *cells in columns]
    text = max((TEXT_WIDTH_MM - 1.15 * sum(numbers)) / grid.text_columns, _NARROWEST_TEXT_MM)
    widths = [text] * grid.text_columns + numbers
    return [width * TEXT_WIDTH_MM / sum(widths) for width in widths]


def _add_table(file: WordFile, grid: Grid) -> None:
    widths, style = _widths(grid), file.styles[_CELL]
    table = file.add_table(0, len(widths), "Light List Accent 1")
    table.autofit = False
    if not grid.headed:
        look = table._tbl.tblPr.find(qn("w:tblLook"))
        look.set(qn("w:firstRow"), "0")
        look.set(qn("w:val"), "0480")
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Mm(width)
    for index, texts in enumerate(grid.rows):
        row, heads = table.add_row(), grid.headed and index == 0
        for flag in ("w:cantSplit", "w:tblHeader") if heads else ("w:cantSplit",):
            row._tr.get_or_add_trPr().append(OxmlElement(flag))
        for place, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            paragraph = cell.paragraphs[0]
            paragraph.style = style
            paragraph.paragraph_format.keep_with_next = heads
            paragraph.alignment = WD_ALIGN_PARAGRAPH.LEFT if place < grid.text_columns else WD_ALIGN_PARAGRAPH.RIGHT
            paragraph.add_run(writable(text)).bold = heads or index == grid.marked
    # Word joins tables that touch.
    file.add_paragraph(style=_CELL)
