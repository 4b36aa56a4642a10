"""A new file is read as the training file was, and its cells come out as they went in."""

import csv
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest
import xlsxwriter

import learnerapp
from learnerapp.data.doubts import Unanswered
from tests.data.tables import write_workbook

LOADS = np.random.default_rng(0).integers(1001, 4999, 30) / 1000


def written(path, text, encoding="utf-8"):
    path.write_bytes(text.encode(encoding))
    return path


def model_of(path, **arguments):
    with learnerapp.Session(path, jobs=1, **arguments) as session:
        session.train("linear")
        session.retrain().save(path.with_suffix(".lmodel"))
    return path.with_suffix(".lmodel")


def predicted(model, data, **arguments):
    return learnerapp.load_model(model).predict(data, **arguments)["predicted_y"].tolist()


@pytest.fixture(scope="module")
def doubling(tmp_path_factory):
    """From a sheet, which says nothing of how numbers are typed."""
    rows = [["load", "y"], *([load, 2 * load] for load in LOADS)]
    return model_of(write_workbook(tmp_path_factory.mktemp("model") / "a.xlsx", S=rows))


@pytest.fixture(scope="module")
def answered(tmp_path_factory):
    """y is the load in thousands plus the month, and the user has answered for both."""
    days = [f"{1 + n * 5 % 12}/{1 + n * 3 % 7}/2021" for n in range(30)]
    ys = [
        (pd.Timestamp(day) - pd.Timestamp("2021-01-01")).days + load * 1000
        for day, load in zip(days, LOADS, strict=True)
    ]
    text = "Вес\tday\ty\n" + "".join(
        f"{x * 1000:,.0f}\t{d}\t{y:.0f}\n" for x, d, y in zip(LOADS, days, ys, strict=True)
    )
    path = written(tmp_path_factory.mktemp("model") / "a.txt", text, "cp1251")
    return model_of(path, encoding="cp1251", answers={"decimal": "point", "date-order": "mdy"})


def test_a_model_keeps_its_encoding_and_answers(answered, tmp_path):
    new = written(tmp_path / "new.txt", "Вес\tday\n2,500\t2/1/2021\n", "cp1251")
    assert predicted(answered, new) == pytest.approx([2531])
    assert predicted(answered, pd.DataFrame({"Вес": ["2,500"], "day": ["2/1/2021"]})) == pytest.approx([2531])


def test_a_file_that_plainly_shows_otherwise_is_believed(answered, tmp_path):
    new = written(tmp_path / "new.txt", "Вес;day\n2500,5;2/1/2021\n2000;20/1/2021\n")
    assert predicted(answered, new) == pytest.approx([2501.5, 2019])


def test_a_file_at_odds_with_an_answer_is_asked_about(answered, tmp_path):
    new = written(tmp_path / "new.txt", "Вес\tday\n2,500\t1/1/2021\n0,750\t1/1/2021\n")
    with pytest.raises(Unanswered, match="2,500"):
        predicted(answered, new)
    assert predicted(answered, new, answers={"decimal": "point"})[0] == pytest.approx(2500)
    assert predicted(answered, new, answers={"decimal": "comma"})[0] == pytest.approx(2.5, abs=1e-6)


def test_what_training_left_open_is_asked_for_needed_columns_only(command, doubling, tmp_path):
    new, output = written(tmp_path / "new.txt", "id\tload\na\t2,500\n"), tmp_path / "out.csv"
    assert "--answer decimal=comma" in command("predict", doubling, new, "--output", output, status=2).err
    command("predict", doubling, new, "--output", output, "--answer", "decimal=comma")
    assert pd.read_csv(output)["predicted_y"].tolist() == pytest.approx([5])
    assert predicted(doubling, written(new, "price\tload\tday\n1,250\t3\t1/2/2020\n")) == pytest.approx([6])


