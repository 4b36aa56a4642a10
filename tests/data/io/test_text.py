import csv
import io
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnerapp.common.errors import FileError, InputError
from learnerapp.data.io import limits, parsing
from learnerapp.data.io.options import NO_HEADER, ReadOptions
from learnerapp.data.io.read import read_table, read_text
from learnerapp.data.io.records import Records
from learnerapp.data.table import Kind
from tests.data.tables import ids, parse, shown, typed

HEADER = "Mass,Length,Class\n"
ROWS = "1.5,20,a\n2.25,31,b\n3.5,12,a\n4.75,43,b\n"
CLEAN = HEADER + ROWS
EXPECTED = {"Mass": ["1.5", "2.25", "3.5", "4.75"], "Length": ["20", "31", "12", "43"], "Class": ["a", "b", "a", "b"]}


@pytest.mark.parametrize(
    ("label", "encoding"),
    [
        *(
            (label, encoding)
            for label in ("合格", "Fôdö-Saçfôtô", "да")
            for encoding in ("utf_8", "utf_8_sig", "utf_16")
        ),
        ("合格", "gbk"),
        ("Größe", "cp1252"),
    ],
)
@pytest.mark.parametrize("copies", [1, 30_000])
def test_encodings(tmp_path, label, encoding, copies):
    path = tmp_path / "我的 数据.CSV"
    path.write_bytes(f"{HEADER}{ROWS * copies}5,6,{label}\n".encode(encoding))
    table = read_table(path).table
    assert table.names == ("Mass", "Length", "Class")
    assert table.column("Class").text(4 * copies) == label


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        *((word, "cp1252") for word in ("°C", "µg/L", "Größe", "m²")),
        *((word, "gbk") for word in ("男", "合格", "T(℃)")),
    ],
)
def test_one_word_tells_the_encoding_as_a_name_or_as_a_label(tmp_path, word, encoding):
    path = tmp_path / "a.csv"
    path.write_bytes(CLEAN.replace("Mass", word).encode(encoding))
    assert read_table(path).table.names[0] == word
    path.write_bytes((HEADER + ROWS.replace("a", word) * 50).encode(encoding))
    table = read_table(path).table
    assert (table.column("Class").text(0), table.notices) == (word, ())


def test_plain_ascii_counts_as_utf8(tmp_path):
    (tmp_path / "a.csv").write_text(CLEAN)
    assert read_table(tmp_path / "a.csv").table.conventions.encoding == "utf_8"


def test_other_encodings_can_be_chosen(tmp_path):
    path = tmp_path / "a.csv"
    path.write_bytes("x,y\n1,да\n2,нет\n3,нет\n".encode("cp1251"))
    for encoding, id in [("utf-8", "wrong-encoding"), ("klingon", "bad-encoding")]:
        with pytest.raises(InputError, match=r"ncoding") as caught:
            read_table(path, ReadOptions(encoding=encoding))
        assert caught.value.message.id == id
    assert read_table(path, ReadOptions(encoding="cp1251")).table.column("y").levels == ("да", "нет")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", "，"),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", " "),
        "  " + CLEAN.replace(",", "    ").replace("\n", " \r\n  "),
        "# " + CLEAN.replace(",", " "),
        "sep=;\r\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",\r\n"),
        HEADER + ROWS.replace("\n", ",\n"),
        HEADER.replace("\n", ",\n") + ROWS,
        CLEAN.rstrip(),
        CLEAN + ",,\n,,\n \n\n",
    ],
)
def test_dialects_read_like_the_clean_file(text):
    table = parse(text)
    assert shown(table) == EXPECTED
    assert not table.notices


