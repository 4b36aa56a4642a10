import pandas as pd
import pytest

import learnerapp
from learnerapp.data.doubts import Unanswered
from tests.data.tables import parse, shown, table_of, write_workbook

GRAMS = "Einwaage\tKlasse\n1,234\ta\n5,678\tb\n"


def tidied(tmp_path, text, **arguments):
    path = tmp_path / "table.txt"
    path.write_text(text, "utf-8")
    return learnerapp.tidy(path, **arguments)


def days(column):
    return column.dt.strftime("%Y-%m-%d").tolist()


@pytest.mark.parametrize("text", [GRAMS, "Einwaage;Klasse\n1.234;a\n5.678;b\n", 'Einwaage,K\n"1,234",a\n"5,678",b\n'])
def test_three_digits_after_a_mark_are_asked_about(tmp_path, text):
    with pytest.raises(Unanswered, match=r"Einwaage.*--answer decimal=point"):
        tidied(tmp_path, text)
    own, other = (("comma", ","), ("point", "."))[:: 1 if "1,234" in text else -1]
    for (choice, mark), expected in [(own, [1.234, 5.678]), (other, [1234, 5678])]:
        assert tidied(tmp_path, text, answers={"decimal": choice})["Einwaage"].tolist() == expected
        assert tidied(tmp_path, text, decimal=mark)["Einwaage"].tolist() == expected


@pytest.mark.parametrize(
    ("text", "first"),
    [
        (GRAMS + "0,5\ta\n", 1.234),
        (GRAMS + "2,345\ta\n" * 900 + "0,950\ta\n", 1.234),
        (GRAMS + "1,200,300\ta\n", 1234),
        (GRAMS + "850\ta\n920\tb\n999\ta\n", 1234),
        (GRAMS.replace("a\n", "0.5\n").replace("b\n", "1.5\n"), 1234),
        (GRAMS.replace("\t", ";"), 1.234),
        (GRAMS.replace(",", "."), 1.234),
    ],
    ids=range(7),
)
def test_a_file_that_shows_its_decimal_mark_is_not_asked_about(tmp_path, text, first):
    assert tidied(tmp_path, text)["Einwaage"][0] == first


def weights(rows):
    return [f"{10 + row // 1000}.{row % 1000:03d}" for row in range(rows)]


@pytest.mark.parametrize("rows", [200, 6000])
def test_one_slip_does_not_make_thousands_of_another_column(tmp_path, rows):
    counts = [*map(str, range(rows - 1)), '"1,5"']
    frame = tidied(tmp_path, "w,n\n" + "".join(f"{w},{n}\n" for w, n in zip(weights(rows), counts, strict=True)))
    assert frame["w"].tolist() == list(map(float, weights(rows)))
    assert frame["n"].iloc[-1] == 1.5


@pytest.mark.parametrize("separator", [",", "\t"])
def test_lists_of_ticked_answers_are_labels_and_show_no_decimal_mark(tmp_path, separator):
    ticks = ["1,2", "2,3", "1", "1,2,3", "3"] * 1000
    text = pd.DataFrame({"w": weights(5000), "q": ticks}).to_csv(sep=separator, index=False)
    frame = tidied(tmp_path, text)
    assert (frame["w"].tolist(), frame["q"].tolist()) == (list(map(float, weights(5000))), ticks)


def test_between_commas_many_decimal_commas_leave_many_points_in_doubt(tmp_path):
    text = pd.DataFrame({"w": weights(50), "q": ["1,2", "2,3"] * 25}).to_csv(index=False)
    with pytest.raises(Unanswered, match="--answer decimal=point"):
        tidied(tmp_path, text)
    assert tidied(tmp_path, text, answers={"decimal": "point"})["w"][1] == 10.001


def test_between_tabs_one_decimal_comma_leaves_many_points_in_doubt(tmp_path):
    text = "w\tn\n12.345\t1,5\n" + "".join(f"{w}\t{n}\n" for n, w in enumerate(weights(50)))
    with pytest.raises(Unanswered, match="--answer decimal=point"):
        tidied(tmp_path, text)
    assert tidied(tmp_path, text, decimal=",")["w"][0] == 12345


