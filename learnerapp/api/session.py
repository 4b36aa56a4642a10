"""What the window does, for programs. Every call returns when its work is done."""

import os
import weakref
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from numbers import Real
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from learnerapp.api.inputs import Data, announce, as_names, as_table, choose_columns, whole_number
from learnerapp.api.model import Model
from learnerapp.api.ranking import as_series
from learnerapp.common.errors import InputError, LearnerError
from learnerapp.common.i18n import _
from learnerapp.common.parameters import Parameter, find_parameter
from learnerapp.data.splits.schemes import parse_scheme
from learnerapp.jobs.pool import Pool
from learnerapp.jobs.runner import Runner
from learnerapp.learn.grids import MOST_POINTS, list_axis, parse_axis
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.learn.models.catalogue import QUICK, find_preset
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.ranking.catalogue import DEFAULT_METHOD
from learnerapp.learn.refit import read_test_rows
from learnerapp.learn.search import Strategy
from learnerapp.session import cards, finishing, resplit, tuning
from learnerapp.session import session as core
from learnerapp.session.ranking import ranked
from learnerapp.session.training import train
from learnerapp.storage.files import load_session, save_session
from learnerapp.study.new import new_study
from learnerapp.study.results_table import measures
from learnerapp.study.study import Card, Status, Study

MOST_JOBS = 256


