"""The manual under F1, in both languages."""

import pytest
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtTest import QTest

from learnerapp.common.i18n import set_language
from learnerapp.gui.dialogs.manual import Manual, show_manual
from learnerapp.gui.dialogs.new_session import NewSessionDialog

FILLER = "Text.\n\n" * 99


@pytest.fixture
def manual(robot, tmp_path):
    """A small manual in Chinese."""
    pages = {
        "contents": "# 手册\n\n## 入门\n\n- [苹果](a.md)：说明\n- [图片](b.md)\n",
        "a": f"# 苹果\n\n{FILLER}## 最后：ROC 曲线\n\n**决策**阈值，[决策阈值](b.md)\n\n{FILLER}",
        "b": "# 图片\n\n![宽](../wide.png)\n",
    }
    (tmp_path / "zh_CN").mkdir()
    for name, text in pages.items():
        (tmp_path / "zh_CN" / f"{name}.md").write_text(f"<!-- english: 0 -->\n{text}", encoding="utf-8")
    QImage(3000, 300, QImage.Format.Format_RGB32).save(str(tmp_path / "wide.png"))
    set_language("zh_CN")
    manual = Manual(robot.context, tmp_path)
    manual.show()
    return manual


def listed(manual):
    return [item.text() for item in map(manual.pages.item, range(manual.pages.count())) if not item.isHidden()]


def test_links_anchors_and_pictures_stay_within_the_language(manual):
    assert listed(manual) == ["目录", "入门", "苹果", "图片"]
    manual.page.anchorClicked.emit(QUrl("b.md"))
    picture = manual.page.document().resource(QTextDocument.ResourceType.ImageResource, QUrl("../wide.png"))
    assert 300 < picture.deviceIndependentSize().width() < manual.page.viewport().width()
    manual.page.anchorClicked.emit(QUrl("a.md#最后roc-曲线"))
    assert manual.page.verticalScrollBar().value() > 1000
    manual.page.anchorClicked.emit(QUrl("../README.md"))
    assert manual.status.isVisible() and "../README.md" in manual.status.text()
    assert manual.page.toPlainText().startswith("苹果")


def test_the_search_lists_the_pages_that_hold_a_text_and_goes_from_place_to_place(manual):
    manual.search.setText("决策阈值")
    assert listed(manual) == ["苹果"] and manual.page.verticalScrollBar().value() > 1000
    places = []
    for _press in range(3):
        assert manual.page.textCursor().selectedText() == "决策阈值"
        places.append(manual.page.textCursor().position())
        QTest.keyClick(manual.search, Qt.Key.Key_Return)
    assert places[2] == places[0] < places[1]
    manual.search.setText("english")
    assert listed(manual) == [] and manual.status.isVisible()
    manual.search.clear()
    assert len(listed(manual)) == 4 and not manual.status.isVisible()


def test_it_follows_the_windows_language(robot):
    for language, title in (("en", "Tutorial"), ("zh_CN", "快速入门")):
        set_language(language)
        show_manual(robot.context, "tutorial.md")
        assert robot.find(Manual).page.toPlainText().startswith(title)


def test_it_can_be_read_while_a_dialog_is_open(robot):
    robot.click(robot.window.central.start_page.samples["iris"])
    dialog = robot.find(NewSessionDialog)
    show_manual(robot.context)
    manual = robot.find(Manual)
    place = manual.pages.viewport().mapTo(manual, manual.pages.visualItemRect(manual.pages.item(2)).center())
    # Through the window system, which is where a modal dialog blocks input.
    QTest.mouseClick(manual.windowHandle(), Qt.MouseButton.LeftButton, pos=place)
    assert manual.pages.currentRow() == 2
    robot.click(dialog.cancel)
