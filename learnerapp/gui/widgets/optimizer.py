"""Optimizing with a model: the goal, what each input may be, and the candidates."""

from dataclasses import asdict, replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSizePolicy, QSpinBox, QWidget

from learnerapp.common.i18n import _
from learnerapp.data.formulas.syntax import quoted
from learnerapp.data.table import Kind
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import save_table
from learnerapp.gui.steps.formula_box import FormulaBox
from learnerapp.gui.style import MARGIN
from learnerapp.gui.widgets.background import Backgrounds
from learnerapp.gui.widgets.form import ComboBox
from learnerapp.gui.widgets.input_ranges import RangesTable
from learnerapp.gui.widgets.level import LevelChooser
from learnerapp.gui.widgets.parts import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    holder,
    label,
    row,
    scrolling,
    splitter,
    tip,
)
from learnerapp.gui.widgets.remark import Remarks
from learnerapp.gui.widgets.side_column import OutputButtons, with_side
from learnerapp.gui.widgets.stage import Stage
from learnerapp.gui.widgets.tables import TableModel, TableView
from learnerapp.jobs.job import Call, Job, Urgency, job_progress
from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.optimization.candidates import Candidates, optimize
from learnerapp.learn.optimization.goal import MOST_CANDIDATES, USUAL_COUNT, Aim, Goal

_AIMS = tuple(Aim)


class _Conditions(FormulaBox):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter begins the next condition."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and not self._is_offering():
            self.write("\n")
        else:
            super().keyPressEvent(event)


