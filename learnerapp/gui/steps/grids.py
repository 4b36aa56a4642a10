"""The editors that are small tables: old and new values, names and units, and statistics."""

from collections.abc import Callable

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import _
from learnerapp.data.steps.aggregate import STATISTICS
from learnerapp.data.steps.base import Argument, Entry
from learnerapp.data.steps.fields import Fields, unit_counts, value_counts
from learnerapp.gui.steps.editors import Editor, Surroundings
from learnerapp.gui.widgets.editable_grid import EditableGrid, EditableGridView, Line
from learnerapp.gui.widgets.parts import column, search_field, tip


class GridEditor(Editor):
    grows = True

    def __init__(
        self, argument: Argument, around: Surroundings, grid: EditableGrid, take: Callable[[], object]
    ) -> None:
        super().__init__(argument, around)
        self.grid, self.view = grid, EditableGridView(self.title, grid)
        self.filter = search_field(_("Filter by name"), lambda text: self._narrow())
        grid.edited.connect(take)
        self.setLayout(column(self.filter, self.view, gap=4))
        self.setFocusProxy(self.view)

    def _fill(self, lines: list[Line]) -> None:
        self.grid.lines = lines
        self._narrow()

    def _narrow(self) -> None:
        text = self.filter.text().strip()
        self.grid.show_lines([line for line in self.grid.lines if text.casefold() in line[0].casefold()])


class ValuesEditor(GridEditor):
    def __init__(self, argument: Argument, around: Surroundings) -> None:
        of_units = argument.entry is Entry.FACTORS
        old, new = (_("Unit"), _("Factor")) if of_units else (_("Value"), _("New value"))
        grid = EditableGrid((old, _("Cells"), new, _("Gap")), [2])
        super().__init__(argument, around, grid, self._take)
        self.filter.setPlaceholderText(_("Find a value, or type one that is not listed"))
        self._count = unit_counts if of_units else value_counts
        self._map: dict[str, str | None] = {}
        self._counting = around.dialog.background(self._list, around.dialog.show_error)

    def follow(self, fields: Fields, error: LearnerError | None) -> None:
        self._map, table = dict(fields[self.name]), self.around.table
        names = [name for name in fields["columns"] if name in table]
        self._counting.request(names, lambda activity: self._count([table.column(name) for name in names]))

    def _list(self, counts: list[tuple[str, int]]) -> None:
        known, new = dict.fromkeys(self._map, "") | {value: f"{count:,}" for value, count in counts}, self._map
        self._fill([[old, count, new.get(old) or "", new.get(old, "") is None] for old, count in known.items()])

    def _narrow(self) -> None:
        super()._narrow()
        text, shown = self.filter.text().strip(), self.grid.shown
        if text and all(line[0] != text for line in shown):
            self.grid.show_lines([*shown, [text, "", "", False]])

    def _take(self) -> None:
        self._map = {
            old: None if gap else new.strip() for old, _count, new, gap in self.grid.lines if gap or new.strip()
        }
        self._tell(self._map)


class NamesEditor(GridEditor):
    """It edits the units too."""

    def __init__(self, argument: Argument, around: Surroundings) -> None:
        super().__init__(argument, around, EditableGrid((_("Column"), _("New name"), _("Unit")), [1, 2]), self._take)

    def follow(self, fields: Fields, error: LearnerError | None) -> None:
        if self.grid.lines:
            return
        names, units, first = fields[self.name], fields["units"], {*self.around.chosen, *fields[self.name]}
        columns = sorted(self.around.table.columns, key=lambda each: each.name not in first)
        self._fill([[c.name, names.get(c.name, ""), units.get(names.get(c.name, c.name), c.unit)] for c in columns])
        self.view.setCurrentIndex(self.grid.index(0, 1))

    def _take(self) -> None:
        lines, table = self.grid.lines, self.around.table
        names = {old: " ".join(new.split()) for old, new, _unit in lines if new.strip()}
        units = {names.get(old, old): unit for old, _new, unit in lines if unit != table.column(old).unit}
        self.edited.emit({self.name: names, "units": units})


class StatisticsEditor(GridEditor):
    def __init__(self, argument: Argument, around: Surroundings) -> None:
        grid = EditableGrid((_("Column"), *(_(statistic.label) for statistic in STATISTICS.values())), ())
        super().__init__(argument, around, grid, lambda: self._tell(self._ticked()))
        self.view.horizontalHeader().sectionClicked.connect(self._tick_all)
        self.view.horizontalHeader().setToolTip(tip(_("Click a heading to tick or untick all that are listed.")))

    def follow(self, fields: Fields, error: LearnerError | None) -> None:
        ticked = fields[self.name]
        if ticked != self._ticked() or not self.grid.lines:
            self._fill(
                [
                    [
                        c.name,
                        *(id in ticked.get(c.name, ()) if c.kind in s.kinds else None for id, s in STATISTICS.items()),
                    ]
                    for c in self.around.table.columns
                ]
            )

    def _ticked(self) -> dict[str, tuple[str, ...]]:
        lines = (line for line in self.grid.lines if True in line)
        return {name: tuple(id for id, on in zip(STATISTICS, ticks, strict=True) if on) for name, *ticks in lines}

    def _tick_all(self, place: int) -> None:
        lines = [line for line in self.grid.shown if isinstance(line[place], bool)]
        on = not all(line[place] for line in lines)
        for line in lines:
            line[place] = on
        self.view.viewport().update()
        self.grid.edited.emit()
