"""Several responses side by side."""

from collections.abc import Sequence

import numpy as np

from learnerapp.common.i18n import N_, _
from learnerapp.data.building import text_column
from learnerapp.data.table import Column, Kind, Table
from learnerapp.learn.metrics.catalogue import metrics
from learnerapp.learn.models.catalogue import BASELINE
from learnerapp.study.study import Card, Study

_HEADINGS = {
    "response": N_("Response"),
    "rows": N_("Rows"),
    "model": N_("Model"),
    "baseline": N_("Baseline"),
}


def compare_responses(chosen: Sequence[tuple[Study, Card | None]], for_programs: bool = False) -> Table:
    """A row for each response: a model of it, with its validation scores and the baseline's main score.

    For programs, the columns have ids and hold numbers. For people, the scores are written as everywhere else.
    """
    studies = [study for study, _card in chosen]
    heading = {id: id if for_programs else _(name) for id, name in _HEADINGS.items()}
    columns = [
        text_column(heading["response"], [study.dataset.response.name for study in studies]),
        Column(heading["rows"], Kind.NUMBER, np.array([float(len(study.dataset)) for study in studies])),
        text_column(
            heading["model"], [(card.number if for_programs else card.title) if card else "" for _study, card in chosen]
        ),
    ]
    shown = [m for task in dict.fromkeys(study.task for study in studies) for m in metrics(task) if m.default_column]
    shown = list(dict.fromkeys([*shown, *(study.metric for study in studies)]))
    scored = [(m.id if for_programs else _(m.name), [(m, card) for _study, card in chosen]) for m in shown]
    scored.append((heading["baseline"], [(study.metric, _baseline(study)) for study in studies]))
    for name, cells in scored:
        if for_programs:
            columns.append(
                Column(name, Kind.NUMBER, np.array([card.score(m.id) if card else np.nan for m, card in cells]))
            )
        else:
            texts = [m.show(card.scores[m.id]) if card and m.id in card.scores else "" for m, card in cells]
            columns.append(text_column(name, texts))
    return Table(_("Responses"), tuple(columns))


def _baseline(study: Study) -> Card | None:
    return next((card for card in study.trained if card.recipe.preset_id == BASELINE), None)
