"""The form for what is to be predicted: no column, one or several, each with its task."""

from PySide6.QtCore import Signal

from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import listing
from learnerapp.common.parameters import Choice, Parameter, Value, literal_choices
from learnerapp.common.tasks import Task
from learnerapp.data.problem import Setup
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.gui.widgets.parts import button, label, tip

_NONE = ""
_MOST_SHOWN = 6
_TASKS = (Choice("classification", N_("Classification")), Choice("regression", N_("Regression")))
_ABOUT_TASKS = N_("Classification predicts a label. Regression predicts a quantity.")


class ResponsesForm(ParameterForm):
    chosen = Signal(object)
    """All the responses, each with its task, or with None where that is to be suggested."""

    def __init__(self) -> None:
        super().__init__()
        self._responses: dict[str, Task | None] = {}
        self._spare: list[str] = []
        self._rest = label(role="muted", wrap=True)
        self.add_button = button(_("Add Another Response"), self._add, "mdi6.plus", "flat")
        self.add_button.setToolTip(tip(_("Each response gets models of its own, and none is a predictor of another.")))
        for widget in (self._rest, self.add_button):
            self._column.addWidget(widget)
            widget.hide()
        self.edited.connect(self._choose)

    def offer(self, names: tuple[str, ...], setup: Setup) -> None:
        self._responses, self._spare = dict(setup.targets), list(setup.predictors)
        columns, targets = literal_choices(names), list(setup.targets.items())
        none = Choice(_NONE, N_("None: remove this one") if len(targets) > 1 else N_("None: explore only"))
        parameters, values = list[Parameter](), dict[str, Value]()
        for place, (name, task) in enumerate(targets[:_MOST_SHOWN] or [(_NONE, setup.task)]):
            response, its_task = (id + "+" * place for id in ("response", "task"))
            about, choices = N_("The column to predict."), (*columns, none)
            parameters.append(Parameter(response, N_("Response"), about, "choice", _NONE, choices=choices))
            if targets:
                parameters.append(Parameter(its_task, N_("Task"), _ABOUT_TASKS, "choice", _TASKS[0].id, choices=_TASKS))
            values |= {response: name, its_task: task.value}
        self.set(parameters, values)
        rest = [name for name, _task in targets[_MOST_SHOWN:]]
        self._rest.setText(_("And {count} more: {names}").format(count=len(rest), names=listing(rest)))
        self._rest.setVisible(bool(rest))
        self.add_button.setVisible(bool(targets) and len(self._spare) > 1)

    def _choose(self, id: str, value: Value) -> None:
        pairs, place = list(self._responses.items()), id.count("+")
        if id.startswith("task"):
            pairs[place : place + 1] = [(name, Task(str(value))) for name, _task in pairs[place : place + 1]]
        else:
            pairs[place : place + 1] = [(str(value), None)] * (value != _NONE)
        self._responses = dict(pairs)
        self.chosen.emit(self._responses)

    def _add(self) -> None:
        """Responses usually stand side by side at the end of a table."""
        if len(self._spare) > 1:
            self._responses = self._responses | {self._spare.pop(): None}
            self.chosen.emit(self._responses)
