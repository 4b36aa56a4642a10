"""The tables and standard figures that a report can hold, in their default order.

To add one, write a function from a study and the report's card to blocks (see `document.py`; `tables.table_grid` turns
a Table into a Grid), and name it here. It runs in a worker. Among its blocks, a Procedure goes to the Methods, and a
Point to the points to check.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name
from typing import Any, Literal

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Settings
from learnerapp.export.reports.document import Block
from learnerapp.learn.models.catalogue import BASELINE
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.plots.specs import conditions
from learnerapp.study.study import Card, Study

_FEW_TERMS = 30

Condition = Callable[[Study, Card], bool]


def always(study: Study, card: Card) -> bool:
    return True


def never(study: Study, card: Card) -> bool:
    return False


@dataclass(frozen=True)
class ReportPart:
    id: str
    """It is saved with sessions, so it never changes."""
    name: str
    made_by: str
    """Its function, as "module:name" in this package. It raises InputError where there is nothing to show."""
    offered: Condition = always
    """Whether it can be added. The window asks, so it must be quick."""
    usual: Condition = never
    """Whether a report holds it unasked, where it is offered."""
    needs_fit: bool = False
    """Its function is given a card that has been fitted."""
    shows: Literal["table", "figure", "text"] = "table"
    has_options: bool = False
    """Its function also takes its item's options. They may come from a file, and so may hold anything."""

    def blocks(self, study: Study, card: Card, options: Settings) -> list[Block]:
        make: Any = resolve_name(f"learnerapp.export.reports.{self.made_by}")
        return list(make(study, card, options) if self.has_options else make(study, card))


def compares_models(study: Study) -> bool:
    """The baseline is no candidate."""
    return sum(card.recipe.preset_id != BASELINE for card in study.trained) > 1


def _few_predictors(study: Study, card: Card) -> bool:
    return len(study.defaults.predictors or study.dataset.predictors) <= 25


def _classifies(study: Study, card: Card) -> bool:
    return bool(study.dataset.classes)


def _regresses(study: Study, card: Card) -> bool:
    return not study.dataset.classes


def _two_classes(study: Study, card: Card) -> bool:
    return len(study.dataset.classes) == 2


def _gives_probabilities(study: Study, card: Card) -> bool:
    return card.recipe.probabilities


def _is_tree(study: Study, card: Card) -> bool:
    return conditions.is_tree(card.recipe)


def _is_small_tree(study: Study, card: Card) -> bool:
    return (card.recipe.settings["max_splits"] or _FEW_TERMS + 1) <= _FEW_TERMS


def _is_linear(study: Study, card: Card) -> bool:
    return conditions.is_linear(card.recipe)


def _has_effects(study: Study, card: Card) -> bool:
    return conditions.has_effects(card.recipe)


def _reads_spectra(study: Study, card: Card) -> bool:
    return _is_linear(study, card) and conditions.has_spectrum(study)


def _has_few_terms(study: Study, card: Card) -> bool:
    settings, dataset = card.recipe.settings, study.dataset
    count = len(card.recipe.predictors or dataset.predictors)
    count = count if settings["select"] == OFF else min(count, settings["top"])
    return count * max(1, len(dataset.classes) - 1) <= _FEW_TERMS


_figure = partial(ReportPart, shows="figure")
PARTS: tuple[ReportPart, ...] = (
    ReportPart(
        "description",
        N_("Descriptive statistics"),
        "parts.description:by_class",
        usual=lambda study, card: (
            not study.test_files and len(study.dataset.classes) <= 4 and _few_predictors(study, card)
        ),
        has_options=True,
    ),
    ReportPart(
        "description-by-set",
        N_("Descriptive statistics by set"),
        "parts.description:by_set",
        offered=lambda study, card: study.has_test_rows,
        usual=lambda study, card: bool(study.test_files) and _few_predictors(study, card),
        has_options=True,
    ),
    ReportPart("summary", N_("Main results in words"), "parts.scores:summary", usual=always, shows="text"),
    ReportPart(
        "comparison",
        N_("Comparison of models"),
        "parts.scores:comparison",
        usual=lambda study, card: compares_models(study),
        has_options=True,
    ),
    ReportPart(
        "pair",
        N_("Compare two models"),
        "parts.pair:pair",
        lambda study, card: len(study.trained) > 1,
        has_options=True,
    ),
    ReportPart("performance", N_("Performance, with intervals"), "parts.scores:performance", usual=always),
    ReportPart(
        "classes",
        N_("Performance by class"),
        "parts.scores:classes",
        _classifies,
        lambda study, card: not _two_classes(study, card),
        has_options=True,
    ),
    _figure("roc", N_("ROC curve"), "parts.plots:roc", _classifies, always),
    _figure("calibration", N_("Calibration curve"), "parts.plots:calibration", _gives_probabilities, _two_classes),
    _figure("decision-curve", N_("Decision curve"), "parts.plots:decision_curve", _gives_probabilities),
    _figure("confusion", N_("Confusion matrix"), "parts.plots:confusion", _classifies, always),
    _figure("predicted-actual", N_("Predicted vs. actual"), "parts.plots:predicted_actual", _regresses, always),
    _figure("residuals", N_("Residuals"), "parts.plots:residuals", _regresses, always),
    ReportPart(
        "settings",
        N_("Hyperparameters"),
        "parts.model:settings",
        lambda study, card: bool(card.recipe.preset.parameters),
    ),
    ReportPart(
        "members", N_("Members of the blend"), "parts.model:members", lambda study, card: card.recipe.is_blend, always
    ),
    ReportPart("trials", N_("Points of the search"), "parts.model:trials", lambda study, card: bool(card.search)),
    ReportPart("coefficients", N_("Coefficients"), "parts.linear:coefficients", _is_linear, _has_few_terms, True),
    ReportPart("fit", N_("Model fit"), "parts.linear:fit", _has_effects, needs_fit=True),
    ReportPart("vif", N_("Collinearity (VIF)"), "parts.linear:collinearity", _has_effects, needs_fit=True),
    _figure(
        "spectral-coefficients",
        N_("Spectral coefficients"),
        "parts.plots:spectral_coefficients",
        _reads_spectra,
        always,
        True,
    ),
    ReportPart("equation", N_("Equation"), "parts.equation:equation", _is_linear, _has_few_terms, True, "text"),
    ReportPart("rules", N_("Rules"), "parts.model:rules", _is_tree, _is_small_tree, True, "text"),
    _figure(
        "rankings", N_("Feature ranking"), "parts.plots:rankings", lambda study, card: bool(study.rankings), always
    ),
)
