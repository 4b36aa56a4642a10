"""What the window does, for programs. Every call returns when its work is done."""

import os
import weakref
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from learnerapp.api.inputs import (
    Data,
    Steps,
    announce,
    as_names,
    as_source,
    choose_columns,
    new_rows,
    undoing,
    whole_number,
    with_groups,
)
from learnerapp.api.paper import PaperMethods
from learnerapp.api.scores import ScoreMethods
from learnerapp.api.sets import SetMethods, share_and_tables
from learnerapp.api.training import TrainingMethods
from learnerapp.data.checks.roles import Roles
from learnerapp.data.splits.schemes import parse_scheme
from learnerapp.data.table import Table
from learnerapp.jobs.address import Address, TlsFiles, cluster_address
from learnerapp.jobs.cluster import ClusterExecutor
from learnerapp.jobs.pool import MOST_WORKERS, Pool
from learnerapp.jobs.runner import Runner
from learnerapp.session import cards
from learnerapp.session.session import LiveSession
from learnerapp.storage.files import load_session
from learnerapp.storage.session_file import SessionFile
from learnerapp.study.external_rows import needs_for_testing, with_test_file
from learnerapp.study.metric_choice import with_metrics
from learnerapp.study.new import examined_studies
from learnerapp.study.study import Study


class Session(TrainingMethods, ScoreMethods, SetMethods, PaperMethods):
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
        executor = ClusterExecutor(Pool(None if jobs in (None, -1) else whole_number("jobs", jobs, 1, MOST_WORKERS)))
        runner = Runner(executor)
        self.lives = self._everyone = [LiveSession(study, runner) for study in studies]
        self._errors, self._news = [], []
        self._files: dict[Path, SessionFile] = {}
        for live in self.lives:
            live.failed.connect(self._errors.append)
        self.close = weakref.finalize(self, runner.close)
        executor.changed.connect(self._news.append)
        try:
            if address:
                executor.connect(address).wait()
        except BaseException:
            self.close()
            raise

    def save(self, path: str | os.PathLike[str]) -> None:
        """Save the table, the models and their results, for the window or Session.open().

        Parameters
        ----------
        path : the .lsession file to write; refused if it has changed since this session opened or saved it
        """
        file = self._files.setdefault(Path(path).resolve(), SessionFile.at(Path(path)))
        file.save([live.study for live in self._everyone])
