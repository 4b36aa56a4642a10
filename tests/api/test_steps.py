"""Models replay their steps, and one session covers several responses."""

import runpy

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

from learnerapp import LearnerError, Session, load_model, tidy
from learnerapp.export.script import write_script


def mixes(rows, seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.uniform(100, 400, (rows, 3)).round(1), columns=["water", "cement", "slag"])
    frame["age"] = random.uniform(30, 900, rows).round()
    frame.loc[frame.index % 3 == 0, "slag"] = np.nan
    signal = 9 * frame.cement / frame.water + 5 * np.log(frame.age) + frame.slag.fillna(0) / 50
    return frame.assign(strength=signal + random.normal(0, 0.1, rows))


STEPS = [
    {"step": "blanks", "columns": ["slag"], "means": 0},
    {"step": "filter", "keep": "[water] < 380"},
    {"step": "exclude", "rows": [1]},
    {"step": "formula", "name": "ratio", "formula": "[cement] / [water]"},
    {"step": "formula", "name": "age", "formula": "LN([age])"},
    {"step": "formula", "name": "solids", "formula": "SUM([cement]:[slag])"},
    {"step": "rename", "map": {"slag": "矿渣"}},
]
USED = ["矿渣", "age", "ratio", "solids"]


def by_hand(frame):
    slag = frame.slag.fillna(0)
    return np.column_stack([slag, np.log(frame.age), frame.cement / frame.water, frame.cement + slag])


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder, frame = tmp_path_factory.mktemp("steps"), mixes(80, 0)
    with Session(frame, "strength", steps=STEPS, predictors=USED, test=mixes(30, 2), jobs=1) as session:
        session.train("linear")
        session.test()
        session.retrain().save(folder / "a.lmodel")
        session.save(folder / "a.lsession")
    rows = pd.concat([frame.iloc[1:], mixes(30, 2)]).query("water < 380")
    return folder, load_model(folder / "a.lmodel"), LinearRegression().fit(by_hand(rows), rows.strength)


def test_a_raw_table_in_any_order_is_predicted_whole_and_comes_out_untouched(trained):
    _folder, model, peer = trained
    new = mixes(40, 1).iloc[:, ::-1].rename(columns={"water": "WATER", "cement": "c"})
    found = model.predict(new, {"cement": "c"})
    np.testing.assert_allclose(found.predicted_strength, peer.predict(by_hand(mixes(40, 1))))
    pd.testing.assert_frame_equal(found[new.columns], new)
    assert list(found.notes.str.contains("Training left out")) == list(new.WATER >= 380)
    assert (new.WATER >= 380).any()


def test_a_table_that_has_the_resulting_columns_is_taken_as_it_is(trained):
    _folder, model, peer = trained
    finished = tidy(mixes(40, 1), STEPS)
    for given in (finished, finished[USED], finished[USED][:1]):
        np.testing.assert_allclose(model.predict(given).predicted_strength, peer.predict(given[USED].to_numpy()))


def test_a_raw_table_with_one_resulting_column_still_gets_the_other_steps(trained):
    _folder, model, peer = trained
    new = mixes(40, 1).assign(ratio=lambda frame: frame.cement / frame.water)
    np.testing.assert_allclose(model.predict(new.drop(columns="water")).predicted_strength, peer.predict(by_hand(new)))


def test_a_missing_column_is_named_as_the_raw_table_has_it(trained):
    with pytest.raises(LearnerError, match="does not have: water\\."):
        trained[1].predict(mixes(9, 1).drop(columns="water"))


def test_the_saved_session_and_its_script_repeat_the_steps(trained):
    with Session.open(trained[0] / "a.lsession") as session:
        study, card = session.study, session.study.best()
        assert len(study.test_sets[0].rows) == (mixes(30, 2).water < 380).sum()
        pd.testing.assert_frame_equal(session.table, tidy(mixes(80, 0), STEPS))
    script = write_script(study, card, trained[0] / "again.py")[0]
    run = runpy.run_path(str(script))
    with run["session"]:
        assert (run["results"].rmse, run["results"].rmse_test) == pytest.approx(
            (card.score("rmse"), card.tests["external"].values["rmse"])
        )
    assert "[cement] / [water]" in script.read_text("utf-8")


def test_an_overwritten_column_is_told_by_its_values():
    steps = [{"step": "formula", "name": "age", "formula": "LN([age])"}]
    with Session(mixes(60, 0), "strength", steps=steps, jobs=1) as session:
        session.train("linear")
        raw, finished = (session.predict(table) for table in (mixes(9, 1), tidy(mixes(9, 1), steps)))
    np.testing.assert_allclose(raw.predicted_strength, finished.predicted_strength)


def test_no_column_predicts_what_it_was_made_from_or_what_was_made_from_it():
    steps = [
        {"step": "formula", "name": "twice", "formula": "2 * [strength]"},
        {"step": "rename", "map": {"strength": "y"}},
        {"step": "formula", "name": "per age", "formula": "[twice] / [age]"},
    ]
    for response, predictors in {
        "y": ("water", "cement", "slag", "age"),
        "per age": ("water", "cement", "slag"),
    }.items():
        for asked in (
            None,
            [name for name in ("water", "cement", "slag", "age", "y", "twice", "per age") if name != response],
        ):
            with Session(mixes(30, 0), response, steps=steps, predictors=asked) as session:
                assert session.study.dataset.names == predictors


def firms(first, seed):
    random = np.random.default_rng(seed)
    names = [f"E{number}" for number in range(first, first + 30)]
    bills = pd.DataFrame({"firm": random.choice(names, 600), "amount": random.uniform(0, 99, 600).round(2)})
    bills["state"] = random.choice(["valid", "void"], 600)
    sales = bills.query("state == 'valid'").groupby("firm").amount.sum()[names].to_numpy()
    return pd.DataFrame({"firm": names, "credit": 3 * sales}), bills


