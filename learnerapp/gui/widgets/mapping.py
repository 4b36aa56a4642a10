"""Telling a model which column of a new table is which, where the names differ."""

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter, Value, literal_choices, still_valid
from learnerapp.data.matching import match_columns
from learnerapp.data.steps.replay import Needs, NewRows
from learnerapp.data.table import Table
from learnerapp.gui.widgets.form import ParameterForm

_MOST_FIELDS = 60
_IN_ORDER = "\0"


class MappingForm(ParameterForm):
    """A field for each needed column that the table lacks; empty when nothing is lacking."""

    def __init__(self, stacked: bool = False) -> None:
        super().__init__(stacked)
        self._missing: list[str] = []
        self._spare: list[str] = []
        self._offered_for: object = None
        self.edited.connect(self._pair_in_order)

    def offer(self, needs: Needs, table: Table | None) -> None:
        if (needs, table) == self._offered_for:
            return
        self._offered_for = (needs, table)
        self._missing, self._spare = [], []
        if table:
            found = match_columns([variable.name for variable in needs.variables], table)
            lacking = [name for names in needs.lacking(NewRows(table)).values() for name in names]
            if needs.for_testing:
                lacking += [variable.name for variable in needs.responses if found[variable.name] is None]
            taken = set(found.values())
            self._missing, self._spare = [*dict.fromkeys(lacking)], [n for n in table.names if n not in taken]
        choices = (Choice("", N_("Choose…")), *literal_choices(self._spare))
        about = N_("The column of the new table that holds this predictor.")
        in_order = Parameter(
            _IN_ORDER,
            N_("Match by position"),
            N_("Pairs the missing predictors with the table's other columns, in their order."),
            "switch",
            False,
        )
        parameters = [in_order] if 0 < len(self._missing) <= len(self._spare) else []
        for name in self._missing[:_MOST_FIELDS]:
            parameters.append(Parameter(name, name, about, "choice", "", choices=choices, literal=True))
        self.set(parameters, still_valid(parameters, self.values))

    @property
    def mapping(self) -> dict[str, str]:
        chosen = {name: column for name, column in self.values.items() if name != _IN_ORDER}
        return {name: str(column) for name, column in (self._in_order() | chosen).items() if column}

    def _in_order(self) -> dict[str, Value]:
        return dict(zip(self._missing, self._spare, strict=False)) if self.values.get(_IN_ORDER) else {}

    def _pair_in_order(self, id: str, on: bool) -> None:
        """The pairs are put into the fields, where a wrong one can be seen and changed."""
        if id == _IN_ORDER:
            self.set(self._parameters, {_IN_ORDER: on} | self._in_order())
