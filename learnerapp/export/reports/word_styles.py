"""An empty Word file with a manuscript's page, fonts and styles. Changing a style there changes the whole report."""

import docx
from docx.document import Document as WordFile
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt
from docx.styles.style import ParagraphStyle

from learnerapp.export.reports.document import MARGIN_MM, PAGE_MM, TEXT_WIDTH_MM
from learnerapp.export.reports.typesetting import BODY_PT, CELL_PADDING_MM, HEADING_PT, LATIN, SMALL_PT
from learnerapp.export.reports.wording import is_chinese

BODY, NOTE, CELL, CAPTION, PICTURE, EQUATION = "Body Text", "Note", "Table Text", "Caption", "Figure", "Equation"
BULLET, THREE_LINES = "List Bullet", "Three-Line Table"
HEADINGS = {1: "Title", 2: "Heading 1", 3: "Heading 2"}

_SONG, _HEI = "宋体", "黑体"
_LEFT, _CENTER, _JUSTIFY = WD_ALIGN_PARAGRAPH.LEFT, WD_ALIGN_PARAGRAPH.CENTER, WD_ALIGN_PARAGRAPH.JUSTIFY


def rule(side: str, eighths: int) -> str:
    """A border, so many eighths of a point thick."""
    return f'<w:{side} w:val="single" w:sz="{eighths}" w:space="0" w:color="000000"/>'


OUTER_RULES, HEAD_RULE = rule("top", 12) + rule("bottom", 12), rule("bottom", 6)


def blank_file() -> WordFile:
    file = docx.Document()
    page = file.sections[0]
    page.page_width, page.page_height = map(Mm, PAGE_MM)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(MARGIN_MM)
    page.footer_distance = Mm(MARGIN_MM / 2)
    # Without this, Word takes Chinese characters for Japanese ones.
    for part in (file.styles.element, file.settings.element):
        for language in part.xpath("//w:lang | //w:themeFontLang"):
            language.set(qn("w:eastAsia"), "zh-CN")
    # The library's template is of Word 2010, which would open in compatibility mode.
    for setting in file.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")
    _paragraph_styles(file)
    _table_style(file)
    return file


def _paragraph_styles(file: WordFile) -> None:
    chinese = is_chinese()
    _style(file, "Normal", BODY_PT, 0, 0)
    body = _style(file, BODY, BODY_PT, 0, 6, _LEFT if chinese else _JUSTIFY).paragraph_format
    body.line_spacing, body.first_line_indent = 1.25 if chinese else 1.15, Pt(2 * BODY_PT if chinese else 0)
    for level, name in HEADINGS.items():
        heading = _style(file, name, HEADING_PT[level], 12 * (level > 1), 6, _LEFT if level > 1 else _CENTER, _HEI)
        heading.font.bold = heading.paragraph_format.keep_with_next = True
    _style(file, CAPTION, SMALL_PT, 9, 4, _CENTER if chinese else _LEFT).paragraph_format.keep_together = True
    _style(file, NOTE, SMALL_PT, 3, 10)
    # An exact height puts cells of either script on one baseline.
    _style(file, CELL, SMALL_PT, 1.5, 1.5).paragraph_format.line_spacing = Pt(12)
    _style(file, "Footer", SMALL_PT, 0, 0, _CENTER)
    _style(file, PICTURE, BODY_PT, 9, 0, _CENTER).paragraph_format.keep_with_next = True
    equation = _style(file, EQUATION, BODY_PT, 3, 6).paragraph_format
    equation.left_indent, equation.first_line_indent, equation.keep_together = Mm(16), Mm(-8), True
    equation.tab_stops.add_tab_stop(Mm(TEXT_WIDTH_MM), WD_TAB_ALIGNMENT.RIGHT)


def _style(
    file: WordFile,
    name: str,
    points: float,
    before: float,
    after: float,
    alignment: WD_ALIGN_PARAGRAPH = _LEFT,
    chinese_font: str = _SONG,
) -> ParagraphStyle:
    """It replaces the template's colors, borders and theme fonts."""
    if name not in file.styles:
        file.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = file.styles["Normal"]
    style: ParagraphStyle = file.styles[name]
    for own in style.element.xpath("w:rPr | w:pPr/w:pBdr"):
        own.getparent().remove(own)
    style.font.name, style.font.size = LATIN[0], Pt(points)
    style.element.xpath("w:rPr/w:rFonts")[0].set(qn("w:eastAsia"), chinese_font)
    look = style.paragraph_format
    look.space_before, look.space_after, look.line_spacing, look.alignment = Pt(before), Pt(after), 1, alignment
    return style


def _table_style(file: WordFile) -> None:
    padding = "".join(f'<w:{side} w:w="{Mm(CELL_PADDING_MM).twips}" w:type="dxa"/>' for side in ("left", "right"))
    file.styles.element.append(
        parse_xml(
            f'<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="ThreeLineTable">'
            f'<w:name w:val="{THREE_LINES}"/><w:basedOn w:val="TableNormal"/>'
            f"<w:tblPr><w:tblBorders>{OUTER_RULES}</w:tblBorders><w:tblCellMar>{padding}</w:tblCellMar></w:tblPr>"
            f'<w:tblStylePr w:type="firstRow"><w:tcPr><w:tcBorders>{HEAD_RULE}</w:tcBorders></w:tcPr></w:tblStylePr>'
            "</w:style>"
        )
    )
