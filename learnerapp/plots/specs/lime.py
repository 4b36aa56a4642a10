"""One row explained by LIME: the simple model's coefficients or importances, as bars."""

from dataclasses import replace

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.parameters import Parameter, Settings
from learnerapp.explain.lime import LIME_PARAMETERS, Lime
from learnerapp.explain.what_if import lime_of_typed
from learnerapp.jobs.job import Call
from learnerapp.plots.specs.base import Drawing, Request, View
from learnerapp.plots.specs.explaining import output_name
from learnerapp.plots.specs.marks import Axis, Bars, Chart, Mark, Reference, show_number
from learnerapp.plots.specs.shapley import value_text
from learnerapp.plots.specs.sources import sentences, trained_card
from learnerapp.plots.specs.waterfall import class_of, row_of, row_options, signed_bars
from learnerapp.study.latest_fit import latest_pipeline
from learnerapp.study.study import Card, Study

_POOR_FIT = 0.5


def lime_chart(study: Study, card: Card, found: Lime) -> Chart:
    """A bar picks its predictor's name."""
    dataset = study.dataset
    each = zip(found.variables, found.x, found.named, strict=True)
    names = tuple(value_text(variable, value) if named else variable.name for variable, value, named in each)
    keys = tuple(dataset.predictors[index].name for index in found.predictors)
    output = output_name(dataset, card.recipe.probabilities, found.output)
    fit = _("The simple model gives {simple} where the model gives {own}, and has R² = {r2} on {count} synthetic rows.")
    own = show_number(found.scores[found.output])
    notes = [fit.format(simple=show_number(found.simple_score), own=own, r2=f"{found.r2:z.2f}", count=found.synthetic)]
    marks: tuple[Mark, ...]
    if found.linear:
        bars = (replace(own, name="") for own in signed_bars(found.effects, keys))
        label, marks, kinds = _("LIME coefficient: {output}"), (Reference(x=0.0), *bars), found.named.tolist()
        notes += [_("Each number's effect is that of one standard deviation.")] * (False in kinds)
        notes += [_("A category is set against all the others.")] * (True in kinds)
    else:
        captions = tuple(f"{share:.2f}" for share in found.effects)
        label = _("Importance in LIME's tree: {output}")
        marks = (Bars(np.arange(float(len(keys))), found.effects, horizontal=True, keys=keys, captions=captions),)
    poor = _("The simple model follows the model poorly. Try more predictors, a tree or the nearest rows.")
    axes = Axis(label.format(output=output)), Axis(reversed=True, categories=names)
    return Chart("LIME", *axes, marks, card.title, sentences(*notes), advice=poor if found.r2 < _POOR_FIT else "")


def _options(view: View) -> tuple[Parameter, ...]:
    return *row_options(view), *LIME_PARAMETERS


def _request(view: View) -> Request:
    study, card = view.study, trained_card(view)
    settings: Settings = {each.id: view.options[each.id] for each in LIME_PARAMETERS}
    arguments = latest_pipeline(card), study.decision(card), row_of(view), settings, class_of(view)
    return Request((*view.options.items(), card.final), Call(lime_of_typed, study.problem, *arguments))


LIME = Drawing(lambda view: lime_chart(view.study, trained_card(view), view.analysis[0]), _options, _request)
