"""What the window does, for programs. Every call returns when its work is done."""

import os
import weakref
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from learnerapp.api.explanations import Explanation
from learnerapp.api.figures import Figure, plot_spec
from learnerapp.api.inputs import (
    Data,
    Steps,
    announce,
    as_names,
    as_source,
    choose_columns,
    new_rows,
    one_of,
    undoing,
    whole_number,
    with_groups,
)
from learnerapp.api.intervals import interval_frame
from learnerapp.api.model import Model
from learnerapp.api.ranking import as_series
from learnerapp.api.sets import description_of, share_and_tables
from learnerapp.common.display_names import DisplayName
from learnerapp.common.errors import InputError, LearnerError
from learnerapp.common.i18n import _
from learnerapp.common.lazy import Lazy
from learnerapp.common.messages import Message
from learnerapp.common.parameters import find_parameter
from learnerapp.data.checks.roles import Roles
from learnerapp.data.io.frames import to_frame, to_frame_as_typed
from learnerapp.data.splits.schemes import parse_scheme
from learnerapp.data.table import Table
from learnerapp.jobs.address import Address, TlsFiles, cluster_address
from learnerapp.jobs.cluster import ClusterExecutor
from learnerapp.jobs.job import Call, Job
from learnerapp.jobs.pool import Pool
from learnerapp.jobs.runner import Runner
from learnerapp.learn.axis_text import parse_axis
from learnerapp.learn.grids import MOST_POINTS, list_axis
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.learn.models.catalogue import USUAL, find_preset
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.ranking.catalogue import DEFAULT_METHOD
from learnerapp.learn.search import Strategy
from learnerapp.learn.uncertainty.conformal import USUAL_LEVEL
from learnerapp.session import cards, finishing, tuning
from learnerapp.session.presentation import rename_model, set_display_names
from learnerapp.session.ranking import ranked
from learnerapp.session.session import LiveSession
from learnerapp.session.training import train
from learnerapp.storage.files import load_session
from learnerapp.storage.session_file import SessionFile
from learnerapp.study.automatic import automatic_values
from learnerapp.study.external_rows import edited_test_files, needs_for_testing, with_test_file
from learnerapp.study.figures import COMBINED, FigureSpec
from learnerapp.study.held_out import held_out_table
from learnerapp.study.members import member_records
from learnerapp.study.metric_choice import with_metrics
from learnerapp.study.new import examined_studies
from learnerapp.study.pairs import compare_cards
from learnerapp.study.responses import compare_responses
from learnerapp.study.results_table import measures
from learnerapp.study.search_summary import in_vain_note
from learnerapp.study.sets import VALIDATION
from learnerapp.study.study import Card, Status, Study
from learnerapp.study.thresholds import parse_threshold

MOST_JOBS = 256
# A worker draws the figures, so that the caller's process never loads Qt.
_write_report = Lazy("learnerapp.export.reports.writing:write_report")