def test_hidden_rows_are_treated_as_in_training(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        sheet = book.add_worksheet()
        for index, row in enumerate([["load", "y"], [2.5, 900], *([load, 2 * load] for load in LOADS)]):
            sheet.write_row(index, 0, row)
        sheet.set_row(1, options={"hidden": True})
    model = model_of(tmp_path / "a.xlsx", answers={"hidden-rows": "skip"})
    assert predicted(model, tmp_path / "a.xlsx") == pytest.approx(2 * LOADS)


def test_a_file_to_look_up_in_is_read_as_its_forerunner(tmp_path):
    other = "key\tload\n" + "".join(f"k{n}\t{load:.3f}\n".replace(".", ",") for n, load in enumerate(LOADS))
    written(tmp_path / "loads.txt", other)
    path = written(tmp_path / "a.csv", "key,y\n" + "".join(f"k{n},{2 * load}\n" for n, load in enumerate(LOADS)))
    steps = [{"step": "join", "file": "loads.txt", "on": "key"}]
    model = model_of(path, response="y", steps=steps, answers={"decimal": "comma"})
    lookups = {"loads.txt": written(tmp_path / "later.txt", "key\tload\nz\t1,250\n")}
    assert predicted(model, pd.DataFrame({"key": ["z"]}), lookups=lookups) == pytest.approx([2.5])


def test_a_test_file_inherits_the_reading_options(command, tmp_path):
    def table(name, loads):
        rows = "".join(f"{load:.3f}~{2 * load:.3f}\n".replace(".", ",") for load in loads)
        return written(tmp_path / name, "a~b\nВес~y\n" + rows, "cp1251")

    options = ("--encoding", "cp1251", "--separator", "~", "--header-row", 2, "--decimal", ",", "--jobs", 1)
    clean = written(tmp_path / "clean.csv", "Вес,y\n1.5,3\n2.5,5\n")
    for test in (table("test.txt", LOADS[20:]), clean):
        found = command("train", table("a.txt", LOADS[:20]), "--test", test, "--models", "linear", "--json", *options)
        assert found["models"][0]["test"]["rmse"] == pytest.approx(0, abs=1e-6), json.dumps(found)


CELLS = [
    ["phone", "version", "lot", "due", "ok", "count", "load"],
    ["+4915100000000", "3.10", "2E4", "2021 Q3", "TRUE", "7", "2.50"],
    ["+4915100000001", "3.1", "5E2", "2021 Q4", "true", "12", "<1.5"],
]


def test_every_cell_comes_out_as_it_went_in(command, doubling, tmp_path):
    new = written(tmp_path / "new.csv", "".join(",".join(row) + "\n" for row in CELLS))
    for name in ("out.csv", "out.xlsx"):
        command("predict", doubling, new, "--output", tmp_path / name)
    assert [row[:7] for row in csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())] == CELLS
    expected = [[*CELLS[1][:5], 7, 2.5], [*CELLS[2][:5], 12, "<1.5"]]
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [list(row[:7]) for row in sheet.values][1:] == expected
    assert sheet["G2"].number_format == "0.00"
    assert learnerapp.load_model(doubling).predict(new).iloc[:, :7].to_numpy().tolist() == expected


def test_texts_in_a_sheet_stay_texts_and_measurements_stay_numbers(command, doubling, tmp_path):
    rows = [["id", "n", "load"], ["2.1", 2.1, 3], ["2.10", 4, 2]]
    command("predict", doubling, write_workbook(tmp_path / "new.xlsx", S=rows), "--output", tmp_path / "out.xlsx")
    assert [list(row[:3]) for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active.values] == rows
    new = written(tmp_path / "new.csv", "mass,load\n" + "".join(f"{load:.2f},2\n" for load in LOADS))
    assert learnerapp.load_model(doubling).predict(new)["mass"].tolist() == [float(f"{load:.2f}") for load in LOADS]


def test_a_huge_cell_only_notes_its_row(doubling, tmp_path):
    table = learnerapp.load_model(doubling).predict(written(tmp_path / "new.csv", "id,load\na,2\nb,-1e308\n"))
    assert table["predicted_y"][0] == pytest.approx(4)
    assert (table["notes"][0], "-1e+308" in table["notes"][1]) == ("", True)
