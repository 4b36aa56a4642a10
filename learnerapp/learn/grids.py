"""The axes of a search: the defaults, those that users type, and a finished grid extended or refined."""

import itertools
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.messages import message
from learnerapp.common.parameters import Parameter, Settings, Shape, Value, find_parameter, resolve
from learnerapp.learn.forecasts import reduced_shape
from learnerapp.learn.models.catalogue import BASELINE
from learnerapp.learn.recipe import Recipe
from learnerapp.learn.search import Plan, Search, SearchAxis, Strategy

MOST_POINTS = 5000
_DEFAULT_POINTS = 5


def range_axis(parameter: Parameter, low: object, high: object, count: int, log: bool) -> SearchAxis:
    ends = _numbers(parameter.parse(end) for end in (low, high))
    if len(ends) < 2 or not 2 <= count <= MOST_POINTS or ends[0] >= ends[1] or (log and ends[0] <= 0):
        raise InputError(
            "bad-range",
            "The range of {setting} must run upward, in 2 to {most} points, and start above 0 on a log scale.",
            setting=message("label", parameter.label),
            most=MOST_POINTS,
        )
    points = (np.geomspace if log else np.linspace)(ends[0], ends[1], count)
    return SearchAxis(parameter.id, _tidy(parameter, [*ends, *_rounded(points[1:-1])]), range=True, log=log)


def list_axis(parameter: Parameter, values: Iterable[object]) -> SearchAxis:
    parsed = tuple(dict.fromkeys(parameter.parse(value) for value in values))
    if not parsed:
        raise InputError(
            "empty-axis", "Give at least one value for {setting}.", setting=message("label", parameter.label)
        )
    return SearchAxis(parameter.id, parsed, log=parameter.log and all(number > 0 for number in _numbers(parsed)))


def default_axis(parameter: Parameter, recipe: Recipe, shape: Shape) -> SearchAxis:
    """A sensible axis for any parameter. It includes the recipe's own value."""
    own = resolve([parameter], recipe.settings, reduced_shape(shape, recipe))[parameter.id]
    if any(parameter.id == own.id for own in recipe.preset.parameters):
        shape = reduced_shape(shape, recipe)
    if callable(parameter.grid):
        values = list(parameter.grid(shape))
    elif parameter.type in ("choice", "switch"):
        values = (
            [*(choice.id for choice in parameter.choices[: parameter.grid or None])]
            if parameter.choices
            else [False, True]
        )
    elif parameter.search:
        low, high = parameter.search(shape)
        spaced = np.geomspace if parameter.log and low > 0 else np.linspace
        values = list(_rounded(spaced(low, max(low, high), parameter.grid or _DEFAULT_POINTS)))
    else:
        values = []
    if own is None and not values:
        values = [1]
    if parameter.type in ("choice", "switch"):
        return list_axis(parameter, [*values, own])
    axis = list_axis(parameter, _tidy(parameter, _numbers([*values, own])))
    return replace(axis, range=len(axis.values) > 1)


def default_axes(recipe: Recipe, shape: Shape) -> tuple[SearchAxis, ...]:
    searched = [p for p in recipe.preset.parameters if p.grid and p.applies(recipe.settings)]
    if not searched and recipe.preset.id != BASELINE:
        # With no hyperparameter of its own, a model can still be tuned by how it is prepared.
        searched = [find_parameter(recipe.parameters, "top" if recipe.ranking_key else "balance")]
    return tuple(default_axis(parameter, recipe, shape) for parameter in searched)


def wide_axis(parameter: Parameter, recipe: Recipe, shape: Shape) -> SearchAxis:
    """All that a random or Bayesian search may draw for a parameter."""
    if parameter.choices:
        return list_axis(parameter, [choice.id for choice in parameter.choices])
    return default_axis(replace(parameter, grid=_DEFAULT_POINTS) if parameter.search else parameter, recipe, shape)


def wide_axes(recipe: Recipe, shape: Shape) -> tuple[SearchAxis, ...]:
    """The whole search space of the recipe's algorithm."""
    searched = (p for p in recipe.preset.parameters if p.search or p.grid or p.id == "kernel")
    axes = tuple(wide_axis(parameter, recipe, shape) for parameter in searched)
    return tuple(axis for axis in axes if has_effect(find_parameter(recipe.parameters, axis.parameter), recipe, axes))


def has_effect(parameter: Parameter, recipe: Recipe, axes: Sequence[SearchAxis]) -> bool:
    """Whether the parameter applies at any point of the axes."""
    if parameter.only_when is None:
        return True
    other, values = parameter.only_when
    taken = next((axis.values for axis in axes if axis.parameter == other), [recipe.settings[other]])
    return not set(values).isdisjoint(taken)


def effective(recipe: Recipe, point: Settings) -> tuple[Value, ...]:
    """Equal for points that differ only in settings which have no effect there."""
    settings = {**recipe.settings, **point}
    return tuple(settings[p.id] if p.applies(settings) else None for p in recipe.parameters)


