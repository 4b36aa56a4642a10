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

from learnerapp.plotting.figures import DPI, figure_png
from learnerapp.reports.document import (
    MARGIN_MM,
    TEXT_WIDTH_MM,
    Block,
    Document,
    Figure,
    Grid,
    Heading,
    Items,
    Listing,
    Paragraph,
    writable,
)

_NOTE, _CELL = "Note", "Table Text"
_NARROWEST, _WIDEST = 8, 36
"""In characters: the bounds on a column's claim to the page's width."""


def as_word(document: Document) -> bytes:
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
    normal.font.name, normal.font.size = "Calibri", Pt(10.5)
    normal.paragraph_format.space_before = normal.paragraph_format.space_after = Pt(4)
    # Without these, Word takes Chinese characters for Japanese ones.
    normal.element.rPr.rFonts.set(qn("w:eastAsia"), "Microsoft YaHei")
    for language in file.styles.element.xpath("//w:lang | //w:themeFontLang"):
        language.set(qn("w:eastAsia"), "zh-CN")
    note, cell = (file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH) for name in (_NOTE, _CELL))
    for style in (note, cell):
        style.base_style, style.font.size = normal, Pt(9)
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


def _add_table(file: WordFile, grid: Grid) -> None:
    claims = [min(max(_NARROWEST, *map(len, column)), _WIDEST) for column in zip(*grid.rows, strict=True)]
    table, style = (
        file.add_table(0, len(claims), "Light List Accent 1" if grid.headed else "Table Grid"),
        file.styles[_CELL],
    )
    table.autofit = False
    for column, claim in zip(table.columns, claims, strict=True):
        column.width = Mm(TEXT_WIDTH_MM * claim / sum(claims))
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
