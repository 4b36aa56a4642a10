"""One row explained, with values that can be changed to see what the model would then predict."""

import json
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtWidgets import QSpinBox, QWidget

from learnerapp.common.display_names import displaying
from learnerapp.common.i18n import _
from learnerapp.common.messages import Message, listing
from learnerapp.common.parameters import Settings
from learnerapp.data.matching import align, typed_row
from learnerapp.explain.lime import Lime
from learnerapp.explain.shapley import RowExplanation
from learnerapp.explain.what_if import explain_typed
from learnerapp.gui.context import Context
from learnerapp.gui.panels.base import Panel
from learnerapp.gui.widgets.figure import FigureView
from learnerapp.gui.widgets.form import ComboBox
from learnerapp.gui.widgets.parts import STRETCH, button, column, fill_page, holder, label, row, scrolling, tip
from learnerapp.gui.widgets.remark import Remarks
from learnerapp.gui.widgets.row_form import RowForm
from learnerapp.gui.widgets.side_column import with_side
from learnerapp.gui.widgets.stage import Stage
from learnerapp.jobs.activity import Activity
from learnerapp.jobs.job import Call, Job, Urgency, job_progress
from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.sureness import describe_sureness, unusual_rows
from learnerapp.learn.uncertainty.conformal import USUAL_LEVEL
from learnerapp.plots.specs.marks import Chart, Pick
from learnerapp.plots.specs.waterfall import row_chart
from learnerapp.session.finishing import with_fitted
from learnerapp.study.figures import FigureSpec
from learnerapp.study.latest_fit import latest_model, latest_pipeline, which_fit
from learnerapp.study.rows import place_of, row_texts
from learnerapp.study.study import Card, Study

_SCORES_LISTED, _NOTES_LISTED = 4, 3
_LEAST_PLOT = 300


@dataclass(frozen=True, eq=False)
class RowAnswer:
    study: Study
    card: Card
    explanation: RowExplanation | Lime
    notes: tuple[Message, ...]
    sureness: Message
    unusual: tuple[Message, ...]


class _Form(RowForm):
    def sizeHint(self) -> QSize:
        """It takes the spare room, and does not push what is below it out of view."""
        return self.minimumSize()


