"""The members that a blend tries. Auto's are planned from the table's shape and forecasts, never from the clock."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from learnerapp.common.parameters import Settings, Shape, Value
from learnerapp.learn.models.blends import AUTO, BLEND
from learnerapp.learn.models.gradient_boosting.presets import GRADIENT_BOOSTING
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.recipe import Recipe

Member = tuple[Recipe, ...]
"""One model under one or more candidate settings, of which held-out rows choose one."""

_EFFORTS = ("quick", "normal", "thorough")
_BUDGETS = (20, 200, 2000)
"""For each effort, the seconds of one core."""
_PLANNED_SHARE = 0.75
"""The rest is for starting the workers, judging the scores, and what forecasts miss."""
_FIRST_SHARE = 0.7
"""Of what is planned, what the first member may take."""
_QUICK, _NORMAL, _THOROUGH = range(3)
_RIDGES = (3000, 1000, 300, 100, 30, 10, 3, 1, 0.1, 1e-2, 1e-3, 1e-4)
_OPTIONS_OFF = {"transform": OFF, "spectra": OFF, "log_response": False}


@dataclass(frozen=True)
class _Entry:
    effort: int
    """The least at which it is tried."""
    preset_id: str
    settings: Settings = field(default_factory=dict)
    axis: str = ""
    values: Sequence[Value] = ()
    """The candidates for the setting `axis`. The last ones go first where time is short."""


def members_of(recipe: Recipe, shape: Shape, seconds: Callable[[Member], float]) -> list[Member]:
    """In the order in which they are trained. `seconds` forecasts one fit of a member's candidates, in all folds."""
    if recipe.preset_id == BLEND:
        picked = (_restricted(own, recipe.predictors) for own in recipe.members)
        return [member for own in picked if own.predictors != () for member in members_of(own, shape, seconds)]
    single = recipe.with_settings({"calibrate": False} if shape.classes else {})
    if recipe.preset_id != AUTO:
        return [(single,)]
    effort = _EFFORTS.index(recipe.settings["effort"])
    members: list[Member] = []
    left = _PLANNED_SHARE * _BUDGETS[effort]
    for entry in _entries(shape):
        if entry.effort <= effort and (member := _member(single, entry)):
            while len(member) > 1 and seconds(member) > (left if members else _FIRST_SHARE * left):
                member = member[:-1]
            if not members or seconds(member) <= left:
                members.append(member)
                left -= seconds(member)
    return members


def _restricted(recipe: Recipe, allowed: tuple[str, ...] | None) -> Recipe:
    if allowed is None:
        return recipe
    return replace(recipe, predictors=tuple(name for name in recipe.predictors or allowed if name in allowed))


def _member(base: Recipe, entry: _Entry) -> Member:
    """Options that the user turned on stand. So there is no member whose only point is to turn one of them on."""
    taken = {id for id, off in _OPTIONS_OFF.items() if id in entry.settings and base.settings[id] != off}
    if taken - {"transform"}:
        return ()
    own = {id: value for id, value in entry.settings.items() if id not in taken}
    recipe = replace(base.for_preset(entry.preset_id), costs=None).with_settings(own)
    return tuple(recipe.with_settings({entry.axis: value}) for value in entry.values) or (recipe,)