@pytest.mark.parametrize(
    ("text", "notice"),
    [
        ("Results of 2024\n\n" + CLEAN, "title-rows"),
        ("Results,,\n,,\n" + CLEAN, "title-rows"),
        ("Operator,Li\nRuns,4\nTemperature,25\n" + CLEAN, "title-rows"),
        ("# remark\n" * 150 + CLEAN, "title-rows"),
        ("Size,,Outcome\n" + CLEAN, "title-rows"),
        ("Size,Size,Outcome\n" + CLEAN, "title-rows"),
        (HEADER + "kg,mm,\n" + ROWS, "units-row"),
        (HEADER + "-,-,\n" + ROWS, "units-row"),
        (HEADER + "质量,长度,类别\n" + ROWS, "units-row"),
        (CLEAN.replace("b\n", "b\n\n", 1), "empty-rows"),
        (CLEAN.replace(",", ",,"), "empty-columns"),
        (CLEAN.replace("b\n", "b\n" + HEADER, 1), "repeated-header"),
        (CLEAN + "* measured twice\n", "footer-rows"),
        (CLEAN + "\nMeasured by Li, Wang, Zhang, and Zhao\n", "footer-rows"),
        (CLEAN + "注：仅供参考,,\n", "footer-rows"),
    ],
)
def test_the_table_is_found(text, notice):
    table = parse(text)
    assert shown(table) == EXPECTED
    assert ids(table.notices) == [notice]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Run,7\nBy,Li\n\nx,y\n1,2\n3,4\n5,6\n", {"x": ["1", "3", "5"], "y": ["2", "4", "6"]}),
        ("x\n1,5\n2,25\n", {"x": ["1.5", "2.25"]}),
        ("City\nNew York\nSan Jose\nRome\n", {"City": ["New York", "San Jose", "Rome"]}),
        ("a,b\n--,x\n", {"a": [""], "b": ["x"]}),
        ("a,b\n--,--\n1,2\n3,4\n", {"a": ["", "1", "3"], "b": ["", "2", "4"]}),
        ("id,x\nA1,1.5\nA2,2.5\n\nA3,\n", {"id": ["A1", "A2", "A3"], "x": ["1.5", "2.5", ""]}),
        (
            "Land,2019,2020\nA,1.5,2.5\nB,2.5,3.5\n",
            {"Land": ["A", "B"], "2019": ["1.5", "2.5"], "2020": ["2.5", "3.5"]},
        ),
        ("Na,K\n1,2\n3,5\n", {"Na": ["1", "3"], "K": ["2", "5"]}),
        ("id,x,z\nA,1,4\nB,2,5\nC,,\n", {"id": ["A", "B", "C"], "x": ["1", "2", ""], "z": ["4", "5", ""]}),
        ("c,x\nGood,1\nPoor,2\nAverage,3\n", {"c": ["Good", "Poor", "Average"], "x": ["1", "2", "3"]}),
        ('"x" "y"\n"r1" 1 "a b"\n"r2" 2 ""\n', {"Column1": ["r1", "r2"], "x": ["1", "2"], "y": ["a b", ""]}),
        ("Dry mass   Site\n1.5   East side\n2.5   West\n", {"Dry mass": ["1.5", "2.5"], "Site": ["East side", "West"]}),
        ('p,n\n5" pipe,1\n"a,""b""\nc",2\n', {"p": ['5" pipe', 'a,"b"\nc'], "n": ["1", "2"]}),
        ("sky,play\nsun,yes\nrain,no\nsun,no\n", {"sky": ["sun", "rain", "sun"], "play": ["yes", "no", "no"]}),
    ],
)
def test_small_tables_keep_every_row(text, expected):
    assert shown(parse(text)) == expected


@pytest.mark.parametrize(
    "text",
    [ROWS, "1,,,\n1,2,3,a\n3,4,5,b\n4,4,4,a\n", "1,2,3\n4,5,6\n7,8,9\n2,1,0\n", "sun,yes\nrain,no\nsun,no\nrain,yes\n"],
)
def test_no_header(text):
    reading = read_text(text)
    assert len(reading.table) == 4
    assert reading.table.names[:2] == ("Column1", "Column2")
    assert reading.options.header_row == NO_HEADER


