"""The bundled Chinese font, so that a machine with none shows no empty boxes."""

from functools import cache
from importlib.resources import files

from PySide6.QtGui import QFontDatabase, QFontInfo, QGuiApplication


def load_fonts() -> None:
    """Make the bundled font the fallback of the application's font. Needs an application; harmless to repeat."""
    font = QGuiApplication.font()
    # The real family, since an alias such as "Sans Serif" would lose to the fallback.
    font.setFamilies(list(dict.fromkeys([QFontInfo(font).family(), bundled_family()])))
    if font != QGuiApplication.font():
        QGuiApplication.setFont(font)


@cache
def bundled_family() -> str:
    path = files("learnerapp.resources") / "fonts" / "wqy-microhei.ttc"
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(path)))[0]
