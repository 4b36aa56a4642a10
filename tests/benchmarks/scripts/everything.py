"""Times all that can be done with a table, on one holdout fold. Arguments: TABLE SEED MODELS GROUP..."""

import json
import sys
from collections import defaultdict
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from learnerapp import LearnerError, Session
from learnerapp.common.lazy import Lazy
from learnerapp.common.parameters import complete
from learnerapp.learn.forecasts import forecast_seconds, ranking_shape
from learnerapp.learn.models.catalogue import find_group
from learnerapp.learn.ranking.catalogue import rankers
from learnerapp.learn.search import Strategy
from learnerapp.plots.qt.application import ensure_application
from learnerapp.plots.qt.figures import figure_image
from learnerapp.plots.specs.base import View
from learnerapp.plots.specs.catalogue import CHARTS
from learnerapp.session import tuning
from learnerapp.session.drawing import draw
from learnerapp.session.warm_up import warm_workers

_LONGEST_SEARCH = 10
"""Seconds, by the forecast."""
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
            with self._timing("rankers", ranker.id, ranker.seconds(shape, complete(ranker.parameters, {}))):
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
        ensure_application()
        number = self._session.train("medium-tree").index[0]
        for kind in [kind for kind in CHARTS if self._task in kind.tasks]:
            with self._timing("plots", kind.id):
                view, charts, errors = View(self._live.study, self._live.study.card(number)), [], []
                work = partial(draw, self._live, kind=kind, view=view)
                self._live.runner.start(kind.id, work, charts.append, errors.append)
                self._live.runner.wait(lambda: not self._live.runner.activities)
                if errors:
                    raise errors[0]
                figure_image(charts[0], dpi=100)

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


with TemporaryDirectory() as folder:
    tour = Tour(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3], Path(folder))
    for group in sys.argv[4:]:
        getattr(tour, group)()
    print(json.dumps(tour.results))
