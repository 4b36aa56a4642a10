"""The manual, read from the installed pages in the window's language. It never uses the network."""

import re
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtWidgets import QDialog, QListWidget, QListWidgetItem

from learnerapp.common.i18n import _, current_language
from learnerapp.gui.context import Context
from learnerapp.gui.style import MARGIN
from learnerapp.gui.widgets.manual_page import ManualPage
from learnerapp.gui.widgets.parts import column, holder, label, row, search_field

_CONTENTS = "contents.md"
_ENTRY = re.compile(r"^## (.+)|^- \[(.+?)\]\((.+?)\)", re.MULTILINE)
"""In the contents: a goal, or a page's title and file."""
_FRAME = 64
"""Room for the title bar and the borders."""


class Manual(QDialog):
    def __init__(self, context: Context, folder: Path) -> None:
        super().__init__(context.window, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
        self.setWindowTitle(_("Manual"))
        self.language = current_language()
        self._folder = folder if self.language == "en" else folder / self.language
        self.search = search_field(_("Search the manual"), self._filter)
        self.search.returnPressed.connect(self._find)
        self.pages, self.page, self.status = QListWidget(), ManualPage(), label(role="muted", wrap=True)
        self.pages.setAccessibleName(_("Pages"))
        self.pages.setSpacing(2)
        self.pages.setWordWrap(True)
        self.pages.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._names: list[str] = []
        """The file of each row of the list; empty for a goal."""
        contents = (self._folder / _CONTENTS).read_text(encoding="utf-8")
        for goal, title, name in [("", _("Contents"), _CONTENTS), *_ENTRY.findall(contents)]:
            self._names.append(name)
            self.pages.addItem(_goal(goal) if goal else title)
        self.pages.currentRowChanged.connect(self._show_row)
        self.page.anchorClicked.connect(self._follow)
        self.status.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        side = holder(column(self.search, self.pages, grow=self.pages))
        side.setFixedWidth(230)
        content = column(self.page, self.status, grow=self.page)
        self.setLayout(row(side, content, margin=MARGIN, grow=content))
        room = context.window.screen().availableGeometry()
        self.resize(min(1080, room.width() - 20), min(780, room.height() - _FRAME))
        # move() places the frame. Centered on the main window, the title bar could lie above the screen.
        self.move(
            room.x() + (room.width() - self.width()) // 2, room.y() + (room.height() - self.height() - _FRAME) // 2 + 8
        )
        self.pages.setCurrentRow(0)
        # Unattached, it can go behind the window, and be read while a dialog is open there.
        self.create()
        self.windowHandle().setTransientParent(None)  # type: ignore[arg-type]

    def turn_to(self, name: str) -> None:
        self.search.clear()
        self.pages.setCurrentRow(self._names.index(name))

    def _show_row(self, index: int) -> None:
        if index >= 0:
            self.status.hide()
            self.page.show_file(self._folder / self._names[index])
            self._find()

    def _find(self) -> None:
        if wanted := self.search.text().strip():
            self.page.find_next(wanted)

    def _filter(self, text: str) -> None:
        """Lists only the pages that hold the text, and shows the first."""
        wanted = text.strip().casefold()
        found = [index for index, name in enumerate(self._names) if name and wanted in _words(self._folder / name)]
        for index in range(len(self._names)):
            self.pages.setRowHidden(index, bool(wanted) and index not in found)
        if wanted and found:
            self.pages.setCurrentRow(-1)
            self.pages.setCurrentRow(found[0])
        self.status.setText(_("No page holds this text."))
        self.status.setVisible(not found)

    def _follow(self, link: QUrl) -> None:
        name = link.path() or self._names[self.pages.currentRow()]
        if link.scheme() or link.host() or name not in self._names:
            self.status.setText(_("This link leads outside the manual: {link}").format(link=link.toString()))
            self.status.show()
        else:
            self.turn_to(name)
            self.page.go_to(link.fragment(QUrl.ComponentFormattingOption.FullyDecoded))


def show_manual(context: Context, page: str = "") -> None:
    for manual in context.window.findChildren(Manual):
        if manual.language == current_language() and manual.isVisible():
            break
        manual.close()
    else:
        manual = Manual(context, Path(str(files("learnerapp.manual"))))
    manual.showNormal()
    if page:
        manual.turn_to(page)
    manual.raise_()
    manual.activateWindow()


def _goal(text: str) -> QListWidgetItem:
    item = QListWidgetItem(text)
    font = item.font()
    font.setBold(True)
    item.setFont(font)
    item.setFlags(Qt.ItemFlag.NoItemFlags)
    return item


def _words(path: Path) -> str:
    """A page's text as it is read, without its markup."""
    markup = r"<!--.*?-->|!\[.*?\)|\]\(.*?\)|\[(?=[^\]]*\]\()|\*\*|`"
    return " ".join(re.sub(markup, "", path.read_text(encoding="utf-8")).casefold().split())
