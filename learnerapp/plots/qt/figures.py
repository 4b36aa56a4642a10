"""Charts as files for a paper: PNG, TIFF, SVG and PDF, on white, at a size in millimeters."""

import re
from hashlib import sha256
from html import escape, unescape
from pathlib import Path

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from learnerapp.common.errors import FileError, InputError
from learnerapp.common.files import replacing
from learnerapp.plots.qt.application import ensure_application
from learnerapp.plots.qt.page import MM_AN_INCH, Cell, cells, natural_height, page_size, paint_cell, units_an_inch
from learnerapp.plots.qt.text import Face, fallback_families
from learnerapp.plots.specs.marks import Chart
from learnerapp.plots.specs.sizes import RESOLUTIONS, SIZES_MM

WIDTH_MM, HEIGHT_MM, DPI = 160.0, 120.0, 300
_MOST_PIXELS = 120e6
_LZW = 1
_CHINESE_FAMILIES = ("Microsoft YaHei", "PingFang SC", "WenQuanYi Micro Hei")


def save_figure(
    chart: Chart, path: Path, width_mm: float = WIDTH_MM, height_mm: float | None = HEIGHT_MM, dpi: int = DPI
) -> None:
    """The file's ending decides its format. In SVG and PDF, `dpi` only affects very crowded marks.

    A height of None is the one that suits the chart.
    """
    writers = {".png": figure_png, ".tif": _tiff, ".tiff": _tiff, ".svg": _svg_file, ".pdf": _pdf}
    if path.suffix.lower() not in writers:
        raise InputError(
            "figure-format", "A figure can be saved as .png, .tif, .svg or .pdf, not as “{name}”.", name=path.name
        )
    ensure_application()
    height_mm = natural_height(chart, width_mm) if height_mm is None else height_mm
    content = writers[path.suffix.lower()](chart, width_mm, height_mm, dpi)
    with replacing(path) as stream:
        stream.write(content)


def paint_figure(
    painter: QPainter, chart: Chart, target: QRectF, width_mm: float, dpi: int = DPI, vector: bool = True
) -> None:
    """Fill a part of any page, which is that wide in print."""
    page = page_size(chart, width_mm, width_mm * target.height() / target.width())
    scale = target.width() / page.width()
    for cell in cells(chart, page):
        painter.save()
        painter.translate(target.topLeft() + cell.box.topLeft() * scale)
        painter.scale(scale, scale)
        paint_cell(painter, cell, dpi / units_an_inch(chart, width_mm), vector)
        painter.restore()


def figure_image(chart: Chart, width_mm: float = WIDTH_MM, height_mm: float = HEIGHT_MM, dpi: int = DPI) -> QImage:
    size, page = _pixels(width_mm, height_mm, dpi), page_size(chart, width_mm, height_mm)
    image = QImage(size, QImage.Format.Format_RGB32)
    image.fill("white")
    image.setDevicePixelRatio(size.width() / page.width())
    with QPainter(image) as painter:
        paint_figure(painter, chart, QRectF(0, 0, page.width(), page.height()), width_mm, dpi, vector=False)
    image.setDevicePixelRatio(1)
    image.setDotsPerMeterX(round(dpi / MM_AN_INCH * 1000))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    return image


def figure_png(chart: Chart, width_mm: float, height_mm: float, dpi: int) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(figure_image(chart, width_mm, height_mm, dpi))
    return _content(buffer)


def fitted_png(chart: Chart, width_mm: float, height_mm: float | None, pixels: int) -> bytes:
    """With about that many pixels along its longer side."""
    ensure_application()
    height_mm = height_mm or natural_height(chart, width_mm)
    return figure_png(
        chart, width_mm, height_mm, max(RESOLUTIONS[0], round(pixels * MM_AN_INCH / max(width_mm, height_mm)))
    )


def figure_svg(chart: Chart, width_mm: float = WIDTH_MM, height_mm: float = HEIGHT_MM, dpi: int = DPI) -> str:
    """A whole SVG document, whose text can be searched and edited."""
    _pixels(width_mm, height_mm, dpi)
    page, density = page_size(chart, width_mm, height_mm), dpi / units_an_inch(chart, width_mm)
    groups = "".join(_svg_group(cell, density) for cell in cells(chart, page))
    document = (
        '<?xml version="1.0" encoding="UTF-8" standalone="no"?>\n'
        f'<svg width="{width_mm:g}mm" height="{height_mm:g}mm" viewBox="0 0 {page.width():g} {page.height():g}" '
        'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" version="1.1">\n'
        f"<title>{escape(chart.title)}</title>\n{groups}</svg>\n"
    )
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", "", document)


