"""The methods paragraph: what was done, in sentences that a paper can take over."""

import platform
from collections.abc import Iterator
from importlib.metadata import version

import numpy as np

from learnerapp.common.i18n import _, current_language
from learnerapp.common.parameters import find_parameter
from learnerapp.common.version import VERSION
from learnerapp.data.spectra import find_spectra
from learnerapp.data.splits.schemes import describe_scheme
from learnerapp.data.splits.split import Method
from learnerapp.data.steps.other_table import describe_fully
from learnerapp.export.reports.tables import setting_rows, settings_text
from learnerapp.learn.fitting import offered_predictors
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.learn.metrics.predictions import CorrectedMetrics
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.preprocessing.spectrum import DERIVATIVES, window_length
from learnerapp.learn.ranking.catalogue import find_ranker
from learnerapp.learn.recipe import Recipe
from learnerapp.learn.search import Search, Strategy
from learnerapp.study.automatic import automatic_texts, length_scale_notes
from learnerapp.study.study import Card, Study
from learnerapp.study.thresholds import describe_threshold
from learnerapp.study.verdicts import score_warnings

_LIBRARIES = ("NumPy", "SciPy", "scikit-learn", "Numba")


def methods_paragraph(study: Study, card: Card, best_of_all: CorrectedMetrics | None) -> str:
    sentences = (
        *_steps(study),
        *_design(study),
        *_model(study, card),
        *_scores(study, card, best_of_all),
        _software(study, card),
    )
    return ("" if current_language() == "zh_CN" else " ").join(sentences)


def _steps(study: Study) -> Iterator[str]:
    if study.steps:
        steps = "; ".join(f"({number}) {describe_fully(step)}" for number, step in enumerate(study.steps, 1))
        yield _("The table was first put through these steps, in order: {steps}.").format(steps=steps)


def _design(study: Study) -> Iterator[str]:
    dataset, split = study.dataset, study.problem.split
    if dataset.classes:
        text = _(
            "Models were trained to classify {response} ({classes} classes) from {count} predictors in {rows} rows."
        )
    else:
        text = _("Regression models were trained to predict {response} from {count} predictors in {rows} rows.")
    yield text.format(
        response=dataset.response.label, classes=len(dataset.classes), count=len(dataset.names), rows=len(dataset)
    )
    if len(split.test_rows):
        yield _("Of these rows, {count} were set aside before training.").format(count=len(split.test_rows))
    if split.method is Method.RESUBSTITUTION:
        yield _("The models were not validated: they were scored on the rows that they were fitted on.")
    else:
        yield _(
            "All models shared one validation split ({scheme}). Every step of preparation was learned from the "
            "training rows of each fold alone, and the held-out predictions were pooled for scoring."
        ).format(scheme=describe_scheme(study.setup.scheme, study.setup.groups))


def _model(study: Study, card: Card) -> Iterator[str]:
    recipe, count = card.recipe, len(study.trained)
    if count > 1:
        text = _("In all, {count} models were compared by {metric}.")
        yield text.format(count=count, metric=_(study.metric.name))
    settings = settings_text(setting_rows(recipe.preset.parameters, recipe.settings, automatic_texts(study, card)))
    text = _("The chosen model was {model} ({settings}).") if settings else _("The chosen model was {model}.")
    yield text.format(model=card.name, settings=settings)
    yield from length_scale_notes(study, card, 50)
    yield from _preparation(study, recipe)
    if recipe.predictors is not None:
        yield _("It was given a fixed list of {count} of the predictors.").format(count=len(recipe.predictors))
    if recipe.costs is not None:
        yield _("It used custom misclassification costs.")
    if card.threshold is not None:
        yield describe_threshold(study, card)
    if card.result and card.result.validation.predictions.even_scores is not None:
        yield _(
            "AUC and average precision came from fits whose training rows had the same class counts in every fold, "
            "which removes the bias of holding out one class at a time."
        )
    if card.search:
        yield from _search(card.search)