@pytest.mark.parametrize(
    ("header", "names"),
    [
        ("a,a,,a_2", ("a", "a_3", "Column3", "a_2")),
        ("400,402,404,406", ("400", "402", "404", "406")),
        ("400.5,612,700,Class", ("400.5", "612", "700", "Class")),
        ("0,1,2,3", ("0", "1", "2", "3")),
        ("A,,B,\nmean,sd,mean,sd", ("A mean", "A sd", "B mean", "B sd")),
    ],
)
def test_awkward_headers(header, names):
    rows = np.random.default_rng(0).random((8, 4)).round(3)
    table = parse(header + "\n" + "\n".join(",".join(map(str, row)) for row in rows))
    assert table.names == names
    np.testing.assert_array_equal(np.column_stack([column.values for column in table.columns]), rows)


def test_every_guess_is_reported_and_can_be_overruled():
    text = "Title\nx;y\nkg;m\n1,5;2\n2,5;3\n3,5;4\nTotal;9\n"
    reading = read_text(text)
    assert reading.options == ReadOptions(header_row=2, data_row=4, separator=";", decimal=",")
    assert reading.preview[:2] == (("Title", ""), ("x", "y"))
    assert shown(read_text(text, reading.options).table) == shown(reading.table)
    assert parse(text, header_row=3).names == ("kg", "m")
    assert len(parse(text, data_row=3, drop_footer=False)) == 5
    assert len(parse(CLEAN, header_row=NO_HEADER)) == 5
    assert parse("v,y\n1.1,1\n1.10,2\n", kinds={"v": "category"}).column("v").levels == ("1.1", "1.10")