def _svg_group(cell: Cell, density: float) -> str:
    buffer, generator, font = QBuffer(), QSvgGenerator(QSvgGenerator.SvgVersion.Svg11), cell.chart.style.font
    generator.setOutputDevice(buffer)
    generator.setResolution(254)
    generator.setSize(cell.box.size().toSize())
    with QPainter(generator) as painter:
        paint_cell(painter, cell, density, vector=True)
    document = _content(buffer).decode()
    document = document[document.index("<defs>") : document.rindex("</svg>")]
    families = dict.fromkeys(filter(None, (font, *fallback_families(font), *_CHINESE_FAMILIES)))
    listed = ", ".join("'" + re.sub(r"[^\w .-]", "", family) + "'" for family in families)
    document = re.sub(r'font-family="[^"]*"', f'font-family="{listed}, sans-serif"', document)
    # Qt cuts a label wherever its script changes; in one piece it can be searched for and edited.
    document = re.sub(r"</text>\s*<text [^>]*>", "", document)
    # Qt leaves each label's clip on whatever is drawn next. Only the view's is needed, which follows the page's.
    document = re.sub(r' clip-path="url\(#clipPath(?!2\))\d+\)"', "", document)
    document = re.sub(r'(?s)<clipPath id="clipPath(?!2")\d+">.*?</clipPath>\s*', "", document)
    document = re.sub(r"<g\b[^>]*>\s*</g>\s*", "", document)
    # Several figures may stand in one web page, where their ids must differ.
    mark = sha256(document.encode()).hexdigest()[:8]
    document = re.sub(r'( id="|="url\(#)(clipPath|gradient)', rf"\1\2-{mark}-", document)

    def with_length(text: re.Match[str]) -> str:
        """The reader's fonts may be wider than ours; a stated length keeps each label in its place."""
        width = Face(int(text[2]), 'font-weight="700"' in text[1], font).width(unescape(text[3].rstrip()))
        return f'<text textLength="{width:.2f}" lengthAdjust="spacingAndGlyphs" {text[1]}>{text[3].rstrip()}'

    document = re.sub(r'<text ([^>]*font-size="(\d+)"[^>]*)>([^<]*)', with_length, document)
    return f'<g transform="translate({cell.box.left():g},{cell.box.top():g})">\n{document}</g>\n'


def _svg_file(chart: Chart, width_mm: float, height_mm: float, dpi: int) -> bytes:
    return figure_svg(chart, width_mm, height_mm, dpi).encode()


def _tiff(chart: Chart, width_mm: float, height_mm: float, dpi: int) -> bytes:
    buffer = QBuffer()
    writer = QImageWriter(buffer, b"tiff")
    writer.setCompression(_LZW)
    if not writer.write(figure_image(chart, width_mm, height_mm, dpi)):
        raise FileError("tiff-failed", "The TIFF image could not be made. Save the figure as PNG instead.")
    return _content(buffer)


def _pdf(chart: Chart, width_mm: float, height_mm: float, dpi: int) -> bytes:
    _pixels(width_mm, height_mm, dpi)
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(chart.title)
    size = QSizeF(width_mm, height_mm)
    writer.setPageSize(QPageSize(size, QPageSize.Unit.Millimeter, "", QPageSize.SizeMatchPolicy.ExactMatch))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(254)
    with QPainter(writer) as painter:
        paint_figure(painter, chart, QRectF(0, 0, 10 * width_mm, 10 * height_mm), width_mm, dpi)
    return _content(buffer)


def _content(buffer: QBuffer) -> bytes:
    return bytes(buffer.data().data())


def _pixels(width_mm: float, height_mm: float, dpi: int) -> QSize:
    """Raises InputError for a size that is out of range."""
    sized = all(SIZES_MM[0] <= side <= SIZES_MM[1] for side in (width_mm, height_mm))
    width, height = width_mm / MM_AN_INCH * dpi, height_mm / MM_AN_INCH * dpi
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