class Session:
    """A table, one split of its rows, and the models trained on it. Models go by their numbers, such as "2.1".

    Parameters
    ----------
    data : a pandas DataFrame, or the path of a table file
    response : the column to predict; by default the last usable one
    task : "classification" or "regression"; by default the one that suits the response
    predictors : the columns to learn from; by default all but identifiers and empty ones
    exclude : columns to leave out
    validation : "kfold:5", "repeated:5x3", "holdout:0.25", "loo", "group:COLUMN", "time", "time:COLUMN" or "none"
    folds : the number of folds, for grouped and time-ordered validation
    test : a share of the rows to set aside for testing, or another table
    positive : the positive class; by default the rarest
    seed : fixes the split and all that is random
    jobs : how many worker processes to use; by default one for each core
    **reading : for a file: sheet, encoding, header_row, separator, decimal, date_order, variable, response_variable,
        kinds
    """

    def __init__(
        self,
        data: Data,
        response: object = None,
        *,
        task: str | None = None,
        predictors: Iterable[object] | None = None,
        exclude: Iterable[object] = (),
        validation: str = "kfold:5",
        folds: int | None = None,
        test: float | Data = 0.0,
        positive: object = None,
        seed: int = 0,
        jobs: int | None = None,
        **reading: Any,
    ) -> None:
        table = as_table(data, **reading)
        setup, left_out = choose_columns(table, response, task, predictors, exclude)
        scheme = parse_scheme(str(validation))
        scheme = replace(scheme, folds=scheme.folds if folds is None else whole_number("folds", folds, 2))
        test, seed = 0.0 if test is None else test, whole_number("seed", seed, 0)
        is_share = isinstance(test, Real)
        setup = replace(setup, scheme=scheme, test_share=float(test) if is_share else 0.0, seed=seed)
        self._begin(new_study(table, setup, left_out), jobs)
        if not is_share:
            other = as_table(test, (*self.study.dataset.predictors, self.study.dataset.response))
            resplit.use_test_rows(self.live, other.name, *read_test_rows(self.study.problem, other))
        if positive is not None:
            cards.set_positive_class(self.live, str(positive))
        self._wait()
        announce(self.study.notices)

    @classmethod
    def open(cls, path: str | os.PathLike[str], jobs: int | None = None) -> Self:
        """A saved session.

        Parameters
        ----------
        path : a .lsession file
        jobs : how many worker processes to use; by default one for each core
        """
        session = cls.__new__(cls)
        session._begin(load_session(Path(path)).study, jobs)
        return session

    def _begin(self, study: Study, jobs: int | None) -> None:
        # -1 is how scikit-learn asks for every core.
        runner = Runner(Pool(None if jobs in (None, -1) else whole_number("jobs", jobs, 1, MOST_JOBS)))
        self.live = core.LiveSession(study, runner)
        """The session as the window holds it. It is not part of the stable API."""
        self._errors: list[LearnerError] = []
        self.live.failed.connect(self._errors.append)
        self.close = weakref.finalize(self, runner.close)
        """Ends the workers. It is called when the session is discarded, too."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    @property
    def study(self) -> Study:
        return self.live.study

    @property
    def notices(self) -> list[str]:
        return [str(notice) for notice in self.study.notices]

    def set_options(
        self,
        *,
        predictors: Iterable[object] | None = None,
        ranker: Mapping[str, Any] | None = None,
        costs: Sequence[Sequence[float]] | None = None,
        **settings: Any,
    ) -> None:
        """Set options for the models trained from now on.

        Parameters
        ----------
        predictors : a fixed list of the predictors to use
        ranker : the settings of the ranking method that `select` names
        costs : the cost of each mistake, true class by predicted class, in the order of the classes
        **settings : preparation options, such as select, top, pca, scaling, fill, spectra, transform and log_response
        """
        fields: dict[str, Any] = {}
        if predictors is not None:
            fields["predictors"] = self.study.known_predictors(as_names(predictors))
        if ranker is not None:
            fields["ranker_settings"] = ranker
        if costs is not None:
            try:
                fields["costs"] = np.array(costs, dtype=np.float64)
            except (TypeError, ValueError) as error:
                raise InputError("bad-cost-shape", "The costs need a row and a column for each class.") from error
        cards.set_options(self.live, settings, **fields)

    def train(self, models: str | Iterable[str] = QUICK, **settings: Any) -> pd.DataFrame:
        """Train and validate models.

        Parameters
        ----------
        models : ids of presets, or of groups such as "quick", "all" and "all-tree"
        **settings : hyperparameters or options that replace the presets' own

        Returns
        -------
        Their rows of results().
        """
        ids = (id.strip() for name in as_names(models) for id in name.split(",") if id.strip())
        chosen = cards.add_presets(self.live, ids, settings)
        # Drafts go along, such as the baseline; a model that failed or was interrupted is not tried again unasked.
        train(self.live, [card for card in self.study.cards if card in chosen or card.status is Status.DRAFT])
        self._wait()
        return self.results().loc[[card.number for card in chosen]]

    def tune(
        self,
        model: str,
        grid: Mapping[str, str | Iterable[object]] | None = None,
        *,
        search: str = "grid",
        metric: str | None = None,
        iterations: int = 30,
        time_limit: float | None = None,
        nested: bool = False,
    ) -> str:
        """Search for the best settings of a model.

        Parameters
        ----------
        model : the id of a preset, or the number of a model
        grid : by setting, a list of values, or text such as "1,2,5", "LOW:HIGH:POINTS" or "LOW:HIGH:POINTS:log"; by
            default the preset's own grid
        search : "grid", "random" or "bayes"
        metric : the id of the metric to optimize; by default accuracy or RMSE
        iterations : how many points a random or Bayesian search tries
        time_limit : seconds after which the best point so far wins
        nested : whether to repeat the search inside each fold, for the tuned model's score

        Returns
        -------
        The number of the tuned model.
        """
        study = self.study
        source = self.live.find(str(model))
        recipe = source.recipe if source else study.defaults.for_preset(find_preset(study.task, str(model)).id)
        if search not in list(Strategy):
            raise InputError("bad-search", "The search must be grid, random or bayes, not “{search}”.", search=search)
        plan = tuning.default_plan(study, recipe, Strategy(search))
        axes = [
            (parse_axis(parameter, values) if isinstance(values, str) else list_axis(parameter, _several(values)))
            for parameter, values in ((find_parameter(recipe.parameters, id), v) for id, v in (grid or {}).items())
        ]
        plan = replace(
            plan,
            axes=tuple(axes) or plan.axes,
            metric=find_metric(study.task, metric or plan.metric).id,
            iterations=whole_number("iterations", iterations, 1, MOST_POINTS),
            time_limit=time_limit,
            nested=nested,
        )
        card = tuning.add_search(self.live, recipe, plan)
        train(self.live, [card])
        self._wait()
        if error := self.study.card(card.number).error:
            raise LearnerError.of(error)
        return card.number

    def results(self) -> pd.DataFrame:
        """A row for each model, by number. A tuned model's metrics are the corrected ones."""
        columns = measures(self.study)
        rows = {
            card.number: {
                "name": card.name,
                "preset": card.recipe.preset_id,
                "status": card.status.value,
                **{measure.id: measure.value(card) for measure in columns},
                "failure": str(card.error or ""),
            }
            for card in self.study.cards
        }
        frame = pd.DataFrame.from_dict(rows, orient="index").rename_axis("model")
        return frame.astype({measure.id: float for measure in columns})

    def settings(self, model: str | None = None) -> dict[str, Any]:
        """The hyperparameters and options of a model.

        Parameters
        ----------
        model : the number of a model; by default the best
        """
        return dict(self._card(model).recipe.settings)

    def trials(self, model: str) -> pd.DataFrame:
        """The points that a search tried, with their uncorrected scores.

        Parameters
        ----------
        model : the number of a tuned model
        """
        search = self._card(model).search
        if search is None:
            raise InputError("not-tuned", "Model {number} is not a tuned model.", number=model)
        return pd.DataFrame(
            {**trial.point, search.plan.metric: trial.score, "failure": str(trial.error or "")}
            for trial in search.trials
        )

    def rank(self, method: str = DEFAULT_METHOD, **options: Any) -> pd.Series:
        """The predictors' scores on all rows but the test rows, best first.

        Parameters
        ----------
        method : "relieff", "mrmr", "nca", "chi2", "ftest", "anova" or "kruskal"
        **options : the method's settings
        """
        study, found = self.study, list[Ranking]()
        self.live.start(
            _("Ranking predictors"), lambda activity: ranked(self.live, activity, study, method, options), found.append
        )
        self._wait()
        announce(found[0].notices)
        return as_series(found[0], study.dataset.names)

    def set_threshold(self, model: str, threshold: float | None) -> None:
        """Set the decision threshold of a model of two classes.

        Parameters
        ----------
        model : the number of a model
        threshold : the score from which the positive class is predicted; None for the usual rule
        """
        if threshold is not None:
            threshold = float(str(Parameter("threshold", "threshold", "", "number", None).parse(threshold)))
        cards.set_threshold(self.live, self._card(model), threshold)
        self._wait()

    def test(self, models: str | Iterable[str] | None = None) -> pd.DataFrame:
        """Score models on the test rows.

        Parameters
        ----------
        models : the numbers of models; by default all that are trained

        Returns
        -------
        Their rows of results().
        """
        chosen = self.study.trained if models is None else [self._card(number) for number in as_names(models)]
        finishing.run_tests(self.live, chosen)
        self._wait()
        return self.results().loc[[card.number for card in chosen]]

    def retrain(self, model: str | None = None) -> Model:
        """A model retrained on all rows, test rows included.

        Parameters
        ----------
        model : the number of a model; by default the best
        """
        finished: list[Model] = []
        finishing.retrain(self.live, self._card(model), lambda record: finished.append(Model(record)))
        self._wait()
        return finished[0]

    def predict(self, data: Data, model: str | None = None) -> pd.DataFrame:
        """Predict a table with a model retrained on all rows, as Model.predict() does.

        Parameters
        ----------
        data : a pandas DataFrame, or the path of a table file
        model : the number of a model; by default the best
        """
        return self.retrain(model).predict(data)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Save the table, the models and their results, for the window or Session.open().

        Parameters
        ----------
        path : the .lsession file to write
        """
        save_session(self.study, Path(path))

    def _card(self, number: str | None) -> Card:
        card = self.study.best() if number is None else self.study.card(str(number))
        if card is None:
            raise InputError("nothing-trained", "No model has been trained.")
        return card

    def _wait(self) -> None:
        if self.live.activities and not self.close.alive:
            raise InputError("session-closed", "The session has been closed.")
        announced = set[str]()

        def finished() -> bool:
            for caption in {activity.caption for activity in self.live.activities if activity.forecast} - announced:
                announced.add(caption)
                announce([caption])
            return not self.live.activities

        try:
            self.live.runner.wait(finished)
        except KeyboardInterrupt:
            self.live.stop()
            self.live.wait()
            raise
        if self._errors:
            raise self._errors.pop()


def _several(values: object) -> Iterable[object]:
    return values if isinstance(values, Iterable) else [values]
