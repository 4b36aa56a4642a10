import datetime
import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

import learnerapp
from learnerapp.common.errors import FileError, InputError
from learnerapp.data.doubts import Unanswered
from learnerapp.data.io.read import read_table
from tests.data.tables import shown, write_workbook

ROWS = [["x", "y"], [1.5, "a"], [2.5, "b"], [4, "a"]]
EXPECTED = {"x": ["1.5", "2.5", "4"], "y": ["a", "b", "a"]}
OLD_WORKBOOK = Path(__file__).with_name("measurements.xls")


def write_ods(path, *sheets):
    tables = "".join(f'<table:table table:name="S{n}">{rows}</table:table>' for n, rows in enumerate(sheets))
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f"<office:body>{tables}</office:body>")
    return path


def ods_row(*cells, attributes=""):
    return f"<table:table-row{attributes}>{''.join(cells)}</table:table-row>"


def ods_cell(text, attributes=""):
    return f'<table:table-cell{attributes} office:value-type="string"><text:p>{text}</text:p></table:table-cell>'


def hidden_xlsx(folder):
    with xlsxwriter.Workbook(folder / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for index, row in enumerate([["Versuch 7"], [], *ROWS]):
            sheet.write_row(index, 0, row)
        for index in (0, 4, 20):
            sheet.set_row(index, options={"hidden": True})
    return folder / "a.xlsx"


def hidden_ods(folder):
    marks = ["", "", ' table:visibility="filter"', ""]
    rows = (ods_row(*map(ods_cell, row), attributes=mark) for row, mark in zip(ROWS, marks, strict=True))
    return write_ods(folder / "a.ods", "", "".join(rows))


def hidden_xls(folder):
    data = bytearray(OLD_WORKBOOK.read_bytes())
    # The ROW record of the fifth row, and its flag for zero height.
    data[data.index(struct.pack("<3H", 0x208, 16, 4)) + 16] |= 0x20
    (folder / "a.xls").write_bytes(data)
    return folder / "a.xls"


@pytest.mark.parametrize("write", [hidden_xlsx, hidden_ods, hidden_xls])
def test_hidden_rows_are_asked_about(tmp_path, write):
    path = write(tmp_path)
    with pytest.raises(Unanswered, match=r"1 in all.*hidden-rows=skip"):
        learnerapp.tidy(path)
    assert len(learnerapp.tidy(path, answers={"hidden-rows": "keep"})) == 3
    assert learnerapp.tidy(path, answers={"hidden-rows": "skip"}).select_dtypes(float).iloc[:, 0].tolist() == [1.5, 4]


def test_merged_cells_of_a_later_ods_sheet(tmp_path):
    rows = [
        ods_row(ods_cell("x"), ods_cell("批次")),
        ods_row(ods_cell(1.5), ods_cell("甲", ' table:number-rows-spanned="2"')),
        ods_row(ods_cell(2.5), "<table:covered-table-cell/>"),
        ods_row(ods_cell(3.5), ods_cell("乙")),
    ]
    path = write_ods(tmp_path / "a.ods", ods_row(ods_cell("Notes")), "".join(rows))
    assert learnerapp.tidy(path)["批次"].tolist() == ["甲", "甲", "乙"]


def test_parts_in_another_letter_case_and_times_that_disagree(tmp_path):
    with zipfile.ZipFile(write_workbook(tmp_path / "a.xlsx", S=ROWS)) as source:
        for name in ("case", "times"):
            with zipfile.ZipFile(tmp_path / f"{name}.xlsx", "w") as copy:
                for part in source.namelist():
                    copy.writestr(part.replace("sheet1", "SHEET1") if name == "case" else part, source.read(part))
                for part in copy.infolist() if name == "times" else ():
                    part.date_time = (2001, 2, 3, 4, 5, 6)
            assert shown(read_table(tmp_path / f"{name}.xlsx").table) == EXPECTED


def test_a_password_is_named(tmp_path):
    # An encrypted workbook is a compound file with a stream of this name in place of the old format's.
    data = bytearray(OLD_WORKBOOK.read_bytes())
    entry, name = data.index("Workbook".encode("utf-16-le")), "EncryptedPackage\0".encode("utf-16-le")
    data[entry : entry + 66] = name.ljust(64, b"\0") + struct.pack("<H", len(name))
    (tmp_path / "a.xlsx").write_bytes(data)
    with pytest.raises(FileError, match="password"):
        read_table(tmp_path / "a.xlsx")


def test_formulas_without_values_are_named(tmp_path):
    rows = [["m", "Dichte", "V"], *([n + 0.5, f"=A{n}/C{n}", 7 - n] for n in range(2, 6))]
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(tmp_path / "empty.xlsx")
    for path in (tmp_path / "empty.xlsx", write_workbook(tmp_path / "zeros.xlsx", S=rows)):
        with pytest.raises(InputError, match="formulas with no saved values, in: Dichte"):
            read_table(path)


def test_a_web_page_under_the_name_of_a_workbook(tmp_path):
    page = """<html><head><link href="style.css"></head><table><tr><td>菜单</td></tr></table>
    <table><tr><th rowspan=2>产地<th colspan=2>含量<tr><th>1<th>2
    <tr><td rowspan="2">东<br>区<td>1,234.5<td><b>0</b>.5<tr><td>&lt;3<td>&nbsp;<tr><td>西<td>7.5<td>8.5</table>"""
    (tmp_path / "导出.xls").write_bytes(page.encode("gbk"))
    reading = read_table(tmp_path / "导出.xls")
    assert reading.sheets == ("1", "2")
    assert shown(reading.table) == {
        "产地": ["东 区", "东 区", "西"],
        "含量 1": ["1234.5", "3", "7.5"],
        "含量 2": ["0.5", "", "8.5"],
    }


def test_a_web_page_brings_in_no_file_that_it_names(tmp_path):
    (tmp_path / "other.txt").write_text("private")
    entity = f'<!DOCTYPE html [<!ENTITY e SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>'
    (tmp_path / "a.html").write_text(entity + "<table><tr><th>x<th>y<tr><td>1.5<td>&e;<tr><td>2.5<td>b</table>")
    assert shown(read_table(tmp_path / "a.html").table)["y"] == ["&e;", "b"]


def test_arff(tmp_path):
    head = "% 说明\n@RELATION r\n@attribute 'dry mass' real\n@attribute day date 'yyyy-MM-dd'\n"
    head += "@attribute n integer\n@attribute 等级 {1,2,'很 好'}\n@data\n"
    path = tmp_path / "a.arff"
    path.write_text(head + "1.5,2020-03-04,3,'很 好'\n?,2020-03-05,4,1\n{1 2020-03-06,3 2}\n", "utf-8")
    assert shown(read_table(path).table) == {
        "dry mass": ["1.5", "", "0"],
        "day": ["2020-03-04", "2020-03-05", "2020-03-06"],
        "n": ["3", "4", "0"],
        "等级": ["很 好", "1", "2"],
    }
    path.write_text(head + "1.5,2020", "utf-8")
    with pytest.raises(FileError, match="cut short"):
        read_table(path)


def test_spss_labels_and_declared_missing_codes(tmp_path):
    days = [datetime.date(2021, 5, day) for day in (1, 2, 3)]
    frame = pd.DataFrame({"收入": [3.5, 97, 4], "sex": [1, 2, 9], "liking": [1, 4, 7], "day": days})
    labels = {"sex": {1: "男", 2: "女", 9: "拒答"}, "liking": {1: "low", 7: "high"}}
    path = tmp_path / "问卷.sav"
    pyreadstat.write_sav(frame, path, variable_value_labels=labels, missing_ranges={"收入": [97], "sex": [9]})
    assert shown(read_table(path).table) == {
        "收入": ["3.5", "", "4"],
        "sex": ["男", "女", ""],
        "liking": ["1", "4", "7"],
        "day": list(map(str, days)),
    }
    path.write_bytes(path.read_bytes()[:300])
    with pytest.raises(FileError, match="cut short"):
        read_table(path)


@pytest.mark.parametrize("version", [114, 118])
def test_stata(tmp_path, version):
    frame = pd.DataFrame({"wage": [1.5, np.nan, 4], "union": pd.Categorical(["yes", "no", "yes"])})
    frame.to_stata(tmp_path / "a.dta", write_index=False, version=version)
    assert shown(read_table(tmp_path / "a.dta").table) == {"wage": ["1.5", "", "4"], "union": ["yes", "no", "yes"]}


def test_an_encrypted_archive_is_refused_plainly(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        archive.writestr("a.csv", "x,y\n1,2\n")
    data = bytearray(path.read_bytes())
    data[data.index(b"PK\1\2") + 8] |= 1
    path.write_bytes(data)
    with pytest.raises(FileError, match="not a workbook"):
        read_table(path)


def test_a_text_with_an_endless_cell_is_refused_plainly(tmp_path):
    (tmp_path / "a.csv").write_text(f'x,y\n1,"{"long " * 30_000}"\n2,b\n')
    with pytest.raises(InputError, match="does not hold a table"):
        read_table(tmp_path / "a.csv")


def test_a_plain_text_loads_no_other_reader(tmp_path):
    (tmp_path / "a.csv").write_text("x,y\n1,2\n")
    code = "import sys, learnerapp.api.inputs as inputs; inputs.as_table('a.csv'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True).split()
    assert {"chardet", "lxml", "python_calamine", "pyreadstat", "scipy"}.isdisjoint(loaded)
