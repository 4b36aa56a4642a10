"""Tables that give wrong answers elsewhere, from the file to the saved predictions."""

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

RANDOM = np.random.default_rng(0)
NOISE = pd.DataFrame(RANDOM.normal(size=(120, 2)), columns=["a", "b"])


@pytest.fixture
def saved(tmp_path):
    def save(frame, name="table.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


@pytest.fixture
def train(command, saved):
    def run(frame, models, *arguments):
        return command("train", saved(frame), "--models", models, "--jobs", 1, "--json", *arguments)

    return run


def mentions(notices, *words):
    return any(all(word in notice for word in words) for notice in notices)


def test_a_row_number_over_sorted_classes_is_left_out_until_it_is_named(train):
    frame = NOISE.assign(row=np.arange(1, 121), kind=np.repeat(["x", "y"], 60))
    result = train(frame, "coarse-tree")
    assert result["predictors"] == ["a", "b"]
    assert mentions(result["notices"], "“row”", "row number")
    assert result["models"][0]["validation"]["accuracy"] < 0.65
    restored = train(frame, "coarse-tree", "--predictors", "row,a")
    assert restored["models"][0]["validation"]["accuracy"] > 0.95
    assert mentions(restored["notices"], "read almost exactly", "row")


def test_years_predict_output_in_its_own_units(train, command, saved, tmp_path):
    frame = pd.DataFrame({"Year": np.arange(1990, 2020), "Output": 5e4 + 300 * np.arange(30) + 50 * NOISE["a"][:30]})
    result = train(frame, "linear", "--export", tmp_path / "a.lmodel")
    peer = LinearRegression().fit(frame[["Year"]], frame["Output"])
    assert 30 < result["models"][0]["validation"]["rmse"] < 70
    later = pd.DataFrame({"Year": [2020, 2021]})
    command("predict", tmp_path / "a.lmodel", saved(later), "--output", tmp_path / "out.csv")
    np.testing.assert_allclose(pd.read_csv(tmp_path / "out.csv")["predicted_Output"], peer.predict(later))


def test_blank_labels_a_lone_class_and_hundreds_of_levels(train):
    labels = np.where(NOISE["a"] > 0, "up", "down").astype(object)
    labels[:4] = ["", "", "", "odd"]
    frame = pd.concat([NOISE.assign(kind=labels)] * 5, ignore_index=True).drop(index=[123, 243, 363, 483])
    frame = frame.assign(a=RANDOM.normal(size=596), b=[f"town {n}" for n in RANDOM.integers(300, size=596)])
    result = train(frame, "linear-discriminant,fine-knn")
    assert result["rows"] == 581
    for words in (["no value", "15 of 596"], ["odd (1)"], ["pooled", "b"]):
        assert mentions(result["notices"], *words)
    assert all(0.4 < model["validation"]["accuracy"] < 0.6 for model in result["models"])


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (NOISE.assign(y="same"), "at least two classes"),
        (NOISE.assign(y=2.5), "2.5 in every row"),
        (NOISE[:3].assign(y=["p", "q", "p"]), "too few rows"),
    ],
)
def test_nothing_to_learn_is_a_plain_refusal(command, saved, frame, cause):
    printed = command("train", saved(frame), "--response", "y", status=2)
    assert cause in printed.err
    assert len(printed.err.splitlines()) == 1


def test_odd_rows_are_predicted_and_noted_and_text_stays_text(train, command, saved, tmp_path):
    heat = 20 + 5 * NOISE["a"]
    frame = pd.DataFrame({"heat": heat, "site": ["N", "S"] * 60, "state": np.where(heat > 20, "=hot", "冷")})
    model, output = tmp_path / "模 型.lmodel", tmp_path / "预测.xlsx"
    train(frame, "coarse-tree", "--export", model)
    new = pd.DataFrame(
        {
            "SITE": ["N", "N", "W", "S", "S"],
            "state": ["=hot", "冷", "冷", "=hot", "frozen"],
            "heat": [28, 283.15, 12, "--", 11],
        }
    )
    result = command("predict", model, saved(new), "--output", output, "--json")
    sheet = openpyxl.load_workbook(output).active
    cells = {column[0].value: column[1:] for column in sheet.iter_cols()}
    predicted, notes = ([cell.value for cell in cells[name]] for name in ("predicted_state", "notes"))
    assert [predicted[row] for row in (0, 1, 2, 4)] == ["=hot", "=hot", "冷", "冷"]
    assert {cell.data_type for cell in cells["predicted_state"]} == {"s"}
    assert [bool(note) for note in notes] == [False, True, True, True, False]
    assert all(word in note for word, note in zip(["far outside", "“W”", "“--”"], notes[1:4], strict=True))
    assert result["test"]["accuracy"] == np.mean(new["state"] == predicted)
    assert mentions(result["notices"], "count as errors", "frozen")
    assert "heat" in command("predict", model, saved(new[["SITE", "state"]]), "--output", output, status=2).err
    again = command("predict", model, saved(frame), "--output", tmp_path / "out.csv", "--json")
    assert mentions(again["notices"], "120 of these 120")
    written = (tmp_path / "out.csv").read_bytes()
    assert written.startswith(b"\xef\xbb\xbf")
    assert b",=hot" not in written
