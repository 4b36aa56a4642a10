"""Regression plots, comparisons, rankings, distributions, and charts as tables."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from learnerapp.common.errors import InputError
from learnerapp.data.table import Column, Kind
from learnerapp.learn.metrics.predictions import CorrectedMetrics
from learnerapp.learn.search import Plan, Search
from learnerapp.plots.specs.distribution import column_chart
from learnerapp.plots.specs.marks import Axis, Bars, Chart, Points
from learnerapp.plots.specs.ranking import ranking_chart
from learnerapp.plots.specs.tabulate import chart_table
from tests.plots.specs.studies import SKIPPED, build, make_study, marks_of

CLASSES, NUMBERS = make_study(3), make_study(0)


def test_regression_plots_show_each_rows_own_prediction():
    predictions = NUMBERS.cards[0].result.validation.predictions
    predicted = dict(zip(predictions.rows + SKIPPED, predictions.scores[:, 0], strict=True))
    points = build("predicted-actual", NUMBERS).marks[0]
    assert points.x.tolist() == NUMBERS.table.column("Yield").values[points.rows].tolist()
    assert points.y.tolist() == [predicted[row] for row in points.rows]
    assert build("residuals", NUMBERS).marks[0].y == pytest.approx(points.x - points.y)
    assert build("response", NUMBERS).marks[1].x.tolist() == (points.rows + 1).tolist()
    assert marks_of(build("residuals", NUMBERS, x=":histogram"), Bars)[0].values.sum() == len(predictions.rows)


def test_models_are_sorted_best_first_inside_their_intervals():
    for study, sign in ((CLASSES, -1), (NUMBERS, 1)):
        (bars,) = build("compare", replace(study, cards=study.cards[::-1])).marks
        assert bars.keys == ("2.1", "2.2", "2.3")
        assert (sign * np.diff(bars.values) > 0).all()
        assert ((bars.low < bars.values) & (bars.values < bars.high)).all()


def test_a_tuned_model_is_compared_by_its_corrected_score():
    card = CLASSES.cards[0]
    corrected = CorrectedMetrics(dict.fromkeys(card.result.validation.values, 0.4), 0.3, 0.5)
    tuned = replace(card, search=Search(Plan((), "accuracy"), card.recipe, corrected=corrected))
    study = replace(CLASSES, cards=(tuned, *CLASSES.cards[1:]))
    (bars,) = build("compare", study).marks
    assert (bars.keys[-1], bars.low[-1], bars.values[-1], bars.high[-1]) == ("2.1", 0.3, 0.4, 0.5)
    (bars,) = build("compare", study, metric="f1").marks
    assert bars.low[-1] < 0.4 < bars.high[-1] < card.result.validation.values["f1"]
    assert card.tests["test"].values["accuracy"] in build("compare", study, on_test=True).marks[0].values
    assert "optimistic" in build("confusion", study).footnote


def test_a_score_can_be_set_against_the_training_time():
    chart = build("compare", CLASSES, against="seconds")
    assert chart.marks[0].x.tolist() == [card.result.seconds for card in CLASSES.cards]
    assert chart.x.log


def test_rankings_follow_the_first_method_and_fade_what_is_not_kept():
    first, second = CLASSES.rankings
    names = [CLASSES.dataset.names[index] for index in first.order]
    chart = ranking_chart(CLASSES.dataset, CLASSES.rankings, 1, 3, names[:2], np.full(6, 0.8))
    assert chart.y.categories == chart.marks[1].keys == tuple(names[1:4])
    assert chart.marks[1].values == pytest.approx(second.scores[first.order[1:4]] / second.scores.max())
    assert chart.marks[0].faded.tolist() == [False, True, True]
    assert "80% of folds" in chart.marks[0].labels[0]
    assert "2 to 4 of 6" in chart.footnote
    assert ranking_chart(CLASSES.dataset, [first]).marks[0].values.tolist() == sorted(first.scores, reverse=True)


@given(st.lists(st.floats(-1e12, 1e12) | st.integers(-5, 5).map(float), min_size=1, max_size=60))
def test_a_histogram_counts_every_value_once(values):
    (bars,) = column_chart(Column("x", Kind.NUMBER, np.array([*values, np.nan]))).marks
    assert bars.values.sum() == len(values)
    assert len(bars.values) < 80


def test_whole_numbers_get_a_bar_each_and_classes_are_stacked():
    by = Column("kind", Kind.CATEGORY, np.array([0.0, 1, 1, 0]), ("a", "b"))
    lower, upper = column_chart(Column("x", Kind.NUMBER, np.array([1.0, 1, 2, 4])), by).marks
    assert lower.positions.tolist() == [1, 2, 3, 4]
    assert (lower.values.tolist(), upper.values.tolist()) == ([1, 0, 0, 1], [1, 1, 0, 0])
    assert upper.base.tolist() == lower.values.tolist()
    assert build("distribution", CLASSES).marks[0].captions == ("40 (33.3%)",) * 3
    with pytest.raises(InputError, match="no values"):
        column_chart(Column("x", Kind.NUMBER, np.full(3, np.nan)))


def test_a_charts_table_names_categories_and_counts_rows_from_one():
    points = Points(np.array([0.1, 0.9]), np.array([5.0, 6.0]), "A", rows=np.array([0, 7]))
    table = chart_table(Chart("T", Axis("Row", categories=("left", "right")), Axis("Mass"), (points,)))
    assert table.names == ("Series", "Row", "Mass", "Row_2")
    assert [column.text(1) for column in table.columns] == ["A", "right", "6", "8"]
