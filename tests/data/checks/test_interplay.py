"""Repairs beside the user's own steps, and in new rows whose faults the training table did not have."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from learnerapp import Session, load_model, tidy


def batches(rows=40):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"盐 (mg)": random.uniform(20, 80, rows).round(1), "fat": random.uniform(1, 9, rows).round(2)})
    return frame.assign(y=2 * frame["盐 (mg)"] + 5 * frame.fat).astype(object)


@pytest.fixture
def saved(tmp_path):
    def save(frame, name="table.csv"):
        pd.DataFrame(frame).to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    ("step", "cells", "meant"),
    [
        ({"step": "blanks", "means": 0}, [-999, None, "BDL", 0.5], [np.nan, 0, 0.25, 0.5]),
        ({"step": "fill_down"}, [3, None, -999, None], [3, 3, np.nan, np.nan]),
        ({"step": "recode", "map": {"0.5": "5"}}, [-999, 0.5], [np.nan, 5]),
        ({"step": "recode", "map": {"-999": "0"}}, [-999, 9999, 9999], [0, np.nan, np.nan]),
        ({"step": "recode", "map": {"BDL": "0"}}, ["BDL", -999], [0, np.nan]),
        ({"step": "blanks", "means": -999}, [None, 2], [-999, 2]),
    ],
)
def test_an_own_step_keeps_only_what_it_sees_to_from_being_repaired(saved, step, cells, meant):
    frame = batches()
    frame.loc[: len(cells) - 1, "fat"] = cells
    assert_allclose(tidy(saved(frame), [{**step, "columns": ["fat"]}]).fat[: len(cells)], meant)


def test_units_are_read_beside_a_code_and_an_own_recoding(saved):
    frame = batches()
    frame["fat"] = ["lost", "-999", "2500 mg", *(f"{value} g" for value in frame.fat[3:])]
    steps = [{"step": "recode", "columns": ["fat"], "map": {"lost": "0"}}]
    assert_allclose(tidy(saved(frame), steps).fat[:3], [0, np.nan, 2.5])


def test_a_step_that_names_a_label_finds_its_other_letter_cases(saved):
    path = saved(batches().assign(site=["north", "North", "North", "South"] * 10))
    recoded = tidy(path, [{"step": "recode", "columns": ["site"], "map": {"North": "Hill"}}])
    assert recoded.site[:4].tolist() == ["Hill", "Hill", "Hill", "South"]
    assert len(tidy(path, [{"step": "filter", "keep": '[site] = "North"'}])) == 30


def trained(path, **options):
    with Session(path, "y", jobs=1, **options) as session:
        session.train("linear")
        session.retrain().save(path.with_suffix(".lmodel"))
    return load_model(path.with_suffix(".lmodel"))


@pytest.mark.parametrize("through_formula", [False, True])
def test_new_cells_are_repaired_as_they_would_have_been_in_training(saved, through_formula):
    steps = [{"step": "formula", "name": "twice", "formula": "2 * [盐 (mg)]"}]
    model = trained(saved(batches()), **({"steps": steps, "predictors": ["twice", "fat"]} if through_formula else {}))
    cells = ["50±1", "0.05 g", "未检出", "99", "", "-999", "9999"]
    predicted = model.predict(saved({"盐 (mg)": cells, "fat": 2}, "new.csv"))
    salt = (predicted.predicted_y.to_numpy() - 10) / 2
    assert_allclose(salt[:4], [50, 50, batches()["盐 (mg)"].min() / 2, 99])
    assert_allclose(salt[5:], salt[4])
    assert "-999" in predicted.notes[5]


@pytest.mark.parametrize("sign", ["", "%"])
def test_new_percentages_are_put_on_the_training_scale(saved, sign):
    model = trained(saved(batches().assign(fat=[f"{value}{sign}" for value in batches().fat])))
    assert_allclose(model.predict(saved({"盐 (mg)": 50, "fat": ["2", "2%"]}, "new.csv")).predicted_y, 110)


def test_a_repair_that_was_turned_off_stays_off_in_new_rows(saved):
    frame = batches()
    frame.loc[:1, "fat"] = "BDL"
    model = trained(saved(frame), answers={"not-detected": "off"})
    predicted = model.predict(saved({"盐 (mg)": 50, "fat": ["BDL", "", "2"]}, "new.csv")).predicted_y
    assert predicted[0] == predicted[1]


def test_a_code_in_the_response_of_a_test_file_is_not_scored(saved):
    test = batches(12)
    test.loc[3, "y"] = -999
    with Session(saved(batches()), "y", test=saved(test, "test.csv"), jobs=1) as session:
        number = session.train("linear").index[0]
        assert session.test(number).r2_test.iloc[0] == pytest.approx(1)


@pytest.mark.parametrize("form", ["{}*", "{} (0.12)", "{}(0.3)**"])
def test_numbers_with_stars_or_a_deviation_in_brackets_are_numbers(saved, form):
    fat = batches().fat
    cells = [form.format(value) if row % 3 else value for row, value in enumerate(fat)]
    assert tidy(saved(batches().assign(fat=cells))).fat.tolist() == fat.tolist()


@pytest.mark.parametrize("mark", ["trace", "痕量", "ND (<0.1)"])
def test_traces_are_low_values_among_numbers_and_labels_among_labels(saved, mark):
    frame = batches().assign(protein=[mark, "none", "much", "some"] * 10, seen=[mark, "none"] * 20)
    frame.loc[:1, "fat"] = [mark, 0.5]
    assert tidy(saved(frame)).loc[0, ["fat", "protein", "seen"]].tolist() == [0.25, mark, mark]


@pytest.mark.parametrize("mark", ["/", "-999"])
def test_a_mark_for_a_gap_is_no_class(saved, mark):
    with Session(saved(batches().assign(y=["hi", "lo", "hi", mark, "lo"] * 8)), "y", jobs=1) as session:
        assert session.table.y.isna().tolist() == [False, False, False, True, False] * 8


def test_a_row_of_counts_is_left_out_with_the_means(saved):
    frame = batches()
    frame.insert(0, "lot", [f"L{row}" for row in range(40)])
    frame.loc[40], frame.loc[41] = ["Mean", *batches().mean().astype(float).round(2)], ["n", 40, 40, 40]
    assert len(tidy(saved(frame))) == 40


def test_a_formula_before_a_filling_step_never_sees_a_code(saved):
    frame = batches()
    frame.loc[0, "fat"] = -999
    steps = [{"step": "formula", "name": "twice", "formula": "2 * [fat]"}, {"step": "fill_down", "columns": ["fat"]}]
    assert np.isnan(tidy(saved(frame), steps).twice[0])


def test_a_repeated_888_is_asked_about(saved):
    frame = batches()
    frame.loc[:1, "fat"] = 888
    assert tidy(saved(frame), [], {"maybe-code:888": "gap"}).fat.isna().sum() == 2


def test_new_labels_that_are_written_once_are_filled_down(saved):
    frame = batches().assign(site=["east", "west"] * 20)
    model = trained(saved(frame.assign(y=frame.y + 50 * (frame.site == "west"))))
    new = saved({"site": ["west", "", "east", ""], "盐 (mg)": 50, "fat": 2}, "new.csv")
    assert_allclose(model.predict(new).predicted_y, [160, 160, 110, 110])


def test_a_mark_for_a_gap_in_a_test_file_is_no_error(saved):
    frame = batches().assign(fat=[1, 9] * 20, y=["lo", "hi"] * 20)
    test = frame[:8].assign(y=["lo", "NA", "/", "hi", "lo", "hi", "lo", "hi"])
    with Session(saved(frame), "y", test=saved(test, "test.csv"), jobs=1) as session:
        assert session.test(session.train("fine-tree").index[0]).accuracy_test.iloc[0] == 1


def test_percentages_are_known_where_rows_have_no_response(saved):
    frame = batches().assign(fat=[f"{value}%" for value in batches().fat])
    frame.loc[:9, "y"] = None
    assert_allclose(trained(saved(frame)).predict(saved({"盐 (mg)": 50, "fat": ["2"]}, "new.csv")).predicted_y, 110)
