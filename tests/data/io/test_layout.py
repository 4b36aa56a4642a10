import numpy as np
import pytest
import xlsxwriter

import learnerapp
from learnerapp.common.errors import InputError
from learnerapp.data.io.options import ReadOptions
from learnerapp.data.io.read import read_table, read_text
from tests.data.tables import parse, shown, write_workbook

NUMBERS = np.random.default_rng(0).uniform(10, 90, (14, 6)).round(2)


def lines(rows, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


@pytest.fixture(params=["csv", "xlsx"])
def saved(request, tmp_path):
    def save(rows):
        path = tmp_path / f"table.{request.param}"
        if request.param == "xlsx":
            return write_workbook(path, S=rows)
        width = max(map(len, rows))
        path.write_text(lines([*row, *[""] * (width - len(row))] for row in rows), "utf-8")
        return path

    return save


@pytest.mark.parametrize("ages", [False, True])
def test_questions_under_the_names_are_no_answers(saved, ages):
    above = [["V1", "V2", "V3"], ["您的性别是？", "您是否满意？", "您的年龄是？"], ["item_101", "item_102", "item_103"]]
    rows = [["男女"[n % 2], "是否"[n % 3 % 2], 20 + n if ages else "老中青"[n % 3]] for n in range(16)]
    table = learnerapp.tidy(saved(above + rows))
    assert (table.shape, set(table["V2"])) == ((16, 3), {"是", "否"})


def test_a_first_row_with_one_rare_label_is_data():
    rows = [["a rare kind", "yes"], *(["ab"[n % 2], ["yes", "no"][n % 3 % 2]] for n in range(300))]
    assert len(parse("kind,ok\n" + lines(rows))) == 301


@pytest.mark.parametrize("separator", ["\t", ";"])
def test_spaces_inside_names_and_labels_divide_nothing(separator):
    rows = [("Plot", "N dose", "Crop"), *((f"field {n}", x, y) for n, (x, y) in enumerate(NUMBERS[:, :2]))]
    table = parse(lines(rows, separator))
    assert table.names == rows[0]
    np.testing.assert_array_equal(table.column("Crop").values, NUMBERS[:, 1])


@pytest.mark.parametrize(("width", "place"), [(2, 0), (3, 2), (6, 3)])
def test_a_stray_word_does_not_make_the_first_row_a_header(saved, width, place):
    rows = NUMBERS[:, :width].tolist()
    rows[0][place] = "坏了"
    assert learnerapp.tidy(saved(rows)).shape == (14, width)


@pytest.mark.parametrize(
    "names",
    [("2015年", "2016年", "2019年"), (2018, 2019, 2020), ("2020 Q1", "2020 Q2", "2020 Q3"), ("1990年", "2000年")],
)
def test_years_name_columns_whose_values_look_like_years(saved, names):
    rows = [[f"Firma {n}", *(row[: len(names)] * 40).astype(int).tolist()] for n, row in enumerate(NUMBERS)]
    table = learnerapp.tidy(saved([["Name", *names], *rows]))
    assert (len(table), table.columns.tolist()) == (14, ["Name", *map(str, names)])


@pytest.mark.parametrize(
    ("upper", "lower", "names"),
    [
        (["pH", "", "OD", "", "Score"], [1, 2, 1, 2, ""], ["pH 1", "pH 2", "OD 1", "OD 2", "Score"]),
        (["Age", "Trial", "", "", "y"], ["", 1, 2, 3, ""], ["Age", "Trial 1", "Trial 2", "Trial 3", "y"]),
        (["A", "A", "B", "B"], [24, 48, 24, 48], ["A 24", "A 48", "B 24", "B 48"]),
    ],
)
def test_numbered_subheadings(saved, upper, lower, names):
    table = learnerapp.tidy(saved([upper, lower, *NUMBERS[:, : len(names)].tolist()]))
    assert table.columns.tolist() == names
    np.testing.assert_array_equal(table, NUMBERS[:, : len(names)])


def test_merged_group_names(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.merge_range("A2:B2", "硬度")
        sheet.merge_range("C2:C3", "等级")
        for row, cells in enumerate([[1, 2], *NUMBERS[:, :3].tolist()], 2):
            sheet.write_row(row, 0, cells)
    assert read_table(tmp_path / "a.xlsx").table.names == ("硬度 1", "硬度 2", "等级")


def test_tables_below_one_another_are_offered_like_sheets(saved):
    first, second = [["c", "A", "sd"], *NUMBERS[:4, :3].tolist()], [["t", "u", "v", "w"], *NUMBERS[:, :4].tolist()]
    path = saved([["Gerät", "X2"], [], ["[Eichung]"], *first, [], ["[Messung]"], *second])
    reading = read_table(path)
    assert [name.removeprefix("S: ") for name in reading.sheets] == ["Eichung", "Messung"]
    np.testing.assert_array_equal(learnerapp.tidy(path), NUMBERS[:, :4])
    np.testing.assert_array_equal(learnerapp.tidy(path, sheet=reading.sheets[0]), NUMBERS[:4, :3])
    assert read_table(path, ReadOptions(header_row=4)).table.names == ("c", "A", "sd")
    assert shown(read_table(path, reading.options).table) == shown(reading.table)


def test_a_table_between_marks_below_rows_as_wide():
    about = [["!title", "a", "b", "c"], ["!id", "S1", "S2", "S3"], ["!kind", "x", "y", "x"], ["!begin"]]
    rows = [["ID", "S1", "S2", "S3"], *([f"g{n}", *row[:3]] for n, row in enumerate(NUMBERS)), ["!end"]]
    reading = read_text(lines(about + rows, "\t"))
    assert (reading.sheets, reading.table.names, len(reading.table)) == (("title", "begin"), tuple(rows[0]), 14)


@pytest.mark.parametrize("between", [[[]], [[], ["[Day 2]"], ["a", "b", "c"]]])
def test_a_table_that_carries_on_is_one(saved, between):
    path = saved([["a", "b", "c"], *NUMBERS[:7, :3].tolist(), *between, *NUMBERS[7:, :3].tolist()])
    np.testing.assert_array_equal(learnerapp.tidy(path), NUMBERS[:, :3])


def test_last_rows_with_long_names_and_many_gaps_are_data():
    rows = [[f"Town {n}", f"T{n}", "north", "yes"] for n in range(9)] + [["Isle of the Far West", "IW", "", ""]]
    assert len(parse("name,code,part,port\n" + lines(rows))) == 10


@pytest.mark.parametrize("copies", [1, 300])
def test_rows_that_leave_off_their_empty_cells(copies):
    rows = [row[: 2 + n % 3] for n, row in enumerate(NUMBERS.tolist())] * copies
    table = parse("a;b;c;d\n" + lines(rows, ";"))
    expected = [row + [np.nan] * (4 - len(row)) for row in rows]
    np.testing.assert_array_equal(np.column_stack([column.values for column in table.columns]), expected)


def test_short_rows_whose_cells_may_have_moved_are_refused():
    rows = [row[: 3 - (n % 3 == 1)] for n, row in enumerate(NUMBERS.tolist())]
    with pytest.raises(InputError, match="Line 3"):
        parse("a b c\n" + lines(rows, " "))


@pytest.mark.parametrize("separator", [",", "\t", " "])
def test_numbers_as_row_names(separator):
    rows = [['"p"', '"q"'], *([f'"{907 - 13 * n}"', *row[:2]] for n, row in enumerate(NUMBERS))]
    table = parse(lines(rows, separator))
    assert (table.names, table.columns[0].text(1), table.columns[0].kind) == (("Column1", "p", "q"), "894", "category")
    np.testing.assert_array_equal(table.column("q").values, NUMBERS[:, 1])
