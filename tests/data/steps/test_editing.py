"""What the window's step dialogs and menus rest on."""

import numpy as np
import pandas as pd
import pytest

from learnerapp.common.errors import InputError
from learnerapp.data.browsing import rows_in_view
from learnerapp.data.io.frames import from_frame
from learnerapp.data.steps.aggregate import Aggregate
from learnerapp.data.steps.edits import adding, moving, replacing
from learnerapp.data.steps.fields import condition_like, fields_of, make_step
from learnerapp.data.steps.guesses import Hints, completed
from learnerapp.data.steps.join import Join
from learnerapp.data.steps.numbers import Numbers
from learnerapp.data.steps.rows import Exclude, Filter

_random = np.random.default_rng(0)
CELLS = pd.DataFrame(
    {
        "a [b]": _random.choice([0.1, -2.5e-9, 3, 1e22, np.nan], 60),
        "label": _random.choice(["x", 'say "x"', "“引”", "it's", "01", "1", "2024-01-01", None], 60),
        "day": pd.to_datetime(_random.choice(["2024-02-29 00:00", "2024-02-29 10:30", "1999-01-01 00:00", None], 60)),
    }
)


@pytest.mark.parametrize("name", CELLS)
def test_keeping_and_removing_the_rows_like_a_cell_split_the_table(name):
    table, cells = from_frame(CELLS), CELLS[name]
    for row in cells.drop_duplicates().index:
        alike = cells.isna() if pd.isna(cells[row]) else cells == cells[row]
        for equal in (True, False):
            kept = Filter(condition_like(table.column(name), row, equal)).bound(table).apply(table)
            assert kept.row_numbers().tolist() == (np.flatnonzero(alike == equal) + 1).tolist()


def test_sorting_and_searching():
    table = from_frame(CELLS)
    expected = CELLS[CELLS.day.dt.month == 2].sort_values("a [b]", ascending=False, kind="stable")
    assert rows_in_view(table, "2024-02", "a [b]", True).tolist() == expected.index.tolist()
    assert rows_in_view(table, "1E22", "", False).tolist() == np.flatnonzero(CELLS["a [b]"] == 1e22).tolist()


def test_row_numbers_are_typed_as_runs():
    table = from_frame(CELLS)
    step = make_step(Exclude, {"rows": "９，3 - 5; 4 1"}, table)
    assert (step.rows.tolist(), fields_of(step)) == ([1, 3, 4, 5, 9], {"rows": "1, 3-5, 9"})
    for text in ("", "x", "1-", "0", "1-99999999999999"):
        with pytest.raises(InputError):
            make_step(Exclude, {"rows": text}, table).apply(table)


def test_no_edit_makes_excluded_numbers_stand_for_other_rows():
    keep, summed, exclude = Filter("1"), Aggregate(("label",), {}), Exclude(np.array([2]))
    assert replacing(keep)((keep, exclude)) == (exclude,)
    for edit in (replacing(keep), replacing(summed), moving(exclude, -1), adding(Exclude(np.array([1])), (keep,))):
        with pytest.raises(InputError, match="other rows"):
            edit((keep, summed, exclude))


def test_a_key_of_two_columns_and_a_unit_are_guessed():
    keys = pd.DataFrame({"year": [2020, 2021, 2022] * 10, "firm": np.repeat([f"F{n}" for n in range(10)], 3)})
    ours, theirs = (
        from_frame(keys.assign(mass=["2 kg", "3 kg", "500 g"] * 10)),
        from_frame(keys[::-1].assign(n=range(30))),
    )
    fields = completed(Join, ours, {"prepared": theirs}, Hints())
    assert fields["on"] == fields["other_on"] == ("firm", "year")
    assert completed(Numbers, ours, {}, Hints(("mass",)))["unit"] == "kg"