@pytest.mark.parametrize(
    ("text", "id", "words"),
    [
        (" \n\n", "empty-file", "empty"),
        (",,\n,,\n", "empty-file", "empty"),
        (HEADER, "no-rows", "no rows"),
        (CLEAN + "5.5,1", "cut-short", "line 6"),
        (CLEAN + '5.5,1,"a', "open-quote", "line 6"),
        (CLEAN.replace("31,", "31,7,"), "ragged", "Line 3"),
        (CLEAN.replace("31,", ""), "ragged", "Line 3"),
        ("a,b\n1,5,x\n2,5,y\n", "ragged", "Line 2"),
        (CLEAN.replace("20,", "20,7,"), "ragged", "Line 2"),
        (HEADER + '1,2,"two\nlines"\n' + ROWS * 500 + "1,2,3,4\n" + ROWS, "ragged", "Line 2004"),
        ('[{"a": 1}, {"a": 2}]', "not-a-table", "CSV"),
        ("<html><body>Sign in</body></html>", "not-a-table", "CSV"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals_name_the_cause(text, id, words):
    with pytest.raises(InputError, match=words) as caught:
        parse(text)
    assert caught.value.message.id == id


def test_files_that_cannot_be_opened(tmp_path, monkeypatch):
    with pytest.raises(FileError, match="does not exist"):
        read_table(tmp_path / "absent.csv")
    with pytest.raises(FileError, match="folder"):
        read_table(tmp_path)
    path = tmp_path / "a.csv"
    path.write_bytes(np.random.default_rng(0).bytes(5000))
    with pytest.raises(InputError, match="table"):
        read_table(path)

    def locked(*_arguments):
        raise PermissionError

    monkeypatch.setattr(Path, "open", locked)
    with pytest.raises(FileError, match="Excel"):
        read_table(path)


def test_the_cell_limit(monkeypatch):
    monkeypatch.setattr(limits, "MOST_CELLS", 11)
    with pytest.raises(InputError, match="200 million"):
        parse(CLEAN)


def test_surprises_far_down_the_file(monkeypatch):
    monkeypatch.setattr(parsing, "_BLOCK_CELLS", 1)
    shares = []
    text = "a,b,c,d\n" + "1.5,12,5,1\n" * 4500 + "--,007,123456789012345678,TRUE\n2.5,3,4,FALSE\n"
    table = read_text(text, progress=shares.append).table
    assert [column.typed(4500) for column in table.columns] == ["--", "007", "123456789012345678", "TRUE"]
    assert table.column("a").values[[0, -1]].tolist() == [1.5, 2.5]
    assert shares == sorted(shares)
    assert shares[-1] == pytest.approx(1)


@given(st.text('a,"\n ', max_size=30))
def test_rows_are_cut_as_the_csv_module_cuts_them(text):
    records = Records(f"{text}\n".encode(), ",")
    expected = list(csv.reader(io.StringIO(f"{text}\nend\n"), skipinitialspace=True))
    assert (records.open_line is None) == (expected[-1] == ["end"])
    if records.open_line is None:
        assert records.lengths.tolist() == [max(len(row), 1) for row in expected[:-1]]


LABELS = st.sampled_from(["None", "a b", "x,y", 'say "hi"', "合格", "a;b", "two\nlines", "NA", "é"])
NUMBERS = st.floats(-1e9, 1e9).map(lambda value: round(value, 4) + 0.0)


@given(
    st.lists(st.tuples(NUMBERS, st.none() | st.integers(-999, 10**6), LABELS), min_size=2, max_size=25),
    st.sampled_from([",.", ";,", ";.", "\t.", "\t,", "|."]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["", "My results\n\n"]),
)
def test_random_tables_come_back(rows, marks, newline, quoting, title):
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=marks[0], lineterminator=newline, quoting=quoting)
    writer.writerows([("x", "n", "label"), *((f"{x:.4f}".replace(".", marks[1]), n, label) for x, n, label in rows)])
    table = parse(title + stream.getvalue())
    assert table.column("x").values.tolist() == [row[0] for row in rows]
    assert typed(table)["n"] == ["" if row[1] is None else str(row[1]) for row in rows]
    assert typed(table)["label"] == [row[2] for row in rows]


@given(st.text('ab1.5,;\t "\n-#', max_size=40))
def test_any_text_gives_a_table_or_a_message(text):
    try:
        table = parse(text)
    except InputError as error:
        assert "{" not in str(error)
    else:
        assert {len(column.values) for column in table.columns} == {len(table)} != {0}


@pytest.mark.parametrize("mark", ["--", "NaN", "<0.01", "5.", "未检出"])
def test_a_mark_among_numbers_reads_alike_in_blocks_of_any_size(monkeypatch, mark):
    cells = ["1.5", mark, "2.5", "5", "3.25", "4.5", mark, "", "7", mark, "oops", "8.5", mark, mark, "", "9.5"]
    text = "Mass,Class\n" + "".join(f"{cell},a\n" for cell in cells)
    whole = read_text(text).table
    monkeypatch.setattr(parsing, "_BLOCK_CELLS", 1)
    monkeypatch.setattr(parsing, "_FEWEST_BLOCK_ROWS", 2)
    pieced = read_text(text).table
    np.testing.assert_array_equal(pieced.columns[0].values, whole.columns[0].values)
    assert (typed(pieced), pieced.notices) == (typed(whole), whole.notices)


@given(
    st.lists(st.lists(st.sampled_from(["1.5", "-2.25", "7", "NA", "--", "", "nan", "未测"]), min_size=3, max_size=3)),
    st.sampled_from([",", "\t", ", ", "，", " "]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(["{}", '"{}"']),
    st.integers(1, 4),
)
def test_every_mark_among_numbers_is_kept_as_typed(cells, separator, newline, quoting, block):
    cells = [["0.5", "0.25", "0.75"], *cells, ["0.5", "0.25", "0.75"]]
    quoting = '"{}"' if separator == " " else quoting
    rows = [["a", "b", "c", "label"], *([*row, "NA" if index % 2 else "x"] for index, row in enumerate(cells))]
    text = "".join(separator.join(map(quoting.format, row)) + newline for row in rows)
    options = ReadOptions(separator=separator[0], header_row=1, data_row=2, drop_footer=False)
    with patch.multiple(parsing, _BLOCK_CELLS=1, _FEWEST_BLOCK_ROWS=block):
        table = read_text(text, options).table
    assert list(typed(table).values()) == [list(column) for column in zip(*rows[1:], strict=True)]
    assert [column.kind for column in table.columns] == [Kind.NUMBER] * 3 + [Kind.CATEGORY]


@pytest.mark.parametrize("words", [["other"], ["other", "unknown"]])
@pytest.mark.parametrize("numerals_first", [0, 2500])
def test_labels_that_look_like_numbers_are_kept_as_typed(words, numerals_first):
    cells = ["3.1", "3.10", "0.50"] * numerals_first + ["3.1", "3.10", "0.50", *words * 3] * 3000
    column = read_text("x,version\n" + "".join(f"1.5,{cell}\n" for cell in cells)).table.column("version")
    assert sorted(column.levels) == sorted(set(cells))


@pytest.mark.parametrize("separator", [",", ";", "|"])
@pytest.mark.parametrize("cells", [("{n} mg", "6{n}.5 kg", "a"), ("{n} May", "site {n} north", "b")])
def test_spaces_inside_every_cell_are_not_taken_for_the_separator(separator, cells):
    rows = [("Dose", "Weight", "Class"), *([cell.format(n=n) for cell in cells] for n in range(1, 9))]
    reading = read_text("\n".join(map(separator.join, rows)))
    assert (reading.options.separator, reading.table.names) == (separator, rows[0])


def test_a_row_of_currency_signs_and_dashes_is_left_out_as_units():
    table = read_text("price,count,cost,shop\n$,-,€,\n" + "".join(f"1{n},{n},2{n},a\n" for n in range(8))).table
    assert table.column("price").values.tolist() == list(range(10, 18))


def test_years_ages_and_degrees_are_numbers_despite_their_units():
    table = read_text("年份,年龄,温度\n1990年,35岁,-2.5℃\n1991年,8 岁,20 °C\n1993年,41岁,0℃\n").table
    assert [column.values.tolist() for column in table.columns] == [[1990, 1991, 1993], [35, 8, 41], [-2.5, 20, 0]]


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        (("サンプル", "温度", "収率"), "cp932"),
        (("张玥", "刘昇", "x"), "gbk"),
        (("苯并芘含量", "噁唑浓度", "样品类别"), "gbk"),
        (("Dichte g/cm³", "Qualité", "µg"), "cp1252"),
    ],
)
def test_short_headings_tell_the_encoding(tmp_path, names, encoding):
    (tmp_path / "a.csv").write_bytes(f"{','.join(names)}\n{ROWS}".encode(encoding))
    assert read_table(tmp_path / "a.csv").table.names == names


@pytest.mark.parametrize("late", [" 4.5, NA, b", '4.5, "NA", "b"'])
def test_spaces_that_first_appear_far_down_change_nothing(late):
    clean = "x,y,label\n" + "1.5,2.5,a\n1.25,NA,b\n" * 8000
    padded, plain = (read_text(f"{clean}{line}\n{line}\n").table for line in (late, "4.5,NA,b"))
    assert (typed(padded), padded.notices) == (typed(plain), plain.notices)


def test_labels_among_thousands_of_columns_are_kept_as_typed():
    labels = ["3.1", "3.10", "True", "007"]
    lines = [",".join([*(f"x{index}" for index in range(600)), "kind"])]
    lines += [",".join([*(f"{row + index}.5" for index in range(600)), label]) for row, label in enumerate(labels)]
    for count in (2, 4):
        table = read_text("\n".join(lines[: count + 1]), ReadOptions(kinds={"kind": Kind.CATEGORY})).table
        assert typed(table)["kind"] == labels[:count]
