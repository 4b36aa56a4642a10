"""The manual, read from the installed pages. It never uses the network."""

import re
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QResizeEvent, QTextBlock, QTextCursor, QTextDocument, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser

from learnerapp.common.i18n import _, current_language
from learnerapp.gui.context import Context
from learnerapp.gui.style import MARGIN, current_theme, tint
from learnerapp.gui.widgets.parts import column, label, row

_FIRST_PAGES = {"en": "tutorial.md", "zh_CN": "quick-start-zh.md"}
_PAGE_MARGIN = 18


class Page(QTextBrowser):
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
        self._fit_pictures()

    def go_to(self, anchor: str) -> None:
        for block in self._blocks():
            slug = re.sub(r"[^\w\- ]", "", block.text().lower()).replace(" ", "-")
            if block.blockFormat().headingLevel() and slug == anchor:
                self.verticalScrollBar().setValue(
                    round(self.document().documentLayout().blockBoundingRect(block).top())
                )
                return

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
                fitted.setDevicePixelRatio(ratio)
                document.addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), fitted)
        if self._pictures:
            document.markContentsDirty(0, document.characterCount())


class Manual(QDialog):
    def __init__(self, context: Context, folder: Path) -> None:
        super().__init__(context.window, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(_("Manual"))
        first = [_FIRST_PAGES[current_language()], *_FIRST_PAGES.values()]
        self._paths = sorted(folder.glob("*.md"), key=lambda path: ([*first, path.name].index(path.name), path.name))
        self.pages, self.page, self.status = QListWidget(), Page(), label(role="muted", wrap=True)
        self.pages.setAccessibleName(_("Pages"))
        self.pages.setFixedWidth(210)
        self.pages.setSpacing(3)
        self.pages.setWordWrap(True)
        self.pages.addItems([_heading(path) for path in self._paths])
        self.pages.currentRowChanged.connect(self._open)
        self.page.anchorClicked.connect(self._follow)
        self.status.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        content = column(self.page, self.status, grow=self.page)
        self.setLayout(row(self.pages, content, margin=MARGIN, grow=content))
        available = self.screen().availableSize()
        self.resize(min(1080, available.width() - 20), min(780, available.height() - 50))
        self.pages.setCurrentRow(0)

    def _open(self, index: int) -> None:
        self.status.hide()
        self.page.show_file(self._paths[index])

    def _follow(self, link: QUrl) -> None:
        names = [path.name for path in self._paths]
        name = link.path() or names[self.pages.currentRow()]
        if link.scheme() or link.host() or name not in names:
            self.status.setText(_("This link leads outside the manual: {link}").format(link=link.toString()))
            self.status.show()
        else:
            self.pages.setCurrentRow(names.index(name))
            self.page.go_to(link.fragment())


def show_manual(context: Context) -> None:
    manual = context.window.findChild(Manual) or Manual(context, Path(str(files("learnerapp.manual"))))
    manual.showNormal()
    manual.raise_()
    manual.activateWindow()


def _heading(path: Path) -> str:
    found = re.search(r"^#+ +(.+)", path.read_text(encoding="utf-8"), re.MULTILINE)
    return found[1].replace("`", "") if found else path.stem