def _preparation(study: Study, recipe: Recipe) -> Iterator[str]:
    settings = recipe.settings
    sentences = {
        ("transform", "power"): _(
            "Numeric predictors were centered on their medians, divided by their interquartile ranges and given a "
            "Yeo-Johnson power transform, fitted by maximum likelihood."
        ),
        ("transform", "quantile"): _("Numeric predictors were mapped to a normal distribution by their quantiles."),
        ("transform", "clip"): _("Extreme values of numeric predictors were clipped."),
        ("transform", "log"): _(
            "Extreme values of numeric predictors were clipped, and right-skewed predictors were log-transformed."
        ),
        ("scaling", "zscore"): _("Numeric predictors were standardized to z-scores."),
        ("scaling", "range"): _("Numeric predictors were scaled to the range 0 to 1."),
        ("binning", "width"): _("Numeric predictors were cut into {bins} bins of equal width."),
        ("binning", "count"): _("Numeric predictors were cut into {bins} bins of equal count."),
        ("pca", "variance"): _("Principal components explaining {pca_variance:g}% of the variance were kept."),
        ("pca", "count"): _("The first {pca_components} principal components were kept."),
        ("balance", True): _("Rows were weighted so that every class counted equally."),
        ("log_response", True): _(
            "The model was fitted to the natural logarithm of the response. Predictions were transformed back with "
            "the smearing estimate (Duan, 1983), and scored in the original units."
        ),
    }
    yield from _spectra(study, recipe)
    if np.isnan(study.dataset.x).any():
        yield {
            "median": _("Missing numbers were filled with the median."),
            "mean": _("Missing numbers were filled with the mean."),
            "zero": _("Missing numbers were filled with zero."),
            "knn": _(
                "Missing numbers were filled with the mean of the {fill_neighbors} nearest training rows by "
                "standardized Euclidean distance."
            ),
        }[settings["fill"]].format(**settings)
        yield (
            _(
                "A missing category was a level of its own, and a numeric predictor that was missing in at least 10% "
                "of the training rows was given an indicator of that."
            )
            if settings["mark_gaps"]
            else _("Missing categories were filled with the commonest.")
        )
    if settings["drop_redundant"]:
        yield _(
            "Constant predictors were dropped, as were those whose absolute correlation with an earlier, retained "
            "predictor was at least {correlation_limit:g}."
        ).format(**settings)
    if settings["select"] != OFF:
        text = _("The {count} predictors that {method} ranked highest were kept.")
        count = min(settings["top"], len(recipe.predictors or study.dataset.predictors))
        yield text.format(count=count, method=_(find_ranker(study.task, settings["select"]).name))
    yield from (text.format(**settings) for (id, value), text in sentences.items() if settings.get(id) == value)


def _spectra(study: Study, recipe: Recipe) -> Iterator[str]:
    method, dataset = recipe.settings["spectra"], study.dataset
    if method == OFF:
        return
    for channels in find_spectra(dataset, offered_predictors(dataset, recipe), asked=True):
        yield _("The {count} columns from {first} to {last} were treated as a spectrum.").format(
            **channels.span(dataset)
        )
        if np.isnan(dataset.x[:, channels.predictors]).any():
            yield _("Gaps within it were interpolated linearly from the neighboring channels.")
        if method.startswith("snv"):
            yield _("It was corrected by the standard normal variate (SNV) transform.")
        if method == "msc":
            yield _("It was given a multiplicative scatter correction (MSC) against the mean training spectrum.")
        if method in DERIVATIVES:
            yield _(
                "Its Savitzky-Golay derivative of order {order} was taken (quadratic, window of {window} channels)."
            ).format(order=DERIVATIVES[method], window=window_length(recipe.settings, len(channels.predictors)))


def _search(search: Search) -> Iterator[str]:
    texts = {
        Strategy.GRID: _("A grid search of {count} points tuned the settings ({settings}) for {metric}."),
        Strategy.RANDOM: _("A random search of {count} points tuned the settings ({settings}) for {metric}."),
        Strategy.BAYES: _("A Bayesian search of {count} points tuned the settings ({settings}) for {metric}."),
    }
    yield texts[search.plan.strategy].format(
        count=len(search.trials),
        settings=", ".join(find_parameter(search.base.parameters, axis.parameter).text for axis in search.plan.axes),
        metric=_(find_metric(search.base.task, search.plan.metric).name),
    )
    if search.in_vain:
        yield _("Tuning did not improve on the settings that it started from.")
    if search.nested_scores is not None:
        yield _("Its score was estimated by nested cross-validation.")
    elif search.corrected:
        yield _("Its score was corrected for the search by bootstrap bias correction (Tsamardinos et al., 2018).")


def _scores(study: Study, card: Card, best_of_all: CorrectedMetrics | None) -> Iterator[str]:
    metric = study.metric
    name, resubstituted = _(metric.name), study.problem.split.method is Method.RESUBSTITUTION
    text = _("Its training {metric} was {score}.") if resubstituted else _("Its validation {metric} was {score}.")
    yield text.format(metric=name, score=metric.show(card.score(metric.id)))
    yield from (str(caution.message) for caution in score_warnings(study, card))
    if best_of_all and not resubstituted and np.isfinite(best_of_all.low):
        yield _(
            "After bootstrap bias correction for choosing among all models (Tsamardinos et al., 2018), the expected "
            "{metric} of the best was {score} (95% interval {low} to {high})."
        ).format(
            metric=name,
            score=metric.show(best_of_all.values[metric.id]),
            low=metric.show(best_of_all.low),
            high=metric.show(best_of_all.high),
        )
    for tested, test in study.tests_of(card):
        if tested.file is None:
            text = _("Refitted without the {count} test rows, the chosen model's {metric} on them was {score}.")
        else:
            text = _("On {count} test rows from a separate table ({table}), the refitted model's {metric} was {score}.")
        yield text.format(
            count=len(tested.rows), table=tested.name, metric=name, score=metric.show(test.values[metric.id])
        )


def _software(study: Study, card: Card) -> str:
    bayesian = card.search and card.search.plan.strategy is Strategy.BAYES
    libraries = [f"{name} {version(name)}" for name in (*_LIBRARIES, *(["Optuna"] if bayesian else []))]
    return _("The analysis used Learner {version} ({libraries}) with the random seed {seed}.").format(
        version=VERSION,
        libraries=", ".join([f"Python {platform.python_version()}", *libraries]),
        seed=study.problem.seed,
    )
