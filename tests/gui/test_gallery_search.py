import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from learnerapp.gui.dialogs.new_session import NewSessionDialog
from learnerapp.gui.gallery import Gallery
from learnerapp.gui.gallery_search import preset_names, search
from learnerapp.learn.models.catalogue import ALL, LISTED
from learnerapp.learn.models.other_names import OTHER_NAMES

NAMES = {preset.id: preset_names(preset) for preset in LISTED}
NETWORKS = list(dict.fromkeys(preset.id for preset in LISTED if preset.id.endswith("-neural-network")))


@pytest.mark.parametrize(
    ("query", "expected", "said"),
    [
        *((name, ["gradient-boosting"], name) for name in ("GBDT", "XGBoost", "LightGBM", "CatBoost")),
        ("ｘｇｂｏｏｓｔ回归模型", ["gradient-boosting"], "XGBoost"),
        *((name, NETWORKS, "BP") for name in ("BP 神经网络", "bp神经网络", "MLP", "多层感知机")),
        *((name, ["random-forest"], "") for name in ("随机森林", "随机森林回归", "random forest", "RF")),
        ("偏最小二乘", ["pls"], "PLS-DA"),
        ("LSTM", [], ""),
    ],
)
def test_a_model_is_found_by_its_other_names(query, expected, said):
    found, notes = search(query, NAMES)
    assert found == expected
    assert [said in note for note in notes] == [True] * bool(said)


def test_a_family_is_found_in_either_language():
    svms = list(dict.fromkeys(preset.id for preset in LISTED if preset.family.id == "svm"))
    assert search("支持向量机", NAMES)[0] == search("support vector machine", NAMES)[0] == svms


def test_other_names_are_those_of_real_models():
    ids = {*NAMES, *(f"{ALL}-{preset.family.id}" for preset in LISTED)}
    assert {id for other in OTHER_NAMES for id in other.models} <= ids


def test_typing_narrows_the_gallery_and_enter_adds_the_model(robot):
    robot.click(robot.window.central.start_page.samples["iris"])
    dialog = robot.find(NewSessionDialog)
    robot.settle()
    QTest.keyClick(dialog.columns.filter, Qt.Key.Key_Return)
    robot.settle()
    robot.press("models")
    gallery = robot.find(Gallery)

    def shown_after(text):
        gallery.search.clear()
        QTest.keyClicks(gallery.focusWidget(), text)
        return [id for id, item in gallery.items.items() if item.isVisible()]

    assert (shown_after("lstm"), gallery.note.text()) == ([], "Nothing here has that name.")
    assert (shown_after(""), gallery.note.isVisible()) == (list(gallery.items), False)
    assert shown_after("xgboost") == ["gradient-boosting"]
    assert "Gradient Boosting is" in gallery.note.text()
    QTest.keyClick(gallery.search, Qt.Key.Key_Down)
    assert gallery.focusWidget() is gallery.items["gradient-boosting"]
    QTest.keyClick(gallery.focusWidget(), Qt.Key.Key_Up)
    QTest.keyClick(gallery.focusWidget(), Qt.Key.Key_Return)
    assert robot.context.session.card.recipe.preset_id == "gradient-boosting"
