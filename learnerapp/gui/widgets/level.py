"""The level of prediction intervals and of sets of classes."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLayout

from learnerapp.common.i18n import _
from learnerapp.gui.widgets.form import ComboBox
from learnerapp.gui.widgets.parts import STRETCH, label, row, tip
from learnerapp.learn.uncertainty.conformal import USUAL_LEVEL

_LEVELS = (0.5, 0.8, 0.9, USUAL_LEVEL, 0.99)


class LevelChooser(ComboBox):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__(_("Confidence level"))
        self.setMinimumContentsLength(4)
        self.addItems([f"{level:.0%}" for level in _LEVELS])
        self.value = USUAL_LEVEL
        self.setToolTip(
            tip(
                _("For this share of new rows, the true value lies between the columns lower and upper."),
                _("For a classifier, the column possible lists the classes that cannot be ruled out."),
            )
        )
        self.currentIndexChanged.connect(self.changed)

    @property
    def value(self) -> float:
        return _LEVELS[self.currentIndex()]

    @value.setter
    def value(self, level: object) -> None:
        self.setCurrentIndex(_LEVELS.index(level if level in _LEVELS else USUAL_LEVEL))

    def labeled(self) -> QLayout:
        return row(label(self.accessibleName()), STRETCH, self)
