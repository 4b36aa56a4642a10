"""Each table step on a million rows against the same operation in pandas, and the checks on tables of every shape."""

import time

import numpy as np
import pandas as pd

from learnerapp.api.inputs import as_steps, choose_columns
from learnerapp.data.assembly import make_problem
from learnerapp.data.checks.examination import examine
from learnerapp.data.io.frames import from_frame
from learnerapp.data.steps.base import run_steps
from tests.benchmarks import tables
from tests.benchmarks.page import both, verdict

_ROWS, _MOST = 1_000_000, 2
_INSTANT = 0.002
"""Seconds. Below this, a ratio says nothing."""
_SHAPES = {
    "200 x 5,000": (lambda tenth, seed: tables.classification(200, 5_000 // tenth, seed)),
    "100,000 x 50": (lambda tenth, seed: tables.regression(100_000 // tenth, 50, seed)),
    "1,000,000 x 10": (lambda tenth, seed: tables.classification(_ROWS // tenth, 10, seed)),
    "400 classes, 100,000 x 20": (lambda tenth, seed: tables.many_classes(100_000 // tenth, 20, seed)),
    "Up to 2,000 levels, 100,000 x 15": (lambda tenth, seed: tables.many_levels(100_000 // tenth, 15, seed)),
}


def rows(bench):
    for name, table, entry, theirs in cases(_ROWS, bench.seed):
        steps = as_steps([entry])
        ours, theirs = seconds(run_steps, table, steps), seconds(theirs)
        is_met = ours <= max(_MOST * theirs, _INSTANT)
        yield {
            "Step": name,
            "CPU ms, Learner / pandas": both(1000 * ours, 1000 * theirs, "{:.0f}".format),
            "Times as long": "" if ours < _INSTANT else f"{ours / theirs:.1f}x",
            "Target": verdict(f"at most {_MOST}x", is_met) if len(table) == _ROWS else "",
        }
    for name, make in _SHAPES.items():
        (checks, problem), tenth = (_examining(make(tenth, bench.seed)) for tenth in (1, 10))
        yield {
            "Table": name,
            "All checks, CPU seconds": f"{checks:.2f}",
            "Dataset, folds and notices": f"{problem:.2f}",
            "Growth from a tenth of the size": f"{(checks + problem) / sum(tenth):.0f}x",
        }


def cases(count, seed):
    """Each has a name, a table, a step, and a function that does the same to the table as pandas would read it."""
    frame, random = tables.sales(count, seed), np.random.default_rng(seed)
    table, numbers = from_frame(frame), ["price", "amount", "cost"]
    firms = pd.DataFrame({"firm": np.arange(count // 10), "staff": random.random(count // 10)})
    towns = pd.DataFrame({"town": frame["town"].dropna().unique()}).assign(area=lambda own: np.arange(len(own)) / 7)
    picked, renamed = np.arange(1, count, 1000), {"town 1": "town 2", "town 3": "north"}
    wide = pd.DataFrame(random.random((count // 1000, 1000))).add_prefix("s").rename("gene {}".format).reset_index()

    def step(id, **fields):
        return {"step": id, **fields}

    def formula(text):
        return step("formula", name="new", formula=text)

    def detected():
        values = pd.to_numeric(frame["lead"], errors="coerce")
        return values.mask(frame["lead"] == "<LOD", values.min() / 2)

    def grouped(*statistics):
        return (
            step("aggregate", by="firm", columns=dict.fromkeys(numbers, statistics)),
            lambda: frame.groupby("firm")[numbers].agg([{"sd": "std"}.get(each, each) for each in statistics]),
        )

    on_sales = {
        "Formula, arithmetic": (
            formula("LN([price]) * [amount] / [cost]"),
            lambda: np.log(frame["price"]) * frame["amount"] / frame["cost"],
        ),
        "Formula, IF": (
            formula("IF([price] > 2, [amount], [cost])"),
            lambda: frame["amount"].where(frame["price"] > 2, frame["cost"]).mask(frame["price"].isna()),
        ),
        "Formula, SUM": (formula("SUM([price]:[cost])"), lambda: frame[numbers].sum(axis=1, min_count=1)),
        "Formula, LEFT": (formula("LEFT([town], 6)"), lambda: frame["town"].str[:6]),
        "Formula, MONTH": (formula("MONTH([day])"), lambda: frame["day"].dt.month),
        "Filter": (step("filter", keep="[price] > 1"), lambda: frame[frame["price"] > 1]),
        "Exclude": (step("exclude", rows=picked), lambda: frame.drop(index=picked - 1)),
        "Blanks": (step("blanks", columns=numbers, means=0), lambda: frame[numbers].fillna(0)),
        "Fill down": (step("fill_down", columns=numbers), lambda: frame[numbers].ffill()),
        "Recode labels": (step("recode", columns="town", map=renamed), lambda: frame["town"].replace(renamed)),
        "Recode a number": (step("recode", columns="firm", map={7: None}), lambda: frame["firm"].replace(7, np.nan)),
        "Read as numbers": (
            step("numbers", columns="mass", unit="kg"),
            lambda: frame["mass"].str.removesuffix(" kg").astype(float),
        ),
        "Not detected": (step("not_detected", columns="lead"), detected),
        "Rename": (step("rename", map={"cost": "outlay"}), lambda: frame.rename(columns={"cost": "outlay"})),
        "Delete columns": (step("drop", columns="cost"), lambda: frame.drop(columns="cost")),
        "Change type": (
            step("retype", columns="quarter", type="category"),
            lambda: frame["quarter"].astype("category"),
        ),
        "Join on a number": (step("join", file=firms, on="firm"), lambda: frame.merge(firms, "left", "firm")),
        "Join on a label": (step("join", file=towns, on="town"), lambda: frame.merge(towns, "left", "town")),
        "Append": (step("append", file=table), lambda: pd.concat([frame, frame], keys=["a", "b"])),
        "Aggregate: sum, mean, SD": grouped("sum", "mean", "sd"),
        "Aggregate: median": grouped("median"),
        "Pivot": (
            step("pivot", index="firm", names="quarter", values="price"),
            lambda: frame.pivot(index="firm", columns="quarter", values="price"),
        ),
    }
    yield from ((name, table, *case) for name, case in on_sales.items())
    # A million rows cannot become columns.
    yield "Transpose, 1,000 x 1,000", from_frame(wide), step("transpose"), lambda: wide.set_index("index").T.copy()


def seconds(work, *arguments):
    """The least CPU time of three runs."""
    times = []
    for _ in range(3):
        started = time.process_time()
        work(*arguments)
        times.append(time.process_time() - started)
    return min(times)


def _examining(frame):
    table = from_frame(frame)
    found = examine(table, choose=choose_columns)
    return seconds(examine, table, (), None, choose_columns), seconds(make_problem, found.table, found.setup)
