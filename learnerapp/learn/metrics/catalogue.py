"""Every metric, as records."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_
from learnerapp.common.messages import listing, message
from learnerapp.common.tasks import Task
from learnerapp.common.types import FloatArray
from learnerapp.learn.metrics import calibration, formulas
from learnerapp.learn.metrics.base import Metric
from learnerapp.learn.metrics.predictions import Predictions
from learnerapp.learn.metrics.tally import Tally

__all__ = ["METRICS", "Metric", "choosing_metric", "find_metric", "main_metric", "metrics", "spelled"]

_NO_PREDICTIONS = N_("There are no usable predictions.")
_NEVER_PREDICTED = N_("The model never predicts one of the classes.")
_ALWAYS_PREDICTED = N_("The model predicts the same class for every row.")
_CLASS_ABSENT = N_("The class does not occur in these rows.")
_ONE_CLASS = N_("These rows do not hold both the class and another one.")
_CONSTANT = N_("The response has the same value in all these rows.")
_NO_PROBABILITIES = N_("The model's scores are not probabilities.")
_ALIASES = {"sensitivity": "recall", "ppv": "precision"}

_AVERAGES = {
    "macro": N_("The average over the classes, each class counting the same."),
    "micro": N_("Worked out once, with the rows of all classes taken together."),
    "weighted": N_("The average over the classes, each counting by its number of rows."),
}


def _with_averages(
    id: str,
    names: tuple[str, ...],
    help: str,
    measure: formulas.Rate | formulas.Area,
    why_undefined: str,
    **options: Any,
) -> list[Metric]:
    """The plain metric, then its macro, micro and weighted averages."""
    plain = Metric(id, names[0], help, Task.CLASSIFICATION, measure.plain, why_undefined, **options)
    plain = replace(plain, out_of=measure.support.plain, is_count=isinstance(measure, formulas.Rate))
    shared = replace(plain, default_column=False)
    return [replace(plain, by_class=measure.each)] + [
        replace(
            shared,
            id=f"{id}_{average}",
            name=name,
            help=text,
            formula=getattr(measure, average),
            out_of=getattr(measure.support, average),
        )
        for name, (average, text) in zip(names[1:], _AVERAGES.items(), strict=True)
    ]


def _with_any_beta(family: list[Metric]) -> list[Metric]:
    """The F-scores of _with_averages(), with the beta that each set of predictions brings."""
    plain, *averages = (
        replace(metric, formula=formulas.f_beta(average), out_of=formulas.f_beta(average, support=True))
        for metric, average in zip(family, ("plain", *_AVERAGES), strict=True)
    )
    return [replace(plain, by_class=formulas.f_beta("each")), *averages]


def _of_loss(
    id: str,
    name: str,
    help: str,
    loss: Callable[[Predictions], FloatArray],
    summary: Callable[[Tally, FloatArray], FloatArray] = Tally.mean,
    **options: Any,
) -> Metric:
    """A metric that sums up each prediction's loss; unless told otherwise, an error of regression."""
    usual = {"task": Task.REGRESSION, "why_undefined": _NO_PREDICTIONS, "higher_is_better": False, "style": "quantity"}
    fields: dict[str, Any] = usual | options
    return Metric(id, name, help, formula=lambda tally: summary(tally, loss(tally.predictions)), loss=loss, **fields)


