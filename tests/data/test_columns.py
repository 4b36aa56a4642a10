import datetime
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from learnerapp.data.io.frames import from_frame, to_frame
from learnerapp.data.summary import summarize
from learnerapp.data.table import Kind, show_rounded
from learnerapp.data.types.dates import read_date
from learnerapp.data.types.numerals import read_number
from learnerapp.data.types.retyping import near_twins, retype
from tests.data.tables import parse, said, shown, table_of, typed


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "1,234.5": 1234.5, "1.234,5": 1234.5, "1\u00a0234,5": 1234.5, "1'234": 1234, "1,234,567": 1234567, "12%": 0.12,
        "¥5": 5, "-$1,200": -1200, "5 €": 5, "１２．５": 12.5, "−3": -3, "(3.5)": -3.5, "3.5-": -3.5, "1.5E-3": 0.0015,
        "1.5D+02": 150, "2×10³": 2000, "<0.01": 0.01, "≥ 5": 5, "0,123": 0.123, "10:30": 10.5,
    }.items(),
)  # fmt: skip
def test_spellings_of_numbers(text, value):
    assert read_number(text)[0] == value


@pytest.mark.parametrize("text", ["1_000", "1.2.3", "1,2,3", "10³", "3-5", "12 kg", "(3", "<=50K", "1 2", "1e999"])
def test_what_is_not_a_number(text):
    assert np.isnan(read_number(text)[0])


@pytest.mark.parametrize(
    "text",
    [
        "2024-01-31", "2024/1/31", "31.01.2024", "31/1/24", "2024年1月31日", "31-Jan-2024", "January 31st, 2024",
        "2024-01-31T08:00:00+08:00", "31 Jan 2024 12:00 AM",
    ],
)  # fmt: skip
def test_spellings_of_dates(text):
    assert read_date(text) == (datetime.date(2024, 1, 31) - datetime.date(1970, 1, 1)).days


def test_marks_and_bounds_leave_a_column_numeric():
    cells = ["1.5", "--", "?", "N/A", "#DIV/0!", "Inf", "<0.01", " 2 ", "3", "4", "about 5"]
    table = table_of(x=cells)
    np.testing.assert_array_equal(table.column("x").values, [1.5, *[np.nan] * 5, 0.01, 2, 3, 4, np.nan])
    assert typed(table)["x"] == [cell.strip() for cell in cells]
    assert "<0.01 (1 in all; rows 7)" in said(table.notices, "bounds")
    assert "about 5" in said(table.notices, "unreadable-numbers")
    assert "5 in all" in said(table.notices, "gap-marks")


@pytest.mark.parametrize(
    "labels",
    [
        ["007", "012", "123"],
        ["7", "007", "012", "050", "099", "1200"],
        ["110101199003077777", "110101199003077778"],
        ["NA", "None", "null", "Some"],
        ["+", "++", "-", "--"],
        ["<=50", ">50"],
        ["1:10", "1:20"],
        ["2", "3", "4", "5more"],
    ],
)
def test_labels_are_kept_as_typed(labels):
    column = parse("c,x\n" + "".join(f"{label},1\n" for label in labels * 3)).column("c")
    assert sorted(column.levels) == sorted(labels)
    assert [column.text(row) for row in range(len(labels))] == labels


def test_a_few_leading_zeros_among_counts_are_slips():
    column = parse("n,x\n" + "".join(f"{count},1\n" for count in ["007", "012", *range(90, 130)])).column("n")
    assert column.values.tolist() == [7, 12, *range(90, 130)]


def test_ordinary_numbers_need_no_spellings():
    assert not any(column.has_spellings for column in parse('a,b,c\n1.50,5.0,"1,234.5"\n2e3,6.0,7\n').columns)


def test_many_spellings_are_packed_and_survive_a_selection():
    cells = [f"{number}.5%" for number in range(3000)]
    table = table_of(x=cells)
    assert not table.column("x").spellings
    assert typed(table)["x"] == cells
    assert typed(table.take(np.array([2999, 4])))["x"] == ["2999.5%", "4.5%"]


