"""Changes to a list of steps. Each is a function of the list, which may have changed since the user saw it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from learnerapp.common.errors import InputError
from learnerapp.common.messages import Argument
from learnerapp.data.doubts import OFF, Doubt
from learnerapp.data.steps.append import Append
from learnerapp.data.steps.as_json import steps_as_json
from learnerapp.data.steps.base import Effect, Step
from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.data.steps.rows import Exclude

StepList = tuple[Step, ...]
Edit = Callable[[StepList], StepList]


def adding(step: Step, seen: StepList) -> Edit:
    """`seen` made the table that the user was looking at."""

    def edit(steps: StepList) -> StepList:
        _check_numbers((*seen, step), (*steps, step))
        return *steps, step

    return edit


def replacing(old: Step, *new: Step) -> Edit:
    """With no new step, it is removed."""
    return _at(old, lambda steps, place: (*steps[:place], *new, *steps[place + 1 :]))


def moving(step: Step, by: int) -> Edit:
    def moved(steps: StepList, place: int) -> StepList:
        others, target = (*steps[:place], *steps[place + 1 :]), max(0, place + by)
        return *others[:target], steps[place], *others[target:]

    return _at(step, moved)


def place_among(steps: StepList, step: Step) -> int | None:
    """Running steps binds them anew, so the same step may be another object by now."""
    if step in steps:
        return steps.index(step)
    entry = steps_as_json([step])
    return next((at for at, own in enumerate(steps) if own.id == step.id and steps_as_json([own]) == entry), None)


@contextmanager
def naming_the_broken(before: StepList, after: StepList) -> Iterator[None]:
    """Around running `after`. A step that fails but was not touched is named as the list still shows it."""
    try:
        yield
    except InputError as error:
        facts, own = error.message.arguments, _own(after)
        if (
            error.message.id == "bad-step"
            and (number := int(str(facts["number"]))) <= len(own)
            and own[number - 1] in before
        ):
            raise _would_fail(before, own[number - 1], facts["cause"]) from error
        raise


def turned_off(doubts: Iterable[Doubt], before: Sequence[Step], after: Sequence[Step]) -> dict[str, str]:
    """The answers that keep the repairs which the user has removed from being made again."""
    gone = _removed_repairs(before, after)
    return {doubt.id: _without_steps(doubt) for doubt in doubts if doubt.id in gone}


def _without_steps(doubt: Doubt) -> str:
    """A question is asked anew."""
    if OFF in doubt.options:
        return OFF
    return next((choice for choice in doubt.options if choice != doubt.chosen), "") if doubt.default else ""


def _own(steps: StepList) -> list[Step]:
    """Only these are numbered."""
    return [step for step in steps if not step.repairs]


def _would_fail(steps: StepList, step: Step, cause: Argument) -> InputError:
    return InputError(
        "breaks-step",
        "Nothing was changed, because step {number} ({step}) would then fail. {cause}",
        number=_own(steps).index(step) + 1,
        step=step.describe(),
        cause=cause,
    )


def _removed_repairs(before: Sequence[Step], after: Sequence[Step]) -> set[str]:
    """Also those of a second table, if that is still there."""
    old, new = ({s.other: s.steps for s in steps if isinstance(s, TwoTableStep)} for steps in (before, after))
    inner = (_removed_repairs(old[table], new[table]) for table in old.keys() & new.keys())
    return ({step.repairs for step in before} - {step.repairs for step in after}).union(*inner)


def _at(step: Step, change: Callable[[StepList, int], StepList]) -> Edit:
    def edit(steps: StepList) -> StepList:
        place = place_among(steps, step)
        changed = steps if place is None else change(steps, place)
        _check_numbers(steps, changed)
        return changed

    return edit


def _check_numbers(before: StepList, after: StepList) -> None:
    """The same numbers would silently leave out other rows."""
    for place, step in enumerate(after):
        kept = isinstance(step, Exclude) and step in _own(before)
        if kept and _numbering(after[:place]) != _numbering(before[: before.index(step)]):
            cause = InputError(
                "renumbered", "It names rows by their numbers, and those would now stand for other rows."
            )
            raise _would_fail(before, step, cause.message)


def _numbering(steps: StepList) -> object:
    """The steps that decide which row has which number."""
    reshaped = max((place for place, step in enumerate(steps) if step.effect is Effect.RESHAPE), default=-1)
    return steps_as_json(step for place, step in enumerate(steps) if place <= reshaped or isinstance(step, Append))
