"""The metric by which the session's models are compared."""

from PySide6.QtWidgets import QWidget

from learnerapp.common.i18n import _
from learnerapp.gui.widgets.form import ComboBox
from learnerapp.gui.widgets.parts import button, label, row, tip
from learnerapp.gui.widgets.tables import Role
from learnerapp.learn.metrics.catalogue import Metric
from learnerapp.session import cards
from learnerapp.session.session import LiveSession
from learnerapp.study.metric_choice import FOR_LOPSIDED, metric_advice


class MetricBox(ComboBox):
    def __init__(self) -> None:
        super().__init__(_("Best by"))
        self.setMinimumContentsLength(16)
        self.setToolTip(tip(_("The metric that decides which model is best, for verdicts, searches and the report.")))
        self._offered: tuple[Metric, ...] = ()

    def show_metrics(self, offered: tuple[Metric, ...], chosen: Metric) -> None:
        if offered != self._offered:
            self._offered = offered
            self.clear()
            for index, metric in enumerate(offered):
                self.addItem(_(metric.name), metric.id)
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