METRICS = (
    _of_loss(
        "accuracy",
        N_("Accuracy"),
        N_("The share of rows whose class is predicted correctly."),
        formulas.mistakes,
        lambda tally, wrong: tally.mean(1 - wrong),
        task=Task.CLASSIFICATION,
        higher_is_better=True,
        style="percent",
        out_of=formulas.all_rows,
        is_count=True,
        default_column=True,
    ),
    _of_loss(
        "error",
        N_("Error rate"),
        N_("The share of rows whose class is predicted wrongly."),
        formulas.mistakes,
        task=Task.CLASSIFICATION,
        style="percent",
        out_of=formulas.all_rows,
        is_count=True,
    ),
    Metric(
        "balanced_accuracy",
        N_("Balanced accuracy"),
        N_("The average of each class's accuracy, so that a rare class counts as much as a common one."),
        Task.CLASSIFICATION,
        formulas.RECALL.macro,
        _NO_PREDICTIONS,
        default_column=True,
        out_of=formulas.RECALL.support.macro,
        is_count=True,
    ),
    _of_loss(
        "total_cost",
        N_("Total cost"),
        N_("The sum of the costs of all mistakes; their number, unless costs are set."),
        formulas.costs,
        Tally.total,
        task=Task.CLASSIFICATION,
        default_column=True,
    ),
    *_with_averages(
        "precision",
        (N_("Precision"), N_("Precision (macro)"), N_("Precision (micro)"), N_("Precision (weighted)")),
        N_("Of the rows predicted to be in a class, the share that truly are."),
        formulas.PRECISION,
        _NEVER_PREDICTED,
        synonyms="PPV, positive predictive value, 阳性预测值, 查准率, 精确率, 精准率",
    ),
    *_with_averages(
        "recall",
        (N_("Recall"), N_("Recall (macro)"), N_("Recall (micro)"), N_("Recall (weighted)")),
        N_("Of the rows truly in a class, the share that are found. Also called sensitivity."),
        formulas.RECALL,
        _CLASS_ABSENT,
        synonyms="sensitivity, TPR, true positive rate, 灵敏度, 敏感度, 敏感性, 召回率, 查全率, 真阳性率",
    ),
    *_with_averages(
        "specificity",
        (N_("Specificity"), N_("Specificity (macro)"), N_("Specificity (micro)"), N_("Specificity (weighted)")),
        N_("Of the rows outside a class, the share that are predicted to be outside it."),
        formulas.SPECIFICITY,
        _ONE_CLASS,
        synonyms="TNR, true negative rate, 特异度, 特异性, 真阴性率",
    ),
    *_with_averages(
        "npv",
        (N_("NPV"), N_("NPV (macro)"), N_("NPV (micro)"), N_("NPV (weighted)")),
        N_("Negative predictive value: of the rows predicted to be outside a class, the share that truly are."),
        formulas.NEGATIVE_PREDICTIVE_VALUE,
        _ALWAYS_PREDICTED,
        synonyms="negative predictive value, 阴性预测值",
    ),
    *_with_averages(
        "f1",
        (N_("F1"), N_("F1 (macro)"), N_("F1 (micro)"), N_("F1 (weighted)")),
        N_("Precision and recall in one number, which is high only when both are."),
        formulas.f_score(1),
        _CLASS_ABSENT,
        style="score",
        default_column=True,
    ),
    *_with_any_beta(
        _with_averages(
            "f_beta",
            (N_("F-beta"), N_("F-beta (macro)"), N_("F-beta (micro)"), N_("F-beta (weighted)")),
            N_("Like F1, with recall counting beta times as much as precision. Beta is 2 unless you set it."),
            formulas.f_score(2),
            _CLASS_ABSENT,
            style="score",
            synonyms="F2, Fβ",
        )
    ),
    *_with_averages(
        "f_half",
        (N_("F0.5"), N_("F0.5 (macro)"), N_("F0.5 (micro)"), N_("F0.5 (weighted)")),
        N_("Like F1, with precision counting for more than recall (beta is 0.5)."),
        formulas.f_score(0.5),
        _CLASS_ABSENT,
        style="score",
    ),
    *_with_averages(
        "auc",
        (N_("AUC"), N_("AUC (macro)"), N_("AUC (micro)"), N_("AUC (weighted)")),
        N_("The area under the ROC curve: 1 separates the classes perfectly, and 0.5 is guessing."),
        formulas.AUC,
        _ONE_CLASS,
        synonyms="ROC, AUROC, C statistic, C-index, 曲线下面积",
        style="score",
        default_column=True,
    ),
    *_with_averages(
        "average_precision",
        (
            N_("Average precision"),
            N_("Average precision (macro)"),
            N_("Average precision (micro)"),
            N_("Average precision (weighted)"),
        ),
        N_("The area under the precision-recall curve, which suits a rare class."),
        formulas.AVERAGE_PRECISION,
        _CLASS_ABSENT,
        synonyms="AP, AUPRC, PR-AUC",
        style="score",
    ),
    Metric(
        "mcc",
        N_("MCC"),
        N_("Matthews correlation between true and predicted classes: 1 is perfect, and 0 is guessing."),
        Task.CLASSIFICATION,
        formulas.matthews,
        N_("The predictions, or the true classes, are all the same."),
        out_of=formulas.RECALL.support.macro,
        lowest=-1,
        style="score",
    ),
    Metric(
        "kappa",
        N_("Kappa"),
        N_("Cohen's agreement with the true classes beyond chance: 1 is perfect, and 0 is guessing."),
        Task.CLASSIFICATION,
        formulas.kappa,
        N_("All rows are in one class, and are predicted to be."),
        out_of=formulas.RECALL.support.macro,
        lowest=-1,
        style="score",
    ),
    _of_loss(
        "brier",
        N_("Brier score"),
        N_("The mean squared gap between the predicted probabilities and what happened: 0 is perfect."),
        calibration.brier_losses,
        task=Task.CLASSIFICATION,
        why_undefined=_NO_PROBABILITIES,
        style="score",
    ),
    _of_loss(
        "log_loss",
        N_("Log loss"),
        N_("The mean of minus the log of the true class's probability: 0 is perfect, and sure mistakes cost most."),
        calibration.log_losses,
        task=Task.CLASSIFICATION,
        why_undefined=_NO_PROBABILITIES,
        style="score",
        synonyms="cross-entropy, 交叉熵",
    ),
    Metric(
        "calibration_slope",
        N_("Calibration slope"),
        N_("1 is ideal. Below 1 the probabilities are too extreme, and above 1 too cautious."),
        Task.CLASSIFICATION,
        calibration.SLOPE.plain,
        N_("It needs probabilities between 0 and 1 that vary, and that do not separate the classes perfectly."),
        style="score",
        ideal=1,
        decimals=2,
    ),
    Metric(
        "calibration_intercept",
        N_("Calibration intercept"),
        N_("0 is ideal. Below 0 the probabilities are too high on the whole, and above 0 too low."),
        Task.CLASSIFICATION,
        calibration.INTERCEPT.plain,
        N_("It needs probabilities between 0 and 1, and rows both inside and outside the class."),
        style="score",
        ideal=0,
        decimals=2,
        synonyms="calibration-in-the-large",
    ),
    _of_loss(
        "rmse",
        N_("RMSE"),
        N_("Root mean squared error: the typical size of an error, in the units of the response."),
        formulas.squared_errors,
        lambda tally, squares: np.sqrt(tally.mean(squares)),
        power=0.5,
        synonyms="RMSECV, RMSEP, 均方根误差",
        default_column=True,
    ),
    _of_loss(
        "r2",
        N_("R²"),
        N_("The share of the response's variation that is explained: 1 is perfect, and 0 is no better than the mean."),
        formulas.squared_errors,
        lambda tally, squares: 1 - tally.mean(squares) / tally.deviation(2),
        relative=2,
        why_undefined=_CONSTANT,
        higher_is_better=True,
        style="score",
        default_column=True,
    ),
    _of_loss("mse", N_("MSE"), N_("The mean of the squared errors."), formulas.squared_errors, default_column=True),
    _of_loss("sse", N_("SSE"), N_("The sum of the squared errors."), formulas.squared_errors, Tally.total),
    _of_loss(
        "mae",
        N_("MAE"),
        N_("Mean absolute error: the average size of an error, less swayed by outliers than RMSE."),
        formulas.absolute_errors,
        default_column=True,
    ),
    _of_loss(
        "mape",
        N_("MAPE"),
        N_("The average size of an error, as a percentage of the true value."),
        formulas.relative_errors,
        why_undefined=N_("The response is 0 in some rows, and an error cannot be a percentage of 0."),
        style="percent",
    ),
    _of_loss(
        "smape",
        N_("SMAPE"),
        N_("The average size of an error, as a percentage of the mean size of the true and predicted values."),
        formulas.symmetric_errors,
        style="percent",
    ),
    _of_loss(
        "rse",
        N_("RSE"),
        N_("Relative squared error: the squared errors over those of always guessing the mean."),
        formulas.squared_errors,
        lambda tally, squares: tally.mean(squares) / tally.deviation(2),
        relative=2,
        why_undefined=_CONSTANT,
        style="score",
    ),
    _of_loss(
        "rae",
        N_("RAE"),
        N_("Relative absolute error: the absolute errors over those of always guessing the mean."),
        formulas.absolute_errors,
        lambda tally, errors: tally.mean(errors) / tally.deviation(1),
        relative=1,
        why_undefined=_CONSTANT,
        style="score",
    ),
    _of_loss(
        "rpd",
        N_("RPD"),
        N_("Ratio of performance to deviation: the response's standard deviation over the RMSE. 1 is guessing."),
        formulas.squared_errors,
        formulas.performance_to_deviation,
        relative=2,
        power=-0.5,
        decimals=2,
        why_undefined=_CONSTANT,
        higher_is_better=True,
        style="score",
        synonyms="相对分析误差",
    ),
    Metric(
        "bias",
        N_("Bias"),
        N_("The mean of predicted minus true: above 0, the model predicts too much on the whole."),
        Task.REGRESSION,
        formulas.bias,
        _NO_PREDICTIONS,
        style="quantity",
        ideal=0,
        synonyms="mean error, MBE",
    ),
)


