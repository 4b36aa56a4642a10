"""Every tab that the workspace can show. Each chart is one, and one more if it works on test rows."""

from functools import partial
from typing import TYPE_CHECKING

from learnerapp.common.i18n import N_, _
from learnerapp.common.lazy import Lazy
from learnerapp.gui.panels.base import PanelKind
from learnerapp.plots.specs.catalogue import CHARTS, MAIN_PLOTS
from learnerapp.plots.specs.kind import ChartKind

if TYPE_CHECKING:
    from learnerapp.gui.panels import (
        chart,
        combined,
        data,
        description,
        equation,
        held_out,
        lime,
        one_row,
        optimize,
        pair,
        predict,
        ranking,
        report,
        responses,
        results,
        rows,
        search,
        summary,
    )
    from learnerapp.study.study import Study
else:
    chart = Lazy("learnerapp.gui.panels.chart")
    combined = Lazy("learnerapp.gui.panels.combined")
    data = Lazy("learnerapp.gui.panels.data")
    description = Lazy("learnerapp.gui.panels.description")
    held_out = Lazy("learnerapp.gui.panels.held_out")
    equation = Lazy("learnerapp.gui.panels.equation")
    lime = Lazy("learnerapp.gui.panels.lime")
    one_row = Lazy("learnerapp.gui.panels.one_row")
    optimize = Lazy("learnerapp.gui.panels.optimize")
    pair = Lazy("learnerapp.gui.panels.pair")
    predict = Lazy("learnerapp.gui.panels.predict")
    ranking = Lazy("learnerapp.gui.panels.ranking")
    report = Lazy("learnerapp.gui.panels.report")
    responses = Lazy("learnerapp.gui.panels.responses")
    results = Lazy("learnerapp.gui.panels.results")
    rows = Lazy("learnerapp.gui.panels.rows")
    search = Lazy("learnerapp.gui.panels.search")
    summary = Lazy("learnerapp.gui.panels.summary")