@pytest.mark.parametrize("rows", [200, 6000])
def test_a_label_shows_no_decimal_mark_and_a_late_number_does(tmp_path, rows):
    text = "w;note\n12.345;1,2\n" + "".join(f"{w};ok\n" for w in weights(rows))
    with pytest.raises(Unanswered, match="--answer decimal=point"):
        tidied(tmp_path, text)
    assert tidied(tmp_path, text + "0.800;ok\n")["w"].tolist() == [12.345, *map(float, weights(rows)), 0.8]


def test_a_doubtful_number_far_down_is_asked_about():
    (doubt,) = parse("n\tc\n" + "7\ta\n8\tb\n" * 900 + "1,234\ta\n").doubts
    assert (doubt.id, doubt.columns, doubt.chosen) == ("decimal", ("n",), "")


def test_frames_are_asked_about_too():
    frame = pd.DataFrame({"质量": ["1,234", "5,678"], "采样": ["03/04/2024", "05/01/2024"]})
    with pytest.raises(Unanswered, match="Open questions: 2"):
        learnerapp.tidy(frame)
    table = learnerapp.tidy(frame, answers={"decimal": "comma", "date-order": "mdy"})
    assert (table["质量"].tolist(), days(table["采样"])) == ([1.234, 5.678], ["2024-03-04", "2024-05-01"])


@pytest.mark.parametrize("pattern", ["%m/%d/%Y", "%d/%m/%Y", "%m-%d-%Y 08:30"])
@pytest.mark.parametrize("step", ["MS", "QS"])
def test_even_spacing_shows_the_order_of_dates(tmp_path, pattern, step):
    dates = pd.date_range("2011-04-01", periods=20, freq=step).delete(7)[::-1]
    text = "Absatz,Monat\n" + "".join(f"{n}.5,{date}\n" for n, date in enumerate(dates.strftime(pattern)))
    assert days(tidied(tmp_path, text)["Monat"]) == dates.strftime("%Y-%m-%d").tolist()


@pytest.mark.parametrize("cells", [["03/04/2024", "05/01/2024"], [f"{n}/1/2024" for n in range(3, 13)]])
def test_dates_that_show_no_order_are_asked_about(tmp_path, cells):
    text = "到货,x\n" + "".join(f"{cell},1.5\n" for cell in cells)
    with pytest.raises(Unanswered, match="date-order=mdy"):
        tidied(tmp_path, text)
    assert tidied(tmp_path, text, answers={"date-order": "mdy"})["到货"][0].month == 3
    assert tidied(tmp_path, text, date_order="dmy")["到货"][0].day == 3
    assert tidied(tmp_path, text + "05/13/2024,3\n")["到货"][0].month == 3


def test_one_column_shows_the_order_for_another(tmp_path):
    table = tidied(tmp_path, "in,out\n03/04/2024,03/25/2024\n05/01/2024,05/02/2024\n")
    assert days(table["in"]) == ["2024-03-04", "2024-05-01"]


@pytest.mark.parametrize(
    "text",
    [
        *("1887 Q3", "1887Q3", "1887-q3", "Q3 1887", "1887年第三季度", "1887年3季度"),
        *("1887-07", "07/1887", "1887 Jul", "1887-July", "Jul 1887", "1887M07", "1887年7月"),
    ],
)
def test_quarters_and_months(text):
    assert shown(parse(f"期,y\n{text},1.5\n{text.replace('1887', '2021')},2\n"))["期"] == ["1887-07-01", "2021-07-01"]


def test_dates_written_in_several_ways_in_one_column(tmp_path):
    cells = [pd.Timestamp("2022-05-01"), 20220502, "2022/5/3", 44685, "20220505", "--", 20220507]
    path = write_workbook(tmp_path / "a.xlsx", S=[["y", "Probe"], *([1.5, cell] for cell in cells)])
    assert learnerapp.tidy(path)["Probe"].dt.day.fillna(0).tolist() == [1, 2, 3, 4, 5, 0, 7]


def test_one_date_among_amounts_does_not_make_them_dates():
    assert table_of(pay=["2022-05-01", *map(str, range(44000, 44030))]).column("pay").values[1] == 44000