def metrics(task: Task, classes: int = 0) -> tuple[Metric, ...]:
    """The metrics to offer. With more than two classes the macro averages are left out: the plain ones equal them."""
    return tuple(m for m in METRICS if m.task == task and not (classes > 2 and m.id.endswith("_macro")))


def spelled(id: str) -> str:
    """The id that users mean by what they typed."""
    id = id.strip().lower().replace("-", "_")
    return _ALIASES.get(id, id)


@cache
def find_metric(task: Task, id: str) -> Metric:
    known = {metric.id: metric for metric in metrics(task)}
    found = known.get(spelled(id))
    if found is None:
        raise InputError(
            "unknown-metric",
            "There is no metric named “{name}” for this task. Choose from: {choices}.",
            name=id,
            choices=listing(known, len(known)),
        )
    return found


def choosing_metric(task: Task, id: str) -> Metric:
    """As find_metric(), for one that is to say which model is best."""
    metric = find_metric(task, id)
    if metric.ideal is not None:
        raise InputError(
            "metric-cannot-choose",
            "{metric} cannot say which model is best, since a useless model can have the ideal value.",
            metric=message("label", metric.name),
        )
    return metric


def main_metric(task: Task) -> Metric:
    """A session's metric, unless another is chosen."""
    return find_metric(task, "accuracy" if task == Task.CLASSIFICATION else "rmse")
