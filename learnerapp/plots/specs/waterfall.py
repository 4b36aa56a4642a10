"""One row explained: the steps from the average prediction to the row's own."""

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.explain.shapley import RowExplanation
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.explaining import output_name
from learnerapp.plots.specs.marks import Axis, Bars, Chart, Reference, show_number
from learnerapp.plots.specs.shapley import method_note, value_text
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
    bars = tuple(
        Bars(
            own.astype(np.float64),
            steps[own],
            name,
            color,
            horizontal=True,
            base=starts[own],
            keys=tuple(keys[index] for index in own),
            captions=tuple(f"{step:+.3g}".replace("-", "−") if step else "0" for step in steps[own]),
        )
        for name, color, chosen in ((_("Raises"), 0, steps >= 0), (_("Lowers"), 1, steps < 0))
        if len(own := np.flatnonzero(chosen))
    )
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
