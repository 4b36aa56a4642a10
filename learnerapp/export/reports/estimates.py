"""Scores and their intervals, as a table's cells and as a sentence gives them."""

import math

from learnerapp.common.i18n import _
from learnerapp.export.reports.wording import clauses, fill, span, typeset_numbers
from learnerapp.learn.metrics.base import Metric
from learnerapp.learn.metrics.intervals import Limits
from learnerapp.study.study import Study

NO_VALUE = "–"


def score_text(study: Study, metric: Metric, value: float) -> str:
    """A quantity has the decimals that give the best model's three digits, so that they agree throughout."""
    if math.isnan(value):
        return NO_VALUE
    best = study.best()
    size = abs(best.score("rmse" if metric.id == "bias" else metric.id)) if best else math.nan
    if metric.style == "quantity" and 1e-3 <= size < 1e6 and abs(value) < 1e3 * max(size, 1):
        return f"{value:z.{max(0, 2 - math.floor(math.log10(size)))}f}"
    return metric.show(value)


def _limits(study: Study, metric: Metric, limits: Limits) -> str:
    return "" if any(map(math.isnan, limits)) else span(*(score_text(study, metric, limit) for limit in limits))


def estimate(study: Study, metric: Metric, value: float, limits: Limits) -> str:
    score, ends = score_text(study, metric, value), _limits(study, metric, limits).replace("%", "")
    return f"{score} ({ends})" if ends else score


def in_prose(study: Study, metric: Metric, value: float, limits: Limits) -> str:
    score, ends = typeset_numbers(score_text(study, metric, value)), _limits(study, metric, limits)
    return fill(_("{score} (95% CI {interval})"), score=score, interval=ends) if ends else score


def undefined_note(rows: list[tuple[str, ...]]) -> str:
    return _("A dash marks a value that is undefined.") if any(NO_VALUE in row for row in rows) else ""


def abbreviations(metrics: list[Metric]) -> str:
    meanings = {
        "auc": _("AUC, area under the ROC curve"),
        "precision": _("PPV, positive predictive value"),
        "npv": _("NPV, negative predictive value"),
        "mcc": _("MCC, Matthews correlation coefficient"),
        "rmse": _("RMSE, root mean squared error"),
        "mae": _("MAE, mean absolute error"),
        "mape": _("MAPE, mean absolute percentage error"),
        "rpd": _("RPD, ratio of the standard deviation to the RMSE"),
    }
    ids = [metric.id for metric in metrics]
    used = [meanings[id] for id in ids if id in meanings and (id != "precision" or "npv" in ids)]
    return fill(_("{sentence}."), sentence=clauses(used)) if used else ""
