"""The lines under an equation or a tree's rules that say what its terms stand for."""

from collections.abc import Iterator, Mapping, Sequence

from learnerapp.common.i18n import _
from learnerapp.data.dataset import Dataset
from learnerapp.data.steps.base import Step
from learnerapp.data.steps.columns import Rename, Retype
from learnerapp.data.steps.needs import origins
from learnerapp.data.steps.other_table import describe_fully
from learnerapp.data.table import Kind, show_value
from learnerapp.data.types.numerals import number_text
from learnerapp.explain.factors import Factor, Level, Quantity, one_line, spectra_of
from learnerapp.learn.preprocessing.clipping import Clipping
from learnerapp.learn.preprocessing.power import Power
from learnerapp.learn.preprocessing.preparation import Preparation
from learnerapp.learn.preprocessing.quantiles import Quantiles

Made = Mapping[str, Mapping[int, str]]
"""For each column whose values are not those of the file: the steps that made it, by their numbers."""


def definitions(factors: Sequence[Factor], preparation: Preparation, dataset: Dataset) -> Iterator[str]:
    if any(isinstance(factor, Level) for factor in factors):
        yield _("A condition in square brackets is 1 where it holds, and 0 where it does not.")
    quantities = [factor for factor in factors if isinstance(factor, Quantity)]
    for quantity in quantities:
        if quantity.edges is not None:
            edges = ", ".join(show_value(edge, quantity.variable.kind, ()) for edge in quantity.edges)
            yield _("{term} counts how many of these lie below the value: {edges}").format(
                term=quantity.name, edges=edges
            )
        elif quantity.variable.kind is Kind.DATE:
            yield _("{term} counts the days since 1970-01-01.").format(term=quantity.number)
    if powers := [_power(own, own.curve) for own in quantities if isinstance(own.curve, Power)]:
        yield "\n".join(powers)
        yield _(
            "YJ(z, λ) is the Yeo-Johnson transform: ((1 + z)^λ - 1) / λ where z ≥ 0, and -((1 - z)^(2 - λ) - 1) / "
            "(2 - λ) where z < 0. With an exponent of 0, these become ln(1 + z) and -ln(1 - z)."
        )
    if clipped := [_clipped(own, own.curve) for own in quantities if isinstance(own.curve, Clipping)]:
        yield "\n".join(clipped)
    if any(isinstance(quantity.curve, Quantiles) for quantity in quantities):
        yield _(
            "normal(x) is the normal score of the rank that x would have among the training rows. It has no formula."
        )
    yield from spectrum_definitions(preparation, dataset)


def made_columns(steps: Sequence[Step]) -> Made:
    numbers = {step: number for number, step in enumerate(steps, 1)}
    texts = {step: one_line(describe_fully(step)) for step in steps}
    made = {}
    for name, parts in origins(steps).items():
        own = sorted((part for part in parts if isinstance(part, Step)), key=numbers.__getitem__)
        if not all(isinstance(step, Rename | Retype) for step in own):
            made[name] = {numbers[step]: texts[step] for step in own}
    return made


def spectrum_definitions(preparation: Preparation, dataset: Dataset) -> Iterator[str]:
    for spectrum in spectra_of(preparation):
        ends = preparation.numeric[[spectrum.start, spectrum.stop - 1]]
        first, last = (one_line(dataset.predictors[index].name) for index in ends)
        if spectrum.standardize:
            yield _(
                "SNV(x) = (x - m) / s, where m and s are the mean and the standard deviation of the row's values from "
                "{first} to {last}."
            ).format(first=first, last=last)
        if spectrum.reference is not None:
            yield _(
                "MSC(x) = (x - a) / b, where a and b are the intercept and the slope of the row's values from {first} "
                "to {last}, regressed on the mean spectrum of the training rows."
            ).format(first=first, last=last)
        if spectrum.filters is not None:
            yield _(
                "D{order}(x) is the Savitzky-Golay derivative of order {order} at channel x, along {first} to {last}: "
                "that of a parabola fitted to {window} channels, one unit apart."
            ).format(order=spectrum.derivative, first=first, last=last, window=spectrum.filters.shape[1])


def _power(quantity: Quantity, curve: Power) -> str:
    center, scale, power = (float(array[quantity.column]) for array in (curve.center, curve.scale, curve.powers))
    shifted = f"{quantity.number} {'+' if center < 0 else '-'} {number_text(abs(center))}"
    return f"{quantity.name} = YJ(({shifted}) / {number_text(scale)}, {number_text(power)})"


def _clipped(quantity: Quantity, curve: Clipping) -> str:
    low, high, unit = (float(array[quantity.column]) for array in (curve.low, curve.high, curve.units))
    held = f"min(max({quantity.number}, {number_text(low)}), {number_text(high)})"
    logged = f"ln(1 + ({held} {'+' if low < 0 else '-'} {number_text(abs(low))}) / {number_text(unit)})"
    return f"{quantity.name} = {logged if unit else held}"
