from dataclasses import replace

import numpy as np
import pytest
from sklearn import metrics

from learnerapp.common.errors import InputError
from learnerapp.data.dataset import UNSEEN
from learnerapp.data.splits.split import Method
from learnerapp.learn.metrics.evaluation import evaluate
from learnerapp.learn.results import predictions_on
from learnerapp.plots.specs.marks import Bundle, Line, Marker, Points
from learnerapp.plots.specs.overlays import _EVERY
from learnerapp.study.sets import ExternalTable
from tests.plots.specs.studies import SKIPPED, build, make_study, marks_of

TWO, THREE = make_study(2), make_study(3)


def validated(study):
    return study.cards[0].result.validation.predictions


def with_test_file(study, truth):
    rows, card = np.arange(len(truth)), study.cards[0]
    file = replace(study.dataset.take(rows), y=np.array(truth, float), table_rows=rows)
    file.x[0, 4] = UNSEEN
    test = evaluate(predictions_on(file, rows, np.eye(3)[rows % 3], validated(study).decision))
    return replace(study, test_files=(ExternalTable("new", None, file),), cards=(replace(card, tests={"new": test}),))


@pytest.mark.parametrize(("show", "normalize"), [("counts", None), ("true", "true"), ("predicted", "pred")])
def test_confusion_matches_scikit_learn(show, normalize):
    predictions = validated(THREE)
    expected = metrics.confusion_matrix(predictions.truth, predictions.predicted, normalize=normalize)
    assert build("confusion", THREE, show=show).marks[0].values == pytest.approx(expected)


def test_the_side_columns_are_recall_and_the_bottom_rows_precision():
    predictions = validated(THREE)
    precision, recall, *_rest = metrics.precision_recall_fscore_support(predictions.truth, predictions.predicted)
    by_true, by_predicted = build("confusion", THREE, show="true"), build("confusion", THREE, show="predicted")
    assert by_true.marks[1].values == pytest.approx(np.c_[recall, 1 - recall])
    assert by_predicted.marks[1].values == pytest.approx(np.array([precision, 1 - precision]))
    assert by_true.x.categories[-2:] + by_predicted.y.categories[-2:] == ("TPR", "FNR", "PPV", "FDR")


def test_an_unseen_class_gets_a_row_and_a_series_of_its_own():
    study = with_test_file(THREE, [0, 1, 2, UNSEEN, UNSEEN, 0])
    chart = build("confusion", study, on_test=True, show="true")
    assert chart.y.categories[-1] == "(not in training)"
    assert chart.marks[0].values[-1].tolist() == [0.5, 0.5, 0]
    assert chart.marks[1].values[-1].tolist() == [0, 1]
    scatter = build("scatter", study, on_test=True, x="Site")
    assert scatter.x.categories[-1] == "(not in training)"
    assert [m.rows.tolist() for m in scatter.marks if m.name == "(not in training)"] == [[], [3, 4]]


def test_repeats_are_explained():
    study = make_study(3, repeats=3)
    assert "3 repeats" in build("confusion", study).footnote
    scatter = build("scatter", study)
    assert sum(len(mark.x) for mark in scatter.marks) == len(study.problem.split.rows)
    assert "first repeat" in scatter.footnote


def test_the_area_under_each_drawn_curve_is_the_one_in_the_legend():
    predictions = validated(TWO)
    for id, score in (("roc", metrics.roc_auc_score), ("precision-recall", metrics.average_precision_score)):
        (line,) = marks_of(build(id, TWO, card=0), Line)
        expected = score(predictions.truth == 0, predictions.scores[:, 0])
        assert np.trapezoid(line.y, line.x) == pytest.approx(expected)
        assert f" {expected:.3f} (" in line.note


def test_each_stop_of_the_marker_is_where_its_threshold_puts_the_model():
    predictions = validated(TWO)
    (marker,) = marks_of(build("roc", TWO), Marker)
    for x, y, threshold in zip(marker.x, marker.y, marker.values, strict=True):
        found = replace(predictions.decision, threshold=threshold).predict(predictions.scores) == 0
        assert (x, y) == pytest.approx((found[predictions.truth == 1].mean(), found[predictions.truth == 0].mean()))


def test_the_threshold_cannot_be_dragged_on_test_rows_another_class_or_many_classes():
    others = [build("roc", TWO, on_test=True), build("roc", TWO, **{"class": "Class 2"}), build("roc", THREE)]
    assert not any(marks_of(chart, Marker) for chart in [*others, build("roc", TWO, overlay=True)])


def test_of_very_many_classes_one_is_drawn_unless_all_are_asked_for():
    study = make_study(51, rows=1020, models=("fine-tree",))
    assert len(marks_of(chart := build("roc", study), Line)) == 1
    assert "against the rest" in chart.subtitle
    assert len(marks_of(build("roc", study, **{"class": _EVERY.id}), Line)) == 51


def test_the_overlay_has_a_curve_for_each_model():
    assert [line.name for line in marks_of(build("roc", THREE, overlay=True), Line)] == [c.title for c in THREE.cards]


def test_curves_name_absent_classes_and_warn_under_leave_one_out():
    assert "Class 3" in build("roc", with_test_file(THREE, [0, 1, 0, 1]), on_test=True).footnote
    with pytest.raises(InputError, match="inside and outside"):
        build("roc", with_test_file(THREE, [0, 0, 0]), on_test=True)
    split = replace(TWO.problem.split, method=Method.LEAVE_ONE_OUT)
    assert "Leave-one-out" in build("roc", replace(TWO, problem_or_none=replace(TWO.problem, split=split))).footnote


def test_crosses_are_exactly_the_mistakes_and_test_rows_stay_hidden():
    predictions, chart = validated(THREE), build("scatter", THREE)
    drawn = [mark for mark in marks_of(chart, Points) if len(mark.x)]
    crosses = np.concatenate([mark.rows for mark in drawn if mark.symbol == "cross"])
    assert set(crosses) == set(predictions.rows[predictions.truth != predictions.predicted] + SKIPPED)
    for mark in drawn:
        np.testing.assert_array_equal(mark.x, THREE.table.column(chart.x.label).values[mark.rows])
    assert "missing value: 1" in chart.footnote
    data = np.concatenate([mark.rows for mark in build("scatter", THREE, show="data").marks])
    assert set(data) == set(THREE.problem.split.rows + SKIPPED)


def test_parallel_coordinates_scale_each_predictor_and_say_when_they_sample():
    lines = np.vstack([mark.y for mark in marks_of(build("parallel", THREE, scaling="z-score"), Bundle)])
    assert np.nanstd(lines, axis=0, ddof=1) == pytest.approx(1)
    large = build("parallel", make_study(3, 3000, models=()))
    assert f"{sum(len(mark.y) for mark in large.marks)} of the 2400 rows" in large.footnote
