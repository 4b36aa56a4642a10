"""The form for the validation scheme, the test share and the seed."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox

from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings, literal_choices, still_valid
from learnerapp.data.problem import Setup
from learnerapp.data.splits.schemes import LARGEST_SHARE, METHODS, MOST_REPEATS
from learnerapp.data.splits.split import Method, Scheme
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.gui.widgets.parts import label, tip

_MOST_PERCENT = 100 * LARGEST_SHARE


def _using(field: str) -> tuple[str, tuple[str, ...]]:
    return "method", tuple(entry.method.value for entry in METHODS if field in entry.fields)


def _parameters(columns: Sequence[str]) -> tuple[Parameter, ...]:
    methods, names = tuple(Choice(entry.method.value, entry.label) for entry in METHODS), literal_choices(columns)
    return (
        Parameter(
            "method",
            N_("Scheme"),
            N_("How models are scored on rows that they have not seen."),
            "choice",
            "kfold",
            choices=methods,
        ),
        Parameter(
            "folds",
            N_("Folds"),
            N_("Each model is trained this many times."),
            "integer",
            Scheme.folds,
            2,
            1000,
            only_when=_using("folds"),
        ),
        Parameter(
            "repeats",
            N_("Repeats"),
            N_("Each repeat deals the folds anew."),
            "integer",
            Scheme.repeats,
            1,
            MOST_REPEATS,
            only_when=_using("repeats"),
        ),
        Parameter(
            "share",
            N_("Held out (%)"),
            N_("The share of the rows that scores the models."),
            "number",
            100 * Scheme.share,
            1,
            _MOST_PERCENT,
            only_when=_using("share"),
        ),
        Parameter(
            "group",
            N_("Group column"),
            N_("Names each row's subject, batch or site."),
            "choice",
            "",
            choices=(Choice("", N_("Choose…")), *names),
            only_when=("method", (Method.GROUPED.value,)),
        ),
        Parameter(
            "time",
            N_("Time column"),
            N_("Puts the rows in order, earliest first."),
            "choice",
            "",
            choices=(Choice("", N_("Row order")), *names),
            only_when=("method", (Method.TIME.value,)),
        ),
        Parameter(
            "test",
            N_("Test share (%)"),
            N_("Rows set aside for a last check. They take no part in training, tuning or ranking."),
            "number",
            0.0,
            0,
            _MOST_PERCENT,
        ),
        Parameter("seed", N_("Seed"), N_("Decides the split and all other chance."), "integer", 0, 0, 2**31 - 1),
    )


class ValidationForm(ParameterForm):
    def __init__(self) -> None:
        super().__init__()
        self.about = label(role="muted", wrap=True)
        """Explains the chosen scheme; for the owner to place."""
        self.edited.connect(self._explain)
        self.offer(())

    def offer(self, columns: Sequence[str], setup: Setup | None = None) -> None:
        """With these columns to group or order by. Without a setup, what has been chosen stays."""
        values: Settings = self.values
        if setup:
            scheme = setup.scheme
            values = vars(scheme) | {"share": 100 * scheme.share, "test": 100 * setup.test_share, "seed": setup.seed}
            values |= {"method": scheme.method.value, "group": scheme.column, "time": scheme.column}
        parameters = _parameters(columns)
        self.set(parameters, still_valid(parameters, values))
        if isinstance(schemes := self.fields["method"], QComboBox):
            for index, entry in enumerate(METHODS):
                schemes.setItemData(index, tip(_(entry.help)), Qt.ItemDataRole.ToolTipRole)
        self._explain()

    def applied_to(self, setup: Setup) -> Setup:
        values: Settings = self.values
        method = Method(values["method"])
        column = {Method.GROUPED: values["group"], Method.TIME: values["time"]}.get(method, "")
        scheme = Scheme(method, values["folds"], values["repeats"], round(values["share"] / 100, 10), column)
        return replace(setup, scheme=scheme, test_share=round(values["test"] / 100, 10), seed=values["seed"])

    def _explain(self) -> None:
        self.about.setText(next(_(entry.help) for entry in METHODS if entry.method == self.values["method"]))
