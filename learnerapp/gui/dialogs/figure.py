"""Saving a chart as a figure of a chosen size."""

from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPixmap

from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Parameter, Settings, still_valid
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.exporting import write_file
from learnerapp.gui.prompts import ask_to_save
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.gui.widgets.parts import STRETCH, column, label, row
from learnerapp.jobs.job import Call
from learnerapp.plots.qt import figures
from learnerapp.plots.specs.marks import Chart
from learnerapp.plots.specs.sizes import RESOLUTIONS, SIZES_MM

_PREVIEW = QSize(480, 360)
_SIZE = (
    Parameter(
        "width",
        N_("Width (mm)"),
        N_("One column of a journal is about 85 mm wide, and two are 170 mm."),
        "number",
        figures.WIDTH_MM,
        *SIZES_MM,
    ),
    Parameter("height", N_("Height (mm)"), N_("The height on paper."), "number", figures.HEIGHT_MM, *SIZES_MM),
    Parameter(
        "dpi",
        N_("Resolution (dpi)"),
        N_("Journals ask for 300 or 600 for PNG files."),
        "integer",
        figures.DPI,
        *RESOLUTIONS,
    ),
)


def figure_size(context: Context) -> tuple[float, float, int]:
    """The width, height and resolution that were last chosen."""
    size: Settings = still_valid(_SIZE, context.preferences.get("figure", {}))
    return size["width"], size["height"], size["dpi"]


class FigureDialog(Dialog):
    def __init__(self, context: Context, chart: Chart) -> None:
        super().__init__(context, _("Save Figure"), _("Save…"))
        self._chart = chart
        self._preview = label()
        self._preview.setFixedSize(_PREVIEW)
        self._preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.form = ParameterForm(stacked=True)
        self.form.set(_SIZE, dict(zip(("width", "height", "dpi"), figure_size(context), strict=True)))
        self.form.edited.connect(self._resized)
        hint = label(
            _("Choose PNG, SVG or PDF in the next step. SVG and PDF stay sharp at any size."), "muted", wrap=True
        )
        self.lay_out(row(self._preview, column(self.form, hint, STRETCH), gap=16), width=720)
        self._show_preview()

    def apply(self) -> bool:
        if self.form.commit():
            formats = {_("PNG image"): [".png"], _("SVG drawing"): [".svg"], _("PDF document"): [".pdf"]}
            ask_to_save(self.context, self.windowTitle(), self._chart.title, formats, self._save)
        return False

    def _resized(self) -> None:
        self.context.preferences.set("figure", self.form.values)
        self._show_preview()

    def _show_preview(self) -> None:
        width, height, _dpi = figure_size(self.context)
        image = figures.figure_image(self._chart, width, height, min(400, max(50, round(25_000 / max(width, height)))))
        ratio = self.devicePixelRatioF()
        scaled = image.scaled(
            _PREVIEW * ratio, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        )
        scaled.setDevicePixelRatio(ratio)
        self._preview.setPixmap(QPixmap.fromImage(scaled))

    def _save(self, path: Path) -> None:
        write_file(self.context, path, Call(figures.save_figure, self._chart, path, *figure_size(self.context)))
        self.accept()
