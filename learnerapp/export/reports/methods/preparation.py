"""What was done to the predictors inside each fold, in the order in which it was done."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.data.dataset import Dataset
from learnerapp.data.spectra import find_spectra
from learnerapp.data.splits.split import Method
from learnerapp.data.table import Kind
from learnerapp.export.reports.tables import ranker_rows
from learnerapp.export.reports.wording import fill, in_sentence, series, settings_list
from learnerapp.learn.fitting import offered_predictors
from learnerapp.learn.models.catalogue import BASELINE
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.preprocessing.encoding import FEW_LEVELS
from learnerapp.learn.preprocessing.level_summaries import has_many_levels
from learnerapp.learn.preprocessing.spectrum import DERIVATIVES, window_length
from learnerapp.learn.ranking.catalogue import find_ranker
from learnerapp.learn.ranking.columns import MANY_GAPS
from learnerapp.learn.recipe import Recipe
from learnerapp.study.study import Card, Study


def sentences(study: Study, card: Card) -> Iterator[str]:
    recipe, dataset = card.recipe, study.dataset
    if recipe.preset_id == BASELINE:
        return
    if recipe.members:
        yield _("Each member of the blend had its own preprocessing, which was fitted on training observations alone.")
        return
    offered = offered_predictors(dataset, recipe).tolist()
    categorical = [index for index in offered if dataset.predictors[index].kind is Kind.CATEGORY]
    numeric = sorted(set(offered) - set(categorical))
    if recipe.predictors is not None:
        names = series(dataset.predictors[index].label for index in offered)
        yield fill(_("The model was restricted to a fixed list of predictors: {names}."), names=names)
    if dates := [each.label for each in map(dataset.predictors.__getitem__, numeric) if each.kind is Kind.DATE]:
        yield fill(_("Dates ({names}) were expressed as days since 1970."), names=series(dates))
    steps = [
        *_spectra(dataset, recipe),
        *_selection(study, recipe, len(offered)),
        *_gaps(study, recipe, numeric, categorical),
        *(_numbers(recipe) if numeric else ()),
        *_categories(dataset, categorical),
        *_for_boosting(dataset, recipe, numeric, categorical),
        *_response(recipe),
        *(
            [_("Some members of the blend transformed the predictors or the response further.")]
            if _goes_further(recipe)
            else []
        ),
    ]
    yield from steps
    if steps and study.problem.split.method is not Method.RESUBSTITUTION:
        yield _(
            "To prevent information leakage, preprocessing was fitted on the training observations alone, anew for "
            "each fit, and then applied to the held-out observations."
        )
    others = [other for other in study.trained if other.recipe.preset_id != BASELINE]
    if different := sum(other.recipe.preparation_key != recipe.preparation_key for other in others):
        text = _("Preprocessing differed from this in {count} of the {total} models compared.")
        yield fill(text, count=different, total=len(others))


def _spectra(dataset: Dataset, recipe: Recipe) -> Iterator[str]:
    method = recipe.settings["spectra"]
    if method == OFF:
        return
    for channels in find_spectra(dataset, offered_predictors(dataset, recipe), asked=True):
        done = []
        if np.isnan(dataset.x[:, channels.predictors]).any():
            done.append(_("linear interpolation of missing channels"))
        if method.startswith("snv"):
            done.append(_("the standard normal variate (SNV) transform"))
        if method == "msc":
            done.append(_("multiplicative scatter correction (MSC) against the mean training spectrum"))
        if method in DERIVATIVES:
            text = _("a Savitzky–Golay derivative of order {order} (quadratic polynomial, window of {window} channels)")
            window = window_length(recipe.settings, len(channels.predictors))
            done.append(fill(text, order=DERIVATIVES[method], window=window))
        text = _("The spectra ({count} channels, {first} to {last}) were pretreated by {methods}.")
        yield fill(text, methods=series(done), **channels.span(dataset))


def _selection(study: Study, recipe: Recipe, offered: int) -> Iterator[str]:
    settings = recipe.settings
    if settings["drop_redundant"]:
        text = _(
            "Constant predictors were dropped, as were those whose absolute correlation with an earlier, retained "
            "predictor was at least {limit}."
        )
        yield fill(text, limit=f"{settings['correlation_limit']:g}")
    if settings["select"] != OFF:
        method = in_sentence(_(find_ranker(study.task, settings["select"]).name))
        rows = len(study.problem.split.rows)
        if options := settings_list(ranker_rows(study, settings["select"], recipe.ranker_settings, rows)):
            method = fill(_("{name} ({details})"), name=method, details=options)
        text = _("The predictors were ranked by {method}, and the top {count} were retained.")
        yield fill(text, method=method, count=min(settings["top"], offered))


def _gaps(study: Study, recipe: Recipe, numeric: list[int], categorical: list[int]) -> Iterator[str]:
    settings = recipe.settings
    gappy = np.any([np.isnan(each.source.x).any(axis=0) for each in study.sets], axis=0)
    if gappy[numeric].any():
        texts = {
            "median": _("Missing numeric values were imputed with the median."),
            "mean": _("Missing numeric values were imputed with the mean."),
            "zero": _("Missing numeric values were set to zero."),
            "knn": _(
                "Missing numeric values were imputed with the mean of the {count} nearest training observations by "
                "standardized Euclidean distance."
            ),
        }
        yield fill(texts[settings["fill"]], count=settings["fill_neighbors"])
        # A fold can have a larger share of gaps than the whole.
        shares = np.isnan(study.dataset.x)[study.problem.split.rows].mean(axis=0)[numeric]
        if settings["mark_gaps"] and shares.max() >= MANY_GAPS / 2:
            text = _(
                "A missingness indicator was added for any numeric predictor that was missing in at least {share} of "
                "the training observations."
            )
            yield fill(text, share=f"{MANY_GAPS:.0%}")
    if gappy[categorical].any():
        yield (
            _("Where a categorical predictor had missing training values, these formed a level of their own.")
            if settings["mark_gaps"] and np.isnan(study.dataset.x[:, categorical]).any()
            else _("Missing categories were imputed with the most frequent level.")
        )


def _numbers(recipe: Recipe) -> Iterator[str]:
    settings = dict(recipe.settings)
    if settings["binning"] != OFF:
        settings["transform"] = OFF
    clipped = _("clipped to the range between their 1st and 99th percentiles, extended at each end by 75% of its width")
    texts = [
        ("binning", "width", _("discretized into {bins} bins of equal width")),
        ("binning", "count", _("discretized into {bins} bins of equal frequency")),
        ("transform", "power", _("centered on their medians and divided by their interquartile ranges")),
        ("transform", "power", _("given a Yeo-Johnson power transform fitted by maximum likelihood")),
        ("transform", "quantile", _("mapped to a normal distribution by their quantiles")),
        ("transform", "clip", clipped),
        ("transform", "log", clipped),
        ("transform", "log", _("shifted and log-transformed where their skewness exceeded 1")),
        ("scaling", "zscore", _("standardized to z-scores")),
        ("scaling", "range", _("scaled to the range 0 to 1")),
        ("pca", "variance", _("replaced by the principal components that explained {pca_variance}% of their variance")),
        ("pca", "count", _("replaced by their leading principal components (at most {pca_components})")),
    ]
    values = settings | {"pca_variance": f"{settings['pca_variance']:g}"}
    if done := [fill(text, **values) for id, value, text in texts if settings[id] == value]:
        steps = reduce(lambda first, second: fill(_("{first}, then {second}"), first=first, second=second), done)
        yield fill(_("Numeric predictors were {steps}."), steps=steps)


def _categories(dataset: Dataset, categorical: list[int]) -> Iterator[str]:
    if categorical:
        yield _("Categorical predictors were coded as indicator variables.")
    if many := [dataset.predictors[i].label for i in categorical if len(dataset.predictors[i].levels) > FEW_LEVELS]:
        yield fill(_("Any rare levels of {names} were pooled."), names=series(many))


def _for_boosting(dataset: Dataset, recipe: Recipe, numeric: list[int], categorical: list[int]) -> Iterator[str]:
    if not any(own.native_categories for own in (recipe.mixture.recipes if recipe.mixture else [recipe])):
        return
    if many := [dataset.predictors[index].label for index in categorical if has_many_levels(dataset, index)]:
        text = _("For gradient boosting, {names} were instead coded by out-of-fold target means and level counts.")
        yield fill(text, names=series(many))
    if recipe.settings["mark_gaps"] and np.isnan(dataset.x[:, numeric]).any():
        yield _("Gradient boosting had a missingness indicator for any predictor with at least three missing values.")


def _goes_further(recipe: Recipe) -> bool:
    members, ids = recipe.mixture.recipes if recipe.mixture else (), ("transform", "spectra", "log_response")
    return any(own.settings.get(id) != recipe.settings.get(id) for own in members for id in ids)


def _response(recipe: Recipe) -> Iterator[str]:
    if recipe.settings.get("balance"):
        yield _("Observations were weighted so that every class counted equally in training.")
    if recipe.log_response:
        yield _(
            "The model was fitted to the natural logarithm of the response. Predictions were transformed back with "
            "the smearing estimate (Duan, 1983), and scored in the original units."
        )
