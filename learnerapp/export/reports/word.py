"""A document for Word, with its own captions, equations and page numbers, so that it can be edited."""

import re
from datetime import UTC, datetime
from io import BytesIO
from typing import Any
from xml.sax.saxutils import escape

from docx.document import Document as WordFile
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_TABLE_ALIGNMENT
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt
from docx.text.paragraph import Paragraph as WordParagraph

from learnerapp.common.i18n import HAN
from learnerapp.export.reports import word_styles as styles
from learnerapp.export.reports.document import (
    Block,
    Figure,
    Grid,
    Heading,
    Items,
    MathDisplay,
    MathFraction,
    MathLine,
    MathText,
    Paragraph,
    Report,
    writable,
)
from learnerapp.export.reports.typesetting import LATIN, caption_label, is_kept_whole, spans
from learnerapp.export.reports.wording import is_chinese
from learnerapp.plots.qt.figures import figure_png

_DPI = 400


def as_word(document: Report) -> bytes:
    """Of a typeset report."""
    file, stream = styles.blank_file(), BytesIO()
    properties = file.core_properties
    properties.title, properties.author, properties.comments = writable(document.title)[:255], "", ""
    properties.created = properties.modified = datetime.now(UTC)
    _field(file.sections[0].footer.paragraphs[0], "PAGE", 1)
    for block in document.blocks:
        _add(file, block)
    file.save(stream)
    return stream.getvalue()


def _add(file: WordFile, block: Block) -> None:
    match block:
        case Heading(text, level):
            _write(file.add_paragraph(style=styles.HEADINGS[level]), text)
        case Paragraph(text, minor):
            paragraph = file.add_paragraph(style=styles.NOTE if minor else styles.BODY)
            paragraph.paragraph_format.keep_with_next = block.leads_in or None
            _write(paragraph, text)
        case Items(texts):
            for text in texts:
                _write(file.add_paragraph(style=styles.BULLET), text)
        case Figure(chart, caption, width, height):
            picture = BytesIO(figure_png(chart, width, height, _DPI))
            shape = file.add_paragraph(style=styles.PICTURE).add_run().add_picture(picture, width=Mm(width))
            shape._inline.attrib.update(dict.fromkeys(("distT", "distB", "distL", "distR"), "0"))
            shape._inline.docPr.set("descr", writable(caption))
            _caption(file, block).paragraph_format.space_before = Pt(3)
        case Grid():
            _caption(file, block).paragraph_format.keep_with_next = True
            _add_table(file, block)
            _write(file.add_paragraph(style=styles.NOTE), block.note)
        case MathDisplay():
            _add_equation(file.add_paragraph(style=styles.EQUATION), block)


def _write(paragraph: WordParagraph, text: str, bold: bool = False) -> None:
    for piece, style in spans(text):
        run = paragraph.add_run(piece)
        if bold or style:
            run.bold, run.italic, run.font.superscript = (
                bold or None,
                style == "italic" or None,
                style == "raised" or None,
            )
        if is_chinese() and "“" in piece and re.search(f"[{HAN}]", piece):
            # Both scripts have these quotation marks, and Word would take the narrow Latin ones.
            run._r.get_or_add_rPr().get_or_add_rFonts().set(qn("w:hint"), "eastAsia")


def _field(paragraph: WordParagraph, instruction: str, value: int, bold: bool = False) -> None:
    """A number that Word keeps up to date."""
    begin, code, separate, _shown, end = runs = [paragraph.add_run(text) for text in ("", "", "", str(value), "")]
    for run, kind in ((begin, "begin"), (separate, "separate"), (end, "end")):
        run._r.append(OxmlElement("w:fldChar", {qn("w:fldCharType"): kind}))
    code._r.append(parse_xml(f'<w:instrText {nsdecls("w")} xml:space="preserve"> {instruction} </w:instrText>'))
    for run in runs:
        run.bold = bold or None


def _caption(file: WordFile, block: Grid | Figure) -> WordParagraph:
    paragraph, (before, after) = file.add_paragraph(style=styles.CAPTION), caption_label(block)
    sequence = "Figure" if isinstance(block, Figure) else r"Table \c" if block.continued else "Table"
    _write(paragraph, before, bold=True)
    _field(paragraph, rf"SEQ {sequence} \* ARABIC", block.number, bold=True)
    _write(paragraph, after, bold=True)
    _write(paragraph, block.caption)
    return paragraph


def _add_table(file: WordFile, grid: Grid) -> None:
    table, style = file.add_table(0, len(grid.widths_mm), styles.THREE_LINES), file.styles[styles.CELL]
    table.autofit, table.alignment = False, WD_TABLE_ALIGNMENT.CENTER
    # The rules are repeated here, so that they survive pasting into a journal's template.
    table._tbl.xpath("w:tblPr/w:tblLayout")[0].addprevious(_element("w:tblBorders", styles.OUTER_RULES))
    for column, width in zip(table.columns, grid.widths_mm, strict=True):
        column.width = Mm(width)
    whole = is_kept_whole(grid)
    for index, texts in enumerate(grid.rows):
        row, heads, is_last = table.add_row(), index == 0, index == len(grid.rows) - 1
        for flag in ("w:cantSplit", "w:tblHeader") if heads else ("w:cantSplit",):
            row._tr.get_or_add_trPr().append(OxmlElement(flag))
        for place, (cell, text) in enumerate(zip(row.cells, texts, strict=True)):
            if heads:
                cell._tc.get_or_add_tcPr().append(_element("w:tcBorders", styles.HEAD_RULE))
                cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
            paragraph = cell.paragraphs[0]
            # By its id, since the library would search all styles for each cell.
            paragraph._p.style = style.style_id
            if bool(grid.note) if is_last else heads or whole:
                paragraph.paragraph_format.keep_with_next = True
            if place >= grid.text_columns:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
            _write(paragraph, text, heads or index == grid.marked)


def _element(tag: str, content: str) -> Any:
    return parse_xml(f"<{tag} {nsdecls('w', 'm')}>{content}</{tag}>")


def _add_equation(paragraph: WordParagraph, equation: MathDisplay) -> None:
    """Line by line, since only Word itself would break one long equation."""
    for index, line in enumerate(equation.lines):
        if index:
            paragraph.add_run().add_break()
        paragraph._p.append(_element("m:oMath", _omml(line)))
    paragraph.add_run("\t(")
    _field(paragraph, r"SEQ Equation \* ARABIC", equation.number)
    paragraph.add_run(")")


def _omml(line: MathLine) -> str:
    parts = []
    for part in line:
        if isinstance(part, MathFraction):
            parts.append(f"<m:f><m:num>{_omml(part.top)}</m:num><m:den>{_omml(part.bottom)}</m:den></m:f>")
        elif part.exponent:
            exponent = _math_run(MathText(part.exponent, "number"))
            parts.append(f"<m:sSup><m:e>{_math_run(part)}</m:e><m:sup>{exponent}</m:sup></m:sSup>")
        else:
            parts.append(_math_run(part))
    return "".join(parts)


def _math_run(part: MathText) -> str:
    # As normal text, nothing in a user's name is read as mathematics.
    look, font = ("<m:rPr><m:nor/></m:rPr>", LATIN[0]) if part.kind == "name" else ("", "Cambria Math")
    fonts = f'<w:rPr><w:rFonts w:ascii="{font}" w:hAnsi="{font}"/></w:rPr>'
    return f'<m:r>{look}{fonts}<m:t xml:space="preserve">{escape(writable(part.text))}</m:t></m:r>'
