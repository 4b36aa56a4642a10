"""What was done to the session's data, and why."""

from learnerapp.common.i18n import _
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.widgets.parts import STRETCH, column, holder, scrolling
from learnerapp.gui.widgets.remark import Remark
from learnerapp.study.responses import all_notices


class NoticesDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context, _("Notices"), _("Close"))
        self.cancel.hide()
        remarks = [Remark("neutral", str(notice)) for notice in all_notices(context.project.studies)]
        notices = scrolling(holder(column(*remarks, STRETCH)))
        self.lay_out(notices, width=620, height=min(130 + 48 * len(remarks), 520), grow=notices)
