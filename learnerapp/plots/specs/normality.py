"""Residuals against the normal distribution: a histogram under its curve, and the Q-Q plot."""

from statistics import NormalDist

import numpy as np

from learnerapp.common.display_names import displayed
from learnerapp.common.i18n import _
from learnerapp.common.types import FloatArray
from learnerapp.data.table import with_unit
from learnerapp.plots.specs.base import Drawing, View
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.distribution import histogram_bars
from learnerapp.plots.specs.marks import Axis, Chart, Line, Mark, Points
from learnerapp.plots.specs.sources import PlottedRows, predicted_sample, sentences

_MOST_POINTS, _TAIL = 5_000, 500
_NORMAL = NormalDist()


def residuals_of(sample: PlottedRows) -> tuple[Axis, FloatArray]:
    assert sample.predicted is not None
    response = sample.source.response
    label = with_unit(_("Residual (true − predicted)"), displayed(response.name, response.unit).unit)
    return Axis(label), sample.truth - sample.predicted


def residual_histogram(sample: PlottedRows) -> Chart:
    axis, residuals = residuals_of(sample)
    (bars,) = histogram_bars(residuals, axis)
    marks: list[Mark] = [bars]
    if len(residuals) > 1 and (spread := residuals.std(ddof=1)):
        x = np.linspace(bars.positions[0] - bars.width / 2, bars.positions[-1] + bars.width / 2, 200)
        density = np.exp(-0.5 * ((x - residuals.mean()) / spread) ** 2) / (spread * np.sqrt(2 * np.pi))
        marks.append(Line(x, len(residuals) * bars.width * density, _("Normal distribution"), Role.TEXT))
    return Chart(_("Residuals"), axis, Axis(_("Count"), whole=True), tuple(marks), sample.subtitle, sample.note)


def _quantile_plot(view: View) -> Chart:
    sample = predicted_sample(view)
    axis, residuals = residuals_of(sample)
    count, order, thinned = len(residuals), np.argsort(residuals, kind="stable"), ""
    ranks = np.arange(count)
    if count > _MOST_POINTS:
        middle = np.linspace(_TAIL, count - _TAIL - 1, _MOST_POINTS - 2 * _TAIL).astype(np.int64)
        ranks = np.r_[ranks[:_TAIL], middle, ranks[-_TAIL:]]
        thinned = _("{count} of the {rows} rows are drawn, with both tails whole.").format(count=len(ranks), rows=count)
    # Blom's plotting positions.
    shares = (ranks + 0.625) / (count + 0.25)
    z = np.array([_NORMAL.inv_cdf(share) for share in shares.tolist()])
    lower, upper = np.quantile(residuals, [0.25, 0.75])
    slope = (upper - lower) / (2 * _NORMAL.inv_cdf(0.75))
    line = (lower + upper) / 2 + slope * z
    reach = _NORMAL.inv_cdf(0.975) * slope * np.sqrt(shares * (1 - shares) / count * 2 * np.pi) * np.exp(z**2 / 2)
    marks = (
        Line(z, line, color=Role.TEXT, low=line - reach, high=line + reach),
        Points(z, residuals[order[ranks]], rows=sample.table_rows[order[ranks]]),
    )
    about = _("The line passes through the quartiles, and the band is its pointwise 95% interval.")
    notes = sentences(about, thinned, sample.note)
    return Chart(_("Normal Q-Q plot"), Axis(_("Standard normal quantile")), axis, marks, sample.subtitle, notes)


QUANTILE_PLOT = Drawing(_quantile_plot)
