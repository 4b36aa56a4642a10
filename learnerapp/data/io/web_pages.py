"""Tables in HTML, which many programs export under the suffix .xls. Nothing that a page links to is opened."""

from typing import Any

from lxml import etree

from learnerapp.common.progress import Progress
from learnerapp.data.io.delimited import not_a_table
from learnerapp.data.io.grids import SheetMarks, named_sheet, read_sheet
from learnerapp.data.io.limits import check_cells
from learnerapp.data.io.options import Reading, ReadOptions

_MOST_SPAN = 1_000


def read_web_page(name: str, data: bytes, options: ReadOptions, progress: Progress) -> Reading:
    """`data` is in UTF-8. Its tables are sheets, named by their numbers; by default the fullest is read."""
    page = etree.fromstring(data, etree.HTMLParser(encoding="utf-8", no_network=True))
    found = [] if page is None else page.xpath("//table[not(.//table)][.//tr[td or th]]")
    if not found:
        raise not_a_table(name)
    etree.strip_elements(page, "script", "style", with_tail=False)
    for line_break in page.iter("br"):
        line_break.tail = " " + (line_break.tail or "")
    tables = {str(number): table for number, table in enumerate(found, 1)}
    sheets = tuple(tables)
    sheet = named_sheet(options, sheets) or max(sheets, key=lambda own: tables[own].xpath("count(.//td)"))
    rows, marks = _grid(tables[sheet])
    progress(0.5)
    return read_sheet(name, sheet, sheets, rows, marks, options, progress)


def _grid(table: Any) -> tuple[list[list[Any]], SheetMarks]:
    rows: list[list[Any]] = []
    marks, width = SheetMarks(), 0
    covered_until: dict[int, int] = {}
    for number, line in enumerate(table.iter("tr")):
        row: list[str] = []
        for cell in line.iterchildren("td", "th"):
            while covered_until.get(len(row), -1) >= number:
                row.append("")
            across, bottom = _span(cell, "colspan"), number + _span(cell, "rowspan") - 1
            if bottom > number:
                marks.merged.append((number, bottom, len(row)))
                covered_until |= dict.fromkeys(range(len(row), len(row) + across), bottom)
            row += [" ".join("".join(cell.itertext()).split()), *[""] * (across - 1)]
            check_cells(number + 1, width := max(width, len(row)))
        rows.append(row)
    return [row + [""] * (width - len(row)) for row in rows], marks


def _span(cell: Any, attribute: str) -> int:
    text = cell.get(attribute, "").strip()[:9]
    return min(max(int(text), 1), _MOST_SPAN) if text.isdecimal() else 1
