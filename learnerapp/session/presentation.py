"""Changing how a session is shown: figures' edits, names of models and columns, and combined figures."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from learnerapp.common.display_names import DisplayName
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Settings
from learnerapp.plots.specs.editing import SHARED_STYLE
from learnerapp.plots.specs.paper import check_panels
from learnerapp.session.session import LiveSession
from learnerapp.study.figures import EVERY_FIGURE, FigureSpec, Presentation
from learnerapp.study.report_items import ReportItem
from learnerapp.study.study import Card, Study

LONGEST_NAME = 200


def set_edits(session: LiveSession, key: str, edits: Settings) -> None:
    """In place of those under this FigureSpec.key. With none, the figure is as the app draws it."""

    def change(old: Presentation) -> Presentation:
        return replace(old, edits={each: own for each, own in {**old.edits, key: dict(edits)}.items() if own})

    _change([session], N_("Edit Figure"), change)


def share_style(sessions: Sequence[LiveSession], edits: Settings) -> None:
    """The font, size, colors and grid among these edits become those of every figure."""

    def change(old: Presentation) -> Presentation:
        every = {key: _without_style(own) for key, own in old.edits.items()}
        every[EVERY_FIGURE] = {id: edits[id] for id in SHARED_STYLE if id in edits}
        combined = tuple(map(_unstyled, old.combined))
        return replace(old, edits={key: own for key, own in every.items() if own}, combined=combined)

    _change(sessions, N_("Edit Figure"), change)


def set_combined(sessions: Sequence[LiveSession], figures: Sequence[FigureSpec]) -> None:
    for figure in figures:
        check_panels(len(figure.panels))
    _change(sessions, N_("Combine Plots"), lambda old: replace(old, combined=tuple(figures)))


def set_display_names(sessions: Sequence[LiveSession], names: Mapping[str, DisplayName]) -> None:
    """In place of all the earlier ones. A blank name is the column's own."""
    table, shown = sessions[0].study.table, {}
    for column in (column for column in table.columns if column.name in names):
        wanted = DisplayName(_one_line(names[column.name].name) or column.name, _one_line(names[column.name].unit))
        if wanted != DisplayName(column.name, column.unit):
            shown[column.name] = wanted
    taken = {name: name for name in table.names}
    for name, wanted in shown.items():
        if taken.setdefault(wanted.name, name) != name:
            raise InputError("display-name-taken", "Another column is already called “{name}”.", name=wanted.name)
    _change(sessions, N_("Display Names"), lambda old: replace(old, names=shown))


def rename_model(session: LiveSession, card: Card, name: str) -> None:
    """A blank name brings the usual one back."""
    name = _one_line(name)
    name = "" if name == replace(card, own_name="").name else name
    if name != card.own_name:
        with session.undoable(N_("Rename Model"), None):
            session.update_card(card.number, own_name=name)


def _one_line(text: str) -> str:
    if len(text) > LONGEST_NAME:
        raise InputError("name-too-long", "A name can have at most {most} characters.", most=LONGEST_NAME)
    return " ".join("".join(sign if sign.isprintable() else " " for sign in text).split())


def _without_style(edits: Settings) -> Settings:
    return {id: value for id, value in edits.items() if id not in SHARED_STYLE}


def _unstyled(spec: FigureSpec) -> FigureSpec:
    return replace(spec, edits=_without_style(spec.edits), panels=tuple(map(_unstyled, spec.panels)))


def _change(sessions: Sequence[LiveSession], what: str, change: Callable[[Presentation], Presentation]) -> None:
    with sessions[0].undoable(what, None):
        for session in sessions:
            if (new := change(session.study.presentation)) != session.study.presentation:
                session.update(replace(session.study, presentation=new, report=_following(session.study, new)))


def _following(study: Study, new: Presentation) -> tuple[ReportItem, ...] | None:
    """A combined figure in the report changes with the one that it was added from, and outlasts it."""
    before = study.presentation.combined
    if study.report is None or len(before) != len(new.combined):
        return study.report
    return tuple(
        replace(item, figure=new.combined[before.index(item.figure)]) if item.figure in before else item
        for item in study.report
    )
