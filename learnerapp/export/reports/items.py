"""A report's list of contents: the default one, and changes to it. It is quick enough for the window."""

from collections.abc import Sequence
from dataclasses import replace

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.export.reports.catalogue import PARTS, ReportPart
from learnerapp.session.figures import figure_name
from learnerapp.study.figures import FigureSpec
from learnerapp.study.report_items import ReportItem
from learnerapp.study.study import Card, Study

Contents = tuple[ReportItem, ...]
_DISTINGUISHING = ("second", "set")


def contents(study: Study) -> Contents:
    """With the standard items that do not apply now, which keep their places for when they do."""
    return tuple(ReportItem(part.id, is_standard=True) for part in PARTS) if study.report is None else study.report


def shown_places(study: Study, card: Card | None) -> list[int]:
    """The places in contents() of what a report on this card holds."""
    items = contents(study)
    asked = {item.part for item in items if not item.is_standard and card and item.model in ("", card.number)}
    usual = {part.id for part in PARTS if card and part.offered(study, card) and part.usual(study, card)} - asked
    return [place for place, item in enumerate(items) if not item.is_standard or item.part in usual]


def added(items: Contents, item: ReportItem) -> Contents:
    """A part takes the place of its standard item. Anything else goes last, unless it is there already."""
    for place, old in enumerate(items):
        if _subject(old) == _subject(item):
            return changed(items, place, replace(item, caption=old.caption))
    for place, old in enumerate(items):
        if old.is_standard and old.part == item.part:
            return (*items[: place + 1], replace(item, caption="" if item.model else old.caption), *items[place + 1 :])
    return (*items, item)


def changed(items: Contents, place: int, *new: ReportItem) -> Contents:
    return (*items[:place], *new, *items[place + 1 :])


def removed(items: Contents, place: int, card: Card | None) -> Contents:
    """With the standard item that it stands in for."""
    item = items[place]
    hides = item.part and item.model in ("", card and card.number)
    return tuple(old for old in changed(items, place) if not (hides and old.is_standard and old.part == item.part))


def reordered(items: Contents, places: Sequence[int]) -> Contents:
    """The items at these places, in this order. The others stay where they are."""
    moves = dict(zip(sorted(places), places, strict=True))
    return tuple(items[moves.get(place, place)] for place in range(len(items)))


def item_name(study: Study, item: ReportItem) -> str:
    if item.figure:
        return figure_name(study, item.figure)
    if not item.part:
        return _("{table} (copy)").format(table=item.name)
    name = next((_(part.name) for part in PARTS if part.id == item.part), item.part)
    model = next((card.title for card in study.cards if card.number == item.model), item.model)
    about = [str(item.options[id]) for id in _DISTINGUISHING if id in item.options]
    sets = {each.id: each.name for each in study.sets} if about and study.problem_or_none else {}
    return " · ".join(filter(None, (name, model, *(sets.get(text, text) for text in about))))


def resolved(study: Study, card: Card | None, item: ReportItem) -> tuple[ReportPart, Card]:
    """Raises InputError with the reason where the item's part cannot be made now."""
    card = study.card(item.model) if item.model else card
    if card is None or card.result is None:
        raise InputError("part-needs-model", "Its model is not trained.")
    part = next((part for part in PARTS if part.id == item.part), None)
    if part is None or not part.offered(study, card):
        raise not_offered(card)
    return part, card


def not_offered(card: Card) -> InputError:
    return InputError("part-not-offered", "It does not apply to {model}.", model=card.title)


def _unedited(spec: FigureSpec) -> FigureSpec:
    return replace(spec, edits={}, columns=0, panels=tuple(map(_unedited, spec.panels)))


def _subject(item: ReportItem) -> ReportItem:
    """A table of one model takes new options in place of its old ones. Another set or rival makes another table."""
    options = {id: value for id, value in item.options.items() if id in _DISTINGUISHING}
    return replace(
        item,
        caption="",
        options=options,
        figure=item.figure and _unedited(item.figure),
    )
