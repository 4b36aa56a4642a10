import pickle

import numpy as np
import pytest

from learnerapp.common.errors import InputError
from learnerapp.data.dataset import UNSEEN, Variable
from learnerapp.data.fingerprints import fingerprints, training_row_notices
from learnerapp.data.io.new_rows import read_new_rows
from learnerapp.data.io.options import ReadOptions
from learnerapp.data.matching import align, match_columns, typed_row
from learnerapp.data.steps.replay import Needs, Replay
from learnerapp.data.table import Kind
from tests.data.tables import ids, parse, said, study_of, table_of

PREDICTORS = (Variable("Temp", Kind.NUMBER, (), 20, 30), Variable("Site", Kind.CATEGORY, ("East", "West"), 0, 1))
RESPONSE = Variable("y", Kind.CATEGORY, ("1", "2"))


def aligned(text, **options):
    return align(parse(text), PREDICTORS, RESPONSE, **options)


def test_columns_are_matched_by_name_and_then_ignoring_case():
    result = aligned("extra,SITE,temp\n9,West,25\n9,East,21\n")
    assert result.x.tolist() == [[25, 1], [21, 0]]
    assert (result.y, dict(result.notes), result.notices) == (None, {}, ())
    table = table_of(t=[1], AB=[1], Ab=[1])
    assert match_columns(["T", "t", "ab"], table) == {"T": None, "t": "t", "ab": None}


def test_a_missing_column_is_refused_unless_it_is_mapped():
    with pytest.raises(InputError, match="does not have: Temp") as caught:
        aligned("T,Site\n25,West\n")
    assert caught.value.message.id == "missing-columns"
    assert aligned("T,Site\n25,West\n", mapping={"Temp": "T"}).x.tolist() == [[25, 1]]


def test_only_the_odd_rows_are_noted():
    result = aligned("Temp,Site\n25,West\n--,West\nwarm,East\n,East\n298,North\n32,west\n22,?\n")
    expected = [[25, 1], [np.nan, 1], [np.nan, 0], [np.nan, 0], [298, UNSEEN], [32, 1], [22, np.nan]]
    np.testing.assert_array_equal(result.x, expected)
    notes = pickle.loads(pickle.dumps(result.notes))
    assert {row: ids(found) for row, found in notes.items()} == {
        1: ["unreadable-cell"],
        2: ["unreadable-cell"],
        3: ["gap"],
        4: ["out-of-range", "unseen-category"],
        5: ["respelled-category"],
        6: ["unreadable-cell"],
    }
    assert said(notes[4], "out-of-range") == "“Temp” is 298, far outside the training range of 20 to 30."
    assert notes.get(0) is None


@pytest.mark.parametrize(("cell", "value"), [("--", np.nan), ("<21", 21), ("025", 25), ("2500%", 25)])
def test_one_row_is_read_with_the_training_types(cell, value):
    np.testing.assert_array_equal(aligned(f"Temp,Site\n{cell},East\n").x, [[value, 0]])
    row = typed_row(PREDICTORS, {"Temp": f" {cell}", "Site": "East"})
    np.testing.assert_array_equal(align(row, PREDICTORS, RESPONSE).x, [[value, 0]])


@pytest.mark.parametrize(
    ("levels", "cell", "code"),
    [
        (("007", "012"), "12", 1),
        (("1.0", "2.0"), "2", 1),
        (("false", "true"), "TRUE", 1),
        (("+", "--"), "--", 1),
        (("None", "Some"), "None", 0),
        (("AA", "Aa"), "aa", UNSEEN),
        (("110101199003077777", "5"), "110101199003077778", UNSEEN),
    ],
)
def test_labels_match_however_the_new_file_was_typed(levels, cell, code):
    result = align(parse(f"c,x\n{cell},1\n"), [Variable("c", Kind.CATEGORY, levels)], RESPONSE)
    assert result.x.tolist() == [[code]]


def test_dates_follow_the_training_order():
    table = parse("d,y\n" + "".join(f"03/{day}/2024,{day}.5\n" for day in range(10, 20)))
    dataset = study_of(table).dataset
    # As an older model file has it: with the order in the column alone.
    needs = Needs(Replay(), dataset.predictors, (dataset.response,))
    read = read_new_rows("d\n03/10/2024\n", ReadOptions(), needs).table
    for new in (read, parse("d\n45361\n"), typed_row(dataset.predictors, {"d": "3/10/2024"})):
        assert align(new, dataset.predictors, dataset.response).x[0] == dataset.x[0]


def test_the_response_is_read_where_it_is_present():
    result = aligned("Temp,Site,Y\n25,East,2.0\n25,East,\n25,East,3\n")
    np.testing.assert_array_equal(result.y, [1, np.nan, UNSEEN])
    assert ids(result.notices) == ["unscored-rows", "unseen-classes"]
    assert aligned("Temp,Site,y\n25,East,\n").y is None


def test_training_rows_are_recognized_after_a_spreadsheet_has_rounded_them():
    x = np.random.default_rng(0).normal(size=(50, 3))
    x[0, 0] = np.nan
    saved = np.array([[float(f"{value:.15g}") for value in row] for row in x])
    assert "30 of these 50" in str(training_row_notices(fingerprints(x[:30]), saved)[0])
    assert not training_row_notices(fingerprints(x), x[:, ::-1])