_OWN = (
    PanelKind(
        "summary",
        N_("Summary"),
        N_("The selected model's scores, what they mean, and its settings."),
        "mdi6.text-box-outline",
        summary.SummaryPanel,
        gallery="learn",
        of_one_model=True,
    ),
    PanelKind(
        "results",
        N_("Results table"),
        N_("All models and their scores, side by side."),
        "mdi6.table-large",
        results.ResultsPanel,
        gallery="learn",
    ),
    PanelKind(
        "pair",
        N_("Compare two models"),
        N_("The difference between two models' scores, with its interval and p-value. AUC gets DeLong's test."),
        "mdi6.compare-horizontal",
        pair.PairPanel,
        gallery="learn",
    ),
    PanelKind(
        "responses",
        N_("Responses"),
        N_("The model of each response, and how every model does on each."),
        "mdi6.table-multiple",
        responses.ResponsesPanel,
        gallery="learn",
        needs_several=True,
    ),
    PanelKind(
        "data",
        N_("Data"),
        N_("The table, and a summary of each column."),
        "mdi6.table",
        data.DataPanel,
        gallery="learn",
        needs_response=False,
    ),
    PanelKind(
        "rows",
        N_("Rows"),
        N_("The rows behind the part of a plot that was clicked."),
        "mdi6.table-search",
        rows.RowsPanel,
        needs_response=False,
    ),
    PanelKind(
        "ranking",
        N_("Feature ranking"),
        N_("Which predictors tell most about the response."),
        "mdi6.sort-variant",
        ranking.RankingPanel,
        gallery="learn",
    ),
    PanelKind(
        "search",
        N_("Search results"),
        N_("The points that a tuned model's search tried."),
        "mdi6.tune-variant",
        search.SearchPanel,
        gallery="learn",
        of_one_model=True,
    ),
    PanelKind(
        "equation",
        N_("Equation or rules"),
        N_("A linear model's coefficients and equation, or a tree's rules."),
        "mdi6.function-variant",
        equation.EquationPanel,
        gallery="learn",
        of_one_model=True,
    ),
    PanelKind(
        "predict",
        N_("Predictions"),
        N_("The selected model's predictions for new rows."),
        "mdi6.table-arrow-right",
        predict.PredictPanel,
        gallery="learn",
        of_one_model=True,
    ),
    PanelKind(
        "combined",
        N_("Combined figure"),
        N_("Several plots as one figure, with panels a, b, c."),
        "mdi6.view-dashboard-outline",
        combined.CombinedPanel,
        gallery="learn",
        needs_response=False,
    ),
    PanelKind(
        "held-out",
        N_("Held-out predictions"),
        N_("The selected model's prediction for each row of validation or of a test set, with its fold."),
        "mdi6.table-check",
        held_out.HeldOutPanel,
        gallery="learn",
        of_one_model=True,
    ),
    PanelKind(
        "optimize",
        N_("Optimize"),
        N_("Find the inputs for which the selected model predicts the best result."),
        "mdi6.bullseye-arrow",
        optimize.OptimizePanel,
        gallery="learn",
        of_one_model=True,
    ),
    PanelKind(
        "description",
        N_("Descriptive statistics"),
        N_("A paper's Table 1: each column by class or by set, with the usual tests."),
        "mdi6.table-account",
        description.DescriptionPanel,
        gallery="explore",
        shares_options=True,
        needs_response=False,
    ),
    PanelKind(
        "report",
        N_("Report contents"),
        N_("The report's tables and figures: order them, caption them or remove them."),
        "mdi6.format-list-numbered",
        report.ReportPanel,
        gallery="learn",
        needs_response=False,
    ),
    PanelKind(
        "one-row",
        N_("One row"),
        N_("Why the model predicts what it does for one row, and what would change that."),
        "mdi6.magnify-scan",
        one_row.OneRowPanel,
        gallery="explain",
        of_one_model=True,
    ),
    PanelKind(
        "lime",
        "LIME",
        N_("A simple model of a few predictors that imitates the selected model near one row."),
        "mdi6.target",
        lime.LimePanel,
        gallery="explain",
        of_one_model=True,
    ),
)


def _of_chart(kind: ChartKind, on_test: bool) -> PanelKind:
    return PanelKind(
        f"{kind.id}-test" if on_test else kind.id,
        kind.name,
        kind.help,
        kind.icon,
        partial(chart.ChartPanel, kind=kind, on_test=on_test),
        "test" if on_test else kind.tab,
        kind.tasks,
        of_one_model=kind.needs in ("response", "result", "fitted"),
        needs_response=kind.needs != "table",
        on_test=on_test,
        shares_options=kind.tab in ("explain", "explore") and not on_test,
        offered=kind.offered,
    )


_CHARTS = [kind for kind in CHARTS if kind.tab != "panel"]
PANELS = {
    panel.id: panel
    for panel in (
        *_OWN,
        *(_of_chart(kind, on_test=False) for kind in _CHARTS),
        *(_of_chart(kind, on_test=True) for kind in _CHARTS if kind.for_test),
    )
}


def applies(panel: PanelKind, study: "Study") -> bool:
    if panel.needs_several and not study.setup.responses:
        return False
    return not panel.needs_response or (study.problem_or_none is not None and study.task in panel.tasks)


def first_panels(study: "Study") -> list[str]:
    """The tabs of a new session; the first is in front."""
    several = ["responses"] if study.setup.responses else []
    return (
        ["summary", "results", *several, *MAIN_PLOTS[study.task], "data"]
        if study.problem_or_none
        else ["data", "correlation"]
    )


def tab_title(panel: PanelKind, pinned: str | None) -> str:
    name = _("{plot} (test)").format(plot=_(panel.name)) if panel.on_test else _(panel.name)
    return f"{name} · {pinned}" if pinned else name
