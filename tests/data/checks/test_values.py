"""Each repair gives the values that were meant, in the table and in a model's new rows."""

import datetime

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from numpy.testing import assert_allclose

from learnerapp import Session, tidy
from learnerapp.api.inputs import as_source
from learnerapp.data.doubts import Unanswered
from learnerapp.data.steps.as_json import steps_as_json

ROWS = 60


def clean(seed=0, rows=ROWS):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"Dicke": random.uniform(5, 80, rows).round(1), "温度": random.uniform(1, 9, rows).round(2)})
    return frame.assign(Last=(3 * frame.Dicke + 2 * frame["温度"]).round(2))


@pytest.fixture
def saved(tmp_path):
    def save(frame, name="table.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return save


def repaired(path, answers=None, steps=()):
    """The tidy table, which the printed steps must give again."""
    result = tidy(path, list(steps), answers)
    printed = steps_as_json(as_source(path, list(steps), answers).examine().steps)
    pd.testing.assert_frame_equal(tidy(path, printed, answers), result)
    assert steps_as_json(as_source(path, printed, answers).examine().steps) == printed
    return result


def question(path):
    with pytest.raises(Unanswered) as asked:
        Session(path, jobs=1)
    (only,) = asked.value.questions
    return only


def linear(path, answers=None):
    with Session(path, "Last", answers=answers, jobs=1) as session:
        session.train("linear")
        return session.retrain()


def with_summaries(frame, size, statistics, on_top=False):
    parts = []
    for start in range(0, len(frame), size):
        block = frame[start : start + size]
        numbers = block.select_dtypes("number")
        own = [pd.DataFrame([{**numbers.agg(how).round(2), **label}]) for how, label in statistics]
        parts += [*own, block] if on_top else [block, *own]
    return pd.concat(parts)[frame.columns]


@pytest.mark.parametrize("on_top", [False, True])
@pytest.mark.parametrize("size", [6, 20, ROWS])
@pytest.mark.parametrize(
    "statistics",
    [
        [("sum", {"Ort": "Zwischensumme"})],
        [("sum", {"Ort": "ukupno"})],
        [("sum", {})],
        [("mean", {})],
        [("mean", {"Ort": "本组平均"}), ("std", {"Ort": "SD"})],
        [("min", {"Ort": "Min"}), ("max", {"Ort": "Max"}), ("median", {"Ort": "Median"})],
    ],
)
def test_rows_that_sum_up_others_are_left_out(saved, statistics, size, on_top):
    frame = clean(size)
    frame.insert(0, "Ort", [f"P{row}" for row in range(ROWS)])
    assert repaired(saved(with_summaries(frame, size, statistics, on_top))).Ort.tolist() == frame.Ort.tolist()


def test_subtotals_and_their_total_need_no_labels(saved):
    frame = clean()
    both = pd.concat([with_summaries(frame, 12, [("sum", {})]), frame.sum().to_frame().T.round(2)])
    assert_allclose(repaired(saved(both)), frame)
    assert len(tidy(saved(both), answers={"totals": "off"})) == ROWS + 6


def test_the_word_total_does_not_make_labels_of_numbers(saved):
    frame = clean().assign(Gabe=[1, 2, 5] * 20)[["Gabe", "Dicke", "Last"]]
    assert_allclose(repaired(saved(with_summaries(frame, ROWS, [("sum", {"Gabe": "Total"})]))), frame)


@pytest.mark.parametrize("seed", range(20))
def test_names_grades_and_center_points_are_data(seed):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(random.integers(1, 6, (30, 3)), columns=["a", "b", "c"])
    names = [*(f"N{row}" for row in range(28)), "Total Recall", "Max"]
    assert len(tidy(frame.assign(grade=random.choice(["Good", "Average", "Poor"], 30), name=names))) == 30
    design = pd.DataFrame({"x": [10, 30, 10, 30, 20], "z": [1, 1, 3, 3, 2], "y": random.normal(size=5).round(2)})
    assert len(tidy(design)) == 5


def test_a_total_that_does_not_add_up_is_asked_about(saved):
    frame = clean().assign(Firma=[*(f"F{row}" for row in range(ROWS - 1)), "Total"])[["Firma", "Dicke", "Last"]]
    assert question(saved(frame)).id == "maybe-totals"
    assert len(repaired(saved(frame), {"maybe-totals": "keep"})) == ROWS
    assert len(repaired(saved(frame), {"maybe-totals": "exclude"})) == ROWS - 1


@pytest.mark.parametrize("foot", ["Total,106,", "Average,26.5,", "\nMean,26.5,\nSD,13.5,\nSource: our lab", "合计,,"])
def test_totals_under_a_small_table(tmp_path, foot):
    (tmp_path / "a.csv").write_text(f"Mass,Length,Class\n1.5,20,a\n2.25,31,b\n3.5,12,a\n4.75,43,b\n{foot}\n", "utf-8")
    assert tidy(tmp_path / "a.csv").Length.tolist() == [20, 31, 12, 43]


def test_a_total_in_a_test_file_is_not_scored(saved):
    test = with_summaries(clean(1), ROWS, [("sum", {})])
    with Session(saved(clean()), test=saved(test, "test.csv"), jobs=1) as session:
        assert len(session.study.test_sets[0].rows) == ROWS


def test_every_new_row_is_predicted(saved):
    new = pd.DataFrame({"Name": ["Ada", "Bo", "Cy", "Mean"], "Dicke": [10, 20, 30, 20], "温度": [2, 3, 4, 3]})
    predicted = linear(saved(clean())).predict(saved(new, "new.csv"))
    assert_allclose(predicted.predicted_Last, [34, 66, 98, 66], atol=0.01)


@pytest.mark.parametrize("code", [-999, -99, 9999, 99999.9, -9999.0, 9.91e37, -32768])
def test_codes_are_gaps_in_predictors_and_the_response(saved, code):
    frame, expected = clean(), clean()
    for table, value in ((frame, code), (expected, np.nan)):
        table.loc[[3, 17], "Dicke"] = table.loc[[5], "Last"] = value
    assert_allclose(repaired(saved(frame)), expected)
    assert len(as_source(saved(frame)).examine().doubts) == 1


def test_a_model_knows_the_code(saved):
    frame = clean()
    frame.loc[[3, 17], "Dicke"] = -999
    new = pd.DataFrame({"Dicke": [-999, None], "温度": [3, 3]})
    first, second = linear(saved(frame)).predict(new).predicted_Last
    assert first == second


@pytest.mark.parametrize(
    "values", [[199, 299, 499, 699, 999], [-1, 0, 1, 2, 3], [-2, -1, 1, 2], [-1, 1], [88, 91, 97, 98, 99], [1e22, 2e30]]
)
def test_real_values_are_no_codes(values):
    assert tidy(pd.DataFrame({"v": values * 8})).v.tolist() == values * 8


def test_one_answer_covers_every_skipped_question(saved):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({name: random.choice([-2, 1, 2, 3, 4], ROWS) for name in ("Q1", "Q2")}).join(clean())
    asked = question(saved(frame))
    assert asked.columns == ("Q1", "Q2")
    assert_allclose(repaired(saved(frame), {asked.id: "gap"}), frame.replace(-2, np.nan))
    assert_allclose(repaired(saved(frame), {asked.id: "number"}), frame)
    Session(saved(frame), exclude=["Q1", "Q2"], jobs=1).close()


def test_wild_values_are_named_and_can_be_excluded(saved, caplog):
    frame = clean()
    frame.loc[6, "温度"] = 52_000
    with Session(saved(frame), jobs=1) as session:
        assert len(session.table) == ROWS
    assert "温度 = 52000 (rows 7)" in caplog.text
    with Session(saved(frame), answers={"wild-values": "exclude"}, jobs=1) as session:
        assert_allclose(session.table, frame.drop(6))


@pytest.mark.parametrize("mark", ["BDL", "< LOQ", "低于检出限", "not detected"])
def test_not_detected_is_half_the_smallest_value(saved, mark):
    frame = clean()
    low = frame.Dicke < 50
    typed = frame.assign(Dicke=frame.Dicke.astype(object).mask(low, mark))
    assert_allclose(repaired(saved(typed)).Dicke, frame.Dicke.mask(low, frame.Dicke[~low].min() / 2))


def test_new_rows_get_the_trainings_half(saved):
    frame = clean().astype({"Dicke": object})
    frame.loc[0] = ["未检出", 1, 2]
    half = frame.Dicke[1:].min() / 2
    new = pd.DataFrame({"Dicke": ["<LOD", half, 70], "温度": 3})
    first, second, _third = linear(saved(frame)).predict(saved(new, "new.csv")).predicted_Last
    assert first == pytest.approx(second)


def test_nd_is_asked_about(saved):
    frame = clean()
    low = frame.Last < 70
    path = saved(frame.assign(Last=frame.Last.astype(object).mask(low, "N.D.")))
    assert question(path).id == "nd"
    assert_allclose(repaired(path, {"nd": "not-detected"}).Last, frame.Last.mask(low, frame.Last[~low].min() / 2))
    assert_allclose(repaired(path, {"nd": "not-determined"}).Last, frame.Last.mask(low))


@pytest.mark.parametrize(
    ("written", "unit"),
    [
        (lambda v, row: f"{v} mm", "mm"),
        (lambda v, row: f"{v}毫升", "毫升"),
        (lambda v, row: f"{v} mm".replace(".", ","), "mm"),
        (lambda v, row: f"{v} widgets", "widgets"),
        (lambda v, row: f"{v} g" if row % 4 else f"{v * 1000:.0f}mg", "g"),
        (lambda v, row: f"{v} mg/L" if row % 4 else f"{v / 1000:.4f} mg/mL", "mg/L"),
        (lambda v, row: f"{v}" if row % 9 else f"{v} cm", "cm"),
        (lambda v, row: f"{v} ± 0.{row}{'abc'[row % 3]}", ""),
        (lambda v, row: f"{v}+/-0.3 kPa", "kPa"),
        (lambda v, row: f"{v}%" if row % 2 else f"{v}", "%"),
        (lambda v, row: f"{v / 1e4:.5f}万" if row % 2 else f"{v}", ""),
    ],
)
def test_quantities_are_numbers_on_one_scale(saved, written, unit):
    frame = clean()
    path = saved(frame.assign(Dicke=[written(value, row) for row, value in enumerate(frame.Dicke)]))
    assert_allclose(repaired(path), frame)
    assert as_source(path).examine().table.column("Dicke").unit == unit


def test_fractions_beside_percentages_are_left_as_read():
    assert tidy(pd.DataFrame({"v": ["12%", "0.3", "45%", "0.27"]})).v.tolist() == [0.12, 0.3, 0.45, 0.27]


def test_a_model_converts_units_that_training_did_not_have(saved):
    frame = clean().assign(Dicke=[10, 20, 50] * 20)
    frame = frame.assign(Last=3 * frame.Dicke + 2 * frame["温度"], Dicke=frame.Dicke.astype(str) + " mm")
    new = pd.DataFrame({"Dicke": ["3 cm", "30", "30毫米", "30±2 mm", "30 kg"], "温度": 5})
    predicted = linear(saved(frame)).predict(saved(new, "new.csv"))
    assert_allclose(predicted.predicted_Last[:4], 100)
    assert (predicted.notes.astype(object).fillna("") != "").tolist() == [False] * 4 + [True]
    assert predicted.Dicke.tolist() == new.Dicke.tolist()


def test_stacked_tables_share_one_unit(saved):
    first, second = clean(), clean(1)
    saved(second.assign(Dicke=[f"{value / 10:.2f} cm" for value in second.Dicke]), "more.csv")
    path = saved(first.assign(Dicke=first.Dicke.astype(str) + " mm"))
    stacked = repaired(path, steps=[{"step": "append", "file": "more.csv"}]).Dicke
    assert_allclose(stacked / stacked[0] * first.Dicke[0], [*first.Dicke, *second.Dicke])


def test_units_that_do_not_convert_are_asked_about(saved):
    frame = clean()
    other = frame.index % 5 == 0
    path = saved(frame.assign(Dicke=frame.Dicke.astype(str) + np.where(other, " IU", " mg")))
    id = question(path).id
    assert_allclose(repaired(path, {id: "commonest"}).Dicke, frame.Dicke.mask(other))
    assert_allclose(repaired(path, {id: "same"}).Dicke, frame.Dicke)
    assert repaired(path, {id: "labels"}).Dicke.dtype == "category"


def test_what_the_user_sees_to_is_left_alone(saved):
    path = saved(pd.DataFrame({"d": ["5 mg", "2 g", "10 mg"] * 4, "v": [-999, 1, 2] * 4}))
    formulas = {"n": "NUMBER([d], 1)", "u": "RIGHT([d], 2)", "w": "IF([v] = -999, 0, [v])"}
    result = repaired(path, steps=[{"step": "formula", "name": n, "formula": f} for n, f in formulas.items()])
    assert result[["d", "n", "u", "w"]][:3].to_numpy().tolist() == [
        [5, 5, "mg", 0],
        [2000, 2, "g", 1],
        [10, 10, "mg", 2],
    ]
    assert tidy(path, [{"step": "retype", "columns": "d", "type": "category"}]).d[0] == "5 mg"
    assert tidy(pd.read_csv(path, dtype={"d": "category"})).d[0] == "5 mg"
    assert tidy(path, kinds={"d": "category"}).d[0] == "5 mg"
    assert tidy(path, [{"step": "recode", "columns": "v", "map": {"-999": 7}}]).v[0] == 7


@pytest.mark.parametrize(
    "labels",
    [
        [f"{row}E{column}" for row in (1, 2, 4) for column in (1, 2, 3, 10)],
        [f"{1000 + 37 * row}-ABCD{chr(65 + row)}" for row in range(15)],
        [f"{row}A" for row in range(1, 15)],
        [f"{row}号" for row in range(1, 15)],
        [*(f"{row:02}" for row in range(1, 30)), "03部位1", "03部位2", "08严重风化点"],
        ["1st", "2nd", "3rd"],
        ["1980s", "1990s", "2000s"],
        ["5 mg", "10 mg", "placebo"],
        ["1", "2", "3", "4+"],
        ["AA", "Aa", "aa"],
        ["AABB", "AaBb", "aabb", "Aabb"],
        ["'-1'", "'1'"],
    ],
)
def test_codes_stay_as_typed(saved, labels):
    assert tidy(saved(pd.DataFrame({"c": labels * 3, "v": 1.5}))).c.tolist() == labels * 3


@pytest.mark.parametrize("form", ["{}w+{}", "{}W+{}", "{}周+{}天"])
def test_weeks_and_days_are_weeks_and_formulas_still_see_both(saved, form):
    days = np.arange(77, 140)
    whole = "{}周" if "周" in form else "{}w"
    path = saved(pd.DataFrame({"age": [(form if n % 7 else whole).format(*divmod(n, 7)) for n in days], "v": 1.5}))
    assert_allclose(tidy(path).age, days / 7)
    by_formula = {"step": "formula", "name": "days", "formula": "SUM(7 * NUMBER([age], 1), NUMBER([age], 2))"}
    assert_allclose(tidy(path, steps=[by_formula]).days, days)


def test_dilutions_are_numbers(saved):
    assert tidy(saved(pd.DataFrame({"c": ["1E3", "5E4", "2E5"], "v": 1.5}))).c.tolist() == [1e3, 5e4, 2e5]


def test_a_slip_among_few_numbers_is_a_gap(saved):
    doses = [0, 15, 30, 60] * 10
    assert_allclose(repaired(saved(pd.DataFrame({"d": [*doses, "l5"], "v": 1.5}))).d, [*doses, np.nan])


def test_durations_are_on_one_scale(saved):
    seconds = np.random.default_rng(0).integers(2500, 4500, ROWS)
    typed = [str(datetime.timedelta(seconds=int(s))).removeprefix("0:") for s in seconds]
    assert_allclose(repaired(saved(clean().assign(Zeit=typed))).Zeit, seconds)
    laps = pd.DataFrame({"lap": ["59.8", "1:02.35", "1:10.5", "58.25"], "v": 1.5})
    assert_allclose(repaired(saved(laps)).lap, [59.8, 62.35, 70.5, 58.25])
    clock = [f"{hour}:30" + ":00" * (hour % 2) for hour in range(6, 20)]
    assert_allclose(tidy(pd.DataFrame({"at": clock}))["at"], np.arange(6.5, 20))


def test_a_sheets_durations_keep_their_fractions(tmp_path):
    seconds = np.arange(20) * 0.07 + 21
    with xlsxwriter.Workbook(tmp_path / "laps.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["n", "lap"])
        sheet.write_column(1, 0, clean().Dicke[:20])
        sheet.write_column(1, 1, seconds / 86_400, book.add_format({"num_format": "[mm]:ss.00"}))
    assert_allclose(repaired(tmp_path / "laps.xlsx").lap, seconds)


def test_labels_written_once_are_filled_down(saved):
    outer, inner = np.repeat(["北", "南"], [24, 36]), np.tile(np.repeat(["x", "y"], 6), 5)
    frame = pd.DataFrame({"区": outer, "Typ": inner})
    once = frame.mask(frame == frame.shift())
    notes = [{0: "redone", 2: "late", 41: "spilled"}.get(row) for row in range(ROWS)]
    result = repaired(saved(once.join(clean()).assign(Notiz=notes)))
    assert result[["区", "Typ"]].to_numpy().tolist() == frame.to_numpy().tolist()
    assert result.Notiz.count() == 3


def parts(total):
    random = np.random.default_rng(0)
    shares = random.uniform(1, 9, (ROWS, 5)) * (random.random((ROWS, 5)) < [1, 0.7, 0.7, 0.6, 0.5])
    shares = shares / shares.sum(axis=1, keepdims=True) * total * random.uniform(0.96, 1, (ROWS, 1))
    return pd.DataFrame(shares.round(3), columns=list("pqrst"))


@pytest.mark.parametrize("total", [100, 1])
def test_blanks_in_a_composition_are_zero(saved, total):
    frame = parts(total).assign(Last=clean().Last.mask(clean().index == 4) / 1000)
    frame.insert(0, "Dicke", clean().Dicke)
    assert_allclose(repaired(saved(frame.replace(0, np.nan))), frame)


def test_parts_that_make_no_whole_are_asked_about(saved):
    frame = parts(40).assign(Last=clean().Last + 100)
    path = saved(frame.replace(0, np.nan))
    assert question(path).id == "blank-parts"
    assert_allclose(repaired(path, {"blank-parts": "zero"}), frame)
    assert_allclose(repaired(path, {"blank-parts": "gap"}), frame.replace(0, np.nan))


def test_a_mostly_blank_response_is_asked_about(saved):
    frame = clean().assign(Fehler=lambda own: np.select([own.Dicke > 70, own.Dicke < 15], ["Riss", "Loch"], ""))
    path, blanks = saved(frame), (frame.Fehler == "").sum()
    id = question(path).id
    with Session(path, answers={id: "class"}, jobs=1) as session:
        assert session.table.Fehler.value_counts()["(blank)"] == blanks
    with Session(path, answers={id: "predict"}, jobs=1) as session:
        assert session.table.Fehler.isna().sum() == blanks


def test_words_that_differ_by_case_are_one(saved):
    frame = clean().assign(Art=["Kiefer", "Kiefer", "kiefer", "No", "No", "NO"] * 10)
    path = saved(frame.assign(Last=np.tile([5, 5, 5, 9, 9, 9], 10) + frame.Dicke))
    assert repaired(path).Art.tolist() == (["Kiefer"] * 3 + ["No"] * 3) * 10
    predicted = linear(path).predict(pd.DataFrame({"Dicke": 10, "温度": 3, "Art": ["kiefer", "KIEFER", "no"]}))
    assert_allclose(predicted.predicted_Last, [15, 15, 19])
    assert not predicted.notes.astype(str).str.contains("no training row").any()


def test_na_in_a_response_is_a_gap_unless_it_is_a_code_like_the_others(saved):
    with Session(saved(clean().assign(Art=["gut", "schlecht", "NA"] * 20)), jobs=1) as session:
        assert session.table.Art.value_counts().to_dict() == {"gut": 20, "schlecht": 20}
    assert question(saved(clean().assign(Art=["EU", "AS", "NA"] * 20))).id == "na:Art"


@pytest.mark.parametrize(
    ("name", "classes", "place"), [("组别", ["病", "健"], 0), ("Class", [0, 1], 0), ("Art", "ab", 9)]
)
def test_samples_in_columns_become_rows(saved, name, classes, place):
    values = np.random.default_rng(0).uniform(2, 90, (9, 8)).round(2)
    rows = [[f"gene {row}", *own] for row, own in enumerate(values)]
    rows.insert(place, [name, *np.repeat(list(classes), 4)])
    path = saved(pd.DataFrame(rows, columns=["ID", *(f"GSM{number}" for number in range(101, 109))]))
    assert_allclose(repaired(path).iloc[:, 1:-1], values.T)
    with Session(path, jobs=1) as session:
        assert (session.responses, len(session.study.dataset.names)) == ([name], 9)
    assert tidy(path, [{"step": "transpose"}]).shape == (8, 11)
