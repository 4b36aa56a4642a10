"""A document on A4 pages."""

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QGuiApplication,
    QImage,
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)

from learnerapp.export.reports.document import MARGIN_MM, TEXT_WIDTH_MM, Figure, Report
from learnerapp.export.reports.markup import fill_template
from learnerapp.plots.qt.figures import DPI, figure_image

_UNITS_AN_INCH = 96
_FOOTER = 30
_BLEED = 4
"""Around each page's text, so that tall letters do not reach into the page before."""
_ROOM_UNDER_HEADING = 70


def as_pdf(document: Report) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setTitle(document.title)
    writer.setCreator("Learner")
    writer.setResolution(_UNITS_AN_INCH)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(MARGIN_MM, MARGIN_MM, MARGIN_MM, MARGIN_MM / 2), QPageLayout.Unit.Millimeter)
    width, height = writer.width(), writer.height() - _FOOTER
    text = _lay_out(document, writer, QSizeF(width, height))
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for page in range(text.pageCount()):
            if page:
                writer.newPage()
            painter.save()
            painter.translate(0, -page * height)
            text.drawContents(painter, QRectF(0, page * height, width, height))
            painter.restore()
            painter.setFont(text.defaultFont())
            place = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignBottom
            painter.drawText(QRectF(0, height, width, _FOOTER), place, f"{page + 1} / {text.pageCount()}")
    return bytes(buffer.data().data())


def _lay_out(document: Report, writer: QPdfWriter, size: QSizeF) -> QTextDocument:
    text, font, images = QTextDocument(), QGuiApplication.font(), list[QImage]()

    def source(figure: Figure) -> str:
        images.append(figure_image(figure.chart, TEXT_WIDTH_MM, figure.height_mm, DPI))
        images[-1].setDevicePixelRatio(images[-1].width() / (size.width() - 2 * _BLEED - 2))
        return f"figure-{len(images) - 1}"

    font.setPointSizeF(9.5)
    font.setHintingPreference(font.HintingPreference.PreferNoHinting)
    text.setDefaultFont(font)
    text.setUseDesignMetrics(True)
    text.documentLayout().setPaintDevice(writer)
    text.setDocumentMargin(_BLEED)
    text.setIndentWidth(20)
    text.setHtml(fill_template(document, source, paged=True))
    for index, image in enumerate(images):
        text.addResource(QTextDocument.ResourceType.ImageResource, QUrl(f"figure-{index}"), image)
    text.setPageSize(size)
    _keep_headings_with_their_text(text)
    return text


def _keep_headings_with_their_text(text: QTextDocument) -> None:
    layout, height = text.documentLayout(), text.pageSize().height()
    for block in map(text.findBlockByNumber, range(text.blockCount())):
        look = block.blockFormat()
        if look.headingLevel():
            text.pageCount()  # Qt lays out lazily, and this makes it finish.
            top = _top(layout, block)
            if top // height < max(top + _ROOM_UNDER_HEADING, _top(layout, block.next())) // height:
                look.setPageBreakPolicy(QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore)
                QTextCursor(block).setBlockFormat(look)


def _top(layout: QAbstractTextDocumentLayout, block: QTextBlock) -> float:
    """Of its first line, which may have been moved on to the next page."""
    return layout.blockBoundingRect(block).top() + block.layout().lineAt(0).y()
