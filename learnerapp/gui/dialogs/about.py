"""The version, the place of the log, and the licenses."""

import re

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPlainTextEdit

from learnerapp.common.i18n import _
from learnerapp.common.licenses import license_notices
from learnerapp.common.version import VERSION
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.error_handler import log_path
from learnerapp.gui.widgets.form import ComboBox
from learnerapp.gui.widgets.parts import label, row

_TITLE = re.compile(r"(?:\A|(?<=\n\n\n))([^\n]+)\n(=+)\n\n")


class AboutDialog(Dialog):
    """It shows one license at a time, since laying them all out would stall the window."""

    def __init__(self, context: Context) -> None:
        super().__init__(context, _("About Learner"), _("Close"))
        self.cancel.hide()
        self.version = label(_("Learner {version}").format(version=VERSION), "title")
        self.log = label(_("Unexpected errors are logged in {path}").format(path=log_path(context)), "muted", wrap=True)
        for widget in (self.version, self.log):
            widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.parts = ComboBox(_("Licenses"))
        self.parts.setEnabled(False)
        self.notice = QPlainTextEdit(readOnly=True, tabChangesFocus=True, placeholderText=_("Reading the licenses…"))
        self.notice.setAccessibleName(_("License"))
        self.parts.currentIndexChanged.connect(lambda: self.notice.setPlainText(self.parts.currentData()))
        about = label(
            _("Train, compare and tune models without programming. It is free, and works offline."), wrap=True
        )
        terms = label(_("© The Learner developers. Free to use and pass on under the BSD 3-Clause License."), wrap=True)
        choice = row(label(_("Licenses"), "section"), self.parts, grow=self.parts)
        self.lay_out(self.version, about, terms, self.log, choice, self.notice, width=680, height=560, grow=self.notice)
        self.background(self._list, self.show_error).request("", lambda activity: _sections(license_notices()))

    def _list(self, sections: list[tuple[str, str]]) -> None:
        for title, text in sections:
            self.parts.addItem(title, text)
        self.parts.setEnabled(True)


def _sections(notices: str) -> list[tuple[str, str]]:
    # Some licenses have underlined headings of their own, in capitals.
    titles = [match for match in _TITLE.finditer(notices) if len(match[1]) == len(match[2]) and not match[1].isupper()]
    ends = [match.start() for match in titles[1:]] + [len(notices)]
    return [(match[1], notices[match.end() : end].strip("\n")) for match, end in zip(titles, ends, strict=True)]
