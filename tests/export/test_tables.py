import csv
import datetime
import errno
import os

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from learnerapp.common.errors import FileError, InputError
from learnerapp.data.io.read import read_table
from learnerapp.data.table import Column, Kind, Table
from learnerapp.export.tables import EXPORT_SUFFIXES, as_tsv, write_table
from tests.data.tables import parse, shown, table_of, typed

TEXT = "编号,x,d,c\n007,<0.01,31/01/2024,None\n110101199003077777,--,01/02/2024,合格\n12,0.5,,=1+1\n"


def csv_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def test_csv_is_as_typed_or_clean(tmp_path):
    path = tmp_path / "预测 结果.csv"
    write_table(parse(TEXT), path)
    assert path.read_bytes().startswith(b"\xef\xbb\xbf")
    assert csv_rows(path)[1:] == [
        ["007", "<0.01", "31/01/2024", "None"],
        ["110101199003077777", "'--", "01/02/2024", "合格"],
        ["12", "0.5", "", "'=1+1"],
    ]
    assert typed(read_table(path).table) == typed(parse(TEXT))
    write_table(parse(TEXT), path, clean=True)
    assert [row[1:3] for row in csv_rows(path)[1:3]] == [["0.01", "2024-01-31"], ["", "2024-02-01"]]


def test_only_formulas_are_guarded():
    table = table_of(**{"=name": ["=A1", "+x", "-x", "@x", "+", "-", "-1.5", "-5%", "a\tb"]})
    assert as_tsv(table).splitlines() == ["'=name", "'=A1", "'+x", "'-x", "'@x", "+", "-", "-1.5", "-5%", '"a\tb"']


def test_xlsx_keeps_text_as_text_and_dates_as_dates(tmp_path):
    write_table(parse(TEXT + "5,1,01/02/1850,<r>&</r>\n"), tmp_path / "a.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "a.xlsx").active
    assert list(sheet.values)[1:] == [
        ("007", "<0.01", datetime.datetime(2024, 1, 31), "None"),
        ("110101199003077777", "--", datetime.datetime(2024, 2, 1), "合格"),
        ("12", 0.5, None, "=1+1"),
        ("5", 1, "1850-02-01", "<r>&</r>"),
    ]
    assert sheet["D4"].data_type == "s"


def test_refusals_leave_nothing_behind(tmp_path):
    long = Table("", (Column("x", Kind.NUMBER, np.zeros(1_048_576)),))
    with pytest.raises(FileError, match="1,048,575"):
        write_table(long, tmp_path / "a.xlsx")
    with pytest.raises(InputError, match=r"\.csv"):
        write_table(long, tmp_path / "a.doc")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", EXPORT_SUFFIXES)
def test_a_full_disk_leaves_the_old_file_whole(tmp_path, monkeypatch, suffix):
    def full(_descriptor):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = tmp_path / f"a{suffix}"
    path.write_text("old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(FileError, match="No space"):
        write_table(parse(TEXT), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("suffix", EXPORT_SUFFIXES)
@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(
            st.floats(-1e12, 1e12),
            st.sampled_from(["=x", "-", "合格", 'a,"b"', "None", "a\nb", None]),
            st.datetimes(datetime.datetime(1950, 1, 1), datetime.datetime(2100, 1, 1)),
        ),
        min_size=1,
        max_size=10,
    )
)
def test_written_tables_come_back(tmp_path_factory, suffix, rows):
    x, c, d = zip(*rows, strict=True)
    table = table_of(x=x, 类别=c, d=[moment.replace(microsecond=0) for moment in d])
    path = tmp_path_factory.mktemp("x") / f"a{suffix}"
    write_table(table, path)
    back = read_table(path).table
    np.testing.assert_allclose(back.column("x").values, x, rtol=1e-15)
    assert shown(back) | {"x": []} == shown(table) | {"x": []}
