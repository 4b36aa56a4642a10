"""Writing a session's report to a file."""

from collections.abc import Sequence
from pathlib import Path

from learnerapp.common.errors import InputError
from learnerapp.common.files import replacing
from learnerapp.common.progress import Progress, no_progress, part_of
from learnerapp.export.reports.content import compose, compose_several, has_content
from learnerapp.export.reports.markup import as_html
from learnerapp.export.reports.pdf import as_pdf
from learnerapp.export.reports.typesetting import typeset
from learnerapp.export.reports.word import as_word
from learnerapp.plots.qt.application import ensure_application
from learnerapp.study.study import Study

_FORMATS = {".html": as_html, ".pdf": as_pdf, ".docx": as_word}


def write_report(
    chosen: Sequence[tuple[Study, str | None]],
    path: Path,
    progress: Progress = no_progress,
    others: Sequence[Study] = (),
) -> None:
    """For each response, on the model with this number or else the best. The file's ending decides its format.

    `others` are the studies of responses that are not reported on, which combined figures may show.
    """
    if path.suffix.lower() not in _FORMATS:
        raise InputError(
            "report-format", "A report can be saved as .html, .pdf or .docx, not as “{name}”.", name=path.name
        )
    cards = [(study, study.best() if number is None else study.card(number)) for study, number in chosen]
    if not any(has_content(study, card) for study, card in cards):
        raise InputError("nothing-to-report", "The session has no trained model to report on.")
    for _study, card in cards:
        if card:
            card.require_result()
    ensure_application()
    composing = part_of(progress, 0, 0.5)
    document = compose(*cards[0], others, composing) if len(cards) == 1 else compose_several(cards, composing)
    progress(0.5)
    content = _FORMATS[path.suffix.lower()](typeset(document))
    with replacing(path) as stream:
        stream.write(content)
