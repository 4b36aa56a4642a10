"""Times all that can be done with a table, on one holdout fold. Arguments: TABLE SEED MODELS GROUP..."""

import json
import sys
from collections import defaultdict
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from learnerapp import LearnerError, Session, load_model
from learnerapp.common.lazy import Lazy
from learnerapp.common.parameters import complete
from learnerapp.data.steps.as_json import parse_steps
from learnerapp.data.steps.base import run_steps
from learnerapp.learn.factors import ranker_seconds
from learnerapp.learn.forecasts import forecast_seconds, ranking_shape
from learnerapp.learn.models.blends import AUTO
from learnerapp.learn.models.catalogue import find_group, find_preset
from learnerapp.learn.ranking.catalogue import rankers
from learnerapp.learn.search import Strategy
from learnerapp.plots.qt.application import ensure_application
from learnerapp.plots.qt.figures import figure_image
from learnerapp.plots.specs.base import View
from learnerapp.plots.specs.catalogue import CHARTS
from learnerapp.session import tuning
from learnerapp.session.drawing import draw
from learnerapp.session.warm_up import warm_workers
from learnerapp.study.revision import Change, revised

_LONGEST_SEARCH = 10
"""Seconds, by the forecast."""
_EXPLANATIONS = ("importance", "shapley-summary", "dependence", "surface", "one-row", "lime")
_PREDICTED_ROWS = 100_000
_write_report = Lazy("learnerapp.export.reports.writing:write_report")


def cpu_seconds():
    family = psutil.Process(), *psutil.Process().children()
    return sum(times.user + times.system for times in (process.cpu_times() for process in family))


class Tour:
    def __init__(self, table, seed, models, folder):
        self.results = defaultdict(dict)
        self._table, self._folder = table, folder
        with self._timing("files", "import"):
            self._session = Session(table, validation="holdout:0.2", seed=seed, jobs=1)
        self._live, self._task = self._session.live, self._session.study.task
        self._presets = find_group(self._task, models)
        warming = warm_workers(self._live.runner, self._presets, rankers(self._task))
        self._live.runner.wait(warming.ended.is_set)

    def presets(self):
        for preset in self._presets:
            forecast = forecast_seconds(self._live.study.problem, [self._recipe(preset)], 1)
            with self._timing("presets", preset.id, forecast):
                if failure := self._session.train(preset.id)["failure"].iloc[0]:
                    self.results["presets"][preset.id]["refused"] = failure

    def rankers(self):
        shape = ranking_shape(self._live.study.problem, len(self._live.study.dataset))
        for ranker in rankers(self._task):
            forecast = ranker_seconds(self._task, ranker, shape, complete(ranker.parameters, {}))
            with self._timing("rankers", ranker.id, forecast):
                self._session.rank(ranker.id)

    def searches(self):
        """The default grid of each family's first preset, and every strategy on a tree."""
        firsts = {preset.family: preset for preset in self._presets[:0:-1]}.values()
        plans = [(preset, Strategy.GRID) for preset in firsts]
        for preset, strategy in plans + [(self._presets[1], other) for other in (Strategy.RANDOM, Strategy.BAYES)]:
            recipe = self._recipe(preset)
            with suppress(LearnerError):
                plan = tuning.default_plan(self._live.study, recipe, strategy)
                seconds = tuning.checked_forecast(self._live, recipe, plan)[1]
                if seconds < _LONGEST_SEARCH:
                    with self._timing("searches", f"{preset.id} {strategy}", seconds):
                        self._session.tune(preset.id, search=strategy)

    def plots(self):
        number = self._session.train("medium-tree").index[0]
        for kind in [kind for kind in CHARTS if self._task in kind.tasks]:
            self._plot("plots", kind, number)

    def steps(self):
        """Each step alone, and then a change in the session, which also runs the checks and deals the rows anew."""
        study = self._live.study
        steps = _steps(study)
        keyed = run_steps(study.table, steps[:2])[0]
        for step in steps[1:]:
            with self._timing("steps", step.id):
                run_steps(keyed, [step])
        with self._timing("steps", "a change"):
            revised([study], Change(steps=steps[1:2]))

    def auto(self):
        """Auto, and all that can be done with it."""
        session, timing = self._session, partial(self._timing, "auto")
        recipe = self._recipe(find_preset(self._task, AUTO)).with_settings({"effort": "quick"})
        with timing("train", forecast_seconds(self._live.study.problem, [recipe], 1)):
            [number] = session.train(AUTO, effort="quick").index
        with timing("metric intervals"):
            session.intervals(number)
        with timing("retrain"):
            model = session.retrain(number)
        for kind in [kind for kind in CHARTS if kind.id in _EXPLANATIONS]:
            self._plot("auto", kind, number)
        rows = session.table[:_PREDICTED_ROWS]
        with timing("predict"):
            predicted = model.predict(rows)[f"predicted_{model.response}"]
        with timing("optimize"):
            model.optimize(target=predicted.iloc[0] if self._live.study.dataset.classes else None)
        for suffix in ("onnx", "m"):
            with timing(f"export .{suffix}"):
                model.export(self._folder / f"model.{suffix}")
        with timing("save and load"):
            model.save(self._folder / "auto.lmodel")
            load_model(self._folder / "auto.lmodel")
        with timing("report"):
            session.report(self._folder / "auto.docx", number)

    def files(self):
        path = self._folder / "all.lsession"
        with self._timing("files", "save"):
            self._session.save(path)
        with self._timing("files", "open"):
            Session.open(path).close()
        with self._timing("files", "retrain and predict"):
            self._session.predict(self._table)
        for suffix in ("html", "pdf", "docx"):
            with self._timing("files", f"{suffix} report"):
                _write_report([(self._live.study, None)], self._folder / f"report.{suffix}")

    def _plot(self, group, kind, number):
        ensure_application()
        with self._timing(group, kind.id):
            view, charts, errors = View(self._live.study, self._live.study.card(number)), [], []
            work = partial(draw, self._live, kind=kind, view=view)
            self._live.runner.start(kind.id, work, charts.append, errors.append)
            self._live.runner.wait(lambda: not self._live.runner.activities)
            if errors:
                raise errors[0]
            figure_image(charts[0], dpi=100)

    def _recipe(self, preset):
        return self._live.study.defaults.for_preset(preset.id)

    @contextmanager
    def _timing(self, group, name, forecast=None):
        result = self.results[group][name] = {"forecast": forecast}
        before = cpu_seconds()
        try:
            yield
        except LearnerError as error:
            result["refused"] = str(error)
        result["seconds"] = cpu_seconds() - before
        print(group, name, result, file=sys.stderr)


