"""Naming a model, and giving columns the names and units that they are shown with."""

from PySide6.QtWidgets import QLineEdit

from learnerapp.common.display_names import DisplayName
from learnerapp.common.i18n import _
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.model_actions import selected_card
from learnerapp.gui.widgets.editable_grid import EditableGrid, EditableGridView
from learnerapp.gui.widgets.parts import label, search_field
from learnerapp.session.presentation import LONGEST_NAME, rename_model, set_display_names


class ModelNameDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context, _("Rename Model"))
        self._number = selected_card(context).number
        self.name = QLineEdit(selected_card(context).name, maxLength=LONGEST_NAME)
        self.name.setAccessibleName(_("Name"))
        self.name.selectAll()
        about = _("Lists, tables, legends and reports show this name. Clear it to get the usual one back.")
        self.lay_out(self.name, label(about, "muted", wrap=True), width=420)

    def apply(self) -> bool:
        rename_model(self.context.session, self.context.study.card(self._number), self.name.text())
        return True


class DisplayNamesDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context, _("Display Names"))
        names = context.study.presentation.names
        self.grid = EditableGrid((_("Column"), _("Shown as"), _("Unit")), (1, 2))
        for column in context.study.table.columns:
            shown = names.get(column.name, DisplayName(column.name, column.unit))
            self.grid.lines.append([column.name, shown.name, shown.unit])
        self.grid.show_lines(self.grid.lines)
        self.view = EditableGridView(self.windowTitle(), self.grid)
        self.filter = search_field(_("Filter by name"), self._narrow)
        about = _(
            "Plots, tables and reports show these names and units. Data files, formulas and saved models keep the "
            "columns' own names, and no value is converted."
        )
        self.lay_out(label(about, "muted", wrap=True), self.filter, self.view, width=640, height=520, grow=self.view)

    def apply(self) -> bool:
        names = {own: DisplayName(name, unit) for own, name, unit in self.grid.lines}
        set_display_names(self.context.project.sessions, names)
        return True

    def _narrow(self, text: str) -> None:
        self.grid.show_lines([line for line in self.grid.lines if text.casefold() in " ".join(line).casefold()])


def ask_display_names(context: Context) -> None:
    context.show(DisplayNamesDialog(context))
