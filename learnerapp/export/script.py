"""Generate Script: a Python file that trains one model again through the public API."""

import glob
import keyword
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from learnerapp.common.files import replacing
from learnerapp.common.i18n import _
from learnerapp.common.parameters import Parameter, Settings
from learnerapp.common.types import IntArray
from learnerapp.common.version import VERSION
from learnerapp.data.dataset import UNSEEN, Dataset
from learnerapp.data.splits.split import Method, Scheme
from learnerapp.data.steps.as_json import steps_as_json
from learnerapp.data.steps.base import Step
from learnerapp.data.steps.other_table import TwoTableStep
from learnerapp.data.table import Column, Kind, Table
from learnerapp.export.tables import guard, write_table
from learnerapp.learn.grids import effective, grid_points
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.preprocessing.options import preparation_parameters
from learnerapp.learn.recipe import Recipe
from learnerapp.learn.search import Search, SearchAxis, Strategy
from learnerapp.study.metric_choice import BETA
from learnerapp.study.sets import ExternalTable
from learnerapp.study.study import Card, Study
from learnerapp.study.thresholds import spell_threshold

_LINE = 100
_AS_WRITTEN = {
    "header_row": 1,
    "data_row": 2,
    "drop_footer": False,
    "separator": ",",
    "decimal": ".",
    "encoding": "utf_8",
}


def write_script(study: Study, card: Card, path: Path | str) -> list[Path]:
    """Writes the script and, beside it, the tables that it reads. Gives all their paths, the script's first."""
    path = Path(path)
    text, tables = script(study, card, path.stem)
    places = {path.parent / name: table for name, table in tables.items()}
    for place, table in places.items():
        write_table(table, place)
    with replacing(path) as stream:
        stream.write(text.encode())
    return [path, *places]


def side_files(path: Path) -> list[Path]:
    """The tables beside a script of this name, which writing it may replace."""
    return sorted(path.parent.glob(f"{glob.escape(path.stem)}.script-*.csv"))


def script(study: Study, card: Card, stem: str) -> tuple[str, dict[str, Table]]:
    """The script, and by their names in its folder the tables that it reads."""
    result = card.require_result()
    search = card.search if card.search and _can_rerun(card.search) else None
    metric, tables = study.metric.id, dict[str, Table]()
    scores = card.scores if search else result.validation.values
    lines = [
        # As a docstring: a model's name could end a comment, or declare an encoding in it.
        repr(_("Trains model {title} again. Written by Learner {version}.").format(title=card.title, version=VERSION)),
        *(_from_source if study.steps or study.setup.responses else _from_dataset)(study, stem, tables),
        "",
        *_training(card, search, study.dataset.names),
        *(
            []
            if card.threshold is None
            else [f"session.set_threshold(model, {_literal(spell_threshold(card.threshold))})"]
        ),
        *(["session.test(model)"] if study.has_test_rows else []),
        "",
        "# " + _("In the app, {metric} was {value}.").format(metric=metric, value=f"{scores[metric]:.6g}"),
        "results = session.results().loc[model]",
        "print(results.to_string())",
        "",
        "# " + _("Retrain on all rows. To predict other rows, put a data frame or a file’s path in place of data."),
        "final = session.retrain(model)",
        "predictions = final.predict(data)",
        "print(predictions)",
    ]
    return "\n".join(lines) + "\n", tables


def _from_dataset(study: Study, stem: str, tables: dict[str, Table]) -> Iterator[str]:
    """The rows and columns that were used, read with pandas."""
    data = f"{stem}.script-data.csv"
    tables[data] = _training_table(study)
    name = study.dataset.response.name
    others = [each for each in (name, _key_column(study)) if each]
    arguments = [
        "data",
        f"response={name!r}",
        f"predictors=data.columns.drop({others!r})",
        f"task={study.task.value!r}",
    ]
    yield from _reader(tables[data])
    yield f"data = read({data!r})"
    yield _session(study, [*arguments, *_groups(study, study.dataset.table_rows, stem, tables)], {})
    for part, file in _test_files(study):
        assert file.dataset is not None
        tables[test := f"{stem}.script-{part}.csv"] = _table_of(file.dataset)
        yield _adding(file, [f"read({test!r})"])


def _test_files(study: Study) -> Iterator[tuple[str, ExternalTable]]:
    """Those in use, each with its part of a file's name."""
    for number, file in enumerate((file for file in study.test_files if file.dataset), 1):
        yield "test" if number == 1 else f"test-{number}", file


def _adding(file: ExternalTable, arguments: list[str]) -> str:
    return _call("session.add_test_set", arguments, {"name": file.name} | ({} if file.in_final else {"retrain": False}))


