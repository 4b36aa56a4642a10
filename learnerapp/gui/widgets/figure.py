"""A chart in the window, with the ways to take it out."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QBoxLayout

from learnerapp.common.i18n import _
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.figure import FigureDialog, figure_size
from learnerapp.gui.exporting import save_table
from learnerapp.gui.icons import icon
from learnerapp.gui.widgets.parts import button, column
from learnerapp.plots.qt.figures import figure_image
from learnerapp.plots.qt.view import ChartView
from learnerapp.plots.specs.tabulate import chart_table

_COPY_DPI = 200


class FigureView(ChartView):
    """It follows the theme. Its context menu, and the buttons(), copy it and save it or its data."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._commands = (
            (_("Copy Figure"), "mdi6.content-copy", self.copy),
            (_("Save Figure…"), "mdi6.image-outline", self.save),
            (_("Save Its Data…"), "mdi6.table-arrow-right", self.save_data),
        )
        for text, icon_name, command in self._commands:
            action = QAction(icon(icon_name), text, self)
            action.triggered.connect(command)
            self.addAction(action)
        self.actions()[0].setShortcut(QKeySequence.StandardKey.Copy)
        self.actions()[0].setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        context.theme_changed.connect(self._follow_theme)
        self._follow_theme()

    def buttons(self) -> QBoxLayout:
        return column(*(button(text, command, name, "flat") for text, name, command in self._commands), gap=0)

    def copy(self) -> None:
        if self.chart:
            width, height, _dpi = figure_size(self._context)
            QApplication.clipboard().setImage(figure_image(self.chart, width, height, _COPY_DPI))
            self._context.notify(_("The figure has been copied."))

    def save(self) -> None:
        if self.chart:
            self._context.show(FigureDialog(self._context, self.chart))

    def save_data(self) -> None:
        if self.chart:
            save_table(self._context, chart_table(self.chart), self.chart.title)

    def _follow_theme(self) -> None:
        self.set_theme(self._context.theme)
