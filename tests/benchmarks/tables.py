"""The tables that are measured on."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import make_classification, make_friedman1

from learnerapp import Session
from tests.benchmarks.measuring import ROOT


def classification(rows, columns, seed, classes=3):
    informative = min(10, columns)
    x, y = make_classification(
        rows,
        columns,
        n_informative=informative,
        n_redundant=min(2, columns - informative),
        n_classes=classes,
        flip_y=0.05,
        random_state=seed,
    )
    return _frame(x, [f"class {label}" for label in y])


def regression(rows, columns, seed):
    x, y = make_friedman1(rows, max(columns, 5), noise=1.0, random_state=seed)
    return _frame(x[:, :columns], y)


def many_classes(rows, columns, seed, classes=400):
    random = np.random.default_rng(seed)
    labels = np.arange(rows) % classes
    x = random.normal(size=(classes, columns))[labels] + random.normal(size=(rows, columns))
    return _frame(x, [f"class {label}" for label in labels])


def many_levels(rows, columns, seed):
    """A regression on five numbers and on categories of 2,000, 1,000, 500 levels and so on, some of them rare."""
    random, frame = np.random.default_rng(seed), regression(rows, 5, seed)
    for index in range(columns - 5):
        levels = max(2000 >> index, 2)
        codes = (levels * random.random(rows) ** 2).astype(int)
        frame.insert(0, f"c{index}", [f"level {code}" for code in codes])
        frame["y"] += random.normal(size=levels)[codes]
    return frame


def sales(rows, seed):
    """Keys, labels, dates, units, results below a detection limit, and gaps."""
    random = np.random.default_rng(seed)
    order = random.permutation(rows)

    def gappy(values):
        return pd.Series(values).mask(random.random(rows) < 0.05)

    def one_of(texts):
        return np.array(texts, dtype=object)[random.integers(len(texts), size=rows)]

    return pd.DataFrame(
        {
            "firm": order // 10,
            "quarter": order % 10,
            "town": gappy(one_of([f"town {n}" for n in range(1000)])),
            "day": pd.Timestamp("2020-01-01") + pd.to_timedelta(random.integers(2000, size=rows), "D"),
            "mass": one_of([f"{n / 10} kg" for n in range(1, 1000)]),
            "lead": one_of([*["<LOD"] * 50, *(str(n / 100) for n in range(1, 1000))]),
            **{name: gappy(random.lognormal(size=rows).round(3) + 0.01) for name in ("price", "amount", "cost")},
        }
    )


def census():
    """The 1994 census table, or None where it is absent."""
    path = Path(os.environ.get("LEARNERAPP_TEST_DATA", ROOT.parent / "shared" / "data")) / "census1994_train.csv"
    return path if path.exists() else None


def write_with_folds(frame, folder, seed):
    """The table as a CSV file, and a file of the fold that Learner holds each row out in."""
    table, folds = folder / "table.csv", folder / "folds.npy"
    frame.to_csv(table, index=False)
    with Session(table, seed=seed) as session:
        np.save(folds, session.study.problem.split.held_in[0])
    return table, folds


def _frame(x, y):
    return pd.concat([pd.DataFrame(x).add_prefix("x"), pd.Series(y, name="y")], axis=1)
