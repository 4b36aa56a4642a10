"""What a user asks of an optimization, as it was typed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from learnerapp.learn.uncertainty.conformal import USUAL_LEVEL

USUAL_COUNT, MOST_CANDIDATES = 5, 20


class Aim(StrEnum):
    MAXIMIZE = "maximize"
    MINIMIZE = "minimize"
    TARGET = "target"


@dataclass(frozen=True)
class Goal:
    """`fixed` and `ranges` may name inputs, columns that steps make of them, and responses."""

    aim: Aim = Aim.MAXIMIZE
    target: str = ""
    """The value to hit, or the class whose score is meant; of two classes, by default the positive one."""
    response: str = ""
    """By default the first."""
    fixed: Mapping[str, str] = field(default_factory=dict)
    ranges: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """The lowest and the highest value, of which one may be empty; for a category, the labels to choose from."""
    whole: Mapping[str, bool] = field(default_factory=dict)
    """By default, as in training."""
    constraints: tuple[str, ...] = ()
    near_data: bool = True
    count: int = USUAL_COUNT
    level: float = USUAL_LEVEL
    seed: int = 0