class OneRowPanel(Panel):
    plot = "one-row"
    """The id of its ChartKind."""

    def __init__(self, context: Context, *options: QWidget) -> None:
        super().__init__(context)
        study = self.session.study
        self._answer: RowAnswer | None = None
        self._model: tuple[object, FinalModel] | None = None
        """With what it was made from. It is kept through edits, since fitting its intervals takes a while."""
        self._original: dict[str, str] = {}
        self._origin, self._number = "", 0
        self.number = QSpinBox(minimum=0, maximum=study.table.row_number(len(study.table) - 1))
        self.number.setSpecialValueText("–")
        self.number.setKeyboardTracking(False)
        self.number.setAccessibleName(_("Row"))
        self.number.setToolTip(tip(_("The number of a row of the table.")))
        self.number.setMinimumWidth(80)
        self.number.valueChanged.connect(self._numbered)
        self.reset_button = button(_("Reset"), self._reset)
        self.reset_button.setToolTip(tip(_("Undo your changes to the row's values.")))
        self.blank_button = button(_("New Row"), lambda: self._numbered(0))
        self.blank_button.setToolTip(tip(_("Empty the values, to type in a row of your own.")))
        self.source = label(role="muted", wrap=True)
        self.form = _Form()
        self.form.row.edited.connect(self.refresh)
        self.explained_class = ComboBox(_("Class"))
        self.explained_class.setToolTip(tip(_("The class whose score is explained.")))
        self.explained_class.addItems([_("The predicted class"), *study.dataset.classes])
        self.explained_class.currentIndexChanged.connect(self._draw)
        classes = holder(row(label(_("Class")), self.explained_class, grow=self.explained_class))
        self.prediction, self.scores = label(role="heading", wrap=True), label(wrap=True)
        self.sureness = label(wrap=True)
        for widget in (classes, self.scores):
            if not study.dataset.classes:
                widget.hide()
        self.notes, self._fit = Remarks(), label(role="muted", wrap=True)
        self._fit.setToolTip(tip(_("The validation plots show other fits, made without the rows that they predict.")))
        self.figure = FigureView(context)
        self.figure.picked.connect(self._picked)
        fill_page(self.figure, _LEAST_PLOT)
        head = column(self.prediction, self.scores, self.sureness, self.notes, gap=3)
        self.stage = Stage(scrolling(holder(column(head, self.figure, margin=12, grow=self.figure))))
        self._explaining = self.background(self._show, self.stage.show_error)
        tools = row(label(_("Row")), self.number, STRETCH, self.blank_button, self.reset_button, gap=6)
        side = holder(column(tools, self.source, self.form, classes, *options, self._fit, grow=self.form))
        outputs = self.figure.buttons()
        outputs.options_height += sum(each.sizeHint().height() + 40 for each in options)
        self.setLayout(with_side(self.stage, side, outputs=outputs, width=320))
        self._load(int(study.dataset.table_rows[0]), "")

    def receive(self, argument: tuple[int, str]) -> None:
        """A row's place in its table, and the name of that if it is a test file."""
        self._load(*argument)
        self.refresh()

    def refresh(self) -> None:
        study, card = self.session.study, self.card
        if self.form.row.predictors != study.dataset.predictors:
            self._load(place_of(study.table, self.number.value()), "")
        texts = self.form.row.texts
        self._fit.setText(str(which_fit(study, card)) if card and card.result else "")
        edited = texts != self._original
        self.reset_button.setEnabled(edited)
        hint = _("You have changed its values.") if edited else _("Change a value to see what would be predicted.")
        self.source.setText(f"{self._origin}\n{hint}" if self._original else _("A row of your own."))
        if card is None or card.result is None:
            self._wait(_("Select a trained model to see what it predicts for this row, and why."))
        elif not any(texts.values()):
            self._wait(_("Type the row's values on the right, or choose a row by its number."))
        else:
            settings = self._settings()
            basis = (
                settings,
                card.result,
                card.final,
                study.positive,
                card.threshold,
                texts,
                card.title,
                study.presentation.names,
            )
            self._explaining.request(
                basis, lambda activity: self._explain(activity, study, card, texts, settings), _("One row")
            )
            # The old answer stays, disabled, through an edit, so that the change can be seen.
            keeps = self._answer is not None and self._answer.card.result is card.result and self.stage.ready
            self.stage.content.setEnabled(self._explaining.answered)
            if not keeps or self._explaining.cancelled:
                self.stage.show_background(self._explaining, self.refresh)

    def _wait(self, text: str) -> None:
        self._explaining.forget()
        self.stage.show_message(text)

    def _load(self, place: int, test_file: str) -> None:
        study = self.session.study
        texts = row_texts(study, place, test_file)
        if test_file:
            origin = _("Row {number} of {table}.").format(number=place + 1, table=test_file)
        else:
            response = study.table.column(study.dataset.response.name)
            origin = _("In the table, {response} is {value}.").format(
                response=response.label, value=response.typed(place) or _("(blank)")
            )
        self._begin(0 if test_file else study.table.row_number(place), texts, origin)

    def _begin(self, number: int, texts: dict[str, str], origin: str) -> None:
        self._original, self._origin, self._number = texts, origin, number
        self.number.blockSignals(True)
        self.number.setValue(number)
        self.number.blockSignals(False)
        self.form.row.set(self.session.study.dataset.predictors, texts)

    def _numbered(self, number: int) -> None:
        if number:
            self._load(place_of(self.session.study.table, number, downward=number < self._number), "")
            if self._number != number:
                self.context.notify(_("A step has left row {number} out.").format(number=number))
        else:
            self._begin(0, {}, "")
        self.refresh()

    def _reset(self) -> None:
        self.form.row.set(self.form.row.predictors, self._original)
        self.refresh()

    def _settings(self) -> Settings:
        """What its computation depends on, beside the model and the row."""
        return {}

    def _call(self, study: Study, card: Card, texts: dict[str, str], settings: Settings) -> Call[Any]:
        return Call(explain_typed, study.problem, latest_pipeline(card), study.decision(card), texts, job_progress)

    def _chart(self, answer: RowAnswer) -> Chart:
        assert isinstance(answer.explanation, RowExplanation)
        chosen = self.explained_class.currentIndex()
        return row_chart(answer.study, answer.card, answer.explanation, chosen - 1 if chosen else None)

    def _class_option(self) -> dict[str, str]:
        chosen = self.explained_class.currentIndex()
        return {"class": self.session.study.dataset.classes[chosen - 1]} if chosen else {}

    def _explain(
        self, activity: Activity, study: Study, card: Card, texts: dict[str, str], settings: Settings
    ) -> RowAnswer:
        card = card if card.final else with_fitted(self.session, activity, study, card)
        job = Job(self._call(study, card, texts, settings), Urgency.NOW, shares_data=True)
        explanation, notes = activity.call(job)
        basis = card.result, latest_pipeline(card)
        if self._model is None or self._model[0] != basis:
            self._model = basis, latest_model(study, card, lambda call: activity.call(Job(call, Urgency.NOW)))
        model = replace(self._model[1], decision=study.decision(card))
        aligned = align(typed_row(model.predictors, texts), model.predictors, model.response)
        sureness = describe_sureness(model, aligned.x, explanation.scores[None], USUAL_LEVEL)
        unusual = tuple(finding.at(0) for finding in unusual_rows(model, aligned, np.zeros(1, bool)))
        return RowAnswer(study, card, explanation, notes, sureness, unusual)

    def _show(self, answer: RowAnswer) -> None:
        self._answer = answer
        dataset, explanation = answer.study.dataset, answer.explanation
        value = dataset.classes[int(explanation.prediction)] if dataset.classes else f"{explanation.prediction:z.6g}"
        self.prediction.setText(_("Predicted {response}: {value}").format(response=dataset.response.label, value=value))
        self.scores.setText(_scores_text(answer))
        self.sureness.setText(str(answer.sureness))
        more = len(answer.notes) - _NOTES_LISTED
        rest = [_("More predictors with such a note: {count}").format(count=more)] if more > 0 else []
        self.notes.set([*answer.unusual, *answer.notes[:_NOTES_LISTED], *rest], "warning")
        self._draw()
        self.stage.content.setEnabled(True)
        self.stage.show_content()

    def _draw(self) -> None:
        if answer := self._answer:
            options = {"values": json.dumps(self.form.row.texts), **self._settings(), **self._class_option()}
            with displaying(answer.study.presentation.names):
                chart = self._chart(answer)
            self.figure.show_figure(chart, FigureSpec(self.plot, answer.card.number, options=options))

    def _picked(self, pick: Pick) -> None:
        names = self.session.study.dataset.names
        if pick.key in names:
            self.form.setFocus()
            self.form.setCurrentIndex(self.form.row.index(names.index(str(pick.key)), 1))


def _scores_text(answer: RowAnswer) -> str:
    """The likeliest classes first."""
    classes, scores = answer.study.dataset.classes, answer.explanation.scores
    listed = [f"{classes[index]} {scores[index]:z.3f}" for index in np.argsort(-scores[: len(classes)], kind="stable")]
    text = _("Probabilities: {scores}") if answer.card.recipe.probabilities else _("Scores: {scores}")
    return text.format(scores=listing(listed, _SCORES_LISTED))
