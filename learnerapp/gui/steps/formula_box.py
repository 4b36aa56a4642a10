"""A field for a formula, which completes columns and functions and marks the place of an error."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QColor, QKeyEvent, QStandardItem, QStandardItemModel, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QCompleter, QPlainTextEdit, QTextEdit

from learnerapp.common.i18n import _
from learnerapp.data.formulas.functions import FUNCTIONS
from learnerapp.data.formulas.syntax import quoted
from learnerapp.gui.style import current_theme, tint

_MOST_OFFERED = 50
_INSERTED = Qt.ItemDataRole.UserRole
_CLOSED = re.compile(r"""\[[^\]]*\]|【[^】]*】|［[^］]*］|["“”][^"“”]*["“”]""")
_BEGUN = re.compile(r"([\[【［][^\]】］]*|(?<![\w.])[^\W\d]\w*)$")
_WORD = re.compile(r"\[[^\]]*\]?|【[^】]*】?|\w+|.", re.DOTALL)


def function_line(name: str) -> str:
    return f"{FUNCTIONS[name].usage}   {_(FUNCTIONS[name].help)}"


class FormulaBox(QPlainTextEdit):
    def __init__(self, name: str, columns: Sequence[str]) -> None:
        super().__init__(tabChangesFocus=True)
        self.setAccessibleName(name)
        self.setFixedHeight(4 * self.fontMetrics().height() + 12)
        self._columns = columns
        self._offers = QStandardItemModel(self)
        self.completer = QCompleter(self._offers, self)
        self.completer.setCompletionMode(QCompleter.CompletionMode.UnfilteredPopupCompletion)
        self.completer.setWidget(self)
        self.completer.activated[QModelIndex].connect(self._complete)  # type: ignore[index]
        self.textChanged.connect(self._offer)

    def write(self, text: str) -> None:
        """At the cursor, with nothing offered for it."""
        self.insertPlainText(text)
        self._hide_offers()
        self.setFocus()

    def function_at_cursor(self) -> str:
        """The name of the innermost function whose bracket is open there, if any."""
        opened: list[str] = []
        for name, bracket in re.findall(r"(\w*)\s*([()（）])", self._before_cursor()):
            opened = [*opened, name.upper()] if bracket in "(（" else opened[:-1]
        return next((name for name in reversed(opened) if name in FUNCTIONS), "")

    def mark(self, position: int | None) -> None:
        """The word that starts there, counted from 0; or the last character, for a formula that ends too soon."""
        text, marks = self.toPlainText(), []
        if position is not None and (word := _WORD.match(text, min(position, len(text.rstrip()) - 1))):
            cursor, look = self.textCursor(), QTextCharFormat()
            cursor.setPosition(_units(text[: word.start()]))
            cursor.setPosition(_units(text[: word.end()]), QTextCursor.MoveMode.KeepAnchor)
            look.setUnderlineStyle(QTextCharFormat.UnderlineStyle.WaveUnderline)
            look.setUnderlineColor(QColor(current_theme().error))
            look.setBackground(tint(current_theme().error, 0.2))
            marks = [QTextEdit.ExtraSelection()]
            marks[0].cursor, marks[0].format = cursor, look  # type: ignore[attr-defined]
        self.setExtraSelections(marks)

    def focusNextPrevChild(self, next: bool) -> bool:
        """Tab takes the offer, as in a spreadsheet."""
        return not self._is_offering() and super().focusNextPrevChild(next)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        choosing = self._is_offering() and event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Escape)
        if choosing or event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # Left to the list of offers, or else to the dialog.
            event.ignore()
        else:
            super().keyPressEvent(event)

    def _is_offering(self) -> bool:
        popup = self.completer.popup()
        return bool(popup and popup.isVisible())

    def _before_cursor(self) -> str:
        """With finished columns and texts blanked out."""
        cursor = self.textCursor()
        cursor.setPosition(0, QTextCursor.MoveMode.KeepAnchor)
        return _CLOSED.sub(" ", cursor.selectedText())

    def _begun(self) -> str:
        before = self._before_cursor()
        found = _BEGUN.search(before)
        return found[0] if found and not re.search('["“”]', before[: found.start()]) else ""

    def _offer(self) -> None:
        begun = self._begun() if self.hasFocus() or self._offers.rowCount() else ""
        part = begun.lstrip("[【［").casefold()
        names = sorted((n for n in self._columns if part in n.casefold()), key=lambda n: n.casefold().find(part))
        offers = [(function_line(name), f"{name}(") for name in FUNCTIONS if name.startswith(begun.upper())]
        offers += [(quoted(name), quoted(name)) for name in names[:_MOST_OFFERED]]
        popup = self.completer.popup()
        if not (begun and offers and popup):
            self._hide_offers()
            return
        self._offers.clear()
        for shown, inserted in offers:
            item = QStandardItem(shown)
            item.setData(inserted, _INSERTED)
            self._offers.appendRow(item)
        place = self.cursorRect()
        place.setWidth(min(popup.sizeHintForColumn(0) + 30, 560))
        self.completer.complete(place)
        popup.setCurrentIndex(self.completer.completionModel().index(0, 0))

    def _hide_offers(self) -> None:
        self._offers.clear()
        if popup := self.completer.popup():
            popup.hide()

    def _complete(self, index: QModelIndex) -> None:
        text, cursor = index.data(_INSERTED), self.textCursor()
        cursor.setPosition(cursor.position() - _units(self._begun()), QTextCursor.MoveMode.KeepAnchor)
        self.setTextCursor(cursor)
        self.write(text)


def _units(text: str) -> int:
    """Qt counts in UTF-16."""
    return len(text.encode("utf-16-le", "surrogatepass")) // 2
