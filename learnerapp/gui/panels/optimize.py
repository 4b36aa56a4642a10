"""Finding the best inputs of the selected model."""

from typing import Any

from learnerapp.common.i18n import _
from learnerapp.gui.context import Context
from learnerapp.gui.panels.final import FinalModelPanel
from learnerapp.gui.widgets.optimizer import Optimizer
from learnerapp.learn.final_model import FinalModel


class OptimizePanel(FinalModelPanel):
    def __init__(self, context: Context) -> None:
        super().__init__(context, _("Select a trained model to find its best inputs."))
        self.optimizer = Optimizer(context, self.background, self.session.study.dataset.response.name)
        self.lay_out(self.optimizer)

    def set_model(self, model: FinalModel | None, title: str = "", about: str = "") -> None:
        self.optimizer.set_model(model, about or title)

    def refresh(self) -> None:
        super().refresh()
        self.optimizer.refresh()

    def state(self) -> dict[str, Any]:
        return self.optimizer.state()

    def restore(self, state: dict[str, Any]) -> None:
        self.optimizer.restore(state)
