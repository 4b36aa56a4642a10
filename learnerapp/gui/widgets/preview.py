"""A figure as it will be printed, and the size that figures are saved at."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import _
from learnerapp.common.parameters import Settings, still_valid
from learnerapp.gui.context import Context
from learnerapp.gui.style import current_theme
from learnerapp.gui.widgets.background import Backgrounds
from learnerapp.jobs.job import Call, Job, Urgency
from learnerapp.plots.qt.figures import fitted_png
from learnerapp.plots.specs.marks import Chart
from learnerapp.plots.specs.sizes import SIZE, figure_size, is_wide

_PIXELS = 1300


def chosen_size(context: Context, chart: Chart) -> Settings:
    """The values of SIZE that were last chosen. Wide figures have their own."""
    start = {"column": "double"} if is_wide(chart) else {}
    return still_valid(SIZE, start | context.preferences.get(_preference(chart), {}))


def remember_size(context: Context, chart: Chart, size: Settings) -> None:
    """Not the height, which suits one plot only."""
    context.preferences.set(_preference(chart), {id: value for id, value in size.items() if id != "height"})


def _preference(chart: Chart) -> str:
    return "wide-figure-size" if is_wide(chart) else "figure-size"


class PaperPreview(QWidget):
    """A worker draws it, since a figure of thousands of points takes longer than the window may pause."""

    double_clicked = Signal(float, float)
    """Where, as shares of the picture's width and height."""

    def __init__(self, background: Backgrounds) -> None:
        super().__init__()
        self.image = QImage()
        self._message = _("Drawing…")
        self._next: Call[bytes] | None = None
        self._busy = False
        self._drawing = background(self._show, self._show)
        self.setAccessibleName(_("Preview"))
        self.setMinimumSize(240, 200)

    @property
    def drawn(self) -> bool:
        return not self._busy and not self.image.isNull()

    def show_chart(self, chart: Chart, size: Settings) -> None:
        width, height, _dpi = figure_size(size)
        self._next = Call(fitted_png, chart, width, height, _PIXELS)
        # To cancel the picture that is being drawn would end its worker.
        if not self._busy:
            self._draw_next()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if self.image.isNull():
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, self._message)
                return
            box, ratio = self._box, self.devicePixelRatioF()
            painter.drawImage(
                box, self.image.scaled(box.size() * ratio, mode=Qt.TransformationMode.SmoothTransformation)
            )
            painter.setPen(current_theme().border)
            painter.drawRect(box.adjusted(-1, -1, 0, 0))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        box, at = self._box, event.position().toPoint()
        if box.contains(at):
            self.double_clicked.emit((at.x() - box.x()) / box.width(), (at.y() - box.y()) / box.height())

    @property
    def _box(self) -> QRect:
        room = self.rect().adjusted(1, 1, -1, -1)
        box = QRect(room.topLeft(), self.image.size().scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
        box.moveCenter(room.center())
        return box

    def _draw_next(self) -> None:
        call, self._next, self._busy = self._next, None, self._next is not None
        if call:
            self._drawing.request(call, lambda activity: activity.call(Job(call, Urgency.NOW)))

    def _show(self, result: bytes | LearnerError) -> None:
        self.image, self._message = (
            (QImage.fromData(result), "") if isinstance(result, bytes) else (QImage(), str(result))
        )
        self.update()
        self._draw_next()