class Session:
    """A table, one split of its rows, and the models trained on it. Models go by their numbers, such as "2.1".

    With several responses, `session[name]` is the part for one of them, which calls that name a model need.

    Parameters
    ----------
    data : a pandas DataFrame, or the path of a table file
    response : the column to predict, or a list of several; by default the last usable one
    task : "classification" or "regression", or one of them by response; by default the one that suits
    predictors : the columns to learn from; by default all but identifiers and empty ones
    exclude : columns to leave out
    validation : "kfold:5", "repeated:5x3", "holdout:0.25", "loo", "group:COLUMN", "time", "time:COLUMN" or "none"
    folds : the number of folds, for grouped and time-ordered validation
    test : a share of the rows to set aside for testing, or another table; or several, as a list or by name
    positive : the positive class; by default the rarest
    metric : the id of the metric that says which model is best; by default accuracy or RMSE. For responses of both
        tasks, a list of two
    beta : of the metric f_beta: how many times as much as precision recall counts
    seed : fixes the split and all that is random
    jobs : how many worker processes to use; by default one for each core
    cluster : the address of a Dask scheduler whose workers validate the models, such as "tls://lab-server:8786"
    tls : for the cluster, three paths: the authority's certificate, your certificate and your key
    steps : a list of steps to do first, or the path of a JSON file that holds one
    answers : by id, the answers to questions about the table; "off" turns a repair off
    checks : False takes the table as it is read, with no repairs
    groups : a label for each row after the steps; rows with the same label stay in one fold
    lookups : for a test table, by the name of a joined table, the one to look its rows up in
    **reading : for a file: sheet, encoding, header_row, separator, decimal, date_order, variable, response_variable,
        kinds
    """

    def __init__(
        self,
        data: Data,
        response: object = None,
        *,
        task: str | Mapping[str, str] | None = None,
        predictors: Iterable[object] | None = None,
        exclude: Iterable[object] = (),
        validation: str = "kfold:5",
        folds: int | None = None,
        test: float | Data | Sequence[float | Data] | Mapping[str, float | Data] = 0.0,
        positive: object = None,
        metric: str | Iterable[str] | None = None,
        beta: float = 2.0,
        seed: int = 0,
        jobs: int | None = None,
        cluster: str | None = None,
        tls: TlsFiles = (),
        steps: Steps = None,
        answers: Mapping[str, str] | None = None,
        checks: bool = True,
        groups: Iterable[object] | None = None,
        lookups: Mapping[str, Data] | None = None,
        **reading: Any,
    ) -> None:
        address = cluster_address(cluster, tls)
        scheme = parse_scheme(str(validation))
        scheme = replace(scheme, folds=scheme.folds if folds is None else whole_number("folds", folds, 2))
        (share, tables), seed = share_and_tables(test), whole_number("seed", seed, 0)
        predictors, exclude = None if predictors is None else as_names(predictors), as_names(exclude)

        def choose(table: Table) -> Roles:
            roles = choose_columns(table, response, task, predictors, exclude)
            return replace(roles, scheme=scheme, test_share=share, seed=seed)

        found = as_source(data, steps, answers, **reading).examine(choose, bool(checks))
        studies = examined_studies(found if groups is None else with_groups(found, groups))
        for name, table in tables:
            rows = new_rows(table, needs_for_testing(studies), None, lookups, answers=answers)
            studies = with_test_file(studies, rows, name)
        self._begin(with_metrics(studies, as_names(metric or ())), jobs, address)
        for live in self.lives:
            cards.set_beta(live, beta)
        if positive is not None:
            for live in [live for live in self.lives if str(positive) in live.study.dataset.classes] or self.lives:
                cards.set_positive_class(live, str(positive))
        self._wait()
        announce([*self.notices, *undoing(found.doubts)])

    @classmethod
    def open(
        cls, path: str | os.PathLike[str], jobs: int | None = None, cluster: str | None = None, tls: TlsFiles = ()
    ) -> Self:
        """A saved session.

        Parameters
        ----------
        path : a .lsession file
        jobs : how many worker processes to use; by default one for each core
        cluster : the address of a Dask scheduler; a file never holds one
        tls : for the cluster, three paths: the authority's certificate, your certificate and your key
        """
        session, address = cls.__new__(cls), cluster_address(cluster, tls)
        file = SessionFile.at(Path(path))
        session._begin(load_session(Path(path)).studies, jobs, address)
        session._files[file.path.resolve()] = file
        return session

    def _begin(self, studies: Sequence[Study], jobs: int | None, address: Address | None) -> None:
        # -1 is how scikit-learn asks for every core.
        executor = ClusterExecutor(Pool(None if jobs in (None, -1) else whole_number("jobs", jobs, 1, MOST_JOBS)))
        runner = Runner(executor)
        self.lives = self._everyone = [LiveSession(study, runner) for study in studies]
        """The work on each response, as the window holds it. It is not part of the stable API."""
        self._errors: list[LearnerError] = []
        self._files: dict[Path, SessionFile] = {}
        for live in self.lives:
            live.failed.connect(self._errors.append)
        self.close = weakref.finalize(self, runner.close)
        """Ends the workers. It is called when the session is discarded, too."""
        self._news: list[Message | None] = []
        executor.changed.connect(self._news.append)
        try:
            if address:
                executor.connect(address).wait()
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def __getitem__(self, response: str) -> Self:
        part = copy(self)
        part.lives = [self.lives[self.responses.index(one_of("response", response, self.responses))]]
        # The workers end when the whole is discarded.
        vars(part)["_whole"] = self
        return part

    @property
    def live(self) -> LiveSession:
        if len(self.lives) > 1:
            raise InputError(
                "which-response",
                "The session has several responses. Say which is meant, as in session[“{name}”].",
                name=self.responses[0],
            )
        return self.lives[0]

    @property
    def study(self) -> Study:
        return self.live.study

    @property
    def responses(self) -> list[str]:
        return [live.study.dataset.response.name for live in self.lives]

    @property
    def table(self) -> pd.DataFrame:
        """After the steps."""
        return to_frame(self.lives[0].study.table)

    @property
    def notices(self) -> list[str]:
        return list(dict.fromkeys(str(notice) for live in self.lives for notice in live.study.notices))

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
            fields["predictors"] = self.lives[0].study.known_predictors(as_names(predictors))
        if ranker is not None:
            fields["ranker_settings"] = ranker
        if costs is not None:
            try:
                fields["costs"] = np.array(costs, dtype=np.float64)
            except (TypeError, ValueError) as error:
                raise InputError("bad-cost-shape", "The costs need a row and a column for each class.") from error
        cards.set_options_of_each([self.live] if costs is not None else self.lives, settings, **fields)

    def set_metric(self, metric: str) -> None:
        """Change the metric that says which model is best. Nothing is trained again.

        Parameters
        ----------
        metric : the id of a metric, such as "auc" or "mae"
        """
        for live, study in zip(self.lives, with_metrics([live.study for live in self.lives], [metric]), strict=True):
            cards.set_metric(live, study.metric.id)

    def train(self, models: str | Iterable[str] = USUAL, **settings: Any) -> pd.DataFrame:
        """Train and validate models.

        Parameters
        ----------
        models : ids of presets, or of groups such as "quick", "all" and "all-tree"; by default the quick presets
            and "auto"
        **settings : hyperparameters or options that replace the presets' own

        Returns
        -------
        Their rows of results().
        """
        ids = [id.strip() for name in as_names(models) for id in name.split(",") if id.strip()]
        chosen = cards.add_to_each(self.lives, ids, settings)
        for live, own in zip(self.lives, chosen, strict=True):
            # Drafts go along, such as the baseline; a model that failed or was interrupted is not tried again unasked.
            train(live, [card for card in live.study.cards if card in own or card.status is Status.DRAFT])
        self._wait()
        return self._results(chosen)

    def blend(self, models: Iterable[str] | None = None) -> str:
        """Train a blend of trained models, and give its number.

        Parameters
        ----------
        models : their numbers; by default the best of each family
        """
        picked = None if models is None else [self.study.card(str(number)) for number in as_names(models)]
        return blend_cards(self, self.live, cards.usual_members(self.study) if picked is None else picked)

    def members(self, model: str | None = None) -> pd.DataFrame:
        """A row for each member of a blend: its preset, weight and settings, and the session's metric for it alone.

        Parameters
        ----------
        model : the number of a model; by default the best
        """
        return pd.DataFrame(member_records(self.study, self._card(model)))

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
        model : the id of a preset, or the number of a model; of a blend, the heaviest member is tuned
        grid : by setting, a list of values, or text such as "1,2,5", "LOW:HIGH:POINTS:lin", "LOW:HIGH:POINTS:log" or
            "FIRST:STEP:LAST:step"; by default the preset's own grid
        search : "grid", "random" or "bayes"
        metric : the id of the metric to optimize; by default the session's
        iterations : how many points a random or Bayesian search tries
        time_limit : seconds after which the best point so far wins
        nested : whether to repeat the search inside each fold, for the tuned model's score

        Returns
        -------
        The number of the tuned model. Where tuning did not help, the untuned model is listed too, and ranks above it.
        """
        study = self.study
        source = self.live.find(str(model))
        recipe = tuning.tunable(source) if source else study.defaults.for_preset(find_preset(study.task, str(model)).id)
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
        _train_one(self, self.live, card)
        if (ended := self.study.card(card.number).search) and (note := in_vain_note(ended)):
            announce([note])
        return card.number

    def results(self) -> pd.DataFrame:
        """A row for each model: by number, or by response and number. A tuned model's metrics are corrected."""
        return self._results([live.study.cards for live in self.lives])

    def compare(self) -> pd.DataFrame:
        """A row for each response, with its best model and that model's scores."""
        table = compare_responses([(live.study, live.study.best()) for live in self.lives], for_programs=True)
        return to_frame(table).astype({"response": str}).set_index("response")

    def settings(self, model: str | None = None) -> dict[str, Any]:
        """The hyperparameters and options of a model.

        Parameters
        ----------
        model : the number of a model; by default the best
        """
        return dict(self._card(model).recipe.settings)

    def automatic_values(self, model: str | None = None) -> dict[str, tuple[float, float]]:
        """For each setting that was left automatic, the least and the greatest value that the model used.

        Parameters
        ----------
        model : the number of a model; by default the best
        """
        return automatic_values(self.study, self._card(model))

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
        method : "relieff", "mrmr", "nca", "forest", "lasso", "chi2", "ftest", "anova" or "kruskal"
        **options : the method's settings
        """
        study, found = self.study, list[Ranking]()
        self.live.start(
            _("Ranking predictors"), lambda activity: ranked(self.live, activity, study, method, options), found.append
        )
        self._wait()
        announce(found[0].notices)
        return as_series(found[0], study.dataset.names)

    def set_threshold(self, model: str, threshold: float | str | None) -> float | None:
        """Set the decision threshold of a model of two classes.

        Parameters
        ----------
        model : the number of a model
        threshold : the score from which the positive class is predicted; None for the usual rule; or "youden",
            "sensitivity:0.9" or "specificity:0.9" to choose it on the validation predictions, each of which is then
            classified by a threshold that it did not help to choose

        Returns
        -------
        The threshold for test rows and new rows.
        """
        cards.set_threshold(self.live, self._card(model), parse_threshold(threshold))
        self._wait()
        return self.study.decision(self._card(model)).threshold

    def intervals(self, model: str | None = None, on: str = VALIDATION) -> pd.DataFrame:
        """A row for each metric, with a model's `value` and its 95% interval from `low` to `high`.

        Parameters
        ----------
        model : the number of a model; by default the best. A tuned model's validation scores are corrected.
        on : "validation", "test" for the test share, or the name of a test table
        """
        return interval_frame(self.study, self._card(model), str(on))

    def compare_models(
        self, first: str, second: str, on: str = VALIDATION, metrics: str | Iterable[str] | None = None
    ) -> pd.DataFrame:
        """A row for each metric, with both scores, their `difference`, its interval `low` to `high`, `p` and `test`.

        Parameters
        ----------
        first : the number of a model
        second : the number of the model whose scores are subtracted
        on : "validation", "test" for the test share, or the name of a test table
        metrics : the ids of metrics; by default those that a paper usually shows
        """
        chosen = [find_metric(self.study.task, id) for id in as_names(metrics or ())]
        found = compare_cards(self.study, self._card(first), self._card(second), str(on), chosen)
        return pd.DataFrame(map(asdict, found.values()), pd.Index([metric.id for metric in found], name="metric"))

    @property
    def test_sets(self) -> list[str]:
        """Their names. That of the test share is "test"."""
        return list(dict.fromkeys(each.id for live in self.lives for each in live.study.test_sets))

    def add_test_set(
        self,
        data: Data,
        name: str | None = None,
        *,
        retrain: bool = True,
        lookups: Mapping[str, Data] | None = None,
        **reading: Any,
    ) -> str:
        """Add a table to test on, for all responses. Trained models stay trained; test() scores them on it.

        Parameters
        ----------
        data : a pandas DataFrame, or the path of a table file
        name : by default that of the file
        retrain : False keeps its rows out of the model that retrain() gives
        lookups : by the name of a joined table, the one to look its rows up in
        **reading : for a file, as for Session

        Returns
        -------
        Its name.
        """
        studies = [live.study for live in self._everyone]
        rows = new_rows(data, needs_for_testing(studies), None, lookups, **{"answers": studies[0].answers, **reading})
        added = with_test_file(studies, rows, str(name or ""), bool(retrain))
        self._update_all(added)
        announce(dict.fromkeys(str(notice) for study in added for notice in study.test_files[-1].notices))
        return added[0].test_files[-1].name

    def remove_test_set(self, name: str) -> None:
        """Remove a test table and its scores. Trained models stay trained.

        Parameters
        ----------
        name : one of `test_sets`, but not the test share
        """
        studies = [live.study for live in self._everyone]
        files = {file.name: file for file in studies[0].test_files}
        del files[one_of("name", name, files)]
        self._update_all(edited_test_files(studies, files))

    def _update_all(self, studies: Sequence[Study]) -> None:
        for live, study in zip(self._everyone, studies, strict=True):
            live.update(study)

    def test(self, models: str | Iterable[str] | None = None) -> pd.DataFrame:
        """Score models on every test set.

        Parameters
        ----------
        models : the numbers of models; by default all that are trained

        Returns
        -------
        Their rows of results().
        """
        parts = self._parts(models)
        chosen = [part.study.trained if models is None else [*map(part._card, as_names(models))] for part in parts]
        # A test table may lack some of several responses.
        testable = [part for part in parts if part.study.has_test_rows] or parts
        for part, own in zip(parts, chosen, strict=True):
            if part in testable:
                finishing.run_tests(part.live, own)
        self._wait()
        return self._results(chosen)

    def held_out(self, model: str | None = None, test_set: str | None = None) -> pd.DataFrame:
        """The table's rows with `fold`, `predicted_<response>` and `score_<class>`, as validation predicted them.

        Parameters
        ----------
        model : the number of a model; by default the best
        test_set : one of `test_sets`, for its rows and predictions instead; the model must have been tested
        """
        own = {part.live: part._card(model) for part in self._parts(model)}
        chosen = [(live.study, own.get(live)) for live in self._everyone]
        return to_frame_as_typed(held_out_table(chosen, VALIDATION if test_set is None else str(test_set))[0])

    def describe(self, by: object = None, summary: str = "auto", rows: str | None = None) -> pd.DataFrame:
        """A paper's first table, as text. Its `attrs` hold the `note` and the `method`.

        Parameters
        ----------
        by : "class", "set", "none" or a categorical predictor; by default the first of these that there is
        summary : "mean" or "median" for all numbers; "auto" chooses by a test of normality
        rows : "training" or one of `test_sets`; by default the whole of the session's table
        """
        found = description_of(self.study, by, summary, rows)
        frame = to_frame(found.table).astype(object).fillna("")
        frame.attrs.update(note=found.note, method=found.method)
        return frame

    def retrain(self, model: str | None = None) -> Model:
        """A model retrained on all rows, test rows included. With several responses it predicts them all.

        Parameters
        ----------
        model : the number of a model; by default the best
        """
        return retrain_cards(self, [part._card(model) for part in self._parts(model)])

    def predict(self, data: Data, model: str | None = None, *, level: float = USUAL_LEVEL) -> pd.DataFrame:
        """Predict a table with a model retrained on all rows, as Model.predict() does.

        Parameters
        ----------
        data : a pandas DataFrame, or the path of a table file
        model : the number of a model; by default the best
        level : of the intervals, or the sets of classes
        """
        return self.retrain(model).predict(data, level=level)

    def explain(self, model: str | None = None) -> Explanation:
        """A model's coefficients and their tests, fit statistics, VIF, VIP, Shapley values and LIME, as data frames.

        Parameters
        ----------
        model : the number of a model; by default the best
        """
        return Explanation(self.live, self._card(model), self._wait)

    def figure(self, plot: str, model: str | None = None, rows: str = VALIDATION, **options: Any) -> Figure:
        """A plot as a figure for a paper, to edit and to save.

        Parameters
        ----------
        plot : the id of a plot, such as "roc" or "residuals"; "combined-1" is the session's first combined figure
        model : the number of a model; by default the best
        rows : "validation", "test" or the name of a test table
        **options : the plot's options
        """
        return self._figure(plot_spec(self.study, plot, model, rows, options))

    def combine(self, figures: Iterable[Figure], columns: int = 2) -> Figure:
        """One figure of several, as panels a, b, c.

        Parameters
        ----------
        figures : from figure(), of any of the session's responses
        columns : how many panels stand side by side
        """
        panels = tuple(panel for figure in figures for panel in figure.spec.panels or [figure.spec])
        return self._figure(FigureSpec(COMBINED, panels=panels, columns=whole_number("columns", columns, 1, 4)))

    def rename(self, model: str, name: str) -> None:
        """Name a model in tables, legends and reports.

        Parameters
        ----------
        model : the number of a model
        name : its name; an empty one brings the usual name back
        """
        rename_model(self.live, self._card(model), str(name))

    def set_display_name(self, column: object, name: str | None = None, unit: str | None = None) -> None:
        """Set what plots and reports call a column. Data and results keep its own name, and no value is converted.

        Parameters
        ----------
        column : the column's own name
        name : the name to show; by default its own
        unit : the unit to show; by default its own
        """
        study = self.lives[0].study
        own = study.table.column(one_of("column", column, study.table.names))
        shown = DisplayName(str(name or own.name), own.unit if unit is None else str(unit))
        set_display_names(self._everyone, {**study.presentation.names, own.name: shown})

    def report(self, path: str | os.PathLike[str], model: str | None = None) -> None:
        """Write the report that the window would: Methods, tables and figures.

        Parameters
        ----------
        path : the .docx, .pdf or .html file to write
        model : the number of a model; by default the best
        """
        chosen = [(part.study, None if model is None else str(model)) for part in self._parts(model)]
        job = Job(Call(_write_report, chosen, Path(path).absolute(), others=[live.study for live in self._everyone]))
        self.lives[0].start(_("Report"), lambda activity: activity.call(job))
        self._wait()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Save the table, the models and their results, for the window or Session.open().

        Parameters
        ----------
        path : the .lsession file to write; refused if it has changed since this session opened or saved it
        """
        file = self._files.setdefault(Path(path).resolve(), SessionFile.at(Path(path)))
        file.save([live.study for live in self._everyone])

    def _figure(self, spec: FigureSpec) -> Figure:
        return Figure(spec, [*dict.fromkeys([self.lives[0], *self._everyone])], self._wait)

    def _parts(self, numbers: object) -> list[Self]:
        """One for each response. Models' numbers mean something for one response only."""
        return [self[name] for name in self.responses] if numbers is None else [self[self.study.dataset.response.name]]

    def _results(self, chosen: Sequence[Sequence[Card]]) -> pd.DataFrame:
        frames = [_results(live.study, own) for live, own in zip(self.lives, chosen, strict=True)]
        return frames[0] if len(frames) == 1 else pd.concat(frames, keys=self.responses, names=["response"])

    def _card(self, number: str | None) -> Card:
        card = self.study.best() if number is None else self.study.card(str(number))
        if card is None:
            raise InputError("nothing-trained", "No model has been trained.")
        return card

    def _wait(self) -> None:
        runner, announced = self.lives[0].runner, set[str]()
        if runner.activities and not self.close.alive:
            raise InputError("session-closed", "The session has been closed.")

        def finished() -> bool:
            for caption in {activity.caption for activity in runner.activities if activity.forecast} - announced:
                announced.add(caption)
                announce([caption])
            while self._news:
                announce(filter(None, [self._news.pop(0)]))
            return not runner.activities

        try:
            runner.wait(finished)
        except KeyboardInterrupt:
            for live in self.lives:
                live.stop()
            runner.wait(lambda: not runner.activities)
            raise
        if self._errors:
            raise self._errors.pop()


