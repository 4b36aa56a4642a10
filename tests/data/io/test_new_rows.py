"""Which sheet is predicted, and what is read for it."""

import numpy as np
import pytest

from learnerapp import Session
from learnerapp.data.io import workbooks
from learnerapp.data.io.new_rows import read_new_rows
from learnerapp.data.io.options import ReadOptions
from learnerapp.study.external_rows import needs_for_predicting
from tests.api.test_steps import SUMMED, firms, mixes, workbook


@pytest.mark.parametrize("key", ["firm", "company"])
def test_the_firms_are_predicted_and_their_bills_are_read_once(tmp_path, monkeypatch, key):
    (old, old_bills), (new, new_bills) = firms(1, 0), firms(100, 1)
    old, new = (frame.assign(staff=np.arange(30) % 7 + 0.5) for frame in (old, new))
    first = workbook(tmp_path / "1.xlsx", firms=old, bills=old_bills)
    with Session(first, "credit", steps=[{"step": "join", "sheet": "bills", "on": "firm", "steps": SUMMED}]) as session:
        needs = needs_for_predicting([session.study])
    new = new.drop(columns="credit").rename(columns={"firm": key})
    second = workbook(tmp_path / "2.xlsx", bills=new_bills, unused=new_bills, firms=new)
    sheets, original = [], workbooks.read_workbook

    def counted(*arguments):
        reading = original(*arguments)
        sheets.append(reading.table.sheet)
        return reading

    monkeypatch.setattr(workbooks, "read_workbook", counted)
    reading = read_new_rows(second, ReadOptions(), needs)
    assert (reading.table.sheet, len(reading.lookups["bills"])) == ("firms", 600)
    read_new_rows(second, ReadOptions(sheet="firms"), needs, lookups=reading.lookups)
    assert sheets.count("bills") == 1


def test_test_rows_find_their_response_in_a_table_that_is_given():
    def parts(first, seed):
        frame = mixes(30, seed).assign(id=[f"M{n}" for n in range(first, first + 30)])
        return frame.drop(columns="strength"), frame[["id", "strength"]]

    (old, old_labels), (new, new_labels) = parts(0, 0), parts(100, 1)
    steps = [{"step": "join", "file": old_labels, "on": "id"}]
    with Session(old, "strength", steps=steps) as session:
        [name] = [step.other_name for step in session.study.steps if step.id == "join"]
        assert not needs_for_predicting([session.study]).replay.joins
    with Session(old, "strength", steps=steps, test=new, lookups={name: new_labels[::-1]}) as session:
        np.testing.assert_allclose(session.study.test_sets[0].source.y, new_labels.strength)
