"""A panel that works with the selected model once that has been retrained on all rows."""

from PySide6.QtWidgets import QWidget

from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.gui.context import Context
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.widgets.parts import column
from learnerapp.gui.widgets.stage import Stage
from learnerapp.learn.final_model import FinalModel
from learnerapp.session.finishing import chosen_cards, describe_chosen, retraining
from learnerapp.session.session import LiveSession
from learnerapp.study.study import Card


class FinalModelPanel(Panel):
    def __init__(self, context: Context, without_model: str) -> None:
        """Call lay_out() next."""
        super().__init__(context)
        self._sessions, self._without_model = context.project.sessions, without_model
        self._finishing = self.background(self._use, lambda error: self.stage.show_error(error))

    def lay_out(self, content: QWidget) -> None:
        self.stage = Stage(content)
        self.setLayout(column(self.stage))

    def set_model(self, model: FinalModel | None, title: str = "", about: str = "") -> None:
        """`about` names each response's model, where there are several."""
        raise NotImplementedError

    def refresh(self) -> None:
        study, card = self.session.study, self.card
        awaited = [card if session is self.session else session.card for session in self._sessions]
        if training := [each.title for each in awaited if each and each.running]:
            self._wait(_("Waiting for {models} to be trained.").format(models=listing(training)))
        elif card is None or card.result is None:
            self._wait(self._without_model)
        else:
            chosen = self._chosen()
            retrain, about = retraining(chosen), describe_chosen(chosen) if len(self._sessions) > 1 else ""
            if self._finishing.request(
                ([(own.number, own.result, own.threshold) for _session, own in chosen], study.test_files),
                lambda activity: (card.title, about, retrain(activity)),
                _("Retraining on all data"),
            ):
                self.set_model(None)
            self.stage.show_background(self._finishing, self.refresh)

    def _chosen(self) -> list[tuple[LiveSession, Card]]:
        return [(s, (self.card or own) if s is self.session else own) for s, own in chosen_cards(self._sessions)]

    def _wait(self, text: str) -> None:
        self._finishing.forget()
        self.set_model(None)
        self.stage.show_message(text)

    def _use(self, finished: tuple[str, str, FinalModel]) -> None:
        name, about, model = finished
        title = _("A model for each response, trained on all rows") if about else model_title(name, model)
        self.set_model(model, title, about)
        self.stage.show_content()


def model_title(name: str, model: FinalModel) -> str:
    return _("{model}, trained on all {rows} rows").format(model=name, rows=model.rows)
