import datetime
import zipfile
from pathlib import Path

import numpy as np
import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from learnerapp.common.errors import FileError, InputError
from learnerapp.data.io import limits
from learnerapp.data.io.options import ReadOptions
from learnerapp.data.io.read import read_table
from tests.data.tables import ids, shown, typed, write_workbook

ROWS = [["x", "y"], [1.5, "a"], [2.5, "b"], [4, "a"]]
EXPECTED = {"x": ["1.5", "2.5", "4"], "y": ["a", "b", "a"]}


def test_the_table_is_found_on_a_later_sheet(tmp_path):
    data = [[], ["", "Results"], [], *(["", *row] for row in ROWS), [], ["", "Checked by Li"]]
    path = write_workbook(tmp_path / "a.xlsx", Empty=[], Notes=[["Read me"], ["first"]], Data=data)
    reading = read_table(path)
    assert shown(reading.table) == EXPECTED
    assert ids(reading.table.notices) == ["sheet-chosen", "title-rows", "footer-rows", "empty-columns"]
    assert (reading.options.sheet, reading.options.header_row) == ("Data", 4)
    assert reading.sheets == ("Empty", "Notes", "Data")
    for sheet in ("notes", "2"):
        assert shown(read_table(path, ReadOptions(sheet=sheet)).table) == {"Read me": ["first"]}
    with pytest.raises(InputError, match="Empty, Notes, Data"):
        read_table(path, ReadOptions(sheet="Other"))


def test_merged_labels_errors_and_cell_types(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"default_date_format": "yyyy-mm-dd"}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Class", "x", "When", "Done", "Code"])
        sheet.merge_range("A2:A4", "a")
        sheet.write_column(1, 1, [1, 2, 3, 4])
        sheet.write_formula("B3", "=1/0", None, "#DIV/0!")
        sheet.write_column(1, 2, [datetime.datetime(2024, 1, day, 6 * (day - 1)) for day in range(1, 5)])
        sheet.write_column(1, 3, [True, False, True, True])
        sheet.write_column(1, 4, ["007", "012", 345, "007"])
    table = read_table(tmp_path / "a.xlsx").table
    assert typed(table) == {
        "Class": ["a", "a", "a", ""],
        "x": ["1", "#DIV/0!", "3", "4"],
        "When": ["2024-01-01", "2024-01-02 06:00:00", "2024-01-03 12:00:00", "2024-01-04 18:00:00"],
        "Done": ["True", "False", "True", "True"],
        "Code": ["007", "012", "345", "007"],
    }
    np.testing.assert_array_equal(table.column("x").values, [1, np.nan, 3, 4])
    assert "merged-cells" in ids(table.notices)


def write_ods(path, empty_rows):
    def cell(value):
        if isinstance(value, str):
            return f'<table:table-cell office:value-type="string"><text:p>{value}</text:p></table:table-cell>'
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'

    def empty(count):
        cells = '<table:table-cell table:number-columns-repeated="1024"/>'
        return f'<table:table-row table:number-rows-repeated="{count}">{cells}</table:table-row>'

    rows = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in ROWS)
    sheet = f'<table:table table:name="S">{empty(empty_rows)}{rows}{empty(1_000_000)}</table:table>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:body>{sheet}</office:body>")
    return path


def test_open_document(tmp_path):
    assert shown(read_table(write_ods(tmp_path / "a.ods", 2)).table) == EXPECTED
    with pytest.raises(InputError, match="stray"):
        read_table(write_ods(tmp_path / "a.ods", 9_000_000))


def test_the_content_counts_and_not_the_suffix(tmp_path):
    assert shown(read_table(write_workbook(tmp_path / "a.csv", S=ROWS)).table) == EXPECTED
    (tmp_path / "b.xls").write_text("x\ty\n1.5\ta\n2.5\tb\n4\ta\n")
    assert shown(read_table(tmp_path / "b.xls").table) == EXPECTED


def test_damaged_and_empty_workbooks(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", S=ROWS)
    path.write_bytes(path.read_bytes()[:2000])
    with pytest.raises(FileError, match="cut short"):
        read_table(path)
    with pytest.raises(InputError, match="empty"):
        read_table(write_workbook(path, S=[]))


@pytest.mark.parametrize(("cell", "words"), [("XFD1048576", "200 million"), ("CV1000000", "stray")])
def test_a_stray_cell_cannot_exhaust_memory(tmp_path, cell, words):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx", {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", "x")
        sheet.write(cell, 1)
    with pytest.raises(InputError, match=words):
        read_table(tmp_path / "a.xlsx")


def test_the_unpacked_size_is_limited(tmp_path, monkeypatch):
    path = write_workbook(tmp_path / "a.xlsx", S=ROWS)
    monkeypatch.setattr(limits, "MOST_BYTES", path.stat().st_size)
    with pytest.raises(InputError, match="2 GB"):
        read_table(path)


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(
            st.integers(-(10**6), 10**6).map(lambda n: n / 8),
            st.dates(datetime.date(1950, 1, 1), datetime.date(2100, 1, 1)),
            st.sampled_from(["None", "合格", "a, b"]),
        ),
        min_size=1,
        max_size=12,
    )
)
def test_random_sheets_come_back(tmp_path_factory, rows):
    table = read_table(write_workbook(tmp_path_factory.mktemp("x") / "a.xlsx", S=[("x", "d", "c"), *rows])).table
    assert table.column("x").values.tolist() == [row[0] for row in rows]
    assert shown(table)["d"] == [row[1].isoformat() for row in rows]
    assert shown(table)["c"] == [row[2] for row in rows]


def test_the_old_binary_format():
    table = read_table(Path(__file__).with_name("measurements.xls")).table
    assert typed(table) == {
        "类别": ["甲", "甲", "乙"],
        "质量": ["1.5", "--", "4"],
        "日期": ["2024-01-01", "2024-01-02", "2024-01-31"],
        "编号": ["007", "008", "010"],
    }
