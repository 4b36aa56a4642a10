"""The three kinds of file."""

import os
import re
import subprocess
import sys
from html import unescape
from zipfile import ZipFile

import docx
import numpy as np
import pytest
from lxml import etree

from learnerapp.export.reports.content import compose
from learnerapp.export.reports.document import TEXT_WIDTH_MM, Figure, Grid, MathDisplay, Report, writable
from learnerapp.export.reports.pdf import _HEIGHT, _lines, _pages, _strips
from learnerapp.export.reports.typesetting import SMALL_PT, spans, typeset
from learnerapp.export.reports.writing import write_report
from learnerapp.storage.files import save_session
from tests.export.reports.reading import SHOWN, of_kind


def test_html_is_one_file_in_which_users_text_stays_text(study, tmp_path):
    write_report([(study, None)], tmp_path / "报告 1.html")
    page = (tmp_path / "报告 1.html").read_text(encoding="utf-8")
    assert "<script" not in page
    assert SHOWN in unescape(page)
    assert re.findall(r'(?:src|href)="(\w+)', page) == ["data"] * 3
    assert re.findall(r"<b>(Figure \d)", page) == ["Figure 1", "Figure 2", "Figure 3"]
    assert "<mtext>dose</mtext>" in page


def test_word_has_three_line_tables_fields_equations_and_chinese_fonts(study, tmp_path, chinese):
    write_report([(study, None)], tmp_path / "report.docx")
    file, document = docx.Document(str(tmp_path / "report.docx")), typeset(compose(study, study.best()))
    written = [[[cell.text for cell in row.cells] for row in table.rows] for table in file.tables]
    grids, figures = of_kind(document, Grid), of_kind(document, Figure)
    assert written == [[["".join(piece for piece, _ in spans(text)) for text in row] for row in g.rows] for g in grids]
    assert len(file.inline_shapes) == len(figures) == 3
    for table in file.tables:
        assert [side.tag.split("}")[1] for side in table._tbl.xpath("w:tblPr/w:tblBorders/*")] == ["top", "bottom"]
        assert len(table._tbl.xpath(".//w:tcBorders/*")) == len(table._tbl.xpath("w:tr[1]//w:tcBorders/w:bottom"))
    fields = [text.split()[1] for text in file.element.xpath("//w:instrText/text()")]
    assert [fields.count(name) for name in ("Table", "Figure", "Equation")] == [len(grids), 3, 1]
    assert next(each.text for each in file.paragraphs if each.style.name == "Caption").startswith("表 1\u3000")
    assert "PAGE" in file.sections[0].footer._element.xml
    [equation] = of_kind(document, MathDisplay)
    expected = writable("".join(part.text for line in equation.lines for part in line))
    assert "".join(file.element.xpath("//m:oMath//m:t/text()")) == expected
    fonts = {name: file.styles[name].element.xpath("w:rPr/w:rFonts/@*") for name in ("Body Text", "Heading 1")}
    assert fonts == {"Body Text": [*["Times New Roman"] * 2, "宋体"], "Heading 1": [*["Times New Roman"] * 2, "黑体"]}
    with ZipFile(tmp_path / "report.docx") as archive:
        assert all(etree.fromstring(archive.read(name)) is not None for name in archive.namelist() if ".xml" in name)


def test_the_command_writes_a_pdf_of_vectors_with_no_display(studies, tmp_path):
    save_session(studies[0], tmp_path / "work.lsession", others=studies[1:])
    bare = {k: v for k, v in os.environ.items() if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")}
    command = [sys.executable, "-m", "learnerapp", "report", "work.lsession", "--output", "out.pdf"]
    subprocess.run([*command, "--response", "产率", "--model", "3"], cwd=tmp_path, env=bare, check=True)
    content = (tmp_path / "out.pdf").read_bytes()
    assert content.startswith(b"%PDF")
    assert 2 <= len(re.findall(rb"/Type /Page\b", content)) <= 6
    assert b"/Subtype /Image" not in content


@pytest.mark.parametrize("seed", range(4))
def test_any_table_fits_the_page_whole_and_breaks_no_number(qapp, seed):
    random = np.random.default_rng(seed)
    width, length = random.integers(1, 16), random.integers(1, 70)

    def cell():
        low, middle, high = np.sort(random.normal(size=3) * 10.0 ** random.integers(-7, 7))
        return f"{middle:.4g} ({low:.3g} to {high:.3g})" if seed % 2 else f"{middle:.4g}"

    head = ["Term", *(f"A heading of some length {index}" for index in range(width))]
    rows = [head, *(["name " * random.integers(1, 20), *(cell() for _ in range(width))] for _ in range(length))]
    parts = typeset(Report("", [Grid(rows, caption="All", note="A note")])).blocks
    assert [text for part in parts for text in part.rows[0][1:]] == head[1:]
    assert [(part.number, part.continued) for part in parts] == [(1, index > 0) for index in range(len(parts))]
    for part in parts:
        assert sum(part.widths_mm) == pytest.approx(TEXT_WIDTH_MM)
        for row in part.rows[1:]:
            for text, room in zip(row[1:], part.widths_mm[1:], strict=True):
                assert len(_lines(text, SMALL_PT, width=(room - 3) * 96 / 25.4)) == text.count("\n") + 1
    strips = [strip for part in parts for strip in _strips(part)]
    pages = _pages(strips)
    assert all(sum(strip.height for strip in page) <= _HEIGHT for page in pages)
    assert not any(page[0].heading for page in pages)
    assert sum(strip.heading is not None for page in pages for strip in page) == length * len(parts)
