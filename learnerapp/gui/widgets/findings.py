"""What was found in a table: the questions, then the repairs, then the notices."""

from collections.abc import Iterable, Sequence
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QAbstractButton, QRadioButton, QWidget

from learnerapp.common.i18n import _
from learnerapp.common.messages import Message, listing
from learnerapp.data.checks.notices import is_grave
from learnerapp.data.doubts import OFF, Doubt
from learnerapp.data.table import Table
from learnerapp.gui.widgets.parts import STRETCH, ElidedLabel, button, caption, clear, column, holder, label, row, tip
from learnerapp.gui.widgets.remark import Remark

_MOST_OF_A_KIND, _PREVIEWED_COLUMNS, _PREVIEWED_ROWS = 25, 2, 8
_INDENT = 24


class Findings(QWidget):
    answered = Signal(str, str)
    """A doubt's id, and the option that was chosen."""

    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []
        self._shown: object = None
        self._column = column(gap=3)
        self.setLayout(self._column)

    def set(self, doubts: Sequence[Doubt], notices: Iterable[Message | str], table: Table | None = None) -> None:
        """Of `table`, the first cells of the columns in question are shown."""
        notices = list(notices)
        questions = [doubt for doubt in doubts if not doubt.default][:_MOST_OF_A_KIND]
        previews = [_previews(doubt, table) for doubt in questions]
        if (shown := (doubts, notices, previews)) == self._shown:
            return
        self._shown, self.texts = shown, []
        focused = next((part.objectName() for part in self.findChildren(QAbstractButton) if part.hasFocus()), "")
        clear(self._column)
        repairs = [doubt for doubt in doubts if doubt.default and not doubt.is_offer][:_MOST_OF_A_KIND]
        offers = [doubt for doubt in doubts if doubt.is_offer]
        self._add(_("Questions"), [*map(self._question, questions, previews)])
        self._add(_("Repairs"), [*map(self._repair, repairs)])
        told = [
            self._remark("warning" if isinstance(n, Message) and is_grave(n) else "neutral", n) for n in notices[:40]
        ]
        grave = sum(isinstance(notice, Message) and is_grave(notice) for notice in notices)
        self._add(_("Notices"), [*told[:grave], *map(self._repair, offers), *told[grave:]])
        if again := self.option(focused):
            again.setFocus()

    def option(self, name: str) -> QAbstractButton | None:
        """The button that gives an answer, such as "totals=off"."""
        return next(
            (
                part
                for part in self.findChildren(QAbstractButton)
                if part.objectName() == name and part.isVisibleTo(self)
            ),
            None,
        )

    def _add(self, heading: str, parts: Sequence[QWidget]) -> None:
        for part in (label(heading, "section"), *parts) if parts else ():
            self._column.addWidget(part)
            # At once, so that the height can be asked for.
            part.show()

    def _remark(self, tone: str, text: object) -> Remark:
        self.texts.append(str(text))
        return Remark(tone, str(text))

    def _question(self, doubt: Doubt, previews: Sequence[str]) -> QWidget:
        parts: list[QWidget] = []
        for text in previews:
            parts.append(line := ElidedLabel("muted"))
            line.setText(text)
        for choice, meaning in doubt.options.items():
            parts.append(option := QRadioButton(caption(str(meaning))))
            option.setObjectName(f"{doubt.id}={choice}")
            option.setChecked(choice == doubt.chosen)
            option.clicked.connect(partial(self._choose, doubt.id, choice))
        choices = column(*parts, gap=2)
        choices.setContentsMargins(_INDENT, 0, 0, 4)
        return holder(column(self._remark("good" if doubt.chosen else "question", doubt.text), choices, gap=2))

    def _repair(self, doubt: Doubt) -> QWidget:
        """With a button for each other option."""
        if doubt.answer in ("", doubt.default):
            remark = self._remark("warning" if doubt.is_offer else "repair", doubt.text)
        else:
            text = _("You chose “{choice}” in place of this: {finding}")
            remark = self._remark("neutral", text.format(choice=doubt.options[doubt.answer], finding=doubt.text))
        buttons = []
        for choice, meaning in doubt.options.items():
            if choice != doubt.chosen:
                buttons.append(
                    button(_("Undo") if choice == OFF else str(meaning), partial(self._choose, doubt.id, choice))
                )
                buttons[-1].setObjectName(f"{doubt.id}={choice}")
                buttons[-1].setToolTip(tip(str(meaning), doubt.option_for(choice)))
        return holder(row(remark, column(*buttons, STRETCH, gap=2), grow=remark))

    def _choose(self, id: str, choice: str, checked: bool = True) -> None:
        self.answered.emit(id, choice)


def _previews(doubt: Doubt, table: Table | None) -> list[str]:
    if table is None:
        return []
    rows = range(min(len(table), _PREVIEWED_ROWS + 1))
    names = [name for name in doubt.columns if name in table][:_PREVIEWED_COLUMNS]
    return [f"{n}: {listing((table.column(n).text(at) or '–' for at in rows), _PREVIEWED_ROWS)}" for n in names]
