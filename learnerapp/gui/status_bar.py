"""The facts of the session, what is running, and the notices."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QStatusBar

from learnerapp.common.i18n import _
from learnerapp.common.messages import Message
from learnerapp.gui.commands.catalogue import COMMANDS
from learnerapp.gui.conditions import next_step
from learnerapp.gui.context import Context
from learnerapp.gui.widgets.parts import ElidedLabel, button
from learnerapp.gui.widgets.stage import ProgressBar

if TYPE_CHECKING:
    from learnerapp.study.study import Study

_NEWS_MS = 10_000


class StatusBar(QStatusBar):
    def __init__(self, context: Context) -> None:
        super().__init__(sizeGripEnabled=False)
        self._context = context
        self._news = ""
        self._expiry = QTimer(self, singleShot=True, interval=_NEWS_MS)
        self._expiry.timeout.connect(self.refresh)
        self.facts, self.news = ElidedLabel("muted"), ElidedLabel("step")
        self._bar = ProgressBar(140)
        self.notices = button("", self._show_notices, "mdi6.bell-outline", "flat")
        self.cluster = button("", lambda: COMMANDS["cluster"].run(context), "mdi6.server-network", "flat")
        self.setContentsMargins(8, 0, 4, 0)
        self.setMinimumHeight(self.fontMetrics().height() + 16)
        self.addWidget(self.facts, 1)
        for widget in (self.news, self._bar, self.cluster, self.notices):
            self.addPermanentWidget(widget)
        context.notified.connect(self._tell)

    def refresh(self) -> None:
        context = self._context
        running = [activity for activity in context.runner.activities if activity.title]
        self._bar.setVisible(bool(running))
        if running:
            # Each response is trained by an activity of its own.
            shares = [each.share for each in running if each.title == running[0].title and each.share is not None]
            self._bar.show_share(sum(shares) / len(shares) if shares else None)
        if context.current and context.current.working:
            # News such as "Press Train All" would come back after the training.
            self._expiry.stop()
        self.news.setText(
            running[0].caption if running else self._news if self._expiry.isActive() else next_step(context)[1]
        )
        self.facts.setText(_facts(context.study) if context.current else "")
        count = len(context.study.doubts) + len(session_notices(context)) if context.current else 0
        connection = context.cluster.connection
        self.cluster.setVisible(connection is not None)
        if connection:
            self.cluster.setText(_("Cluster cores: {count}").format(count=connection.threads))
        self.notices.setVisible(count > 0)
        self.notices.setText(_("Notices: {count}").format(count=count))

    def _show_notices(self) -> None:
        from learnerapp.gui.dialogs.notices import NoticesDialog

        self._context.show(NoticesDialog(self._context))

    def _tell(self, text: str) -> None:
        self._news = text
        self._expiry.start()
        self.refresh()


def session_notices(context: Context) -> Sequence[Message]:
    from learnerapp.study.responses import all_remarks

    return all_remarks(context.project.studies)


def _facts(study: "Study") -> str:
    from learnerapp.data.splits.schemes import describe_scheme

    if study.problem_or_none is None:
        return "   ·   ".join([study.table.name, _("{count} rows").format(count=f"{len(study.table):,}")])
    dataset = study.dataset
    response = _("Response: {name}, {classes} classes") if dataset.classes else _("Response: {name}")
    facts = [
        study.table.name,
        _("{count} rows").format(count=f"{len(dataset):,}"),
        _("Predictors: {count}").format(count=len(dataset.predictors)),
        response.format(name=dataset.response.name, classes=len(dataset.classes)),
        *([_("Responses in all: {count}").format(count=len(study.setup.responses))] if study.setup.responses else []),
        describe_scheme(study.setup.scheme, study.setup.groups),
        _("Seed {seed}").format(seed=study.setup.seed),
    ]
    if study.has_test_rows:
        counts = " + ".join(f"{len(each.rows):,}" for each in study.test_sets)
        facts.insert(-1, _("Test rows: {count}").format(count=counts))
    return "   ·   ".join(facts)
