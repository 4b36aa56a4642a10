"""Predicting with a model: where the rows come from, and what it says of them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.data.matching import typed_row
from learnerapp.data.steps.replay import NewRows
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import save_table
from learnerapp.gui.prompts import ask_to_open, pasted_source, table_formats
from learnerapp.gui.style import MARGIN
from learnerapp.gui.widgets.background import Backgrounds
from learnerapp.gui.widgets.dropping import FileDrops
from learnerapp.gui.widgets.level import LevelChooser
from learnerapp.gui.widgets.new_rows import NewRowsForm
from learnerapp.gui.widgets.parts import STRETCH, ElidedLabel, button, column, holder, label, row, scrolling, tip
from learnerapp.gui.widgets.remark import Remarks
from learnerapp.gui.widgets.row_form import RowForm
from learnerapp.gui.widgets.side_column import with_side
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.tables import TableModel, TableView
from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.prediction import PredictedTable, describe_scores
from learnerapp.session.finishing import prediction_job


class Predictor(QWidget):
    def __init__(self, context: Context, background: Backgrounds) -> None:
        """Give `file` the needs of all the models that it may get."""
        super().__init__()
        self._context = context
        self.model: FinalModel | None = None
        self.prediction: PredictedTable | None = None
        self.retrain_without: Callable[[set[str]], object] | None = None
        """Where that can be done."""
        self.own_rows: Callable[[], NewRows] | None = None
        """Gives the rows, while they come from the session."""
        self._absent: list[str] = []
        self.file, self.typing = NewRowsForm(context, background, stacked=True), RowForm()
        self.level = LevelChooser()
        for signal in (self.file.changed, self.typing.row.edited, self.level.changed):
            signal.connect(self.refresh)
        self.typing.hide()
        self._predicting = background(self._show, self._refuse)
        self.results, self.notices, self.title = TableModel(digits=4), Remarks(), ElidedLabel("section")
        self.about, self.warning = label(role="muted", wrap=True), Remarks()
        self.about.hide()
        self._notices = scrolling(holder(column(self.notices, STRETCH)))
        self.stage = Stage(holder(column(self._notices, TableView(_("Predictions"), self.results))))
        self.save_button = button(_("Save Predictions…"), self._save, "mdi6.content-save-outline", "primary")
        self.type_button = button(_("Type One Row"), self.type_row, "mdi6.form-textbox", "flat")
        self.open_button = button(_("Open a File…"), self.choose_file, "mdi6.folder-open-outline", "flat")
        paste = button(_("Paste"), lambda: self.open(pasted_source()), "mdi6.content-paste", "flat")
        self.sources = column(self.open_button, paste, self.type_button, gap=0)
        self.absence = label(role="warning", wrap=True)
        self.retrain_button = button(_("Retrain Without Them"), self._retrain, "mdi6.refresh")
        self.retrain_button.setToolTip(
            tip(_("Train a copy of the model on the other predictors, and predict with that."))
        )
        self._offer = holder(row(self.absence, self.retrain_button, grow=self.absence))
        top = row(self.title, self.save_button, grow=self.title)
        main = holder(column(top, self.about, self.warning, self._offer, self.stage, margin=MARGIN, grow=self.stage))
        side = (label(_("Rows to predict"), "section"), self.sources, self.typing, self.level.labeled(), self.file)
        self.setLayout(with_side(main, *side, STRETCH, width=270))
        FileDrops(self, self.open)

    @property
    def has_rows(self) -> bool:
        return bool(self.file.source or self.own_rows or not self.typing.isHidden())

    def set_model(self, model: FinalModel | None, title: str = "", about: str = "") -> None:
        if model is not self.model:
            self.model = model
            self.typing.row.set(model.needs.typed[0] if model else (), self.typing.row.texts)
        self.title.setText(title)
        self.about.setText(about)
        self.about.setVisible(bool(about))
        self.refresh()

    def choose_file(self) -> None:
        ask_to_open(self._context, _("New Data"), table_formats(), self.open)

    def open(self, source: Path | str) -> None:
        self._use(None, typing=False)
        self.file.open(source)

    def use_own_rows(self, rows: Callable[[], NewRows]) -> None:
        self._use(rows, typing=False)

    def type_row(self) -> None:
        self._use(None, typing=True)
        self.typing.setFocus()

    def refresh(self) -> None:
        model, typed = self.model, not self.typing.isHidden()
        self.file.offer(model.needs if model else None)
        rows, own, texts, level = self.file.rows, self.own_rows, self.typing.row.texts, self.level.value
        if model and (rows or own or (typed and any(texts.values()))):

            def new_rows() -> NewRows:
                asked, finished = model.needs.typed
                return rows or (own() if own else NewRows(typed_row(asked, texts), finished=finished))

            if self._predicting.request(
                (model, self.file.said, own, texts, level),
                lambda activity: activity.call(prediction_job(model, new_rows(), level)),
                _("Predicting"),
            ):
                self._forget()
            self.stage.show_background(self._predicting, self.refresh)
        else:
            self._predicting.forget()
            self._forget()
            self._say_what_is_missing(typed)
        self.save_button.setEnabled(self.prediction is not None)

    def _forget(self) -> None:
        self.prediction = None
        self._offer.hide()

    def _use(self, own: Callable[[], NewRows] | None, typing: bool) -> None:
        self.own_rows = own
        self.typing.setVisible(typing)
        self.file.resume(None)

    def _say_what_is_missing(self, typed: bool) -> None:
        if typed:
            self.stage.show_message(_("Type the row's values on the right. Any that you leave empty count as gaps."))
        elif self.file.reader.error:
            self.stage.show_message(str(self.file.reader.error))
        elif self.file.source is None:
            self.stage.show_message(
                _("Open or drop a table with the same predictor columns."), _("Open a File…"), self.choose_file
            )
        else:
            self.stage.show_background(self.file.work, self.file.reader.read)

    def _show(self, prediction: PredictedTable) -> None:
        assert self.model is not None
        self.prediction = prediction
        self.results.headings = prediction.headings
        self.results.set_table(prediction.for_reading())
        if self.own_rows:
            # The responses that these rows do have were trained on, so scores would mean nothing.
            own = _("These are the table's rows that lack a response. To predict others, open a file.")
            self.notices.set([own, *(n for n in prediction.notices if n.id not in ("training-rows", "unscored-rows"))])
        else:
            self.notices.set([*describe_scores(self.model, prediction.tests), *prediction.notices])
        self._notices.setVisible(bool(self.notices.texts))
        self._notices.setFixedHeight(min(len(self.notices.texts), 3) * (2 * self.fontMetrics().height() - 4) + 8)
        self._offer_retraining(list(prediction.empty) if self.typing.isHidden() else [])
        self.stage.show_content()
        self.save_button.setEnabled(True)

    def _refuse(self, error: LearnerError) -> None:
        assert self.model is not None
        needs, rows = self.model.needs, self.file.rows
        if rows and error.message.id == "lookup-needed":
            name = str(error.message.arguments["table"])
            self.stage.show_message(str(error), _("Choose a File…"), partial(self.file.choose_lookup, name))
            self._offer_retraining([each for each in needs.looked_up(name) if each not in rows.table])
            return
        hint = _("Choose the matching columns on the right.") if self.file.mapping.fields else ""
        self.stage.show_message(f"{error}\n\n{hint}".strip())
        self._offer_retraining(list(needs.lacking(rows)) if rows else [])

    def _offer_retraining(self, absent: list[str]) -> None:
        assert self.model is not None
        self._absent, possible = absent, self.retrain_without is not None
        text = _("These rows have no values of these predictors: {names}.").format(names=listing(absent, 8))
        advice = _("To do without them, predict from the model's session, where it can be retrained.")
        self.absence.setText(text if possible else f"{text} {advice}")
        self.retrain_button.setVisible(possible)
        self._offer.setVisible(0 < len(absent) < len(self.model.needs.predictors))

    def _retrain(self) -> None:
        needs, rows = self.file.needs, self.file.rows
        # A model that selects its predictors must not turn to others that the table lacks.
        if self.retrain_without:
            self.retrain_without({*self._absent, *(needs.lacking(rows) if needs and rows else ())})

    def _save(self) -> None:
        if self.prediction:
            table = self.prediction.table
            save_table(self._context, table, f"{Path(table.name).stem} {_('Predictions')}")