def test_near_twins_are_named():
    table = table_of(c=["Good", "Good ", "good", "Bad", None])
    assert table.column("c").levels == ("Bad", "Good", "good")
    assert "Good / good" in said(table.notices, "near-twins")
    assert near_twins(table.column("c")) == [("Good", "good")]


def test_serial_numbers_are_dates_only_under_such_a_name():
    table = table_of(StartDate=[45292, 45293], 日期=[20240101, 20240102], Price=[45292, 45293])
    assert list(shown(table).values()) == [["2024-01-01", "2024-01-02"]] * 2 + [["45292", "45293"]]


def test_retyping_loses_nothing():
    table = parse("n,d,year\n007,2024-01-02,1999\n12,1970-01-03,2000\n5,,2001\n")
    changed = retype(table, {"n": Kind.CATEGORY, "d": Kind.NUMBER, "year": Kind.DATE})
    assert changed.column("n").levels == ("5", "007", "12")
    assert changed.column("d").values[1] == 2
    assert shown(changed)["year"][0] == "1999-01-01"
    back = retype(changed, {column.name: column.kind for column in table.columns})
    assert shown(back) == shown(table)
    assert typed(back) == typed(changed) == typed(table)


def test_a_wide_table_does_not_repeat_a_notice_for_every_column():
    assert len(table_of(**{f"x{index}": ["1", "--"] for index in range(50)}).notices) == 6


def test_data_frames():
    frame = pd.DataFrame(
        {
            0: pd.array([1, None, 3], dtype="Int64"),
            ("a", "b"): pd.array([True, None, False], dtype="boolean"),
            "c": pd.Categorical([10, 2, None], categories=[10, 2, 5]),
            "d": pd.to_datetime(["2024-01-31 08:00", None, "2024-02-01 20:00"]).tz_localize("Asia/Shanghai"),
            "big": [123456789012345678, 123456789012345679, 1],
            "mixed": [1.5, "--", 2],
            "wait": pd.to_timedelta([1, 2, None], unit="min"),
            "inf": [np.inf, 0.5, np.nan],
        }
    )
    table = from_frame(frame.set_axis([7, 7, 1]))
    assert shown(table) == {
        "0": ["1", "", "3"],
        "a b": ["True", "", "False"],
        "c": ["10", "2", ""],
        "d": ["2024-01-31", "", "2024-02-01 12:00:00"],
        "big": ["123456789012345678", "123456789012345679", "1"],
        "mixed": ["1.5", "", "2"],
        "wait": ["60", "120", ""],
        "inf": ["", "0.5", ""],
    }
    assert table.column("c").levels == ("2", "10")
    assert shown(from_frame(to_frame(table))) == shown(table)


def test_summaries():
    x, c, empty = summarize(table_of(x=[1, 2, 2, 7, None], c=["b", "a", "b", None, "b"], e=[np.nan] * 5))
    assert (x.count, x.gaps, x.distinct, x.low, x.high, x.mean, x.median) == (4, 1, 3, 1, 7, 3, 2)
    assert x.sd == pytest.approx((22 / 3) ** 0.5)
    assert c.level_counts == (("b", 3), ("a", 1))
    assert (x.range_text, c.range_text, empty.range_text) == ("1 … 7", "b, a", "")


def test_what_the_window_imports_is_light():
    modules = (
        "io.options",
        "types.retyping",
        "checks.roles",
        "assembly",
        "splits.schemes",
        "matching",
        "summary",
        "samples",
    )
    imports = "".join(f"import learnerapp.data.{module};" for module in modules)
    code = f"{imports} import sys, learnerapp.export.tables; print({{'pandas', 'scipy'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_rounding_for_display_writes_out_large_sums():
    shown = [show_rounded(value, 6) for value in (4554931.25, -999999.7, 1234.56789, 1.5e-7, 3e20)]
    assert shown == ["4554931", "-1000000", "1234.57", "1.5e-07", "3e+20"]
