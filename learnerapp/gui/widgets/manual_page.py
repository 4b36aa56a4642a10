"""Shows one page of the manual."""

import re
from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QPainter, QResizeEvent, QTextBlock, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QTextBrowser

from learnerapp.common.i18n import _
from learnerapp.gui.style import current_theme, tint

_PAGE_MARGIN = 18


def anchor_of(heading: str) -> str:
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


class ManualPage(QTextBrowser):
    """One Markdown page, whose pictures are no wider than it is."""

    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self.setAccessibleName(_("Page"))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._pictures: dict[str, QImage] = {}

    def show_file(self, path: Path) -> None:
        text = path.read_text(encoding="utf-8")
        self._pictures = {name: QImage(str(path.parent / name)) for name in re.findall(r"!\[[^\]]*\]\(([^)\s]+)", text)}
        self.setMarkdown(text)
        self._set_out()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self._fit_pictures()

    def go_to(self, anchor: str) -> None:
        for block in self._blocks():
            if block.blockFormat().headingLevel() and anchor_of(block.text()) == anchor:
                self.verticalScrollBar().setValue(
                    round(self.document().documentLayout().blockBoundingRect(block).top())
                )
                return

    def find_next(self, text: str) -> None:
        """After the last place, the first again."""
        if not self.find(text):
            self.moveCursor(QTextCursor.MoveOperation.Start)
            self.find(text)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_pictures()

    def _blocks(self) -> Iterator[QTextBlock]:
        return map(self.document().findBlockByNumber, range(self.document().blockCount()))

    def _set_out(self) -> None:
        """Qt's own layout of Markdown is cramped."""
        edit = QTextCursor(self.document())
        edit.beginEditBlock()
        self.document().setDocumentMargin(_PAGE_MARGIN)
        for block in self._blocks():
            look = block.blockFormat()
            if look.headingLevel():
                look.setTopMargin(18 if block.position() else 0)
                look.setBottomMargin(8)
            elif look.nonBreakableLines() or look.hasProperty(look.Property.BlockCodeFence):
                look.setNonBreakableLines(False)
                look.setBackground(tint(current_theme().muted, 0.1))
            QTextCursor(block).setBlockFormat(look)
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                grid = table.format()
                grid.setCellPadding(5)
                grid.setBorder(1)
                grid.setBorderCollapse(False)
                grid.setCellSpacing(0)
                grid.setBorderStyle(grid.BorderStyle.BorderStyle_Solid)
                grid.setTopMargin(6)
                grid.setBottomMargin(8)
                grid.setBorderBrush(tint(current_theme().muted, 0.2))
                table.setFormat(grid)
        edit.endEditBlock()

    def _fit_pictures(self) -> None:
        """Scaled here, because Qt would scale them coarsely as it paints."""
        document, ratio = self.document(), self.devicePixelRatioF()
        for name, picture in self._pictures.items():
            if not picture.isNull():
                width = min(picture.width(), max(self.viewport().width() - 2 * _PAGE_MARGIN - 4, 1))
                fitted = picture.scaledToWidth(round(width * ratio), Qt.TransformationMode.SmoothTransformation)
                with QPainter(fitted) as painter:
                    # Unframed, a picture of buttons looks like buttons.
                    painter.setPen(current_theme().muted)
                    painter.drawRect(fitted.rect().adjusted(0, 0, -1, -1))
                fitted.setDevicePixelRatio(ratio)
                # Qt looks a picture up by its resolved address, which has lost any "../".
                address = document.baseUrl().resolved(QUrl(name))
                document.addResource(QTextDocument.ResourceType.ImageResource, address, fitted)
        if self._pictures:
            document.markContentsDirty(0, document.characterCount())
