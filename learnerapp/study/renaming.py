"""Figures and report items name their test sets, and so follow when one is renamed."""

from collections.abc import Mapping
from dataclasses import replace

from learnerapp.common.parameters import Settings, join_several, split_several
from learnerapp.study.figures import FigureSpec
from learnerapp.study.study import Study

_NAMING_SETS = ("set", "sets", "rows", "described")
"""The ids of the options whose values are sets."""


def with_sets_renamed(study: Study, names: Mapping[str, str]) -> Study:
    """`names` holds the new ones by the old. It changes what refers to the sets, and not the sets themselves."""

    def options(given: Settings) -> Settings:
        naming = {id: split_several(given[id]) for id in _NAMING_SETS if id in given}
        return {**given, **{id: join_several(names.get(name, name) for name in own) for id, own in naming.items()}}

    def figure(spec: FigureSpec) -> FigureSpec:
        own = names.get(spec.set, spec.set)
        return replace(spec, set=own, options=options(spec.options), panels=tuple(map(figure, spec.panels)))

    def key(text: str) -> str:
        kind, _space, name = text.partition(" ")
        return figure(FigureSpec(kind, set=name)).key

    shown = study.presentation
    edits = {key(text): own for text, own in shown.edits.items()}
    report = study.report and tuple(
        replace(item, options=options(item.options), figure=item.figure and figure(item.figure))
        for item in study.report
    )
    return replace(
        study, presentation=replace(shown, edits=edits, combined=tuple(map(figure, shown.combined))), report=report
    )
