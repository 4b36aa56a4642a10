"""Saving a figure at a journal's size, and copying it or its caption."""

from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QPlainTextEdit

from learnerapp.common.i18n import _
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.exporting import write_file
from learnerapp.gui.prompts import ask_to_save
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.gui.widgets.parts import button, column, holder, label, row
from learnerapp.gui.widgets.preview import PaperPreview, chosen_size, remember_size
from learnerapp.jobs.job import Call, Job, Urgency
from learnerapp.plots.qt.figures import fitted_png, save_figure
from learnerapp.plots.specs.paper import PaperFigure
from learnerapp.plots.specs.sizes import SIZE, figure_size

_PIXELS_COPIED = 2000


def copy_figure(context: Context, figure: PaperFigure) -> None:
    width, _height, _dpi = figure_size(chosen_size(context, figure.chart))

    def copy(png: bytes) -> None:
        QApplication.clipboard().setImage(QImage.fromData(png))
        context.notify(_("The figure has been copied."))

    job = Job(Call(fitted_png, figure.chart, width, None, _PIXELS_COPIED), Urgency.NOW)
    context.runner.run_job(_("Copy Figure"), job, copy, context.report)


def copy_caption(context: Context, figure: PaperFigure) -> None:
    QApplication.clipboard().setText(figure.caption)
    context.notify(_("The caption has been copied."))


class FigureDialog(Dialog):
    def __init__(self, context: Context, figure: PaperFigure) -> None:
        super().__init__(context, _("Save Figure"), _("Save…"))
        self._figure = figure
        self.preview, self.form = PaperPreview(self.background), ParameterForm(stacked=True)
        self.form.set(SIZE, chosen_size(context, figure.chart))
        self.form.edited.connect(self._resized)
        hint = label(
            _("Choose PNG, TIFF, SVG or PDF in the next step. SVG and PDF stay sharp at any size."), "muted", wrap=True
        )
        self.caption = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.caption.setPlainText(figure.caption)
        self.caption.setAccessibleName(_("Caption"))
        self.copy_button = button(_("Copy Caption"), lambda: copy_caption(context, figure), "mdi6.text-short")
        parts = self.form, hint, label(_("Caption"), "section"), self.caption, self.copy_button
        side = holder(column(*parts, grow=self.caption))
        side.setFixedWidth(260)
        self.lay_out(row(self.preview, side, gap=16, grow=self.preview), width=820, height=540)
        self.preview.show_chart(figure.chart, self.form.values)

    def apply(self) -> bool:
        if self.form.commit():
            formats = {
                _("PNG image"): [".png"],
                _("TIFF image"): [".tif", ".tiff"],
                _("SVG drawing"): [".svg"],
                _("PDF document"): [".pdf"],
            }
            ask_to_save(self.context, self.windowTitle(), self._figure.title, formats, self._save)
        return False

    def _resized(self) -> None:
        remember_size(self.context, self._figure.chart, self.form.values)
        self.preview.show_chart(self._figure.chart, self.form.values)

    def _save(self, path: Path) -> None:
        write_file(self.context, path, Call(save_figure, self._figure.chart, path, *figure_size(self.form.values)))
        self.accept()
