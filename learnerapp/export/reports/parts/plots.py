"""The figures that a results section usually has, with a panel for each set that the model was scored on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from string import ascii_lowercase

from learnerapp.common.i18n import _
from learnerapp.export.reports.document import TEXT_WIDTH_MM, Block, Figure
from learnerapp.export.reports.tables import ranker_rows, set_label, the_model, validation_name
from learnerapp.export.reports.wording import clauses, fill, in_sentence, prose, settings_list
from learnerapp.plots.specs.marks import Chart
from learnerapp.plots.specs.paper import combined
from learnerapp.plots.specs.sizes import is_wide
from learnerapp.session.figures import paper_figure
from learnerapp.study.figures import COMBINED, FigureSpec
from learnerapp.study.study import Card, Study

_PANEL_MM, _CROWDED, _MOST_PANELS = 85.0, 6, 6


def figure(chart: Chart, caption: str) -> Figure:
    """As wide as a journal would print it."""
    crowded = is_wide(chart) or max(len(chart.x.categories), len(chart.y.categories) / 2) > _CROWDED
    if chart.panels:
        return Figure(chart, caption, min(TEXT_WIDTH_MM, chart.columns * _PANEL_MM if chart.columns > 1 else 130))
    return Figure(chart, caption, TEXT_WIDTH_MM if crowded else _PANEL_MM if chart.equal_aspect else 130)


def roc(study: Study, card: Card) -> Iterator[Block]:
    return _by_set(study, card, "roc", _("Receiver operating characteristic (ROC) curves of {model}"))


def calibration(study: Study, card: Card) -> Iterator[Block]:
    return _by_set(study, card, "calibration", _("Calibration of {model}"))


def confusion(study: Study, card: Card) -> Iterator[Block]:
    columns = 1 if len(study.dataset.classes) > _CROWDED else 0
    return _by_set(study, card, "confusion", _("Observed classes and those predicted by {model}"), columns)


def predicted_actual(study: Study, card: Card) -> Iterator[Block]:
    return _by_set(study, card, "predicted-actual", _("Predicted against observed values for {model}"))


def residuals(study: Study, card: Card) -> Iterator[Block]:
    return _by_set(study, card, "residuals", _("Residuals of {model}"))


def spectral_coefficients(study: Study, card: Card) -> Iterator[Block]:
    drawn = paper_figure(study, FigureSpec("spectral-coefficients"), card)
    yield figure(drawn.chart, drawn.caption)


def rankings(study: Study, card: Card) -> Iterator[Block]:
    for ranking in study.rankings:
        drawn = paper_figure(study, FigureSpec("ranking", options={"method": ranking.method}), card)
        rows = len(study.problem.split.rows)
        settings = settings_list(ranker_rows(study, ranking.method, ranking.settings, rows))
        text = _("The predictors were ranked once, on all {rows} training observations.")
        about = [
            drawn.caption,
            fill(text, rows=f"{rows:,}"),
            settings and fill(_("Settings: {settings}."), settings=settings),
        ]
        yield figure(drawn.chart, prose(about))


def _by_set(study: Study, card: Card, kind: str, subject: str, columns: int = 0) -> Iterator[Block]:
    sets = [
        ("", in_sentence(validation_name(study))),
        *((each.id, set_label(each)) for each, _tested in study.tests_of(card)),
    ]
    subject = fill(subject, model=the_model(study, card))
    most = 1 if columns == 1 else _MOST_PANELS
    for first in range(0, len(sets), most):
        yield _panels(study, card, kind, subject, sets[first : first + most])


def _panels(study: Study, card: Card, kind: str, subject: str, sets: Sequence[tuple[str, str]]) -> Figure:
    drawn = [paper_figure(study, FigureSpec(kind, set=id), card) for id, _name in sets]
    if len(drawn) == 1:
        lead = fill(_("{name} ({details})"), name=subject, details=sets[0][1])
        return figure(drawn[0].chart, prose([fill(_("{sentence}."), sentence=lead), drawn[0].notes]))
    shared = len({each.notes for each in drawn}) == 1
    labels = [
        fill(_("({letter}) {caption}"), letter=letter, caption=name)
        for letter, (_id, name) in zip(ascii_lowercase, sets, strict=False)
    ]
    notes = (
        [drawn[0].notes]
        if shared
        else [
            fill(_("({letter}) {caption}"), letter=letter, caption=each.notes)
            for letter, each in zip(ascii_lowercase, drawn, strict=False)
            if each.notes
        ]
    )
    chart = combined(drawn, 3 if len(drawn) % 3 == 0 else 2, study.presentation.edits_of(FigureSpec(COMBINED))).chart
    lead = fill(_("{subject}: {panels}."), subject=subject, panels=clauses(labels))
    return figure(replace(chart, title=""), prose([lead, *notes]))
