"""Editing any figure's text, limits and style, beside a picture of it as it will be printed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QColor, QFontDatabase, QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QColorDialog, QDialogButtonBox, QFormLayout, QLineEdit, QTabWidget, QWidget

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings, Value, literal_choices, still_valid
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.style import GAP
from learnerapp.gui.widgets.editable_grid import EditableGrid, EditableGridView
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.gui.widgets.parts import STRETCH, button, clear, column, holder, label, row, scrolling
from learnerapp.gui.widgets.preview import PaperPreview, chosen_size
from learnerapp.plots.qt.theme import LIGHT
from learnerapp.plots.specs import editing
from learnerapp.plots.specs.editing import FONT, SHARED_STYLE, STYLE, edit_key
from learnerapp.plots.specs.marks import Chart
from learnerapp.plots.specs.paper import PaperFigure
from learnerapp.session.presentation import share_style

_LABELS = {
    "title": N_("Title"),
    "x": N_("X axis"),
    "y": N_("Y axis"),
    "scale": N_("Color bar"),
    "legend": N_("Legend title"),
}
_MOST_COLORS = 12


class FigureEditor(Dialog):
    def __init__(
        self,
        context: Context,
        chart: Chart,
        inherited: Settings,
        edits: Settings,
        printed: Callable[[Settings], PaperFigure],
        keep: Callable[[Settings], object],
    ) -> None:
        """`chart` is unedited, and `edits` go over those that are `inherited`. The callbacks are given such edits."""
        super().__init__(context, _("Edit Figure"))
        self._chart, self._inherited, self.edits = chart, inherited, dict(edits)
        self._printed, self._keep = printed, keep
        self._labels, self._limits = editing.labels_of(chart), editing.limit_parameters(chart)
        families = QFontDatabase.families()
        fonts = (Choice("", N_("Default")), *literal_choices(sorted({*families, str(self._all.get(FONT, ""))} - {""})))
        style = (each for each in STYLE if each.id in SHARED_STYLE or not chart.panels)
        self._style = (Parameter(FONT, N_("Font"), N_("Of all its text."), "choice", "", choices=fonts), *style)

        self.preview, self.limits, self.styles = PaperPreview(self.background), ParameterForm(), ParameterForm()
        self.limits.edited.connect(self._set_limit)
        self.styles.edited.connect(self._set_style)
        self.texts = {part: QLineEdit() for part in self._labels}
        self.names = EditableGrid((_("Legend entry or category"), _("Shown as")), (1,))
        self.names.edited.connect(self._set_names)
        self.names_view = EditableGridView(_("Legend entry or category"), self.names)
        self.for_all = QCheckBox(_("Use this font, size and colors in all figures"))
        self._colors = column(gap=0)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName(self.windowTitle())
        self.tabs.addTab(self._text_page(), _("Text"))
        self.tabs.addTab(holder(column(self.limits, STRETCH, margin=GAP)), _("Limits"))
        styles = column(self.styles, self.for_all, self._colors, STRETCH, margin=GAP)
        self.tabs.addTab(scrolling(holder(styles)), _("Style"))
        self.tabs.setTabVisible(1, bool(self._limits))
        self.tabs.setFixedWidth(380)
        self.reset_button = button(_("Reset"), self._reset)
        self.buttons.addButton(self.reset_button, QDialogButtonBox.ButtonRole.ResetRole)
        self.lay_out(row(self.preview, self.tabs, gap=16, grow=self.preview), width=920, height=560)
        self._fill()

    def go_to(self, part: str, text: str) -> None:
        """Put the cursor on a part of the chart that reads `text` now."""
        if part in self.texts:
            self.texts[part].setFocus()
            self.texts[part].selectAll()
        elif part == "name":
            place = next((place for place, line in enumerate(self.names.shown) if line[1] == text), 0)
            self.names_view.setFocus()
            self.names_view.setCurrentIndex(self.names.index(place, 1))
        elif part in self.limits.fields:
            self.tabs.setCurrentIndex(1)
            self.limits.fields[part].setFocus()

    def apply(self) -> bool:
        if not (self.limits.commit() and self.styles.commit()):
            return False
        editing.check_limits(self._chart, self._all)
        with self.context.project.undoable(N_("Edit Figure")):
            self._keep(self.edits)
            if self.for_all.isChecked():
                share_style(self.context.project.sessions, self._all)
        return True

    @property
    def _all(self) -> Settings:
        return {**self._inherited, **self.edits}

    def _text_page(self) -> QWidget:
        form = QFormLayout()
        for part, field in self.texts.items():
            field.setAccessibleName(_(_LABELS[part]))
            field.textChanged.connect(partial(self._set_text, part))
            form.addRow(label(_(_LABELS[part])), field)
        if not editing.names_of(self._chart):
            self.names_view.setParent(self)
            self.names_view.hide()
            return holder(column(form, STRETCH, margin=GAP))
        hint = label(_("Clear an entry to leave it out of the legend."), "muted", wrap=True)
        return holder(column(form, self.names_view, hint, margin=GAP, grow=self.names_view))

    def _fill(self) -> None:
        edits = self._all
        for part, field in self.texts.items():
            field.setText(editing.text_of(edits, part, self._labels[part]))
        self.names.lines = [[name, editing.text_of(edits, "name", name)] for name in editing.names_of(self._chart)]
        self.names.show_lines(self.names.lines)
        self.limits.set(self._limits, editing.limits_of(self._chart, edits))
        self._changed()

    def _set(self, key: str, value: Value, usual: Value) -> None:
        self.edits[key] = value
        if value == self._inherited.get(key, usual):
            del self.edits[key]

    def _set_text(self, part: str, text: str) -> None:
        original = self._labels[part]
        if text == editing.text_of(self._all, part, original):
            return
        # Whoever writes a title wants to see it.
        if part == "title" and edit_key(part, original) not in self._all and not self._chart.panels:
            self._set("show_title", True, False)
        self._set(edit_key(part, original), text, original)
        self._changed()

    def _set_names(self) -> None:
        for original, text in self.names.lines:
            self._set(edit_key("name", original), text, original)
        self._changed()

    def _set_limit(self, id: str, value: float | None) -> None:
        self._set(*editing.limit_edit(self._chart, id, value), None)
        self._changed()

    def _set_style(self, id: str, value: Value) -> None:
        self._set(id, value, next(each.default for each in self._style if each.id == id))
        if id == "colors":
            self.edits = {key: own for key, own in self.edits.items() if not key.startswith(edit_key("color", ""))}
        self._changed()

    def _pick_color(self, name: str, now: str) -> None:
        def picked(color: QColor) -> None:
            self._set(edit_key("color", name), color.name(), None)
            self._changed()

        self.color_dialog = QColorDialog(QColor(now), self)
        self.color_dialog.colorSelected.connect(picked)
        self.context.show(self.color_dialog)

    def _reset(self) -> None:
        self.edits = {}
        self._fill()

    def _changed(self) -> None:
        self.styles.set(self._style, still_valid(self._style, self._all))
        self.reset_button.setEnabled(bool(self.edits))
        chart = self._printed(self.edits).chart
        self.preview.show_chart(chart, chosen_size(self.context, chart))
        self._list_colors(chart)
        try:
            editing.check_limits(self._chart, self._all)
        except InputError as error:
            self.show_error(error)
        else:
            self.show_error(None)

    def _list_colors(self, printed: Chart) -> None:
        clear(self._colors)
        theme = LIGHT.with_palette(printed.style.palette, printed.style.colors)
        self.color_buttons = {}
        for name, series in [] if theme.gray else list(editing.series_of(self._chart).items())[:_MOST_COLORS]:
            swatch, color = QPixmap(14, 14), theme.color(series)
            swatch.fill(color)
            self.color_buttons[name] = own = button(
                name or _("Data"), partial(self._pick_color, name, color), role="flat"
            )
            own.setIcon(QIcon(swatch))
            self._colors.addWidget(own)
