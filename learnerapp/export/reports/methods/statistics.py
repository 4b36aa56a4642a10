"""How scores, intervals and tests were worked out, and with what software."""

import platform
from collections.abc import Iterator, Sequence
from importlib.metadata import version

from learnerapp.common.i18n import _
from learnerapp.common.version import VERSION
from learnerapp.data.splits.split import Method
from learnerapp.export.reports.wording import clauses, fill, in_sentence, series
from learnerapp.learn.metrics.base import Metric
from learnerapp.learn.metrics.tally import distinct
from learnerapp.learn.search import Strategy
from learnerapp.study.metric_choice import metric_name
from learnerapp.study.standing import held_out_by
from learnerapp.study.study import Card, Study

_LIBRARIES = ("NumPy", "SciPy", "scikit-learn", "Numba")


def scoring(study: Study, card: Card) -> Iterator[str]:
    split = study.problem.split
    if split.folds > 1:
        yield _("Validation metrics were computed from the held-out predictions, pooled over all folds.")
    if held_out_by(card).even_scores is not None:
        yield _(
            "AUC and average precision came from fits whose training rows had the same class counts in every fold, "
            "which removes the bias of holding out one class at a time."
        )
    if card.search and card.search.nested_scores is not None:
        yield _("The validation performance of the tuned model was estimated by nested cross-validation.")
    elif card.search and card.search.corrected and split.method is not Method.RESUBSTITUTION:
        yield _(
            "The validation performance of the tuned model was corrected for the optimism of its search by bootstrap "
            "bias correction (Tsamardinos et al., 2018)."
        )
    if card.chosen_from:
        yield _(
            "The hyperparameters were picked from a search on the same data, so the validation scores are optimistic."
        )
    if card.recipe.predictors_from_ranking:
        yield _("The list of predictors was chosen on the same data, so the validation scores are optimistic.")
    if isinstance(card.threshold, float | int):
        yield _("The threshold was set by the analyst, and the validation scores do not allow for that choice.")


def interval_sentences(study: Study, card: Card, metrics: Sequence[Metric]) -> Iterator[str]:
    """It follows the cases of learn/metrics/intervals.py."""
    predictions = held_out_by(card)
    grouped = distinct(predictions.units) < distinct(predictions.rows)
    ways: dict[str, list[str]] = {}
    for metric in metrics:
        if metric.id == "total_cost" or (metric.out_of and metric.is_count and not grouped):
            way = _("Wilson score intervals with continuity correction for {metrics}")
        elif metric.out_of:
            way = _("Wilson intervals on a jackknife estimate of the effective sample size for {metrics}")
        elif metric.loss:
            way = _("t intervals of the log mean loss, widened to allow for extreme errors, for {metrics}")
        else:
            way = _("jackknife t intervals for {metrics}")
        ways.setdefault(way, []).append(in_sentence(metric_name(study, metric)))

    listed = clauses(fill(way, metrics=series(names)) for way, names in ways.items())
    yield fill(_("The 95% confidence intervals (CIs) were {ways}."), ways=listed)
    if study.problem.split.folds > 1:
        yield _("For cross-validated metrics they were widened to allow for the dependence between folds.")
    if card.search and card.search.corrected and card.search.nested_scores is None:
        yield _(
            "For the metric that was tuned, the interval was extended to cover the central 95% of the bootstrap draws."
        )
    if grouped:
        yield _("Groups, rather than observations, were treated as the independent units.")


def software(study: Study) -> str:
    bayesian = any(card.search and card.search.plan.strategy is Strategy.BAYES for card in study.trained)
    libraries = [f"{name} {version(name)}" for name in (*_LIBRARIES, *(["Optuna"] if bayesian else []))]
    return fill(
        _(
            "Analyses were performed in Learner {version} (Python {python}, with {libraries}), using the random "
            "seed {seed}."
        ),
        version=VERSION,
        python=platform.python_version(),
        libraries=series(libraries),
        seed=study.setup.seed,
    )