class Optimizer(QWidget):
    def __init__(self, context: Context, background: Backgrounds, response: str = "") -> None:
        super().__init__()
        self._context, self._columns = context, list[str]()
        self.model: FinalModel | None = None
        self.found: Candidates | None = None
        self._asked: Goal | None = None
        self._response, self._class = response, ""
        self.response, self.aim, self.wanted = ComboBox(_("Response")), ComboBox(_("Goal")), ComboBox(_("Class"))
        self.aim.addItems([""] * len(_AIMS))
        self.response.setMinimumContentsLength(16)
        self.aim.setSizeAdjustPolicy(ComboBox.SizeAdjustPolicy.AdjustToContents)
        self.aim.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        for combo in (self.response, self.wanted):
            # So that they give way on a small screen, where the aim must still be read whole.
            combo.setMinimumWidth(70)
        self.target = QLineEdit(placeholderText=_("Target value"))
        self.target.setAccessibleName(_("Target value"))
        self.target.setMaximumWidth(110)
        self.target.returnPressed.connect(self.search)
        self.search_button = button(_("Find Best Inputs"), self.search, "mdi6.bullseye-arrow", "primary")
        self.inputs, self.conditions = RangesTable(), _Conditions(_("Conditions"), self._columns)
        self.near = QCheckBox(_("Stay near the training rows"))
        self.near.setChecked(True)
        self.near.setToolTip(tip(_("Away from the rows that it learned from, a model's predictions are guesses.")))
        self.count = QSpinBox(minimum=1, maximum=MOST_CANDIDATES, value=USUAL_COUNT)
        self.count.setAccessibleName(_("Candidates"))
        self.level, self.title, self._example = LevelChooser(), ElidedLabel("muted"), label(role="muted", wrap=True)
        self.reset_button = button(_("Reset"), self._reset)
        self.save_button = button(_("Save Candidates…"), self._save, "mdi6.content-save-outline", "flat")
        self.results, self.warnings, self.notices = TableModel(digits=7), Remarks(), Remarks()
        self._table = TableView(_("Candidates"), self.results)
        self._stale = label(_("The settings have changed since these candidates were found."), "warning", wrap=True)
        self.stage = Stage(scrolling(holder(column(self._stale, self.warnings, self._table, self.notices, STRETCH))))
        self._searching = background(self._show, self.stage.show_error)
        self._lay_out()
        self.response.activated.connect(self._choose_response)
        self.wanted.activated.connect(self._choose_class)
        for signal in (
            self.aim.currentIndexChanged,
            self.target.textChanged,
            self.inputs.ranges.edited,
            self.conditions.textChanged,
            self.near.toggled,
            self.count.valueChanged,
            self.level.changed,
        ):
            signal.connect(self.refresh)

    def _lay_out(self) -> None:
        goal = (label(_("Make"), "section"), self.response, self.wanted, self.aim, self.target)
        heading = row(label(_("Candidates, best first"), "section"), STRETCH, self.search_button)
        halves = splitter(Qt.Orientation.Vertical, self.inputs, holder(column(heading, self.stage, grow=self.stage)))
        halves.setSizes([1000, 1000])
        main = column(row(*goal, STRETCH), halves, margin=MARGIN, grow=halves)
        side = (
            *(self.title, label(_("Conditions"), "section"), self.conditions, self._example, self.near),
            *(row(label(_("Candidates")), STRETCH, self.count), self.level.labeled()),
            *(self.reset_button, STRETCH),
        )
        self.setLayout(with_side(holder(main), *side, outputs=OutputButtons(self.save_button), width=250))

    @property
    def goal(self) -> Goal:
        aim, is_class = _AIMS[self.aim.currentIndex()], self.wanted.count() > 0
        target = self.wanted.currentText() if is_class else self.target.text() if aim is Aim.TARGET else ""
        conditions = tuple(filter(str.strip, self.conditions.toPlainText().splitlines()))
        options = *self.inputs.ranges.chosen(), conditions, self.near.isChecked(), self.count.value(), self.level.value
        return Goal(aim, target, self.response.currentText(), *options)

    def set_model(self, model: FinalModel | None, title: str = "") -> None:
        self.model, self.found, self._asked = model, None, None
        self._searching.forget()
        self.title.setText(title)
        if model:
            inputs, responses = model.input_space.variables, model.needs.responses
            self._columns[:] = dict.fromkeys(v.name for v in (*inputs, *model.needs.predictors, *responses))
            self.inputs.ranges.set(inputs, responses, model.input_space.whole)
            self.response.clear()
            self.response.addItems([variable.name for variable in responses])
            self.response.setCurrentText(self._response)
            self._choose_response()
            numbers = [variable for variable in inputs if variable.kind is Kind.NUMBER][:2]
            total = f"{sum(variable.low + variable.high for variable in numbers) / 2:.2g}"
            example = f"{' + '.join(quoted(variable.name) for variable in numbers)} <= {float(total):g}"
            text = _("One on each line, such as {example}. Use = for a fixed total.").format(example=example)
            self._example.setText(text if numbers else "")

    def search(self) -> None:
        # An open editor hands its text over when it loses the focus.
        self.search_button.setFocus()
        if model := self.model:
            self.found, self._asked = None, self.goal
            job = Job(Call(optimize, model, self._asked, job_progress), Urgency.NOW, shares_data=True)
            self._searching.forget()
            self._searching.request(job, lambda activity: activity.call(job), _("Optimizing"))
            self.refresh()

    def refresh(self) -> None:
        self.target.setVisible(_AIMS[self.aim.currentIndex()] is Aim.TARGET)
        current = self._asked == self.goal
        self._stale.setVisible(not current)
        self._table.setEnabled(current)
        self.save_button.setEnabled(self.found is not None and current)
        if self._asked is None:
            text = _("Choose a goal, fix the inputs that you cannot change, and press Find Best Inputs.")
            self.stage.show_message(text)
        else:
            self.stage.show_background(self._searching, self.search)

    def state(self) -> dict[str, Any]:
        typed = self.inputs.ranges
        goal = replace(self.goal, response=self._response, fixed=typed.fixed, ranges=typed.ranges, whole=typed.whole)
        return asdict(goal) | {"target": self.target.text(), "class": self._class}

    def restore(self, state: dict[str, Any]) -> None:
        def saved(key: str, default: Any) -> Any:
            value = list(own) if isinstance(own := state.get(key), tuple) else own
            return value if isinstance(value, type(default)) else default

        typed = self.inputs.ranges
        typed.fixed = {name: str(text) for name, text in saved("fixed", {}).items()}
        typed.ranges = {
            n: tuple(map(str, own)) for n, own in saved("ranges", {}).items() if isinstance(own, list | tuple)
        }
        typed.whole = {name: bool(ticked) for name, ticked in saved("whole", {}).items()}
        self._response, self._class = saved("response", self._response), saved("class", "")
        self.aim.setCurrentIndex(next((at for at, aim in enumerate(_AIMS) if aim == state.get("aim")), 0))
        self.target.setText(saved("target", ""))
        self.conditions.setPlainText("\n".join(map(str, saved("constraints", []))))
        self.near.setChecked(saved("near_data", True))
        self.count.setValue(min(max(saved("count", USUAL_COUNT), 1), MOST_CANDIDATES))
        self.level.value = state.get("level")

    def _reset(self) -> None:
        self.restore({})
        self.inputs.ranges.clear()

    def _choose_response(self) -> None:
        assert self.model is not None
        own, aim = self.model.each[self.response.currentIndex()], self.aim.currentIndex()
        self._response, classes = own.response.name, own.response.levels
        self.wanted.clear()
        self.wanted.addItems(classes)
        self.wanted.setCurrentIndex(classes.index(self._class) if self._class in classes else own.decision.positive)
        self.wanted.setVisible(bool(classes))
        self.aim.clear()
        self.aim.addItems(
            [_("as likely as possible"), _("as unlikely as possible")]
            if classes
            else [_("as high as possible"), _("as low as possible"), _("equal to")]
        )
        self.aim.setCurrentIndex(aim if aim < self.aim.count() else 0)
        self.refresh()

    def _choose_class(self) -> None:
        self._class = self.wanted.currentText()
        self.refresh()

    def _show(self, found: Candidates) -> None:
        self.found = found
        self.results.headings = found.headings
        self.results.set_table(found.for_reading)
        chrome = self._table.horizontalHeader().sizeHint() + self._table.horizontalScrollBar().sizeHint()
        rows = self.results.rowCount() * self._table.verticalHeader().defaultSectionSize()
        self._table.setFixedHeight(rows + chrome.height() + 2 * self._table.frameWidth())
        self.warnings.set(found.warnings, "warning")
        self.notices.set(found.notices)
        self.stage.show_content()
        self.refresh()

    def _save(self) -> None:
        if self.found:
            save_table(self._context, self.found.predicted.table, f"{self._response} {_('Candidates')}")
