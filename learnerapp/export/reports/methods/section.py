"""The Methods, paragraph by paragraph."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import get_args

from learnerapp.common.i18n import _
from learnerapp.export.reports.document import Block, Heading, Paragraph, Procedure, Topic
from learnerapp.export.reports.methods import data, models, preparation, statistics, validation
from learnerapp.export.reports.methods.steps import step_sentences
from learnerapp.export.reports.wording import prose
from learnerapp.study.study import Card, Study


def methods(study: Study, card: Card | None, procedures: Sequence[Procedure] = ()) -> Iterator[Block]:
    """`procedures` say how the report's tables and figures were worked out."""
    sections: dict[str, list[Iterable[str]]] = {_("Data"): [step_sentences(study), data.sample(study)]}
    if card:
        sections[_("Preprocessing")] = [preparation.sentences(study, card)]
        sections[_("Model development")] = [
            validation.design(study),
            [*models.sentences(study, card), *validation.testing(study, card)],
        ]
    told = {topic: _once(each for each in procedures if each.topic == topic) for topic in get_args(Topic)}
    told["scores"] = [*(statistics.scoring(study, card) if card else ()), *told["scores"]]
    sections[_("Statistical analysis")] = [*told.values(), [statistics.software(study)]]
    yield Heading(_("Methods"))
    for name, parts in sections.items():
        if paragraphs := [Paragraph(text) for text in map(prose, parts) if text]:
            yield Heading(name, 3)
            yield from paragraphs


def _once(procedures: Iterable[Procedure]) -> Iterable[str]:
    """Several tables may share some of their sentences."""
    return dict.fromkeys(part for each in procedures for part in re.split(r"(?<=\.) (?=[A-Z])|(?<=。)", each.text))
