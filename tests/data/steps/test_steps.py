"""Each step against pandas, done by hand."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnerapp import LearnerError, tidy
from learnerapp.api.inputs import as_steps, as_table
from learnerapp.common.display_names import DisplayName, displaying
from learnerapp.data.steps.as_json import steps_as_json, write_steps_file
from learnerapp.data.steps.catalogue import STEPS
from tests.data.steps.running import tidied

PEOPLE = pd.DataFrame(
    {
        "id": ["03", "04", "11", "12A", "05"],
        "sex": ["M", "m", None, "F", "F"],
        "dose": [1.5, np.nan, -999, 4, np.nan],
        "grade": ["low", "high", "low", "mid", "high"],
    }
)


def run(frame, *steps):
    return tidy(frame, list(steps))


def plain(series):
    return [None if pd.isna(value) else value for value in series]


def invoices(seed, rows=60):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "firm": random.choice(["E1", "E2", "E10"], rows),
            "year": random.integers(2017, 2020, rows).astype(float),
            "amount": random.integers(-5, 6, rows) * 0.25 + 1e6,
        }
    )
    return frame.mask(random.random(frame.shape) < [0, 0.05, 0.4])


@given(st.integers(0, 999), st.integers(3, 80))
def test_aggregate_is_groupby(seed, rows):
    frame = invoices(seed, rows).assign(amount=lambda f: f.amount.mask(f.index == 0, 1e6))
    names = {"count": "count", "mean": "mean", "median": "median", "sd": "std", "min": "min", "max": "max"}
    names |= {"distinct": "nunique", "sum": lambda values: values.sum(min_count=1)}
    ours = run(frame, {"step": "aggregate", "by": ["firm", "year"], "columns": {"amount": list(names)}})
    theirs = frame.groupby(["firm", "year"], dropna=False).amount.agg(**{f"amount_{k}": v for k, v in names.items()})
    ours = ours.astype({"firm": str}).sort_values(["firm", "year"], ignore_index=True)
    pd.testing.assert_frame_equal(ours, theirs.reset_index(), check_dtype=False, rtol=1e-12, atol=1e-8)


@given(st.integers(0, 999))
def test_join_is_a_left_merge_and_pivot_is_pivot(seed):
    left = invoices(seed)
    right = invoices(seed + 1).dropna(subset="year").drop_duplicates(["firm", "year"]).iloc[:6]
    ours = run(left, {"step": "join", "file": right, "on": ["firm", "year"]})
    assert plain(ours.amount_2) == plain(left.merge(right, "left", ["firm", "year"]).amount_y)
    wide = run(right, {"step": "pivot", "index": "year", "names": "firm", "values": "amount"})
    expected = right.pivot(index="year", columns="firm", values="amount")
    np.testing.assert_array_equal(wide[expected.columns], expected)


def test_keys_match_as_users_mean_them_and_unmatched_rows_stay(caplog):
    other = pd.DataFrame({"编号": [3, 4, 5, 11], "age": [30, 40, 50, 11]})
    assert plain(run(PEOPLE, {"step": "join", "file": other, "on": "id", "other_on": "编号"}).age) == [
        30,
        40,
        11,
        None,
        50,
    ]
    assert "1 of 5; keys such as 12A" in caplog.text
    codes = pd.DataFrame({"key": ["1.1", "1.10", "x"], "value": [1, 2, 3]})
    assert plain(run(codes[["key"]], {"step": "join", "file": codes, "on": "key"}).value) == [1, 2, 3]


def test_a_joined_table_has_steps_of_its_own():
    summed = {"step": "aggregate", "by": "firm", "columns": {"amount": "sum"}}
    ours = run(
        pd.DataFrame({"firm": ["E10", "e1"]}), {"step": "join", "file": invoices(0), "on": "firm", "steps": [summed]}
    )
    assert list(ours.amount_sum) == list(invoices(0).groupby("firm").amount.sum()[["E10", "E1"]])


def test_blanks_fill_down_and_recode():
    assert plain(run(PEOPLE, {"step": "blanks", "columns": ["dose"], "means": 0}).dose) == [1.5, 0, None, 4, 0]
    assert plain(run(PEOPLE, {"step": "blanks", "columns": "sex", "means": "?x"}).sex) == ["M", "m", "?x", "F", "F"]
    filled = run(PEOPLE.iloc[1:], {"step": "fill_down", "columns": ["sex", "dose"]})
    assert (plain(filled.sex), plain(filled.dose)) == (["m", "m", "F", "F"], [None, None, 4, 4])
    recoded = run(
        PEOPLE,
        {"step": "recode", "columns": "dose", "map": {"-999": None, "4": 1.5, "1.5": 4}},
        {"step": "recode", "columns": "sex", "map": {"m": "M"}},
        {"step": "recode", "columns": "grade", "map": {"low": 1, "mid": 2, "high": 3}},
    )
    assert plain(recoded.dose) == [4, None, None, 1.5, None]
    assert list(recoded.sex.cat.categories) == ["F", "M"]
    assert list(recoded.grade) == [1.0, 3.0, 1.0, 2.0, 3.0]


def test_recode_finds_a_word_among_numbers():
    frame = pd.DataFrame({"lead": ["0.5", "未检出", "1.25", "2.5", "3.5"]})
    assert list(run(frame, {"step": "recode", "columns": "lead", "map": {"未检出": 0}}).lead) == [
        0.5,
        0,
        1.25,
        2.5,
        3.5,
    ]


def test_a_row_keeps_its_number_whatever_is_left_out_before():
    exclude, keep = {"step": "exclude", "rows": [4]}, {"step": "filter", "keep": '[grade] <> "low"'}
    assert list(run(PEOPLE, keep, exclude).id) == list(run(PEOPLE, exclude, keep).id) == [4, 5]
    more = {"step": "append", "file": PEOPLE}
    assert list(run(PEOPLE, {"step": "exclude", "rows": [5]}, more, {"step": "exclude", "rows": [6]}).grade)[3:6] == [
        "mid",
        "high",
        "low",
    ]


def test_append_stacks_by_name():
    other = pd.DataFrame({"DOSE": [7], "id": [9], "extra": ["a"]})
    ours = run(PEOPLE, {"step": "append", "file": other, "label": "B", "first_label": "A"})
    assert list(ours.columns) == ["source", "id", "sex", "dose", "grade", "extra"]
    assert plain(ours.iloc[5]) == ["B", 9, None, 7, None, "a"]
    assert plain(ours.iloc[0]) == ["A", 3, "M", 1.5, "low", None]


@pytest.mark.parametrize("lengths", [(3, 1500), (1500, 3), (1500, 1500)])
def test_append_keeps_what_was_typed_in_few_cells_or_in_many(lengths):
    upper, lower = (pd.DataFrame({"share": [f"{row}%" for row in range(rows)]}) for rows in lengths)
    (step,) = as_steps([{"step": "append", "file": lower}])
    column = step.bound(table := as_table(upper)).apply(table).column("share")
    assert [column.typed(row) for row in range(sum(lengths))] == [*upper.share, *lower.share]


def test_transpose_types_the_new_columns():
    frame = pd.DataFrame({"Gene": ["g1", "g2", "Label"], "S1": [1.5, 2, "ill"], "S2": [3, 4.5, "well"]})
    expected = {"Gene": ["S1", "S2"], "g1": [1.5, 3], "g2": [2, 4.5], "Label": ["ill", "well"]}
    assert run(frame, {"step": "transpose"}).to_dict("list") == expected


def test_rename_units_types_and_deleting():
    steps = [
        {"step": "rename", "map": {"dose": "sex", "SEX": "dose"}, "units": {"sex": "mg"}},
        {"step": "retype", "columns": "id", "type": "category"},
        {"step": "drop", "columns": "grade"},
    ]
    table = tidied(as_table(PEOPLE), steps).table
    assert [column.label for column in table.columns] == ["id", "dose", "sex (mg)"]
    assert table.column("id").levels == ("03", "04", "05", "11", "12A")


@pytest.mark.parametrize(
    ("step", "said"),
    [
        ({"step": "sort"}, "Step 2 must say which step"),
        ({"step": "formula", "name": "a"}, "Step 2 .Formula.: It needs the field “formula”"),
        ({"step": "blanks", "column": "dose", "means": 0}, "no field “column”"),
        ({"step": "blanks", "columns": ["dos"], "means": 0}, "Step 2 .*no column named “dos”"),
        ({"step": "exclude", "rows": [0]}, "numbered from 1 to 5"),
        ({"step": "exclude", "rows": "all"}, "“rows” must be a list of row numbers"),
        ({"step": "filter", "keep": "[dose] > 9"}, "No row would be left"),
        ({"step": "rename", "map": {"id": "sex"}}, "Two columns would be named “sex”"),
        ({"step": "join", "file": PEOPLE, "on": "grade"}, "“low” stands in several rows .*rows 1, 3.*Aggregate"),
        ({"step": "join", "file": PEOPLE, "on": "sex", "other_on": "id"}, "No key matches"),
        ({"step": "join", "sheet": "B", "on": "id"}, "“file” is needed"),
        ({"step": "join", "file": "absent.csv", "on": "id"}, "Step 2 .Join.: absent.csv does not exist"),
        ({"step": "aggregate", "by": "sex", "columns": {"grade": ["mean"]}}, "Choose from: count, distinct"),
        ({"step": "pivot", "index": "grade", "names": "one", "values": "dose"}, "several values .rows 1, 3"),
    ],
)
def test_a_bad_step_is_refused_with_its_place(step, said):
    with pytest.raises(LearnerError, match=said):
        run(PEOPLE, {"step": "formula", "name": "one", "formula": "1"}, step)


def test_every_kind_of_step_is_written_and_read_again(tmp_path):
    invoices(0).to_csv(tmp_path / "发票.csv", index=False)
    summed = {"step": "aggregate", "by": ["firm"], "columns": {"amount": ["sum", "sd"]}}
    entries = [
        {"step": "append", "file": "发票.csv", "label": "b", "first_label": "a"},
        {"step": "join", "file": "发票.csv", "steps": [summed], "on": ["firm"], "other_on": ["firm"]},
        {"step": "formula", "name": "share", "formula": "[amount] / [amount_sum]"},
        {"step": "blanks", "columns": ["share"], "means": 0},
        {"step": "fill_down", "columns": ["year"]},
        {"step": "numbers", "columns": ["amount"], "unit": "元", "factors": {"角": "0.1"}},
        {"step": "not_detected", "columns": ["amount"], "also": "n.d."},
        {"step": "recode", "columns": ["firm"], "map": {"E10": "E3", "E9": None}},
        {"step": "rename", "map": {"year": "年"}, "units": {"share": "%"}},
        {"step": "retype", "columns": ["年"], "type": "category"},
        {"step": "drop", "columns": ["amount"]},
        {"step": "filter", "keep": "[share] >= 0"},
        {"step": "exclude", "rows": [2, 3]},
        {"step": "aggregate", "by": ["firm", "年"], "columns": {"share": ["mean"]}},
        {"step": "pivot", "index": ["firm"], "names": "年", "values": "share_mean"},
        {"step": "transpose"},
    ]
    assert {entry["step"] for entry in entries} == set(STEPS)
    done = tidied(as_table(invoices(1)), entries, tmp_path / "first.csv")
    assert steps_as_json(done.steps) == entries
    assert all(step.describe() for step in done.steps)
    write_steps_file(done.steps, tmp_path / "steps.json")
    assert (
        json.loads((tmp_path / "steps.json").read_bytes())
        == steps_as_json(as_steps(tmp_path / "steps.json"))
        == entries
    )


def test_steps_and_their_notices_are_told_with_display_names():
    frame = pd.DataFrame({"k1": [1, 1, 2, 2], "c1": list("abab"), "v1": [1.0, 0, 3, 4], "w1": 1.0})
    entries = [
        {"step": "blanks", "columns": "v1", "means": 0},
        {"step": "formula", "name": "r1", "formula": "1 / [v1] + 【w1】"},
        {"step": "filter", "keep": "[v1] >= 0"},
        {"step": "drop", "columns": "w1"},
        {"step": "join", "file": pd.DataFrame({"k1": [1, 2], "z": [5, 6]}), "on": "k1"},
        {"step": "aggregate", "by": ["k1", "c1"], "columns": {"v1": ["sum"]}},
        {"step": "pivot", "index": "k1", "names": "c1", "values": "v1_sum"},
    ]
    done, raw = tidied(as_table(frame), entries), [*frame, "r1", "v1_sum"]
    with displaying({name: DisplayName("Shown", "") for name in raw}):
        texts = [*(step.describe() for step in done.steps), str(done.table.notices[0])]
    assert all("Shown" in text and not any(name in text for name in raw) for text in texts)
    assert "r1" in str(done.table.notices[0])


def test_recode_writes_numbers_and_labels_among_numbers():
    entry = {"step": "recode", "columns": "x", "map": {"1": "2.50", "3": "high", "4": None, "5": "top", "9": "none"}}
    column = tidied(as_table(pd.DataFrame({"x": [1, 2.5, 3, 4, 5]})), [entry]).table.column("x")
    assert [column.text(row) for row in range(5)] == ["2.5", "2.5", "high", "", "top"]
    assert column.levels == ("2.5", "high", "top")
