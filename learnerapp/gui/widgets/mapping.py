"""Telling a model which column of a new table is which, where the names differ."""

from learnerapp.common.i18n import N_
from learnerapp.common.parameters import Choice, Parameter, Settings, Value, literal_choices, still_valid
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
        self.edited.connect(self._pair_in_order)

    def offer(self, needs: Needs, table: Table, chosen: Settings) -> None:
        """What was `chosen` stays, as far as it still applies."""
        found, lacking = match_columns([v.name for v in needs.variables], table), needs.lacking(NewRows(table))
        missing = [name for names in lacking.values() for name in names]
        if needs.for_testing:
            missing += [variable.name for variable in needs.responses if found[variable.name] is None]
        taken = set(found.values())
        self._missing, self._spare = [*dict.fromkeys(missing)], [n for n in table.names if n not in taken]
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
        # The table may have what a step would make, in place of what the step needs.
        for name in [*dict.fromkeys([*self._missing, *lacking])][:_MOST_FIELDS] if self._spare else ():
            parameters.append(Parameter(name, name, about, "choice", "", choices=choices, literal=True))
        self.set(parameters, still_valid(parameters, chosen))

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
