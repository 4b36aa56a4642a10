"""Asking the user for a file or a decision. The answer goes to a callback; cancelling calls nothing."""

import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QDir, QMimeData, Qt
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox, QWidget

from learnerapp.common.errors import InputError
from learnerapp.common.files import check_not_input, replaces_input
from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.common.suffixes import TABLE_SUFFIXES
from learnerapp.gui.context import Context

Formats = Mapping[str, Sequence[str]]
"""File endings by their description. The first is offered first."""
Answers = Mapping[str, Callable[[], object]]
"""What each button does, by its label."""


def table_formats() -> Formats:
    return {_("Tables"): TABLE_SUFFIXES}


def output_formats() -> Formats:
    return {_("Excel workbook"): [".xlsx"], _("CSV file"): [".csv"], _("MATLAB file"): [".mat"]}


def ask_to_open(context: Context, title: str, formats: Formats, on_chosen: Callable[[Path], object]) -> None:
    dialog = _file_dialog(context, title, [*_filters(formats), f"{_('All files')} (*)"], on_chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    context.show(dialog)


def ask_to_save(
    context: Context,
    title: str,
    stem: str,
    formats: Formats,
    on_chosen: Callable[[Path], object],
    beside: Callable[[Path], Iterable[Path]] = lambda path: (),
    usable: Callable[[Path], Path] = lambda path: path,
) -> None:
    """`stem` is the name to suggest, without an ending.

    `beside` gives the other files that may be replaced too, and `usable` the nearest name that the format allows.
    """
    endings = dict(zip(_filters(formats), formats.values(), strict=True))

    def chosen(path: Path) -> None:
        # A name such as "run 1.5" seems to Qt to have an ending.
        if not any(path.suffix.lower() in known for known in endings.values()):
            path = path.with_name(path.name + f".{dialog.defaultSuffix()}")
        path = usable(path)
        ask_again = partial(ask_to_save, context, title, path.stem, formats, on_chosen, beside, usable)
        again = {_("Choose Another Name…"): ask_again}
        replaced = [each for each in (path, *beside(path)) if os.path.exists(each)]  # noqa: PTH110 - it never raises
        try:
            for each in replaced:
                _check_not_source(context, each)
        except InputError as error:
            ask(context, str(error), again)
            return
        if replaced:
            question = _("{name} already exists. Replace it?").format(name=listing(each.name for each in replaced))
            ask(context, question, again | {_("Replace"): partial(on_chosen, path)})
        else:
            on_chosen(path)

    dialog = _file_dialog(context, title, list(endings), chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    # A system's own dialog asks about the name as it was typed, and the ending is added afterwards.
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
    dialog.setDefaultSuffix(next(iter(endings.values()))[0])
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(endings[chosen][0]))
    dialog.selectFile(re.sub(r'[\\/:*?"<>|.\s]+', " ", stem).strip())
    context.show(dialog)


def _check_not_source(context: Context, path: Path) -> None:
    """A session that was opened from its file knows its tables by their names alone."""
    from learnerapp.study.inputs import input_tables

    check_not_input(path)
    if context.current and path.name.casefold() in {table.name.casefold() for table in input_tables(context.study)}:
        raise replaces_input(path)


def pasted_source() -> Path | str:
    """A file that was copied, or else the copied text."""
    clipboard = QApplication.clipboard().mimeData()
    if clipboard and (file := local_file(clipboard)):
        return file
    if clipboard and clipboard.text().strip():
        return clipboard.text()
    raise InputError("empty-clipboard", "There is nothing to paste. Copy the cells in a spreadsheet first.")


def local_file(data: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()), None)


def ask(context: Context, question: str, answers: Answers, cancel: str = "") -> None:
    """The first answer is the default."""
    box = message_box(context, QMessageBox.Icon.Question, question)
    buttons = [(box.addButton(label, QMessageBox.ButtonRole.AcceptRole), action) for label, action in answers.items()]
    box.setDefaultButton(buttons[0][0])
    box.addButton(cancel or _("Cancel"), QMessageBox.ButtonRole.RejectRole)
    box.finished.connect(lambda: [action() for button, action in buttons if button is box.clickedButton()])
    context.show(box)


def message_box(context: Context, icon: QMessageBox.Icon, text: str) -> QMessageBox:
    box = QMessageBox(icon, "Learner", text, parent=_front(context))
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return box


def _front(context: Context) -> QWidget:
    """The dialog that is open, so that a question appears above it; or else the window."""
    modal = QApplication.activeModalWidget()
    return modal if modal and not isinstance(modal, QMessageBox | QFileDialog) else context.window


def _filters(formats: Formats) -> list[str]:
    return [f"{name} ({' '.join(f'*{ending}' for ending in endings)})" for name, endings in formats.items()]


def _file_dialog(context: Context, title: str, filters: list[str], on_chosen: Callable[[Path], object]) -> QFileDialog:
    dialog = QFileDialog(_front(context), title, context.preferences.get("folder", QDir.homePath()))
    dialog.setNameFilters(filters)

    def accepted() -> None:
        path = Path(dialog.selectedFiles()[0])
        context.preferences.set("folder", str(path.parent))
        on_chosen(path)

    dialog.accepted.connect(accepted)
    return dialog
