"""Predicting and optimizing with a model file, which needs no session."""

from pathlib import Path

from PySide6.QtWidgets import QDialogButtonBox, QTabWidget

from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.model_export import ask_to_export
from learnerapp.gui.panels.final import model_title
from learnerapp.gui.widgets.optimizer import Optimizer
from learnerapp.gui.widgets.parts import ElidedLabel, column, holder, set_role
from learnerapp.gui.widgets.predictor import Predictor
from learnerapp.learn.final_model import FinalModel


class ModelDialog(Dialog):
    def __init__(self, context: Context, model: FinalModel, name: str) -> None:
        super().__init__(context, f"{_('Predict')} – {name}", _("Close"))
        self.cancel.hide()
        self.ok.setAutoDefault(False)
        set_role(self.ok, "")
        needs = ElidedLabel("muted")
        needs.setText(
            _("It predicts {response} from: {columns}").format(
                response=listing((variable.name for variable in model.needs.responses), 10),
                columns=listing((variable.name for variable in model.needs.predictors), 40),
            )
        )
        self.predictor = Predictor(context, self.background)
        self.predictor.file.set_needs(model.needs)
        if model.others:
            each = (f"{own.response.name}: {_(own.recipe.preset.name)} · {_score(own)}" for own in model.each)
            self.predictor.set_model(model, _("A model for each response, trained on all rows"), "; ".join(each))
        else:
            self.predictor.set_model(model, f"{model_title(_(model.recipe.preset.name), model)} · {_score(model)}")
        context.changed.connect(self.predictor.refresh)
        self.optimizer, self.tabs = Optimizer(context, self.background), QTabWidget()
        self.optimizer.set_model(model, name)
        context.changed.connect(self.optimizer.refresh)
        self.tabs.setAccessibleName(name)
        for title, page in ((_("Predict"), self.predictor), (_("Optimize"), self.optimizer)):
            self.tabs.addTab(holder(column(page), "surface"), title)
        self.export = self.buttons.addButton(_("Export Model") + "…", QDialogButtonBox.ButtonRole.ActionRole)
        self.export.setAutoDefault(False)
        self.export.clicked.connect(lambda: ask_to_export(context, Path(name).stem, lambda activity: model))
        self.lay_out(needs, self.tabs, width=1100, height=640, grow=self.tabs)


def _score(model: FinalModel) -> str:
    metric = model.metric
    return _("validation {metric} {score}").format(
        metric=_(metric.name), score=metric.show(model.validation[metric.id])
    )
