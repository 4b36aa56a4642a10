"""Several test sets, and held-out predictions row by row, against least squares fitted here."""

import numpy as np
import pandas as pd
import pytest

from learnerapp import Session
from learnerapp.common.errors import InputError


def mixes(rows, seed=0):
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"a": random.normal(size=rows), "b": random.normal(size=rows)})
    return frame.assign(y=2 * frame.a - frame.b + seed + random.normal(size=rows))


def least_squares(training, rows):
    design = [np.column_stack([np.ones(len(each)), each.a, each.b]) for each in (training, rows)]
    return design[1] @ np.linalg.lstsq(design[0], training.y)[0]


def test_a_share_and_named_tables_are_scored_saved_and_retrained_on(tmp_path):
    frame, north, south = mixes(50), mixes(12, 1), mixes(9, 2).assign(tag=list("abcdefghi"))
    south.loc[4, "y"] = np.nan
    with Session(frame, "y", test=[0.2, {"north": north}], jobs=1) as session:
        (number,) = session.train("linear").index
        session.test()
        before = session.study.card(number)
        session.add_test_set(south, "南 {0}", retrain=False)
        after = session.study.card(number)
        assert (after.result, after.tests) == (before.result, before.tests)
        for table, name, cause in ((north, "again", "already"), (mixes(5, 3), "North", "taken")):
            with pytest.raises(InputError, match=cause):
                session.add_test_set(table, name)
        with pytest.raises(InputError, match="not been tested"):
            session.held_out(number, "南 {0}")
        scores, roles = session.test(number).iloc[0], session.held_out(number)["set"]
        training = frame[roles == "validation"]
        tested = {"test": frame[roles == "test"], "north": north, "南 {0}": south.dropna()}
        assert session.test_sets == list(tested)
        for name, rows in tested.items():
            expected, saved = least_squares(training, rows), session.held_out(number, name)
            assert saved.predicted_y.to_numpy() == pytest.approx(expected)
            assert scores["mae_test" + f"_{name}" * (name != "test")] == pytest.approx(np.abs(expected - rows.y).mean())
        assert (saved.tag.tolist(), saved.row.tolist()) == (list("abcdfghi"), [1, 2, 3, 4, 6, 7, 8, 9])
        final = session.predict(south, number).predicted_y.to_numpy()
        assert final == pytest.approx(least_squares(pd.concat([frame, north]), south))
        session.save(tmp_path / "sets.lsession")
        with Session.open(tmp_path / "sets.lsession", jobs=1) as opened:
            pd.testing.assert_frame_equal(opened.results(), session.results())
            assert [file.in_final for file in opened.study.test_files] == [True, False]
        session.remove_test_set("north")
        assert list(session.study.card(number).tests) == ["test", "南 {0}"]
        assert session.predict(south, number).predicted_y.to_numpy() == pytest.approx(least_squares(frame, south))


@pytest.mark.parametrize("scheme", ["repeated:3x2", "holdout:0.25", "group:site", "time:day", "loo"])
def test_each_held_out_row_is_predicted_from_the_rows_that_its_fold_learned_from(scheme):
    frame = mixes(36).assign(site=np.arange(36) % 6, day=np.random.default_rng(1).permutation(36), fold="mine")
    frame.loc[5, "y"] = np.nan
    with Session(frame, "y", predictors=["a", "b"], validation=scheme, checks=False, jobs=1) as session:
        results = session.train("linear")
        saved = session.held_out(results.index[0])
    assert set(saved.fold) == {"mine"}
    assert np.abs(saved.predicted_y - saved.y).mean() == pytest.approx(results.mae.iloc[0])
    repeats = [part for _repeat, part in saved.groupby("repeat")] if "repeat" in saved else [saved]
    assert len(repeats) == 1 + scheme.startswith("repeated")
    for part in repeats:
        assert part.a.tolist() == frame.a.tolist()
        assert part.fold_2.isna().equals(part.predicted_y.isna()) and np.isnan(part.fold_2.iloc[5])
        assert part.fold_2.min() == 1
        for fold, rows in part.groupby("fold_2"):
            training = part[part.day < rows.day.min() if scheme == "time:day" else part.fold_2 != fold].dropna(
                subset="y"
            )
            assert rows.predicted_y.to_numpy() == pytest.approx(least_squares(training, rows))
            assert scheme != "group:site" or set(rows.site).isdisjoint(training.site)
