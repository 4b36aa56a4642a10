"""Which of several responses the model list and the tabs are about."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from learnerapp.common.i18n import _
from learnerapp.gui.context import Context
from learnerapp.gui.style import GAP
from learnerapp.gui.widgets.form import ComboBox
from learnerapp.gui.widgets.parts import STRETCH, button, column, label, row, tip


class ResponseSwitcher(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._sessions = context.project.sessions
        self.box = ComboBox(_("Response"))
        self.box.addItems([""] * len(self._sessions))
        self.box.setCurrentIndex(context.project.current)
        self.box.setToolTip(tip(_("The response on show. Beside each is the model that predicts it.")))
        # Queued, since this box goes when the response changes.
        self.box.activated.connect(self._select, Qt.ConnectionType.QueuedConnection)
        self._project = context.project
        self.compare_button = button(_("Compare"), lambda: context.open_panel("responses"), "mdi6.table-large", "flat")
        heading = row(label(_("Response"), "section"), STRETCH, self.compare_button)
        self.setLayout(column(heading, self.box, margin=GAP, gap=2))

    def refresh(self) -> None:
        for index, session in enumerate(self._sessions):
            model = card.title if (card := session.chosen) else _("no trained model")
            if (text := f"{session.study.dataset.response.name}  ·  {model}") != self.box.itemText(index):
                self.box.setItemText(index, text)

    def _select(self, index: int) -> None:
        self._project.select(index)
