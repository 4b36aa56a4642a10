"""One row explained: the steps from the average prediction to the row's own."""

import json
from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, literal_choices
from learnerapp.common.types import FloatArray
from learnerapp.explain.shapley import RowExplanation
from learnerapp.explain.what_if import explain_typed
from learnerapp.jobs.job import Call, job_progress
from learnerapp.plots.specs.base import Drawing, Request, View
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.explaining import output_name
from learnerapp.plots.specs.marks import Axis, Bars, Chart, Reference, show_number
from learnerapp.plots.specs.shapley import method_note, value_text
from learnerapp.plots.specs.sources import trained_card
from learnerapp.study.latest_fit import latest_pipeline
from learnerapp.study.rows import row_texts
from learnerapp.study.study import Card, Study

_USUAL_COUNT = 10


def row_chart(
    study: Study, card: Card, explanation: RowExplanation, output: int | None = None, count: int = _USUAL_COUNT
) -> Chart:
    """`output` is the class to explain, by default the predicted one. A bar picks its predictor's name."""
    dataset, shapley = study.dataset, explanation.shapley
    if output is None:
        output = int(explanation.prediction) if dataset.classes else 0
    values, base, score = shapley.values[0, :, output], shapley.base[output], explanation.scores[output]
    # The mean of a centered response is 0 but for rounding.
    noise = 0 if dataset.classes else 1e-13 * (dataset.response.high - dataset.response.low)
    base, score = (0.0 if abs(value) < noise else value for value in (base, score))
    order = np.argsort(-np.abs(values), kind="stable")[:count]
    variables = [shapley.variables[index] for index in order]
    names = [value_text(variable, value) for variable, value in zip(variables, shapley.x[0, order], strict=True)]
    keys, steps = [dataset.predictors[index].name for index in shapley.predictors[order]], values[order]
    if others := shapley.others + len(values) - len(order):
        names.append(_("Other predictors ({count})").format(count=others))
        keys.append("")
        steps = np.append(steps, np.delete(values, order).sum() + shapley.rest[0, output])
    starts = base + steps.cumsum() - steps
    steps = np.where(np.abs(steps) > 1e-9 * np.abs(steps).max(), steps, 0)
    bars = signed_bars(steps, keys, starts)
    ends = (
        Reference(x=base, name=_("Average: {value}").format(value=show_number(base))),
        Reference(x=score, name=_("This row: {value}").format(value=show_number(score)), color=Role.GOOD),
    )
    predicted = dataset.classes[int(explanation.prediction)] if dataset.classes else show_number(score)
    return Chart(
        _("One row explained"),
        Axis(output_name(dataset, card.recipe.probabilities, output)),
        Axis(reversed=True, categories=tuple(names)),
        (*ends, *bars),
        f"{card.title} · " + _("Predicted as {name}").format(name=predicted),
        method_note(shapley),
    )


def signed_bars(steps: FloatArray, keys: Sequence[str], starts: FloatArray | None = None) -> tuple[Bars, ...]:
    """One under the other, in one color for those that raise and another for those that lower."""
    return tuple(
        Bars(
            own.astype(np.float64),
            steps[own],
            name,
            color,
            horizontal=True,
            base=np.zeros(len(own)) if starts is None else starts[own],
            keys=tuple(keys[index] for index in own.tolist()),
            captions=tuple(f"{step:+.3g}".replace("-", "−") if step else "0" for step in steps[own]),
        )
        for name, color, chosen in ((_("Raises"), 0, steps >= 0), (_("Lowers"), 1, steps < 0))
        if len(own := np.flatnonzero(chosen))
    )


def row_options(view: View) -> tuple[Parameter, ...]:
    """The row is its predictors' values as a JSON object, since it may have been typed. By default it is the first."""
    study = view.study
    row = str(view.options.get("values") or json.dumps(row_texts(study, int(study.dataset.table_rows[0]), "")))
    classes = (Choice(":predicted", N_("Predicted class")), *literal_choices(study.dataset.classes))
    return (
        Parameter("values", N_("Row"), "", "choice", row, choices=literal_choices([row])),
        Parameter("class", N_("Class"), "", "choice", classes[0].id, choices=classes),
    )


def row_of(view: View) -> dict[str, str]:
    texts = {}
    with suppress(ValueError, AttributeError):
        texts = {name: str(text) for name, text in json.loads(view.options["values"]).items()}
    if not texts.keys() >= set(view.study.dataset.names):
        raise InputError("row-incomplete", "The row to explain needs a value for each predictor.")
    return texts


def class_of(view: View) -> int | None:
    classes, chosen = view.study.dataset.classes, view.options["class"]
    return classes.index(chosen) if chosen in classes else None


def _request(view: View) -> Request:
    study, card = view.study, trained_card(view)
    call = Call(explain_typed, study.problem, latest_pipeline(card), study.decision(card), row_of(view), job_progress)
    return Request((view.options["values"], card.final), call)


def _build(view: View) -> Chart:
    return row_chart(view.study, trained_card(view), view.analysis[0], class_of(view))


ONE_ROW = Drawing(_build, options=row_options, request=_request)
