"""The metric by which the session's models are compared."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from learnerapp.common.i18n import _
from learnerapp.common.tasks import Task
from learnerapp.gui.widgets.form import LABEL_WIDTH, ComboBox
from learnerapp.gui.widgets.parts import button, clear, column, holder, label, row, tip
from learnerapp.gui.widgets.tables import Role
from learnerapp.learn.metrics.catalogue import Metric
from learnerapp.session import cards
from learnerapp.session.session import LiveSession
from learnerapp.study.metric_choice import (
    FOR_LOPSIDED,
    metric_advice,
    metric_name,
    offered_metrics,
    usable_metrics,
    with_metric,
)
from learnerapp.study.study import Study


class MetricBox(ComboBox):
    def __init__(self) -> None:
        super().__init__(_("Best by"))
        self.setMinimumContentsLength(16)
        self.setToolTip(tip(_("The metric that decides which model is best, for verdicts, searches and the report.")))
        self._basis: object = None

    def show_metrics(self, study: Study, offered: tuple[Metric, ...], chosen: Metric) -> None:
        if (offered, study.beta) != self._basis:
            self._basis = offered, study.beta
            self.clear()
            for index, metric in enumerate(offered):
                self.addItem(metric_name(study, metric), metric.id)
                self.setItemData(index, tip(_(metric.help)), Role.ToolTipRole)
        self.setCurrentIndex(offered.index(chosen))


class MetricAdvice(QWidget):
    """Hidden unless another metric would suit the classes better."""

    def __init__(self, session: LiveSession) -> None:
        super().__init__()
        self._session = session
        self._metric: Metric | None = None
        self.text = label(role="warning", wrap=True)
        self.accept = button(_("Use Balanced Accuracy"), lambda: cards.set_metric(session, FOR_LOPSIDED.id))
        self.setLayout(row(self.text, self.accept, grow=self.text))

    def refresh(self) -> None:
        study = self._session.study
        if study.metric is not self._metric:
            self._metric, advice = study.metric, metric_advice(study)
            self.text.setText(str(advice or ""))
            self.setVisible(advice is not None)


class MetricForm(QWidget):
    """For a new session: a metric for each response. Lopsided classes start with the one that suits them."""

    def __init__(self) -> None:
        super().__init__()
        self.boxes: list[MetricBox] = []
        self._chosen: dict[tuple[str | None, Task], str] = {}
        self._rows = column()
        self.setLayout(self._rows)

    def offer(self, studies: Sequence[Study]) -> None:
        clear(self._rows)
        self.boxes = []
        for study in (study for study in studies if study.problem_or_none):
            box, advice, key = MetricBox(), metric_advice(study), (study.setup.response, study.task)
            offered = usable_metrics(study, offered_metrics(study))
            suggested = FOR_LOPSIDED if advice else study.metric
            box.show_metrics(study, offered, next((m for m in offered if m.id == self._chosen.get(key)), suggested))
            box.activated.connect(partial(self._remember, key, box))
            self.boxes.append(box)
            if len(studies) > 1:
                self._rows.addWidget(label(study.dataset.response.name, "muted", wrap=True))
            name = label(_("Best by"))
            name.setMinimumWidth(LABEL_WIDTH)
            self._rows.addWidget(holder(row(name, box, gap=6, grow=box)))
            if advice:
                self._rows.addWidget(label(str(advice), "muted", wrap=True))

    def applied_to(self, studies: Sequence[Study]) -> Sequence[Study]:
        """Of the studies that were last offered."""
        if not self.boxes:
            return studies
        return [with_metric(study, box.currentData()) for study, box in zip(studies, self.boxes, strict=True)]

    def _remember(self, key: tuple[str | None, Task], box: MetricBox, index: int) -> None:
        self._chosen[key] = box.itemData(index)
