"""Every tab that the workspace can show. Each chart is one, and one more if it works on test rows."""

from functools import partial

from learnerapp.charts.base import ChartKind
from learnerapp.charts.catalogue import CHARTS
from learnerapp.common.i18n import N_, _
from learnerapp.common.lazy import Lazy
from learnerapp.common.types import Task
from learnerapp.gui.panels.base import PanelKind
from learnerapp.training.study import Study

_OWN = (
    PanelKind(
        "summary",
        N_("Summary"),
        N_("The selected model's scores, what they mean, and its settings."),
        "mdi6.text-box-outline",
        Lazy("learnerapp.gui.panels.summary:SummaryPanel"),
        gallery="learn",
        of_one_model=True,
    ),
    PanelKind(
        "results",
        N_("Results Table"),
        N_("All models and their scores, side by side."),
        "mdi6.table-large",
        Lazy("learnerapp.gui.panels.results:ResultsPanel"),
        gallery="learn",
    ),
)


def _of_chart(kind: ChartKind, on_test: bool) -> PanelKind:
    return PanelKind(
        f"{kind.id}-test" if on_test else kind.id,
        kind.name,
        kind.help,
        kind.icon,
        partial(Lazy("learnerapp.gui.panels.chart:ChartPanel"), kind=kind, on_test=on_test),
        "test" if on_test else kind.tab,
        kind.tasks,
        of_one_model=kind.needs in ("response", "result", "fitted"),
        needs_response=kind.needs != "table",
        on_test=on_test,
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

MAIN_PLOTS = {Task.CLASSIFICATION: ("confusion", "roc"), Task.REGRESSION: ("predicted-actual", "residuals")}


def applies(panel: PanelKind, study: Study) -> bool:
    return not panel.needs_response or (study.posed is not None and study.task in panel.tasks)


def first_panels(study: Study) -> list[str]:
    """The tabs of a new session; the first is in front."""
    wanted = ["summary", "results", *MAIN_PLOTS[study.task], "data"] if study.posed else ["data", "correlation"]
    return [id for id in wanted if id in PANELS]


def tab_title(panel: PanelKind, pinned: str | None) -> str:
    name = _("{plot} (test)").format(plot=_(panel.name)) if panel.on_test else _(panel.name)
    return f"{name} · {pinned}" if pinned else name