def blend_cards(session: Session, live: LiveSession, picked: Sequence[Card]) -> str:
    return _train_one(session, live, cards.add_blend(live, picked))


def _train_one(session: Session, live: LiveSession, card: Card) -> str:
    train(live, [card])
    session._wait()
    if error := live.study.card(card.number).error:
        raise LearnerError.of(error)
    return card.number


def retrain_cards(session: Session, chosen: Sequence[Card]) -> Model:
    """A card for each of the session's responses."""
    finished: list[Model] = []
    finishing.retrain(list(zip(session.lives, chosen, strict=True)), lambda record: finished.append(Model(record)))
    session._wait()
    return finished[0]


def _results(study: Study, chosen: Sequence[Card]) -> pd.DataFrame:
    columns = measures(study)
    rows = [
        [card.name, card.recipe.preset_id, card.status.value, *(m.value(card) for m in columns), str(card.error or "")]
        for card in (study.card(card.number) for card in chosen)
    ]
    names = ["name", "preset", "status", *(measure.id for measure in columns), "failure"]
    frame = pd.DataFrame(rows, pd.Index([card.number for card in chosen], name="model"), names)
    return frame.astype({measure.id: float for measure in columns})


def _several(values: object) -> Iterable[object]:
    return values if isinstance(values, Iterable) else [values]
