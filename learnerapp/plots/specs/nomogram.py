"""The nomogram: a scale of points, one for each predictor, and the prediction against their total."""

from collections.abc import Sequence

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Variable
from learnerapp.data.table import Kind, show_value
from learnerapp.explain.nomogram import Nomogram, PointScale, nomogram, round_values
from learnerapp.jobs.job import Call
from learnerapp.plots.specs.base import Drawing, Request, View
from learnerapp.plots.specs.explaining import fit_note, latest_fit, output_name
from learnerapp.plots.specs.marks import Axis, Chart, Ruler, show_number
from learnerapp.plots.specs.sources import sentences, trained_card
from learnerapp.study.latest_fit import latest_pipeline

_PROBABILITIES = np.array([0.5, 0.1, 0.9, 0.01, 0.99, 0.3, 0.7, 0.05, 0.95, 0.2, 0.8, 0.4, 0.6, 0.001, 0.999])
"""Those that matter most come first."""
_FEWEST_PROBABILITIES = 4
_Row = tuple[str, FloatArray, list[str]]
"""A name, the places of its ticks from 0 to 100, and their texts."""


def _request(view: View) -> Request:
    return Request((trained_card(view).final,), Call(nomogram, *latest_fit(view), view.study.positive))


def _build(view: View) -> Chart:
    found: Nomogram = view.analysis
    dataset, totals = view.study.dataset, round_values(0, found.totals[1], 10)
    rows = [(_("Points"), *_graduated(np.arange(0.0, 101, 10), 100))]
    named = set()
    for scale in found.scales:
        variable = dataset.predictors[scale.predictor]
        if variable.kind is Kind.CATEGORY or scale.edges is not None:
            named.add(len(rows))
        rows.append((variable.label, *_merged(scale.points, _texts(variable, scale))))
    rows += [(_("Total points"), *_graduated(totals, totals[-1])), *_outcomes(view, found, totals[-1])]
    return Chart(
        _("Nomogram"),
        Axis(_("Points"), limits=(-5, 105), hidden=True),
        Axis(reversed=True, categories=tuple(row[0] for row in rows), limits=(-0.6, len(rows) - 0.1)),
        tuple(Ruler(place, x, tuple(texts), place in named) for place, (_name, x, texts) in enumerate(rows) if len(x)),
        trained_card(view).title,
        sentences(
            _("Each predictor's value gives points on the top scale. The prediction lies below their total."),
            _decisive_note(found, dataset.predictors),
            fit_note(view),
        ),
    )


def _decisive_note(found: Nomogram, predictors: Sequence[Variable]) -> str:
    pairs = ((predictors[scale.predictor], scale) for scale in found.decisive)
    levels = [f"{variable.label} = {text}" for variable, scale in pairs for text in _texts(variable, scale)]
    text = _("These levels have no points, since all their rows are of one class: {levels}.")
    return text.format(levels=listing(levels, 10)) if levels else ""


def _number(value: float) -> str:
    return f"{value:z.6g}".replace("-", "−")


def _graduated(values: FloatArray, most: float) -> tuple[FloatArray, list[str]]:
    """With four small ticks between each two."""
    fine = np.linspace(values[0], values[-1], 5 * len(values) - 4)
    return 100 * fine / most, ["" if index % 5 else _number(value) for index, value in enumerate(fine)]


def _texts(variable: Variable, scale: PointScale) -> list[str]:
    known = scale.values[~np.isnan(scale.values)].tolist()
    if scale.edges is not None:
        cuts = [show_number(edge) if variable.kind is Kind.NUMBER else _value(variable, edge) for edge in scale.edges]
        texts = [*(f"≤{cut}" for cut in cuts), f">{cuts[-1]}" if cuts else _value(variable, known[-1])]
    else:
        texts = [_value(variable, value) for value in known]
    return texts + [_("(empty)")] * (len(scale.values) - len(known))


def _value(variable: Variable, value: float) -> str:
    return _number(value) if variable.kind is Kind.NUMBER else show_value(value, variable.kind, variable.levels)


def _merged(points: FloatArray, texts: list[str]) -> tuple[FloatArray, list[str]]:
    """Values that score the same, such as pooled rare levels, share a tick."""
    places, which = np.unique(points.round(9), return_inverse=True)
    # A gap stands last among the values, and cannot be told from its neighbors as a number can.
    order = list(dict.fromkeys([which[-1], *which]))
    return places[order], [", ".join(np.array(texts)[which == index]) for index in order]


def _outcomes(view: View, found: Nomogram, most: float) -> list[_Row]:
    study, log = view.study, latest_pipeline(trained_card(view)).log_response
    low, high = found.origin + np.array([0, most]) / found.points_a_unit

    def row(name: str, values: FloatArray, sums: FloatArray) -> _Row:
        within = (sums >= low) & (sums <= high)
        return name, 100 * (sums[within] - low) / (high - low), [_number(value) for value in values[within]]

    name, even = output_name(study.dataset, True, study.positive), round_values(low, high, 10)
    if log:
        ends = log.restore(np.array([low, high]))
        decades = 10.0 ** np.arange(np.floor(np.log10(ends[0])), np.log10(ends[1]))
        values = np.outer(decades, [1, 2, 5]).ravel() if ends[1] > 10 * ends[0] else round_values(ends[0], ends[1], 10)
        return [row(name, values[values > 0], np.log(values[values > 0] / log.factor))]
    if not study.dataset.classes:
        return [row(name, even, even)]
    chances = row(name, _PROBABILITIES, _log_odds(_PROBABILITIES))
    if len(chances[1]) < _FEWEST_PROBABILITIES:
        values = round_values(1 / (1 + np.exp(-low)), 1 / (1 + np.exp(-high)), 8)
        values = values[(values > 0) & (values < 1)]
        chances = row(name, values, _log_odds(values))
    return [row(_("Linear predictor"), even, even), chances]


def _log_odds(probabilities: FloatArray) -> FloatArray:
    return np.log(probabilities / (1 - probabilities))


NOMOGRAM = Drawing(_build, request=_request)
