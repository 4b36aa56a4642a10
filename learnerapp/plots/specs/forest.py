"""The forest plot: each coefficient or odds ratio with its interval, and the same numbers beside it."""

import math
from dataclasses import replace

import numpy as np

from learnerapp.common.display_names import displayed
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings, complete, literal_choices
from learnerapp.common.types import FloatArray
from learnerapp.common.units import show_p
from learnerapp.data.problem import Problem
from learnerapp.explain.coefficients import Coefficients, WaldTests, coefficients_of, quantity_values
from learnerapp.explain.factors import Factor, Level, symbol
from learnerapp.explain.linear_equation import Meaning
from learnerapp.jobs.job import Call
from learnerapp.learn.metrics.predictions import Decision
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.recipe import Recipe
from learnerapp.plots.specs.base import Drawing, Request, View
from learnerapp.plots.specs.colors import Role
from learnerapp.plots.specs.explaining import fit_note, latest_fit
from learnerapp.plots.specs.marks import Axis, Chart, Mark, Points, Reference, Segments, SideText
from learnerapp.plots.specs.sources import sentences, trained_card
from learnerapp.study.latest_fit import latest_pipeline

_PER = Parameter(
    "per",
    N_("Numbers change by"),
    N_("A step of each number's own spread lets numbers in different units be compared."),
    "choice",
    "unit",
    choices=(
        Choice("unit", N_("One unit")),
        Choice("sd", N_("One standard deviation")),
        Choice("iqr", N_("The interquartile range")),
    ),
)
_TERMS = Parameter(
    "terms", N_("Terms shown"), N_("Of more terms, the strongest are shown."), "integer", 25, low=1, high=200
)
_WIDEST = math.log(100)
"""How far the axis follows the interval of a ratio beyond the ratios themselves."""


def _options(view: View) -> tuple[Parameter, ...]:
    others = view.study.dataset.classes[1:]
    if len(others) < 2:
        return _PER, _TERMS
    help = N_("The class whose odds are set against those of the first class.")
    return Parameter("class", N_("Class"), help, "choice", others[0], choices=literal_choices(others)), _PER, _TERMS


def _request(view: View) -> Request:
    card, (problem, pipeline) = trained_card(view), latest_fit(view)
    return Request((card.final,), Call(_with_steps, problem, card.recipe, pipeline, view.study.decision(card)))


def _with_steps(
    problem: Problem, recipe: Recipe, pipeline: Pipeline, decision: Decision
) -> tuple[Coefficients, dict[str, FloatArray]]:
    """Also, for each choice of _PER, the step of each term."""
    found, x = coefficients_of(problem, recipe, pipeline, decision), quantity_values(problem, pipeline)
    ranges = np.subtract(*np.quantile(x, [0.75, 0.25], axis=0))
    sizes = {"unit": np.ones(x.shape[1]), "sd": x.std(axis=0, ddof=1), "iqr": np.where(ranges, ranges, np.ptp(x, 0))}
    return found, {
        id: np.array([np.prod([own[index] for index in term if index < len(own)]) for term in found.terms])
        for id, own in sizes.items()
    }