def _from_source(study: Study, stem: str, tables: dict[str, Table]) -> Iterator[str]:
    """The tables as they were read, and the steps."""
    setup, files = study.setup, dict[str, str]()

    def saved(table: Table, part: str) -> str:
        tables[f"{stem}.script-{part}.csv"] = table
        return f"{stem}.script-{part}.csv"

    def written(steps: Sequence[Step]) -> list[dict[str, object]]:
        entries = steps_as_json(steps)
        for step, entry in zip(steps, entries, strict=True):
            if isinstance(step, TwoTableStep):
                file = files[step.other_name] = saved(step.other, f"table-{len(tables)}")
                entry.pop("sheet", None)
                entry.update(file=file, reading=_AS_WRITTEN, types=_types(step.other), steps=written(step.steps))
        return entries

    yield "\nfrom pathlib import Path\n\nimport learnerapp\n"
    yield f"data = Path(__file__).with_name({saved(study.source, 'data')!r})"
    yield "\n".join(["steps = [", *(f"    {entry!r}," for entry in written(study.steps)), "]"])
    arguments, tasks = ["data", "steps=steps"], {name: task.value for name, task in setup.targets.items()}
    keywords = {"response": list(tasks), "task": tasks, "predictors": list(study.dataset.names)}
    arguments += _groups(study, np.arange(len(study.table)), stem, tables)
    session = _session(study, arguments, keywords | _AS_WRITTEN | {"kinds": _types(study.source)})
    yield f"{session}[{setup.response!r}]" if setup.responses else session
    for part, file in _test_files(study):
        if test := file.given:
            table = test.table.with_columns(
                replace(test.table.column(own), name=name) for name, own in test.mapping.items()
            )
            lookups = (
                f"{files[name]!r}: data.with_name({saved(other, f'table-{len(tables)}')!r})"
                for name, other in test.lookups.items()
                if name in files
            )
            yield _adding(file, [f"data.with_name({saved(table, part)!r})", f"lookups={{{', '.join(lookups)}}}"])


def _groups(study: Study, rows: IntArray, stem: str, tables: dict[str, Table]) -> Iterator[str]:
    if groups := study.setup.groups:
        name = f"{stem}.script-groups.csv"
        tables[name] = Table("", (Column("group", Kind.NUMBER, groups.codes[rows].astype(np.float64)),))
        yield f"groups=map(int, Path(__file__).with_name({name!r}).read_text('utf-8').split()[1:])"


def _types(table: Table) -> dict[str, str]:
    """A column of plain numbers cannot be taken for anything else."""
    return {
        c.name: c.kind.value
        for c in table.columns
        if c.kind is not Kind.NUMBER or c.has_spellings or (c.values % 1 == 0).all()
    }


def _key_column(study: Study) -> str:
    """The column that gives the groups or the time order, unless it is a predictor too."""
    scheme = study.setup.scheme
    keyed = scheme.method in (Method.GROUPED, Method.TIME) and scheme.column not in study.dataset.names
    return scheme.column if keyed else ""


def _training_table(study: Study) -> Table:
    table = _table_of(study.dataset)
    if name := _key_column(study):
        key = study.table.column(name)
        column = Column(name, key.kind, key.values[study.dataset.table_rows], key.levels)
        return replace(table, columns=(column, *table.columns))
    return table


def _table_of(dataset: Dataset) -> Table:
    columns = []
    for variable, values in zip((*dataset.predictors, dataset.response), (*dataset.x.T, dataset.y), strict=True):
        levels = variable.levels
        if variable.kind is Kind.CATEGORY and (values == UNSEEN).any():
            # The label itself was not kept. Any other that training lacks is treated alike.
            stranger = "(not in training)"
            while stranger in levels:
                stranger += "*"
            values, levels = np.where(values == UNSEEN, len(levels), values), (*levels, stranger)
        columns.append(Column(variable.name, variable.kind, values, levels))
    return Table("", tuple(columns))


def _reader(table: Table) -> list[str]:
    """Every column's type is stated, so that nothing is guessed."""
    texts = {guard(c.name): "category" if c.levels else "str" for c in table.columns if c.kind is not Kind.NUMBER}
    dates = [guard(column.name) for column in table.columns if column.kind is Kind.DATE]
    arguments = [
        "Path(__file__).with_name(name)",
        f"dtype=defaultdict(lambda: 'float64', {texts!r})",
        *([f"parse_dates={dates!r}", "date_format='ISO8601'"] if dates else []),
        "keep_default_na=False",
        "na_values=['']",
    ]
    imports = (
        "from collections import defaultdict\nfrom pathlib import Path\n\nimport pandas as pd\n\nimport learnerapp"
    )
    reading = _call("return pd.read_csv", arguments, {}, indent="    ")
    if guarded := {guard(name): name for name in table.names if guard(name) != name}:
        reading += f".rename(columns={guarded!r})"
    return ["", imports, "\n\ndef read(name):", reading, "\n"]


