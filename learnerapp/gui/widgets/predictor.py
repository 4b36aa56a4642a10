"""Predicting with a model: where the rows come from, and what it says of them."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import _
from learnerapp.data.matching import typed_row
from learnerapp.data.steps.replay import Needs, NewRows
from learnerapp.data.table import Table
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import save_table
from learnerapp.gui.panels.base import with_side
from learnerapp.gui.prompts import ask_to_open, pasted_source, table_formats
from learnerapp.gui.style import MARGIN
from learnerapp.gui.widgets.background import MakeBackground
from learnerapp.gui.widgets.dropping import FileDrops
from learnerapp.gui.widgets.mapping import MappingForm
from learnerapp.gui.widgets.parts import STRETCH, ElidedLabel, button, column, holder, label, row, scrolling
from learnerapp.gui.widgets.reader import Reader
from learnerapp.gui.widgets.remark import Remarks
from learnerapp.gui.widgets.row_form import RowForm
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.tables import TableModel, TableView
from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.prediction import PredictedTable, describe_scores
from learnerapp.session.finishing import prediction_job


class Predictor(QWidget):
    def __init__(self, context: Context, make_background: MakeBackground, needs: Needs) -> None:
        """`needs` covers all the models that it may be given."""
        super().__init__()
        self._context, self._needs = context, needs
        self.model: FinalModel | None = None
        self.prediction: PredictedTable | None = None
        self._table: Table | None = None
        """The rows, where they come from the session."""
        self.reader, self.mapping, self.typing = (
            Reader(make_background, stacked=True),
            MappingForm(stacked=True),
            RowForm(),
        )
        for signal in (self.reader.changed, self.mapping.edited, self.typing.row.edited):
            signal.connect(self.refresh)
        self.typing.hide()
        self._predicting = make_background(self._show, self._refuse)
        self.results, self.notices, self.title = TableModel(digits=4), Remarks(), ElidedLabel("section")
        self._notices = scrolling(holder(column(self.notices, STRETCH)))
        self.stage = Stage(holder(column(self._notices, TableView(_("Predictions"), self.results))))
        self.save_button = button(_("Save Predictions…"), self._save, "mdi6.content-save-outline", "primary")
        self.type_button = button(_("Type One Row"), self.type_row, "mdi6.form-textbox", "flat")
        self.sources = column(
            button(_("Open a File…"), self.choose_file, "mdi6.folder-open-outline", "flat"),
            button(_("Paste"), lambda: self.open(pasted_source()), "mdi6.content-paste", "flat"),
            self.type_button,
            gap=0,
        )
        self._matching, self._reading = (
            label(_("Which column is which"), "section"),
            label(_("Reading the file"), "section"),
        )
        main = holder(column(row(self.title, self.save_button, grow=self.title), self.stage, margin=MARGIN))
        side = (
            label(_("Rows to predict"), "section"),
            self.sources,
            self.typing,
            self._matching,
            self.mapping,
            self._reading,
            self.reader,
        )
        layout = with_side(main, *side, STRETCH, width=270)
        self.setLayout(layout)
        FileDrops(self, self.open)

    def set_model(self, model: FinalModel | None, title: str = "") -> None:
        if model is not self.model:
            self.model = model
            self.typing.row.set(model.needs.predictors if model else (), self.typing.row.texts)
        self.title.setText(title)
        self.refresh()

    def choose_file(self) -> None:
        ask_to_open(self._context, _("New Data"), table_formats(), self.open)

    def open(self, source: Path | str) -> None:
        self._use(None, typing=False)
        self.reader.open(source, self._needs)

    def use_table(self, table: Table) -> None:
        self._use(table, typing=False)

    def type_row(self) -> None:
        self._use(None, typing=True)
        self.typing.setFocus()

    def refresh(self) -> None:
        model, reading, typed = self.model, self.reader.reading, not self.typing.isHidden()
        table = reading.table if reading else self._table
        if model:
            self.mapping.offer(model.needs, reading.table if reading else None)
        self._matching.setVisible(bool(self.mapping.fields))
        self._reading.setVisible(bool(self.reader.fields))
        texts, mapping = self.typing.row.texts, self.mapping.mapping
        if model and (table or (typed and any(texts.values()))):
            if self._predicting.request(
                (model, table, mapping, texts),
                lambda activity: activity.call(
                    prediction_job(
                        model,
                        NewRows(reading.table, mapping, reading.lookups)
                        if reading
                        else NewRows(table or typed_row(model.needs.predictors, texts), finished=True),
                    )
                ),
                _("Predicting"),
            ):
                self.prediction = None
            self.stage.show_background(self._predicting, self.refresh)
        else:
            self._predicting.forget()
            self.prediction = None
            self._say_what_is_missing(typed)
        self.save_button.setEnabled(self.prediction is not None)

    def _use(self, table: Table | None, typing: bool) -> None:
        self.reader.close_source()
        self._table = table
        self.typing.setVisible(typing)
        self.refresh()

    def _say_what_is_missing(self, typed: bool) -> None:
        if typed:
            self.stage.show_message(_("Type the row's values on the right. Any that you leave empty count as gaps."))
        elif self.reader.error:
            self.stage.show_message(str(self.reader.error))
        elif self.reader.source is None:
            self.stage.show_message(
                _("Open or drop a table with the same predictor columns."), _("Open a File…"), self.choose_file
            )
        else:
            self.stage.show_background(self.reader.work, self.reader.read)

    def _show(self, prediction: PredictedTable) -> None:
        self.prediction, table = prediction, prediction.table
        given, (predicted, *scores, notes) = table.columns[: -prediction.added], table.columns[-prediction.added :]
        # The answers come first on screen. The saved file has them after the input's own columns.
        self.results.set_table(replace(table, columns=(predicted, *scores, *([notes] if notes.levels else []), *given)))
        assert self.model is not None
        scored = describe_scores(self.model, prediction.tests)
        self.notices.set([*scored, *prediction.notices])
        self._notices.setVisible(bool(self.notices.texts))
        self._notices.setFixedHeight(min(len(self.notices.texts), 3) * (2 * self.fontMetrics().height() - 4) + 8)
        self.stage.show_content()
        self.save_button.setEnabled(True)

    def _refuse(self, error: LearnerError) -> None:
        hint = _("Choose the matching columns on the right.") if self.mapping.fields else ""
        self.stage.show_message(f"{error}\n\n{hint}".strip())

    def _save(self) -> None:
        if self.prediction:
            table = self.prediction.table
            save_table(self._context, table, f"{Path(table.name).stem} {_('Predictions')}")
