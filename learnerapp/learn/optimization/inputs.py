"""The columns that an experimenter sets, as they were before any formula, and what training saw of them."""

from dataclasses import dataclass

from learnerapp.common.invariants import require
from learnerapp.common.records import saved_as
from learnerapp.data.dataset import Variable
from learnerapp.learn.uncertainty.novelty import NoveltyDetector


@saved_as("input-space")
@dataclass(frozen=True, eq=False)
class InputSpace:
    variables: tuple[Variable, ...]
    whole: tuple[str, ...] = ()
    """Those that take whole numbers, unless the user says otherwise."""
    novelty: NoveltyDetector | None = None

    def check(self) -> None:
        require(all(abs(v.low) + abs(v.high) < float("inf") and v.low <= v.high for v in self.variables), "a bad range")
        if self.novelty:
            self.novelty.check(self.variables)