def _session(study: Study, arguments: list[str], given: Mapping[str, object]) -> str:
    setup, dataset = study.setup, study.dataset
    # The repairs are in the script's tables and steps already.
    keywords = {**given, "checks": False, "validation": _scheme_text(setup.scheme)}
    if study.answers:
        keywords["answers"] = dict(study.answers)
    if setup.scheme.method in (Method.GROUPED, Method.TIME):
        keywords["folds"] = setup.scheme.folds
    if setup.test_share:
        keywords["test"] = setup.test_share
    if dataset.classes:
        keywords["positive"] = dataset.classes[study.positive]
    if study.beta != BETA.default:
        keywords["beta"] = study.beta
    if study.metric_id:
        keywords["metric"] = study.metric_id
    return _call("session = learnerapp.Session", arguments, keywords | {"seed": setup.seed})


def _scheme_text(scheme: Scheme) -> str:
    detail = {
        Method.KFOLD: scheme.folds,
        Method.REPEATED: f"{scheme.folds}x{scheme.repeats}",
        Method.HOLDOUT: scheme.share,
        Method.GROUPED: scheme.column,
        Method.TIME: scheme.column,
    }.get(scheme.method)
    return f"{scheme.method}:{detail}" if detail else scheme.method.value


def _can_rerun(search: Search) -> bool:
    """Whether its plan alone leads to the points that it tried."""
    if not search.complete or search.outdated:
        return False
    if search.plan.strategy is not Strategy.GRID:
        return len(search.trials) <= search.plan.iterations
    planned = [effective(search.base, point) for point in grid_points(search.base, search.plan.axes)]
    return planned == [effective(search.base, trial.point) for trial in search.trials]


def _training(card: Card, search: Search | None, names: Sequence[str]) -> Iterator[str]:
    recipe = search.base if search else card.recipe
    if recipe.members:
        yield "members = []"
        # Options stay on once they are set, so each member sets all that any of them changes.
        touched = {id for member in recipe.members for id in _options(member)}
        for member in recipe.members:
            if touched:
                yield _call("session.set_options", [], _options(member, touched, names))
            changed = _changed(member.preset.parameters, member.settings)
            yield _call("members += list(session.train", [repr(member.preset_id)], changed) + ".index)"
        yield "model = session.blend(members)"
        return
    if options := _options(recipe):
        yield _call("session.set_options", [], options)
    if card.search and not search:
        yield "# " + _("The search was cut short or continued, so only its winner is trained here.")
    if recipe.predictors_from_ranking or ((card.search or card.chosen_from) and not search):
        yield "# " + _("These settings were chosen on the same rows, so the validation scores are optimistic.")
    source, changed = repr(recipe.preset_id), _changed(recipe.preset.parameters, recipe.settings)
    if changed or not search:
        yield _call("model = session.train", [source], changed) + ".index[0]"
        source = "model"
    if search:
        plan = search.plan
        sampled = plan.strategy is not Strategy.GRID
        keywords: dict[str, object] = {
            "grid": {axis.parameter: _axis(axis, sampled) for axis in plan.axes},
            "metric": plan.metric,
        }
        keywords |= {"search": plan.strategy.value, "iterations": plan.iterations} if sampled else {}
        yield _call("model = session.tune", [source], keywords | ({"nested": True} if plan.nested else {}))


def _options(recipe: Recipe, stated: Collection[str] = (), names: Sequence[str] = ()) -> dict[str, object]:
    """Those that were changed, and those to be `stated` anyway. `names` are those of all predictors."""
    options = _changed(preparation_parameters(recipe.task), recipe.settings)
    options |= {p.id: recipe.settings[p.id] for p in preparation_parameters(recipe.task) if p.id in stated}
    if recipe.settings["select"] != OFF and recipe.ranker_settings:
        options["ranker"] = dict(recipe.ranker_settings)
    if recipe.predictors is not None or "predictors" in stated:
        options["predictors"] = list(recipe.predictors or names)
    if recipe.costs is not None:
        options["costs"] = recipe.costs.tolist()
    return options


def _changed(parameters: tuple[Parameter, ...], settings: Settings) -> dict[str, object]:
    return {p.id: settings[p.id] for p in parameters if settings[p.id] != p.default}


def _axis(axis: SearchAxis, sampled: bool) -> object:
    if sampled and axis.range and len(axis.values) > 1:
        return f"{axis.values[0]}:{axis.values[-1]}:{len(axis.values)}" + (":log" if axis.log else ":lin")
    return list(axis.values)


def _literal(value: object) -> str:
    if isinstance(value, float):
        return repr(float(value)) if np.isfinite(value) else f"float('{value}')"
    return repr(value)


def _call(function: str, arguments: list[str], keywords: Mapping[str, object], indent: str = "") -> str:
    arguments = arguments + [
        f"**{{{name!r}: {_literal(value)}}}" if keyword.iskeyword(name) else f"{name}={_literal(value)}"
        for name, value in keywords.items()
    ]
    line = f"{indent}{function}({', '.join(arguments)})"
    if len(line) <= _LINE:
        return line
    return "\n".join([f"{indent}{function}(", *(f"{indent}    {argument}," for argument in arguments), f"{indent})"])
