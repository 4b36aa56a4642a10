"""Intervals, sets of classes and notes on unusual rows, on generated rows whose truth is known."""

import numpy as np
import pandas as pd
import pytest

from learnerapp import LearnerError, load_model
from learnerapp.learn.final_model import privacy_notices
from learnerapp.learn.uncertainty.cloud import fit_cloud
from learnerapp.learn.uncertainty.conformal import Nonconformity
from tests.learn.finished import model_of
from tests.learn.preprocessing.tables import absorbances
from tests.storage.saved import RELEASES


def fan(rows, seed):
    """The noise grows with the dose, and is three times as large at one site."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"dose": random.uniform(1, 9, rows), "site": random.choice(["calm", "noisy"], rows)})
    frame["sd"] = 0.1 * frame["dose"] * np.where(frame["site"] == "noisy", 3, 1)
    return frame.assign(y=10 + 2 * frame["dose"] + random.normal(0, frame["sd"]))


def covered(predicted):
    return predicted["y"].between(predicted["lower_y"], predicted["upper_y"])


def unlike(predicted):
    return predicted["notes"].str.contains("unlike")


def test_intervals_follow_the_noise_at_each_level_and_survive_saving(tmp_path):
    model, new = model_of(fan(1500, 0), "y", "linear", exclude="sd"), fan(6000, 1)
    found = model.predict(new)
    assert list(found.columns[-4:]) == ["predicted_y", "lower_y", "upper_y", "notes"]
    assert covered(found).mean() == pytest.approx(0.95, abs=0.015)
    assert covered(found).groupby([pd.qcut(new["dose"], 5), new["site"]]).mean().min() > 0.88
    assert np.median((found["upper_y"] - found["lower_y"]) / new["sd"]) == pytest.approx(2 * 1.96, rel=0.1)
    assert covered(model.predict(new, level=0.8)).mean() == pytest.approx(0.8, abs=0.03)
    model.save(tmp_path / "fan.lmodel")
    pd.testing.assert_frame_equal(load_model(tmp_path / "fan.lmodel").predict(new), found)
    strangers = model.predict(new[:2].assign(site=["other", None]))
    assert (strangers["lower_y"] < strangers["predicted_y"]).all()
    with pytest.raises(LearnerError, match=r"such as 0\.95, not 95"):
        model.predict(new, level=95)


def test_the_bound_is_the_order_statistic_of_conformal_prediction():
    scores = np.random.default_rng(0).exponential(size=1999)
    assert Nonconformity.of(scores[:39], np.ones(39)).bound(0.95) == np.sort(scores[:39])[37]
    assert Nonconformity.of(scores, np.ones(1999)).bound(0.95) == pytest.approx(np.sort(scores)[1899], rel=0.01)
    assert [Nonconformity.of(scores[:n], np.ones(n)).reaches(0.95) for n in (18, 19)] == [False, True]


def test_a_model_that_remembers_its_rows_still_has_honest_intervals():
    model = model_of(fan(600, 0), "y", "fine-tree", exclude="sd")
    assert covered(model.predict(fan(3000, 1))).mean() > 0.92


@pytest.mark.parametrize(
    ("rows", "validation", "reason"),
    [(200, "none", "resubstitution"), (15, "kfold:5", "too few rows"), (15, "repeated:5x3", "amounts to 15")],
)
def test_without_enough_held_out_rows_the_intervals_are_blank_and_say_why(rows, validation, reason, caplog):
    model = model_of(fan(rows, 0), "y", "linear", exclude="sd", validation=validation)
    found = model.predict(fan(5, 1))
    assert found["predicted_y"].notna().all() and found[["lower_y", "upper_y"]].isna().all(axis=None)
    assert reason in caplog.text
    assert model.predict(fan(5, 1), level=0.8)["lower_y"].notna().all() == (validation != "none")


def test_an_older_file_gains_no_columns_and_says_why(caplog):
    model = load_model(RELEASES[0] / "regression-1.lmodel")
    found = model.predict(pd.DataFrame({name: [np.nan] for name in model.predictors}))
    assert list(found.columns) == [*model.predictors, "predicted_Yield", "notes"] and "earlier version" in caplog.text


def batches(count, seed):
    """A batch's own heat tells a tree which batch a row is of, and so the batch's own offset."""
    random = np.random.default_rng(seed)
    heat, offset = np.repeat(random.normal(size=(2, count)), 12, axis=1)
    return pd.DataFrame(
        {"batch": np.arange(12 * count) // 12, "heat": heat, "y": offset + random.normal(0, 0.1, len(heat))}
    )


def test_intervals_are_for_new_groups_and_count_groups_rather_than_rows(caplog):
    def model(count, validation):
        return model_of(batches(count, 0), "y", "fine-tree", exclude="batch", validation=validation)

    new = batches(400, 1)
    assert covered(model(80, "kfold:5").predict(new)).mean() < 0.7
    assert covered(model(80, "group:batch").predict(new)).mean() > 0.9
    assert model(8, "group:batch").predict(new)["lower_y"].isna().all() and "too few rows" in caplog.text


def test_under_time_order_recent_errors_count_most():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"x": random.normal(size=2400)})
    frame["y"] = frame["x"] + random.normal(0, np.where(frame.index < 900, 0.3, 1))
    shares = [
        covered(model_of(frame[:1200], "y", "linear", validation=scheme).predict(frame[1200:])).mean()
        for scheme in ("kfold:5", "time")
    ]
    assert shares[0] < 0.84 and shares[1] > 0.88


@pytest.mark.parametrize("preset", ["linear-discriminant", "linear-svm"])
def test_sets_cover_every_class_even_a_rare_one(preset):
    def rows(count, seed):
        random = np.random.default_rng(seed)
        kind = random.choice(3, count, p=[0.62, 0.3, 0.08])
        return pd.DataFrame({"x": random.normal(np.array([0, 8, 1.5])[kind]), "y": np.array(["a", "b", "rare"])[kind]})

    found = model_of(rows(1200, 0), "y", preset).predict(rows(4000, 1))
    sets = found["possible_y"].astype(str).str.split(" | ", regex=False)
    inside = pd.Series([label in own for label, own in zip(found["y"], sets, strict=True)])
    assert inside.groupby(found["y"]).mean().min() > 0.89
    assert all(label in own for label, own in zip(found["predicted_y"], sets, strict=True))
    assert (found["possible_y"][found["x"] > 8] == "b").all() and "a | rare" in set(found["possible_y"])


def people(rows, seed):
    random = np.random.default_rng(seed)
    sex, height = random.choice(["female", "male"], rows), random.normal(170, 9, rows)
    frame = pd.DataFrame({"sex": sex, "height": height, "span": height + random.normal(0, 2, rows)})
    frame["pregnant"] = (sex == "female") & (random.random(rows) < 0.4)
    frame["pitch"] = random.normal(np.where(sex == "male", 110, 210), 10)
    frame["span"] = frame["span"].mask(random.random(rows) < 0.1)
    return frame.assign(pregnant=frame["pregnant"].astype(int), y=height + random.normal(size=rows))


def test_impossible_combinations_are_noted_and_ordinary_rows_are_not():
    model = model_of(people(300, 0), "y", "linear")
    assert unlike(model.predict(people(2000, 1))).mean() < 0.02 and not privacy_notices(model.record)
    usual = {"sex": "male", "height": 175, "span": 176, "pregnant": 0, "pitch": 112}
    changes = [{}, {"span": None}, {"height": 185, "span": 155}, {"pitch": 215}, {"pregnant": 1}, {"height": 900}]
    notes = model.predict(pd.DataFrame([usual | change for change in changes]))["notes"]
    assert ["unlike" in note for note in notes] == [False, False, True, True, True, False]
    assert "“pitch” fits" in notes[3] and "sex = male, pregnant = 1" in notes[4] and "far outside" in notes[5]


def test_the_hole_of_a_ring_is_noted():
    random = np.random.default_rng(0)
    angle, radius = random.uniform(0, 2 * np.pi, 600), random.normal(1, 0.03, 600)
    frame = pd.DataFrame({"a": radius * np.cos(angle), "b": radius * np.sin(angle), "y": angle})
    found = model_of(frame, "y", "linear").predict(pd.DataFrame({"a": [0, 1], "b": [0, 0]}))
    assert list(unlike(found)) == [True, False]


def test_a_spiked_or_reversed_spectrum_is_noted():
    frame = absorbances(200, 60)
    channels = [name for name in frame if name.endswith("nm")]
    model, new = model_of(frame[:120][[*channels, "Fat"]], "Fat", "ridge"), frame[120:]
    spiked = new.assign(**{channels[20]: new[channels[20]] + 0.4 * frame[channels[20]].std()})
    reverse = new.rename(columns=dict(zip(channels, channels[::-1], strict=True)))
    assert unlike(model.predict(new)).mean() < 0.05
    assert model.predict(spiked)["notes"].str.contains(channels[20]).all()
    assert (model.predict(reverse)["notes"] != "").all()


def test_distances_are_mahalanobis_over_the_cells_that_a_row_has():
    random = np.random.default_rng(0)
    z = random.normal(size=(100, 5)) @ random.normal(size=(5, 5))
    rows = np.where(random.random((20, 5)) < 0.3, np.nan, z[:20])
    expected = []
    for row in rows - z.mean(axis=0):
        known = ~np.isnan(row)
        expected.append(np.sqrt(row[known] @ np.linalg.solve(np.cov(z.T)[np.ix_(known, known)], row[known])))
    np.testing.assert_allclose(fit_cloud(z).distances(rows)[0], expected, rtol=1e-5)


@pytest.mark.parametrize("columns", [["site"], ["site", "dose"]])
def test_a_model_without_errors_or_without_numbers_has_intervals_too(columns):
    frame = fan(90, 0)[columns].assign(y=lambda own: 2.1 * (own["site"] == "calm"))
    found = model_of(frame, "y", "medium-tree", task="regression").predict(frame)
    assert covered(found).all() and (found["upper_y"] - found["lower_y"]).max() < 1e-9


def test_a_linear_model_is_validated_in_time_order_on_a_few_hundred_rows():
    assert model_of(fan(258, 0), "y", "linear", exclude="sd", validation="time").record.intervals