def _build(view: View) -> Chart:
    options: Settings = complete(_options(view), view.options)
    found: Coefficients
    found, steps = view.analysis
    factors, output, tests = found.equation.polynomial.factors, _output(view, options), found.tests
    ranked = np.argsort(-abs(found.estimates[output] * steps["sd"])[1:], kind="stable") + 1
    ranked = ranked[~found.unbounded[output, ranked]]
    strongest = ranked[: options["terms"]]
    if not len(strongest) and found.unbounded_notice:
        raise InputError.of(found.unbounded_notice)
    if not len(strongest):
        raise InputError("forest-empty", "This model has no term but its intercept.")
    shown = sorted(strongest, key=lambda i: (len(found.terms[i]), [factors[j].predictor for j in found.terms[i]], i))
    names = tuple(" × ".join(_name(factors[index]) for index in found.terms[term]) for term in shown)
    ends = (tests.low, tests.high) if isinstance(tests, WaldTests) else ()
    sums = np.array([own[output, shown] * steps[options["per"]][shown] for own in (found.estimates, *ends)])
    values, places = np.exp(sums.clip(-600, 600)) if found.are_logs else sums, np.arange(float(len(shown)))

    axis, heading = _value_axis(view, found, output)
    texts = tuple(_written(own, float(found.are_logs)) for own in values.T)
    marks: list[Mark] = [Reference(x=float(found.are_logs), color=Role.TEXT), Points(values[0], places, labels=texts)]
    if isinstance(tests, WaldTests):
        marks.insert(1, Segments(values[1], places, values[2], places, color=0))
        p_values = tuple(map(show_p, tests.p[output, shown]))
        marks += [SideText(_("{name} (95% CI)").format(name=heading), texts), SideText("p", p_values)]
        about = _("Lines are 95% confidence intervals.")
        if found.are_logs and (sums.min() < sums[0].min() - _WIDEST or sums.max() > sums[0].max() + _WIDEST):
            low, high = max(sums.min(), sums[0].min() - _WIDEST), min(sums.max(), sums[0].max() + _WIDEST)
            axis = replace(
                axis, limits=(math.exp(max(min(low, 0), -600) - 0.1), math.exp(min(max(high, 0), 600) + 0.1))
            )
    else:
        marks.append(SideText(heading, texts))
        about = sentences(_("No intervals are given."), str(tests))
    per = {
        "unit": _("Each number's effect is that of one unit."),
        "sd": _("Each number's effect is that of one standard deviation."),
        "iqr": _("Each number's effect is that of its interquartile range, or of its range where that is 0."),
    }
    some = _("The {count} strongest of {terms} terms.").format(count=len(shown), terms=len(ranked))
    return Chart(
        _("Forest plot"),
        axis,
        Axis(reversed=True, categories=names, limits=(-1.1 - len(names) / 40, len(names) - 0.4)),
        tuple(marks),
        trained_card(view).title,
        sentences(
            fit_note(view),
            per[options["per"]] if len(latest_pipeline(trained_card(view)).preparation.numeric) else "",
            about,
            some if len(shown) < len(ranked) else "",
            str(found.unbounded_notice or ""),
            _("A factor of a product has its own effect where the other is 0.") if len(found.terms[-1]) > 1 else "",
        ),
    )


def _output(view: View, options: Settings) -> int:
    if "class" not in options:
        return 0
    others, wanted = latest_pipeline(trained_card(view)).seen[1:].tolist(), view.study.class_index(options["class"])
    if wanted not in others:
        raise InputError("forest-class", "The model has no equation for “{name}”.", name=options["class"])
    return int(others.index(wanted))


def _value_axis(view: View, found: Coefficients, output: int) -> tuple[Axis, str]:
    """And a short name for the values."""
    dataset, equation = view.study.dataset, found.equation
    if equation.meaning is Meaning.LOG_ODDS:
        seen, own = latest_pipeline(trained_card(view)).seen, equation.shown[output]
        name, base = dataset.classes[seen[own]], dataset.classes[seen[0 if own else 1]]
        text = _("Odds ratio of {response} = {name} vs. {other}")
        return Axis(text.format(response=dataset.response.label, name=name, other=base), log=True), "OR"
    if equation.factor:
        return Axis(_("Multiplier of {response}").format(response=displayed(dataset.response.name).name), log=True), _(
            "Multiplier"
        )
    return Axis(dataset.response.label_in(_("Change in {response}"))), _("Coefficient")


def _name(factor: Factor) -> str:
    name = factor.variable.name
    if not isinstance(factor, Level):
        return factor.variable.label if factor.name == symbol(name) else factor.name
    if factor.encoding.of_number:
        return f"{name} = {factor.label}"
    return _("{name} = {level} vs. {other}").format(name=name, level=factor.label, other=replace(factor, slot=0).label)


def _written(values: FloatArray, neutral: float) -> str:
    """An estimate and its interval, with enough decimals to tell them from each other and from no effect."""
    detail = np.ptp(values) if len(values) > 1 else abs(values[0] - neutral)
    detail = min(detail, values[0]) if neutral else detail
    places = max(2 if abs(values[0]) < 100 else 0, 1 - math.floor(math.log10(detail or 1)))
    spec = f"z.{places}f" if places <= 6 and abs(values).max() < 1e7 else ".3g"
    estimate, *ends = (format(value, spec).replace("-", "−") for value in values.tolist())
    return f"{estimate} ({', '.join(ends)})" if ends else estimate


FOREST = Drawing(_build, options=_options, request=_request)