def grid_points(recipe: Recipe, axes: Sequence[SearchAxis]) -> list[Settings]:
    count = math.prod(len(axis.values) for axis in axes)
    if count > MOST_POINTS:
        raise InputError(
            "grid-too-large",
            "The grid has {count} points, and the limit is {most}. Use fewer values, or a random or Bayesian search.",
            count=count,
            most=MOST_POINTS,
        )
    names = [axis.parameter for axis in axes]
    points: dict[tuple[Value, ...], Settings] = {}
    for values in itertools.product(*(axis.values for axis in axes)):
        point = dict(zip(names, values, strict=True))
        points.setdefault(effective(recipe, point), point)
    return list(points.values())


def typical_points(axes: Sequence[SearchAxis], count: int) -> list[Settings]:
    """Points that are spread as a random search's are: evenly along each axis, and paired by chance."""
    random, shares = np.random.default_rng(0), (np.arange(count) + 0.5) / count

    def value(axis: SearchAxis, share: float) -> Value:
        if not axis.range:
            return axis.values[int(share * len(axis.values))]
        low, high = _numbers([axis.values[0], axis.values[-1]])
        number = low * (high / low) ** share if axis.log else low + (high - low) * share
        return round(number) if isinstance(low, int) else number

    columns = {axis.parameter: [value(axis, share) for share in random.permutation(shares).tolist()] for axis in axes}
    return [{name: values[index] for name, values in columns.items()} for index in range(count)]


def extended(search: Search) -> Plan | None:
    """The plan with more points past each edge that the winner lies on, or None where it lies on none."""
    axes = []
    for axis, parameter, values, best in _around_winner(search):
        beyond: list[float] = []
        for edge, inner in ((values[0], values[1]), (values[-1], values[-2])) if len(values) > 1 else ():
            if best == edge:
                # The mean step, since the last one can be tiny where the preset's own value was added.
                step = (
                    (values[-1] / values[0]) ** (1 / (len(values) - 1))
                    if axis.log
                    else np.ptp(values) / (len(values) - 1)
                )
                signs = (1, 2) if edge > inner else (-1, -2)
                beyond += [edge * step**sign if axis.log else edge + step * sign for sign in signs]
        axes.append(replace(axis, values=_tidy(parameter, [*values, *_rounded(beyond)])) if beyond else axis)
    return _changed(search.plan, axes)


def refined(search: Search) -> Plan | None:
    """A finer grid between the winner's neighbors, or None where there is nothing finer."""
    axes = []
    for axis, parameter, values, best in _around_winner(search):
        if not isinstance(best, int | float) or not values:
            axes.append(replace(axis, values=(best,)))
            continue
        low = max((value for value in values if value < best), default=best)
        high = min((value for value in values if value > best), default=best)
        spaced = np.geomspace if axis.log else np.linspace
        between = _rounded([*spaced(low, best, 4)[1:-1], *spaced(best, high, 4)[1:-1]])
        finer = _tidy(parameter, [low, best, high, *(value for value in between if low < value < high)])
        axes.append(replace(axis, values=finer, range=len(finer) > 1))
    known = {axis.parameter: set(axis.values) for axis in search.plan.axes}
    is_finer = any(set(axis.values) - known[axis.parameter] for axis in axes)
    return replace(search.plan, axes=tuple(axes), strategy=Strategy.GRID) if is_finer else None


def _around_winner(search: Search) -> Iterable[tuple[SearchAxis, Parameter, list[float], Value]]:
    """Each axis, its parameter, its numbers in order (none where it has no effect) and the winner's value."""
    if search.best is None:
        return
    winner = search.recipe(search.trials[search.best]).settings
    for axis in search.plan.axes:
        parameter = find_parameter(search.base.parameters, axis.parameter)
        numbers = sorted(_numbers(axis.values)) if parameter.applies(winner) else []
        yield axis, parameter, numbers, winner[axis.parameter]


def _changed(plan: Plan, axes: list[SearchAxis]) -> Plan | None:
    grew = any(set(new.values) - set(old.values) for new, old in zip(axes, plan.axes, strict=False))
    return replace(plan, axes=tuple(axes)) if grew else None


def _numbers(values: Iterable[Value]) -> list[float]:
    return [value for value in values if isinstance(value, int | float) and not isinstance(value, bool)]


def _rounded(numbers: Iterable[float]) -> list[float]:
    return [float(f"{number:.4g}") for number in numbers]


def _tidy(parameter: Parameter, numbers: Iterable[float]) -> tuple[Value, ...]:
    """In order, without repeats, within the parameter's limits and of its type."""
    within = (min(max(number, parameter.low), parameter.high) for number in numbers)
    return tuple(sorted({round(number) if parameter.type == "integer" else float(number) for number in within}))