def _entries(shape: Shape) -> Iterator[_Entry]:
    """The most useful first. They were chosen on real tables other than those that the benchmark keeps aside."""
    rows, many = shape.rows, shape.classes > 2
    rate = 0.05 if rows < 500 else 0.08 if rows < 50_000 else 0.15
    rounds = (60, 160, 400, 1000, 2500)[: 3 + (rows >= 500 and not shape.classes) + 2 * (rows >= 5000)]

    def boosting(effort: int, splits: int, counts: Sequence[int] = rounds, **more: Value) -> _Entry:
        settings = {"max_splits": splits, "learning_rate": rate, **more}
        return _Entry(effort, GRADIENT_BOOSTING, settings, "learners", counts)

    def linear(effort: int, transform: str, **more: Value) -> _Entry:
        id = "ridge-logistic-regression" if shape.classes else "ridge"
        penalties = (30, 3, 0.2) if many else (100, 10, 1) if shape.classes else _RIDGES
        return _Entry(effort, id, {"transform": transform, **more}, "lambda", [own / rows for own in penalties])

    def kernel(effort: int, transform: str, **more: Value) -> _Entry:
        return _Entry(effort, "kernel-ridge", {"transform": transform, **more})

    def network(effort: int, transform: str, penalties: Sequence[float], **more: Value) -> _Entry:
        settings = {"units": 32, "iterations": 80, "transform": transform, **more}
        return _Entry(effort, "medium-neural-network", settings, "lambda", [own / rows for own in penalties])

    # These add a little each. Where a table is small, so is their cost.
    extra = _NORMAL if rows * max(shape.features, 10) * max(shape.classes, 3) < 100_000 else _THOROUGH
    narrow = _NORMAL if shape.features <= 150 else _THOROUGH
    yield boosting(_QUICK, 63)
    yield linear(_QUICK, "quantile" if shape.classes else "clip")
    if shape.spectral:
        yield linear(_QUICK, OFF, spectra="snv")
        yield kernel(_QUICK, OFF, spectra="snv")
        yield linear(_NORMAL, OFF, spectra="derivative2")
        yield kernel(_NORMAL, OFF, spectra="derivative1")
    if shape.features >= rows:
        # Among so many predictors, often only a few matter.
        chance = math.sqrt(2 * math.log(shape.features + 1) / rows)
        id, shares = ("lasso-logistic-regression", (0.2, 0.06)) if shape.classes else ("lasso", (0.2, 0.5, 0.08))
        yield _Entry(_QUICK, id, {"transform": "clip"}, "lambda", [own * chance for own in shares])
        if shape.classes:
            yield kernel(_NORMAL, "clip")
    yield kernel(_QUICK if shape.classes else extra, "quantile", kernel="matern-32", evenness=4)
    yield kernel(_THOROUGH if many else extra if shape.classes else _QUICK, "log")
    if shape.classes:
        yield _Entry(_QUICK if many else _NORMAL, "linear-discriminant", {"transform": "log"}, "shrinkage", (0.3, 0.02))
    yield boosting(_NORMAL, 7, (50, 150, 500))
    if shape.classes:
        yield _Entry(
            _NORMAL, "random-forest", {"learners": 150, "min_leaf": 1} if many else {"learners": 60, "min_leaf": 3}
        )
    yield linear(_NORMAL, "log")
    yield network(_NORMAL, "quantile", (5, 1), activation="tanh", units=24, iterations=60)
    if shape.classes:
        yield network(_NORMAL if many else extra, "log", (2, 10, 0.3) if many else (10, 2))
    else:
        yield _Entry(narrow, "dropout-neural-network", {"transform": "log"})
    yield boosting(
        extra if many else _THOROUGH if shape.classes else narrow, 10, (50, 150, 300), growth="leaf-wise", min_leaf=None
    )
    yield network(_THOROUGH if many else extra, "clip", (6, 1), layers=2, units_2=32, iterations=100)
    if many:
        yield _Entry(_NORMAL, "quadratic-discriminant", {"transform": "log"}, "shrinkage", (0.5, 0.1, 0.02))
    if shape.skewed:
        yield linear(_NORMAL, "log", log_response=True)
        yield kernel(extra, "log", log_response=True)
        yield boosting(_THOROUGH if extra == _NORMAL else _NORMAL, 15, rounds[1:], log_response=True)
    yield boosting(_THOROUGH, 63, [3 * count for count in rounds], learning_rate=rate / 2, cuts=32)
    yield boosting(_THOROUGH, 3, (50, 150, 500))
    yield kernel(_THOROUGH, "clip", kernel="exponential", evenness=8)
    if shape.classes:
        yield _Entry(_THOROUGH, "dropout-neural-network", {"transform": "log"})
    else:
        yield kernel(_THOROUGH, "log", kernel="matern-32", evenness=30)
        yield _Entry(_THOROUGH, "random-forest", {"learners": 200, "min_leaf": 3})
