"""Picking trained models to blend."""

from learnerapp.common.i18n import _
from learnerapp.data.building import text_column
from learnerapp.data.table import Table
from learnerapp.gui import model_actions
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.widgets.parts import label
from learnerapp.gui.widgets.ticks import TickList
from learnerapp.learn.models.catalogue import BASELINE
from learnerapp.session import cards
from learnerapp.study.metric_choice import metric_name
from learnerapp.study.results_table import ranked


class BlendDialog(Dialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context, _("Blend Models"), _("Blend"))
        study, metric = context.study, context.study.metric
        self._cards = {card.title: card for card in ranked(study) if card.result and card.recipe.preset_id != BASELINE}
        scores = [metric.show(card.score(metric.id)) for card in self._cards.values()]
        self.list = TickList(_("Models"))
        self.list.set_table(
            Table("", (text_column(_("Model"), list(self._cards)), text_column(metric_name(study, metric), scores)))
        )
        self.list.model.set_ticked(card.title for card in cards.usual_members(study))
        about = _("Tick the models to blend. Their weights are learned. Models of different kinds gain the most.")
        self.lay_out(label(about, wrap=True), self.list, width=520, height=520, grow=self.list)

    def apply(self) -> bool:
        picked = [card for title, card in self._cards.items() if title in self.list.model.ticked]
        cards.add_blend(self.context.session, picked)
        self.context.open_panel("summary")
        model_actions.train_selected(self.context)
        return True


def blend_models(context: Context) -> None:
    context.show(BlendDialog(context))
