"""Several responses side by side."""

from collections.abc import Sequence

import numpy as np

from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import Message, message
from learnerapp.data.building import text_column
from learnerapp.data.checks.notices import by_gravity
from learnerapp.data.table import Column, Kind, Table
from learnerapp.learn.metrics.catalogue import Metric, metrics
from learnerapp.learn.models.catalogue import BASELINE
from learnerapp.study.results_table import ranked
from learnerapp.study.study import Card, Study

_HEADINGS = {
    "response": N_("Response"),
    "rows": N_("Rows"),
    "model": N_("Model"),
    "baseline": N_("Baseline"),
}


def compare_responses(
    chosen: Sequence[tuple[Study, Card | None]], for_programs: bool = False, as_numbers: bool = False
) -> Table:
    """A row for each response: a model of it, with its validation scores and the baseline's main score.

    For programs, the columns have ids and hold numbers. For people, the scores are written as everywhere else,
    unless `as_numbers` is set.
    """
    studies = [study for study, _card in chosen]
    heading = {id: id if for_programs else _(name) for id, name in _HEADINGS.items()}
    none = "" if for_programs else _("no trained model")
    columns = [
        text_column(heading["response"], [study.dataset.response.name for study in studies]),
        Column(heading["rows"], Kind.NUMBER, np.array([float(len(study.dataset)) for study in studies])),
        text_column(
            heading["model"],
            [(card.number if for_programs else card.title) if card else none for _study, card in chosen],
        ),
    ]
    shown = [m for task in dict.fromkeys(study.task for study in studies) for m in metrics(task) if m.default_column]
    shown = list(dict.fromkeys([*shown, *(study.metric for study in studies)]))
    scored = [(m.id if for_programs else _(m.name), [(m, card) for _study, card in chosen]) for m in shown]
    scored.append((heading["baseline"], [(study.metric, _baseline(study)) for study in studies]))
    columns += (_scores(name, cells, for_programs or as_numbers) for name, cells in scored)
    return Table(_("Responses"), tuple(columns))


def compare_presets(studies: Sequence[Study], as_numbers: bool = False) -> Table:
    """A row for each kind of model, with its best score on each response. The highest mean rank comes first."""
    best = [{card.name: card for card in reversed(ranked(study)) if card.result} for study in studies]
    shares: dict[str, list[float]] = {}
    for study, cards in zip(studies, best, strict=True):
        merits = np.array([study.metric.merit(card.score(study.metric.id)) for card in cards.values()])
        for name, merit in zip(cards, merits, strict=True):
            shares.setdefault(name, []).append(float(np.mean(merits > merit)))
    names = sorted(shares, key=lambda name: (sum(shares[name]) / len(shares[name]), -len(shares[name]), name))
    columns = (
        _scores(
            f"{study.dataset.response.name} ({_(study.metric.name)})",
            [(study.metric, cards.get(name)) for name in names],
            as_numbers,
        )
        for study, cards in zip(studies, best, strict=True)
    )
    return Table(_("Models"), (text_column(_("Model"), names), *columns))


def all_remarks(studies: Sequence[Study]) -> Sequence[Message]:
    """Those that all the responses share, and then each one's own under its name."""
    first, *others = (study.remarks for study in studies)
    if not others:
        return first
    shared = [notice for notice in first if all(notice in own for own in others)]
    return by_gravity(
        shared
        + [
            message("for-response", "For “{response}”: {cause}", response=str(study.setup.response), cause=notice)
            for study, own in zip(studies, (first, *others), strict=True)
            for notice in own
            if notice not in shared
        ]
    )


def _scores(name: str, cells: Sequence[tuple[Metric, Card | None]], as_numbers: bool) -> Column:
    if as_numbers:
        return Column(name, Kind.NUMBER, np.array([card.score(m.id) if card else np.nan for m, card in cells]))
    return text_column(name, [m.show(card.scores[m.id]) if card and m.id in card.scores else "" for m, card in cells])


def _baseline(study: Study) -> Card | None:
    return next((card for card in study.trained if card.recipe.preset_id == BASELINE), None)
