"""Charts as figures for a paper: PNG, SVG and PDF, on white, at a size in millimeters.

They are drawn from a scene of widgets, which Qt allows only in a process's main thread.
"""

import re
from functools import cache
from hashlib import sha256
from html import unescape
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from learnerapp.common.errors import InputError
from learnerapp.common.files import replacing
from learnerapp.plots.qt.application import ensure_application
from learnerapp.plots.qt.look import Look
from learnerapp.plots.qt.scene import ChartCanvas
from learnerapp.plots.qt.text import Face
from learnerapp.plots.qt.theme import LIGHT
from learnerapp.plots.specs.marks import Chart

WIDTH_MM, HEIGHT_MM, DPI = 160.0, 120.0, 300
SIZES_MM = (30.0, 1000.0)
RESOLUTIONS = (50, 2400)
_MOST_PIXELS = 120e6
_MM_AN_INCH = 25.4
_SVG_FAMILIES = "Arial, Helvetica, 'Microsoft YaHei', 'PingFang SC', 'WenQuanYi Micro Hei', sans-serif"


def save_figure(
    chart: Chart, path: Path, width_mm: float = WIDTH_MM, height_mm: float = HEIGHT_MM, dpi: int = DPI
) -> None:
    """The file's ending decides its format. In SVG and PDF, `dpi` only affects very crowded marks."""
    writers = {".png": figure_png, ".svg": lambda *figure: figure_svg(*figure).encode(), ".pdf": _pdf}
    if path.suffix.lower() not in writers:
        raise InputError(
            "figure-format", "A figure can be saved as .png, .svg or .pdf, not as “{name}”.", name=path.name
        )
    ensure_application()
    content = writers[path.suffix.lower()](chart, width_mm, height_mm, dpi)
    with replacing(path) as stream:
        stream.write(content)


def figure_image(chart: Chart, width_mm: float = WIDTH_MM, height_mm: float = HEIGHT_MM, dpi: int = DPI) -> QImage:
    size = _pixels(width_mm, height_mm, dpi)
    image = QImage(size, QImage.Format.Format_RGB32)
    page = _page(width_mm, height_mm)
    image.setDevicePixelRatio(size.width() / page.width())
    _paint(image, chart, page, size.width(), vector=False)
    image.setDevicePixelRatio(1)
    image.setDotsPerMeterX(round(dpi / _MM_AN_INCH * 1000))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def figure_svg(chart: Chart, width_mm: float = WIDTH_MM, height_mm: float = HEIGHT_MM, dpi: int = DPI) -> str:
    """A whole SVG document, whose text can be searched and edited."""
    pixels, page = _pixels(width_mm, height_mm, dpi), _page(width_mm, height_mm)
    buffer, generator = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setResolution(254)
    generator.setSize(QSize(round(10 * width_mm), round(10 * height_mm)))
    generator.setViewBox(QRectF(0, 0, page.width(), page.height()))
    generator.setTitle(chart.title)
    generator.setDescription(chart.subtitle)
    _paint(generator, chart, page, pixels.width(), vector=True)
    document = re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "", _content(buffer).decode())
    document = re.sub(r'font-family="[^"]*"', f'font-family="{_SVG_FAMILIES}"', document)
    # Qt cuts a label wherever its script changes; in one piece it can be searched for and edited.
    document = re.sub(r"</text>\s*<text [^>]*>", "", document)
    # Qt leaves each label's clip on whatever is drawn next. Only the view's is needed, which follows the page's.
    document = re.sub(r' clip-path="url\(#clipPath(?!2\))\d+\)"', "", document)
    document = re.sub(r'(?s)<clipPath id="clipPath(?!2")\d+">.*?</clipPath>\s*', "", document)
    document = re.sub(r"<g\b[^>]*>\s*</g>\s*", "", document)
    # Several figures may stand in one web page, where their ids must differ.
    mark = sha256(document.encode()).hexdigest()[:8]
    document = re.sub(r'( id="|="url\(#)(clipPath|gradient)', rf"\1\2-{mark}-", document)
    return re.sub(r'<text ([^>]*font-size="(\d+)"[^>]*)>([^<]*)', _with_length, document)


def _with_length(text: re.Match[str]) -> str:
    """The reader's fonts may be wider than ours; a stated length keeps each label in its place."""
    width = Face(int(text[2]), bold='font-weight="700"' in text[1]).width(unescape(text[3].rstrip()))
    return f'<text textLength="{width:.2f}" lengthAdjust="spacingAndGlyphs" {text[1]}>{text[3].rstrip()}'


def figure_png(chart: Chart, width_mm: float, height_mm: float, dpi: int) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(figure_image(chart, width_mm, height_mm, dpi))
    return _content(buffer)


def _pdf(chart: Chart, width_mm: float, height_mm: float, dpi: int) -> bytes:
    pixels, buffer = _pixels(width_mm, height_mm, dpi), QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(chart.title)
    size = QSizeF(width_mm, height_mm)
    writer.setPageSize(QPageSize(size, QPageSize.Unit.Millimeter, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(_units_an_inch(width_mm, height_mm))
    _paint(writer, chart, _page(width_mm, height_mm), pixels.width(), vector=True)
    return _content(buffer)


def _content(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())


def _pixels(width_mm: float, height_mm: float, dpi: int) -> QSize:
    sized = all(SIZES_MM[0] <= side <= SIZES_MM[1] for side in (width_mm, height_mm))
    width, height = width_mm / _MM_AN_INCH * dpi, height_mm / _MM_AN_INCH * dpi
    if not (sized and RESOLUTIONS[0] <= dpi <= RESOLUTIONS[1] and width * height <= _MOST_PIXELS):
        raise InputError(
            "figure-size",
            "A figure's sides must be from {shortest} to {longest} mm and its resolution from {lowest} to {highest} "
            "dpi, with at most {most} million pixels in all.",
            shortest=SIZES_MM[0],
            longest=SIZES_MM[1],
            lowest=RESOLUTIONS[0],
            highest=RESOLUTIONS[1],
            most=_MOST_PIXELS / 1e6,
        )
    return QSize(round(width), round(height))


def _units_an_inch(width_mm: float, height_mm: float) -> int:
    """Axis titles are 9 pt, but shrink with a one-column figure and grow with a poster."""
    width, height = width_mm / _MM_AN_INCH * 96, height_mm / _MM_AN_INCH * 96
    return round(96 / min(1.0, width / 420, height / 315) / max(1.0, min(width / 800, height / 600)))


def _page(width_mm: float, height_mm: float) -> QSizeF:
    """The size of the scene."""
    return QSizeF(width_mm, height_mm) * (_units_an_inch(width_mm, height_mm) / _MM_AN_INCH)


@cache
def _canvas() -> ChartCanvas:
    """One serves every figure, and is never shown."""
    return ChartCanvas()


def _paint(target: QPaintDevice, chart: Chart, page: QSizeF, pixels: int, vector: bool) -> None:
    """Fill a target whose units are the scene's."""
    canvas, whole = _canvas(), QRectF(0, 0, page.width(), page.height())
    canvas.plot.setGeometry(whole)
    canvas.show_chart(chart, Look(LIGHT, pixels / page.width(), vector))
    with QPainter(target) as painter:
        painter.fillRect(whole.adjusted(-1, -1, 3, 3), LIGHT.surface)
        canvas.scene().render(painter, whole, whole)
    canvas.show_chart(None, Look(LIGHT))
