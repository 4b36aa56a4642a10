"""Connecting to a cluster, and disconnecting. Nothing that is typed here is saved."""

from functools import partial

from PySide6.QtWidgets import QDialogButtonBox, QFormLayout, QLineEdit

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import _
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.prompts import ask_to_open
from learnerapp.gui.widgets.parts import button, holder, label, row, tool_button
from learnerapp.jobs.address import parse_address
from learnerapp.jobs.cluster import Connection, require_dask


class ClusterDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context, _("Computer Cluster"), _("Connect"))
        self._attempt: Connection | None = None
        self.address = QLineEdit(placeholderText="tls://lab-server:8786")
        self.address.setAccessibleName(_("Scheduler's address"))
        form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow(_("Scheduler's address"), self.address)
        self.files: list[QLineEdit] = []
        for title in (_("Authority's certificate"), _("Your certificate"), _("Your key")):
            field = QLineEdit()
            field.setAccessibleName(title)
            browse = tool_button(_("Choose a file"), "mdi6.folder-open-outline", partial(self._browse, title, field))
            form.addRow(title, row(field, browse, grow=field))
            self.files.append(field)
        if last := context.cluster.address:
            for field, text in zip([self.address, *self.files], [last.url, *map(str, last.tls)], strict=False):
                field.setText(text)
        self._form = holder(form)
        self.state = label(wrap=True)
        self.failure = label(role="error", wrap=True)
        self.failure.hide()
        self.leave = button(_("Disconnect"), context.cluster.disconnect)
        self.buttons.addButton(self.leave, QDialogButtonBox.ButtonRole.ActionRole)
        about = _(
            "Training and searches can run on other computers, which are sent the table. The manual says how to set "
            "them up. A cluster on another computer needs the three certificate files. Nothing here is saved."
        )
        self.lay_out(label(about, "muted", wrap=True), self._form, self.state, self.failure, width=640)
        context.changed.connect(self._refresh)
        self._refresh()

    def apply(self) -> bool:
        address = parse_address(self.address.text(), [field.text().strip().strip('"') for field in self.files])
        attempt = self._attempt = self.context.cluster.connect(address)
        self.context.runner.start(
            "", lambda activity: attempt.wait(), lambda _none: self._answered(attempt), partial(self._answered, attempt)
        )
        self.show_error(None)
        self._refresh()
        return False

    def done(self, result: int) -> None:
        if self._attempt:
            self._attempt = None
            self.context.cluster.disconnect()
        super().done(result)

    def show_error(self, error: LearnerError | None) -> None:
        """Across the whole width, since the causes are long."""
        self.failure.setText(str(error or ""))
        self.failure.setVisible(error is not None)
        self.resize(self.width(), self.heightForWidth(self.width()))

    def _answered(self, attempt: Connection, error: LearnerError | None = None) -> None:
        if attempt is not self._attempt:
            return
        self._attempt = None
        if error:
            self._refresh()
            self.show_error(error)
        else:
            self.accept()

    def _refresh(self) -> None:
        connection = self.context.cluster.connection
        self._form.setEnabled(not connection and not self._attempt)
        self.ok.setEnabled(not self._attempt)
        self.ok.setVisible(not connection)
        self.leave.setVisible(bool(connection))
        self.cancel.setText(_("Cancel") if self._attempt else _("Close"))
        if connection:
            text = _("Connected. Workers: {workers}; cores: {cores}.")
            self.state.setText(text.format(workers=connection.workers, cores=connection.threads))
        else:
            self.state.setText(
                _("Connecting…") if self._attempt else _("Not connected: this computer does all the work.")
            )

    def _browse(self, title: str, field: QLineEdit) -> None:
        formats = {_("Certificates and keys"): [".pem", ".crt", ".key"]}
        ask_to_open(self.context, title, formats, lambda path: field.setText(str(path)))


def edit_cluster(context: Context) -> None:
    require_dask()
    context.show(ClusterDialog(context))
