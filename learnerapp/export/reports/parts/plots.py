"""The figures that a results section usually has, with a panel for each set that the model was scored on."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from string import ascii_lowercase

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.parameters import join_several
from learnerapp.export.reports.document import TEXT_WIDTH_MM, Block, Figure
from learnerapp.export.reports.methods.figures import figure_procedures
from learnerapp.export.reports.tables import ranker_rows, set_label, the_model, validation_name
from learnerapp.export.reports.wording import clauses, fill, in_sentence, prose, settings_list
from learnerapp.plots.specs.marks import Chart, Points
from learnerapp.plots.specs.paper import PaperFigure, combined
from learnerapp.plots.specs.sizes import is_wide
from learnerapp.session.figures import paper_figure
from learnerapp.study.figures import COMBINED, FigureSpec
from learnerapp.study.study import Card, Study

_PANEL_MM, _SQUARE_MM, _USUAL_MM = 85.0, 95.0, 130.0
_CROWDED, _MOST_PANELS = 6, 6


def figure(chart: Chart, caption: str) -> Figure:
    """As wide as a journal would print it."""
    crowded = is_wide(chart) or max(len(chart.x.categories), len(chart.y.categories) / 2) > _CROWDED
    if chart.panels:
        return Figure(chart, caption, min(TEXT_WIDTH_MM, chart.columns * _PANEL_MM if chart.columns > 1 else _USUAL_MM))
    return Figure(chart, caption, TEXT_WIDTH_MM if crowded else _SQUARE_MM if chart.equal_aspect else _USUAL_MM)


def roc(study: Study, card: Card) -> Iterator[Block]:
    return _curves(study, card, "roc", _("Receiver operating characteristic (ROC) analysis of {model}"))


def calibration(study: Study, card: Card) -> Iterator[Block]:
    return _curves(study, card, "calibration", _("Calibration of {model}"))


def decision_curve(study: Study, card: Card) -> Iterator[Block]:
    yield from _curves(study, card, "decision-curve", _("Decision curve analysis of {model}"))
    yield from figure_procedures(FigureSpec("decision-curve"))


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


def _curves(study: Study, card: Card, kind: str, subject: str) -> Iterator[Block]:
    """With two classes, the sets' curves share one plot."""
    tested = [each.id for each, _evaluation in study.tests_of(card)]
    if len(study.dataset.classes) > 2 or not tested:
        yield from _by_set(study, card, kind, subject)
        return
    drawn = paper_figure(study, FigureSpec(kind, options={"sets": join_several(tested)}), card)
    lead = fill(_("{sentence}."), sentence=fill(subject, model=the_model(study, card)))
    yield figure(drawn.chart, prose([lead, drawn.notes]))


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
    drawn = [paper_figure(study, _like_validation(study, FigureSpec(kind, set=id)), card) for id, _name in sets]
    if len(drawn) == 1:
        lead = fill(_("{name} ({details})"), name=subject, details=sets[0][1])
        return figure(drawn[0].chart, prose([fill(_("{sentence}."), sentence=lead), drawn[0].notes]))
    if not study.dataset.classes:
        drawn = _on_one_scale(drawn)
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
    chart = combined(
        drawn,
        3 if len(drawn) % 3 == 0 and _is_plain(study, kind) else 2,
        study.presentation.edits_of(FigureSpec(COMBINED)),
    ).chart
    lead = fill(_("{subject}: {panels}."), subject=subject, panels=clauses(labels))
    return figure(replace(chart, title=""), prose([lead, *notes]))


def _like_validation(study: Study, spec: FigureSpec) -> FigureSpec:
    """A test set's panel takes the labels and style of the one beside it, but no limits, which could hide its rows."""
    edits = study.presentation.edits
    shared = {
        key: value for key, value in edits.get(spec.kind, {}).items() if not key.startswith(("title", "x_", "y_"))
    }
    return replace(spec, edits={**shared, **edits.get(spec.key, {})})


def _is_plain(study: Study, kind: str) -> bool:
    """Whether it can be read at a third of the page's width."""
    return not study.dataset.classes or (kind == "confusion" and len(study.dataset.classes) <= 3)


def _on_one_scale(panels: list[PaperFigure]) -> list[PaperFigure]:
    """So that the sets can be compared by eye. Limits that the user has set still go before these."""
    points = [mark for panel in panels for mark in panel.chart.marks if isinstance(mark, Points)]
    sides = [np.concatenate([getattr(mark, side) for mark in points]) for side in "xy"]
    if panels[0].chart.equal_aspect:
        sides = [np.concatenate(sides)] * 2
    if not all(np.isfinite(values).all() and np.ptp(values) for values in sides):
        return panels
    x, y = ((float(v.min() - 0.04 * np.ptp(v)), float(v.max() + 0.04 * np.ptp(v))) for v in sides)
    charts = (replace(p.chart, x=replace(p.chart.x, limits=x), y=replace(p.chart.y, limits=y)) for p in panels)
    return [replace(panel, chart=chart) for panel, chart in zip(panels, charts, strict=True)]