def _steps(study):
    """The first two make the columns that the others need."""
    numbers = [variable.name for variable in study.dataset.predictors if not variable.levels]
    first, second = numbers[:2]
    key = {"step": "formula", "name": "key", "formula": f'"k" & ROUND([{first}], 2)'}
    formula = f"IF([{first}] > 0, LN([{first}]), SUM([{first}]:[{numbers[-1]}]))"
    means = {"step": "aggregate", "by": ["key"], "columns": {second: ["mean", "median", "distinct"]}}
    entries = [
        key,
        {"step": "formula", "name": "new", "formula": formula},
        {"step": "blanks", "columns": numbers, "means": 0},
        {"step": "fill_down", "columns": numbers},
        {"step": "recode", "columns": numbers, "map": {"0": None}},
        {"step": "numbers", "columns": numbers},
        {"step": "not_detected", "columns": numbers},
        {"step": "rename", "map": {name: f"{name} renamed" for name in numbers}},
        {"step": "retype", "columns": [first], "type": "category"},
        {"step": "drop", "columns": numbers[::2]},
        {"step": "filter", "keep": f"[{first}] > [{second}]"},
        {"step": "exclude", "rows": [1, 5, 20]},
        {"step": "join", "file": "other.csv", "on": ["key"], "steps": [key, means]},
        {"step": "append", "file": "other.csv"},
        {"step": "aggregate", "by": ["key"], "columns": {name: ["mean", "sd"] for name in numbers}},
    ]
    return parse_steps(entries, lambda *where: study.table)


with TemporaryDirectory() as folder:
    tour = Tour(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3], Path(folder))
    for group in sys.argv[4:]:
        getattr(tour, group)()
    print(json.dumps(tour.results))
