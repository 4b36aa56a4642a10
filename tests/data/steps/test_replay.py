"""Whatever the steps, a model sees in the training table's rows just what it was trained on."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from learnerapp.api.inputs import as_steps, as_table
from learnerapp.common.errors import InputError
from learnerapp.data.dataset import variable_of
from learnerapp.data.matching import read_as, typed_row
from learnerapp.data.steps.base import Effect, run_steps
from learnerapp.data.steps.recording import make_replay
from learnerapp.data.steps.replay import Needs, NewRows
from learnerapp.data.table import Kind

ROWS = 40


def raw_frame(random):
    frame = pd.DataFrame(random.integers(1, 9, (ROWS, 3)).astype(float), columns=["a", "b", "c"])
    frame = frame.mask(random.random(frame.shape) < 0.15)
    frame["kind"] = random.choice(["p", "q", "r", None], ROWS)
    return frame.assign(key=[f"K{n % 10}" for n in range(ROWS)], when=[f"t{n // 10}" for n in range(ROWS)])


def random_step(random, table):
    def pick(options):
        return options[random.integers(len(options))]

    numbers = [column.name for column in table.columns if column.kind is Kind.NUMBER] or ["a"]
    x, y, any_name = pick(numbers), pick(numbers), pick([n for n in table.names if n != "key"] or ["a"])
    name = pick(["a", "b", "u", "v", "A"])
    other = pd.DataFrame({"code": [f"K{n}" for n in range(10)], pick(["w", "a", "u"]): np.arange(10.0) * 3})
    bills = pd.DataFrame({"key": [f"K{n % 10}" for n in range(30)], "bill": np.arange(30.0) % 7})
    summed = [
        {"step": "filter", "keep": "[bill] > 0"},
        {"step": "aggregate", "by": "key", "columns": {"bill": ["sum", "count"]}},
    ]
    formula = pick([f"[{x}] * 3 + 20", f"[{x}] / ([{y}] - 2)", f"IF(ISBLANK([{x}]), 1, [{y}])", f'[{any_name}] & "z"'])
    return pick(
        [
            *[{"step": "formula", "name": name, "formula": formula}] * 3,
            {"step": "filter", "keep": pick([f"[{x}] > 2", f"[{x}] < 7", '[kind] <> "p"', '[key] <> "K3"'])},
            {"step": "blanks", "columns": [any_name], "means": pick([0, 2])},
            {
                "step": "recode",
                "columns": [x],
                "map": pick([{"2": None}, {"3": "4"}, {"1": "3"}, {"1": "2", "2": "1"}]),
            },
            {
                "step": "recode",
                "columns": ["kind"],
                "map": pick([{"p": "s"}, {"q": "p"}, {"p": "1", "q": "2", "r": "3"}]),
            },
            {"step": "rename", "map": pick([{any_name: name}, {x: y, y: x}])},
            {"step": "drop", "columns": [any_name]},
            {"step": "retype", "columns": [x], "type": "category"},
            {"step": "join", "file": other, "on": "key", "other_on": "code"},
            {"step": "join", "file": bills, "on": "key", "steps": summed},
            pick(
                [
                    {"step": "aggregate", "by": "key", "columns": {x: ["mean", "count"], y: ["max"]}},
                    {"step": "pivot", "index": "key", "names": "when", "values": x},
                ]
            ),
        ]
    )


def random_case(seed):
    random = np.random.default_rng(seed)
    table = source = as_table(raw_frame(random))
    steps, count = (), random.integers(1, 8)
    while len(steps) < count:
        try:
            result, bound = run_steps(table, as_steps([random_step(random, table)]))
        except InputError:
            continue
        if len(result) >= 5:
            table, steps = result, steps + bound
    names = random.permutation(table.names)[: random.integers(1, len(table.names) + 1)].tolist()
    wanted = tuple(variable_of(table.column(name)) for name in names)
    return random, source, steps, table, Needs(make_replay(source, steps, names), wanted, ())


def values(table, needs):
    return np.column_stack([read_as(table.column(v.name), v)[0] for v in needs.predictors])


def replayed(needs, table, **known):
    done = needs.replay.run(NewRows(table, **known), needs.predictors)
    assert len(done.table) == len(done.shown) == len(done.kept)
    return done, values(done.table, needs)


def shuffled(random, table):
    return replace(table, columns=tuple(table.columns[at] for at in random.permutation(len(table.columns))))


@pytest.mark.parametrize("first", range(0, 400, 100))
def test_the_raw_table_gives_the_training_values_and_loses_no_row(first):
    for seed in range(first, first + 100):
        random, source, steps, table, needs = random_case(seed)
        expected, about = values(table, needs), (seed, [step.describe() for step in steps])
        done, found = replayed(needs, shuffled(random, source))
        if any(step.effect is Effect.RESHAPE for step in steps):
            keys = [done.table.column("key").text(row) for row in range(len(done.table))] if "key" in done.table else []
            assert set(keys) == set(source.column("key").levels), about
            rows = [keys.index(table.column("key").text(row)) for row in range(len(table))]
            if len(keys) == len(set(keys)):
                np.testing.assert_array_equal(found[rows], expected, about)
            continue
        rows = table.row_numbers() - 1
        assert len(found) == ROWS and done.kept[rows].all(), about
        np.testing.assert_array_equal(found[rows], expected, about)
        for at in random.integers(len(rows), size=3):
            np.testing.assert_array_equal(replayed(needs, source.take(rows[[at]]))[1], expected[[at]], about)
            asked, finished = needs.typed
            raw = {name: source.column(name).text(rows[at]) for name in source.names}
            made = {name: table.column(name).text(at) for name in table.names}
            typed = typed_row(asked, made if finished else made | raw)
            if not finished and all(v.name in source or v in needs.predictors for v in asked):
                np.testing.assert_allclose(
                    replayed(needs, typed, finished=False)[1], expected[[at]], err_msg=str(about)
                )


@pytest.mark.parametrize("first", range(0, 400, 100))
def test_the_tidied_table_is_taken_as_it_is(first):
    for seed in range(first, first + 100):
        random, source, steps, table, needs = random_case(seed)
        expected, about = values(table, needs), (seed, [step.describe() for step in steps])
        for rows in (np.arange(len(table)), random.integers(len(table), size=1)):
            given = shuffled(random, table.take(rows))
            done, found = replayed(needs, given, finished=True)
            np.testing.assert_array_equal(found, expected[rows], about)
            assert done.kept.all(), about
            # Unaided, it is right wherever a name shows it, and otherwise right or outspoken.
            try:
                done, found = replayed(needs, given)
            except InputError:
                assert set(table.names) <= set(source.names), about
                continue
            if not np.array_equal(found, expected[rows], equal_nan=True):
                assert set(table.names) <= set(source.names), about
                assert "steps-redone" in [notice.id for notice in done.notices] and needs.in_doubt(given), about


def needs_of(frame, steps, names):
    source = as_table(frame)
    table, bound = run_steps(source, as_steps(steps))
    return Needs(make_replay(source, bound, names), tuple(variable_of(table.column(name)) for name in names), ())


BILLS = pd.DataFrame({"firm": list("AABBC"), "amount": [1.0, 2, 3, 4, 5], "state": ["ok", "ok", "void", "void", "ok"]})
SUMMED = [
    {"step": "filter", "keep": '[state] = "ok"'},
    {"step": "aggregate", "by": "firm", "columns": {"amount": ["sum", "max"]}},
]


def test_a_group_whose_rows_are_all_filtered_out_stays_with_a_note():
    needs = needs_of(BILLS, SUMMED, ["amount_sum"])
    done, found = replayed(needs, as_table(BILLS))
    np.testing.assert_array_equal(found[:, 0], [3, np.nan, 5])
    assert [(f.note.id, f.where.tolist()) for f in done.findings] == [("filtered-group", [False, True, False])]
    done, found = replayed(needs, as_table(BILLS[2:4]))
    assert done.shown.column("firm").text(0) == "B" and np.isnan(found).all()


def test_rows_are_counted_as_an_earlier_aggregation_left_them():
    steps = [
        {"step": "aggregate", "by": ["firm", "state"], "columns": {"amount": "sum"}},
        {"step": "aggregate", "by": "firm", "columns": {"state": "count"}},
    ]
    assert replayed(needs_of(BILLS, steps, ["state_count"]), as_table(BILLS))[1].tolist() == [[1], [1], [1]]


def test_a_summed_table_that_lacks_one_sum_lacks_only_that():
    needs = needs_of(BILLS, SUMMED, ["amount_sum", "amount_max"])
    assert needs.lacking(NewRows(as_table(pd.DataFrame({"firm": ["A"], "amount_sum": [3.0]})))) == {
        "amount_max": ("amount_max",)
    }


def test_one_typed_row_is_raw_unless_a_join_stands_between():
    sizes = pd.DataFrame({"firm": list("ABC"), "size": [1.0, 2, 3]})
    steps = [
        {"step": "join", "file": sizes, "on": "firm"},
        {"step": "formula", "name": "log", "formula": "LN([amount])"},
        {"step": "formula", "name": "share", "formula": "[amount] / [size]"},
    ]
    asked, finished = needs_of(BILLS, steps, ["log", "share", "state"]).typed
    assert ([variable.name for variable in asked], finished) == (["amount", "share", "state"], False)
