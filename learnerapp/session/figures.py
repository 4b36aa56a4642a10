"""From the record that names a figure to its chart for paper, and its caption."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from string import ascii_lowercase

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.parameters import Settings, still_valid
from learnerapp.jobs.activity import Activity
from learnerapp.learn.refit import fit_without_test_rows
from learnerapp.plots.specs.base import View
from learnerapp.plots.specs.catalogue import CHARTS
from learnerapp.plots.specs.kind import ChartKind
from learnerapp.plots.specs.marks import Chart
from learnerapp.plots.specs.paper import PaperFigure, check_panels, combined, for_paper
from learnerapp.session.drawing import built, check_needs, draw
from learnerapp.session.session import LiveSession
from learnerapp.study.figures import COMBINED, FigureSpec
from learnerapp.study.sets import VALIDATION
from learnerapp.study.study import Card, Study

Draw = Callable[[ChartKind, View], Chart]


def draw_here(kind: ChartKind, view: View) -> Chart:
    """As draw(), but it fits and analyzes in this process: for workers and commands, never for the window."""
    if kind.needs == "fitted" and view.card and view.card.fitted is None:
        fitted = fit_without_test_rows(view.study.problem, view.card.recipe)
        view = replace(view, card=replace(view.card, fitted=fitted))
    if kind.drawing.request:
        view = replace(view, analysis=kind.drawing.request(view).call())
    return built(kind, view)


def draw_in_workers(sessions: Sequence[LiveSession], activity: Activity) -> Draw:
    """For the activity's thread. Each response's session keeps its own fits and analyses."""
    by_response = {session.study.setup.response: session for session in sessions}
    return lambda kind, view: draw(by_response[view.study.setup.response], activity, kind, view)


def paper_figure(
    study: Study, spec: FigureSpec, card: Card | None = None, others: Sequence[Study] = (), draw: Draw = draw_here
) -> PaperFigure:
    """`card` is the model at hand, and `others` are the studies of the session's other responses.

    Raises InputError with the reason where the figure cannot be drawn now.
    """
    if spec.kind == COMBINED:
        if not spec.panels:
            raise InputError("no-panels", "Choose the plots to combine.")
        drawn = drawn_panels(study, spec.panels, card, others, draw)
        panels = [for_paper(*each, panel) for each, panel in zip(drawn, spec.panels, strict=True)]
        return combined(panels, spec.columns, study.presentation.edits_of(spec))
    kind, view = figure_view(study, spec, card, others)
    return for_paper(view.study, draw(kind, view), spec)


def drawn_panels(
    study: Study, panels: Sequence[FigureSpec], card: Card | None, others: Sequence[Study], draw: Draw
) -> list[tuple[Study, Chart]]:
    """Each one's own study and its chart, unedited."""
    check_panels(len(panels))
    drawn = []
    for letter, panel in zip(ascii_lowercase, panels, strict=False):
        try:
            kind, view = figure_view(study, panel, card, others)
            drawn.append((view.study, draw(kind, view)))
        except InputError as error:
            raise InputError("in-panel", "Panel {letter}: {cause}", letter=letter, cause=error.message) from error
    return drawn


def figure_view(
    study: Study, spec: FigureSpec, card: Card | None = None, others: Sequence[Study] = ()
) -> tuple[ChartKind, View]:
    """What a single plot is drawn from."""
    if spec.response and spec.response != study.setup.response:
        own = next((other for other in others if other.setup.response == spec.response), None)
        if own is None:
            raise InputError("figure-response", "“{name}” is no longer a response.", name=spec.response)
        study, card = own, None
    kind = next((kind for kind in CHARTS if kind.id == spec.kind), None)
    if kind is None or (kind.needs != "table" and study.task not in kind.tasks):
        raise InputError("figure-kind", "There is no plot “{name}” for this response.", name=spec.kind)
    if spec.model:
        card = study.card(spec.model)
    view = View(study, card or (study.best() if study.trained else None), spec.set or VALIDATION)
    check_needs(kind, view)
    view = replace(view, options=spec.options)
    parameters = kind.drawing.options(view)
    options = still_valid(parameters, spec.options)
    for parameter in parameters:
        # Another column or class in place of one that is gone would pass unnoticed in a report.
        if parameter.id in spec.options and parameter.applies(options):
            parameter.parse(spec.options[parameter.id])
    return kind, replace(view, options=options)


def pinned(
    study: Study, kind: ChartKind, card: Card | None, set_id: str = VALIDATION, options: Settings | None = None
) -> FigureSpec:
    """Names a plot as it is now, whichever model or response is selected later."""
    return FigureSpec(
        kind.id,
        card.number if card and kind.needs in ("response", "result", "fitted") else "",
        "" if set_id == VALIDATION else set_id,
        dict(options or {}),
        response=str(study.setup.response) if study.setup.responses else "",
    )


def figure_name(study: Study, spec: FigureSpec) -> str:
    """For lists in the window. It draws nothing."""
    if spec.kind == COMBINED:
        return " + ".join(dict.fromkeys(_kind_name(panel) for panel in spec.panels)) or _("Combined figure")
    own = spec.response in ("", study.setup.response)
    model = next((card.title for card in study.cards if own and card.number == spec.model), spec.model)
    rows = next((each.name for each in study.test_sets if each.id == spec.set), spec.set)
    return " · ".join(filter(None, (_kind_name(spec), spec.response, model, rows)))


def _kind_name(spec: FigureSpec) -> str:
    return next((_(kind.name) for kind in CHARTS if kind.id == spec.kind), spec.kind)
