"""One row explained by LIME."""

from typing import Any

from learnerapp.common.parameters import Settings, still_valid
from learnerapp.explain.lime import LIME_PARAMETERS, Lime
from learnerapp.explain.what_if import lime_of_typed
from learnerapp.gui.context import Context
from learnerapp.gui.panels.one_row import OneRowPanel, RowAnswer
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.jobs.job import Call
from learnerapp.plots.specs.lime import lime_chart
from learnerapp.plots.specs.marks import Chart
from learnerapp.study.latest_fit import latest_pipeline
from learnerapp.study.study import Card, Study


class LimePanel(OneRowPanel):
    plot = "lime"

    def __init__(self, context: Context) -> None:
        options = ParameterForm()
        options.set(LIME_PARAMETERS, {})
        super().__init__(context, options)
        self.options = options
        self.options.edited.connect(self.refresh)
        self.explained_class.currentIndexChanged.connect(self.refresh)

    def state(self) -> dict[str, Any]:
        return dict(self.options.values)

    def restore(self, state: dict[str, Any]) -> None:
        self.options.set(LIME_PARAMETERS, still_valid(LIME_PARAMETERS, state))

    def _settings(self) -> Settings:
        return {**self.options.values, **self._class_option()}

    def _call(self, study: Study, card: Card, texts: dict[str, str], settings: Settings) -> Call[Any]:
        output = study.class_index(settings["class"]) if "class" in settings else None
        return Call(lime_of_typed, study.problem, latest_pipeline(card), study.decision(card), texts, settings, output)

    def _chart(self, answer: RowAnswer) -> Chart:
        assert isinstance(answer.explanation, Lime)
        return lime_chart(answer.study, answer.card, answer.explanation)
