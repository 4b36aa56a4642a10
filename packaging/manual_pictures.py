"""Takes the pictures of a page of the manual, in every language, and keeps them small."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget
from walk_throughs import PAGES, Reader

from learnerapp.common.i18n import LANGUAGES, set_language
from learnerapp.gui.app import create_window
from learnerapp.gui.robot import Robot

_COLORS = 96


def make_pictures(page: str, folder: Path) -> None:
    folder.mkdir(exist_ok=True)
    for language in LANGUAGES:
        set_language(language)
        with TemporaryDirectory(ignore_cleanup_errors=True) as home:
            window = create_window(Path(home))
            window.resize(1366, 728)
            window.show()
            try:
                PAGES[page](Reader(Robot(window), Path(home), partial(_save, folder / f"{language}-{page}")))
            finally:
                window.close_now()
    set_language("en")


def _save(stem: Path, name: str, widget: QWidget) -> None:
    if not _with_palette(widget.grab().toImage()).save(f"{stem}-{name}.png", quality=0):
        raise OSError(f"{stem}-{name}.png could not be written.")


def _with_palette(picture: QImage) -> QImage:
    """A third of the size. Qt's own palette is fixed, and would tint the grays."""
    picture = picture.convertToFormat(QImage.Format.Format_RGB32)
    colors, counts = np.unique(np.frombuffer(picture.constBits(), np.uint32), return_counts=True)
    channels, error = colors.view(np.uint8).reshape(-1, 4).astype(float), np.full(len(colors), 1e6)
    palette = []
    for _color in range(_COLORS):
        worst = np.argmax(counts * error)
        palette.append(int(colors[worst]))
        error = np.minimum(error, ((channels - channels[worst]) ** 2).sum(axis=1))
    return picture.convertToFormat(QImage.Format.Format_Indexed8, palette)