def workbook(path, **sheets):
    with pd.ExcelWriter(path) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return path


SUMMED = [
    {"step": "filter", "keep": '[state] = "valid"'},
    {"step": "aggregate", "by": "firm", "columns": {"amount": ["sum"]}},
]


def test_new_rows_are_looked_up_in_their_own_workbook_or_in_a_table_that_is_given(tmp_path):
    (old, old_bills), (new, new_bills) = firms(1, 0), firms(100, 1)
    steps = [{"step": "join", "sheet": "bills", "on": "firm", "steps": SUMMED}]
    with Session(workbook(tmp_path / "1.xlsx", firms=old, bills=old_bills), "credit", steps=steps, jobs=1) as session:
        session.train("linear")
        session.retrain().save(tmp_path / "a.lmodel")
    (tmp_path / "1.xlsx").unlink()
    model = load_model(tmp_path / "a.lmodel")
    second = workbook(tmp_path / "2.xlsx", bills=new_bills, firms=new[["firm"]])
    np.testing.assert_allclose(model.predict(second).predicted_credit, new.credit)
    np.testing.assert_allclose(model.predict(new, lookups={"bills": new_bills}).predicted_credit, new.credit)
    mixed = model.predict(pd.concat([old[:2], new[:1]]))
    np.testing.assert_allclose(mixed.predicted_credit[:2], old.credit[:2])
    assert "“E100”, which bills does not have" in mixed.notes.iloc[2]
    with pytest.raises(LearnerError, match="Give it that table"):
        model.predict(new)


def test_raw_rows_are_aggregated_as_in_training():
    (old, old_bills), (new, new_bills) = firms(1, 0), firms(100, 1)
    steps = [*SUMMED, {"step": "join", "file": old, "on": "firm"}]
    with Session(old_bills, "credit", steps=steps, jobs=1) as session:
        session.train("linear")
        model = session.retrain()
    for table in (new_bills, tidy(new_bills, SUMMED)):
        found = model.predict(table)
        assert list(found.firm) == list(new.firm)
        np.testing.assert_allclose(found.predicted_credit, new.credit)
    with pytest.raises(LearnerError, match="does not have: state"):
        model.predict(new_bills.drop(columns="state"))


def test_samples_in_columns_are_transposed_again():
    def sideways(frame):
        return frame.set_axis([f"S{row}" for row in frame.index]).T.rename_axis("name").reset_index()

    with Session(sideways(mixes(40, 0)), "strength", steps=[{"step": "transpose"}], jobs=1) as session:
        session.train("linear")
        new = mixes(7, 1).drop(columns="strength")
        np.testing.assert_allclose(*(session.predict(table).predicted_strength for table in (sideways(new), new)))


def test_the_sheet_with_the_predictors_and_no_response_is_predicted(tmp_path):
    notes, new = pd.DataFrame({"about": ["Units are kg."]}), mixes(7, 1).assign(strength=np.nan)
    path = workbook(tmp_path / "all.xlsx", known=mixes(40, 0), notes=notes, unknown=new)
    with Session(path, "strength", jobs=1) as session:
        session.train("linear")
        assert (len(session.predict(path)), len(session.retrain().predict(path, sheet="known"))) == (7, 40)


def labelled(rows, seed):
    frame = mixes(rows, seed)
    frame["wet"] = np.where(frame.water > 330, "yes", "no")
    frame["old"] = np.where(frame.age > 400, "yes", "no")
    frame.loc[3:9, "old"] = None
    return frame


RESPONSES = ["strength", "wet", "old"]


def test_several_responses_share_a_split_and_one_model_predicts_them_all(tmp_path):
    with Session(labelled(120, 0), RESPONSES, test=0.2, jobs=1) as session:
        results = session.train("linear,fine-tree")
        assert list(results.preset["wet"]) == ["fine-tree"]
        session.test()
        places = []
        for name in RESPONSES:
            study = session[name].study
            assert study.dataset.names == ("water", "cement", "slag", "age")
            split, rows = study.problem.split, study.dataset.table_rows
            places.append(
                dict(zip(rows[split.rows], split.held_in[0], strict=True)) | dict.fromkeys(rows[split.test_rows], -9)
            )
            if study.dataset.classes:
                assert np.ptp(np.bincount(split.held_in[0], study.dataset.y[split.rows])) <= 2
        assert places[0] == places[1]
        assert places[2].items() < places[0].items()
        assert session.compare().accuracy["wet"] > 0.9
        with pytest.raises(LearnerError, match=r"session\[“strength”\]"):
            session.tune("fine-tree")
        tuned = session["wet"].tune("fine-tree", {"max_splits": [1, 2]})
        session.retrain().save(tmp_path / "a.lmodel")
        session["wet"].save(tmp_path / "a.lsession")
        alone = session["old"].predict(labelled(20, 1))
    found = load_model(tmp_path / "a.lmodel").predict(labelled(20, 1))
    added = ["predicted_strength", "predicted_wet", "score_wet_no", "score_wet_yes", "predicted_old"]
    assert list(found.columns[7:12]) == added
    assert list(found.score_old_yes) == list(alone.score_yes)
    with Session.open(tmp_path / "a.lsession") as session:
        assert session.responses == RESPONSES
        study = session["wet"].study
    run = runpy.run_path(str(write_script(study, study.card(tuned), tmp_path / "again.py")[0]))
    with run["session"]:
        assert run["results"].accuracy == study.card(tuned).score("accuracy")
