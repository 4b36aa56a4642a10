"""Two models set against each other on one set of rows."""

import math
from collections.abc import Iterable

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.units import show_p
from learnerapp.data.splits.split import Method
from learnerapp.learn.metrics.base import Metric
from learnerapp.learn.metrics.pairs import TESTS, Difference, compare_pair
from learnerapp.learn.metrics.predictions import Evaluation
from learnerapp.learn.metrics.tally import distinct
from learnerapp.study.metric_choice import metric_name, paper_metrics
from learnerapp.study.scorecard import Cell, Grid
from learnerapp.study.sets import VALIDATION
from learnerapp.study.study import Card, Study


def compare_cards(
    study: Study, first: Card, second: Card, set_id: str = VALIDATION, metrics: Iterable[Metric] | None = None
) -> dict[Metric, Difference]:
    """By default in the metrics that a paper shows, as far as they say which model is better."""
    one, other = (evaluation_on(study, card, set_id).predictions for card in (first, second))
    usual = (metric for metric in paper_metrics(study) if metric.ideal is None)
    return {metric: compare_pair(one, other, metric, study.problem.seed) for metric in metrics or usual}


def pair_grid(study: Study, first: Card, second: Card, differences: dict[Metric, Difference]) -> Grid:
    headings = [Cell(_("Metric")), Cell(first.title), Cell(second.title)]
    headings += [Cell(_("Difference (95% interval)"), _("The first model's score minus the second's."))]
    grid = [[*headings, Cell("p"), Cell(_("Method"))]]
    for metric, found in differences.items():
        plain = _("Without the allowance for cross-validation: {p}").format(p=_p_text(found.p_plain))
        grid.append(
            [
                Cell(metric_name(study, metric), _(metric.help)),
                *(Cell(metric.show(value)) for value in (found.first, found.second)),
                Cell(metric.show_with(found.difference, (found.low, found.high))),
                Cell(_p_text(found.p), plain if found.variance_factor > 1 and not math.isnan(found.p) else ""),
                Cell("" if math.isnan(found.p) else _(TESTS[found.test])),
            ]
        )
    return grid


def pair_notes(
    study: Study, first: Card, second: Card, set_id: str, differences: dict[Metric, Difference]
) -> list[str]:
    predictions = evaluation_on(study, first, set_id).predictions
    notes = [
        _(
            "The tests are paired and two-sided, and do not allow for the number of models or metrics compared, "
            "so a p-value can be much smaller than in the comparison of all models."
        )
    ]
    if distinct(predictions.units) < len(predictions.rows):
        notes.append(_("The repeats of a row, and the rows of a group, count as one unit."))
    if (factor := max(found.variance_factor for found in differences.values())) > 1:
        text = _("Under cross-validation rows help to predict each other, so the variances are multiplied by {factor}.")
        notes.append(text.format(factor=f"{factor:.2f}"))
    if set_id == VALIDATION and study.problem.split.method is Method.RESUBSTITUTION:
        notes.append(_("Optimistic: the model is scored on the rows it learned from."))
    if set_id == VALIDATION and (first.origin or second.origin):
        notes.append(_("The scores of a tuned model are not corrected for tuning here, which favors it."))
    return notes


def _p_text(p: float) -> str:
    return _("n/a") if math.isnan(p) else show_p(p)


def evaluation_on(study: Study, card: Card, set_id: str) -> Evaluation:
    evaluation = card.evaluation(study.row_set(set_id).id)
    card.require_result()
    if evaluation is None:
        raise InputError(
            "not-tested", "The model has not been tested on “{name}” yet.", name=study.row_set(set_id).name
        )
    return evaluation
