"""A Session's methods for its sets of rows: testing on them, and describing them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Real
from typing import Any

import pandas as pd

from learnerapp.api.core import SessionCore
from learnerapp.api.inputs import (
    Data,
    announce,
    as_names,
    new_rows,
    one_of,
)
from learnerapp.common.errors import InputError
from learnerapp.data.io.frames import to_frame, to_frame_as_typed
from learnerapp.explore.description_text import Description, describe
from learnerapp.explore.groups import BY_CLASS, grouping_options
from learnerapp.session import finishing
from learnerapp.study.external_rows import edited_test_files, needs_for_testing, with_test_file
from learnerapp.study.held_out import held_out_table
from learnerapp.study.sets import VALIDATION
from learnerapp.study.study import Study


class SetMethods(SessionCore):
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


def share_and_tables(test: object) -> tuple[float, list[tuple[str, Data]]]:
    """A table's name is empty where none was given."""
    entries = list(_entries(test))
    shares = [float(entry) for _name, entry in entries if isinstance(entry, Real)]
    if len(shares) > 1:
        raise InputError("several-test-shares", "There can be several test tables, but only one test share.")
    return sum(shares, 0.0), [(name, entry) for name, entry in entries if not isinstance(entry, Real)]


def description_of(study: Study, by: object, summary: str, rows: str | None = None) -> Description:
    """A column of the name "class", "set" or "none" goes before what that word means."""
    offered = {choice.id.removeprefix(":"): choice.id for choice in grouping_options(study)[0].choices}
    if BY_CLASS.id in offered.values():
        offered[str(study.setup.response)] = BY_CLASS.id
    options = {"summary": summary} | ({} if by is None else {"by": offered[one_of("by", by, offered)]})
    if rows is not None:
        study.require_test_rows()
        options["described"] = study.row_set(VALIDATION if rows == "training" else str(rows)).id
    return describe(study, options)


def _entries(test: object) -> Iterator[tuple[str, Data]]:
    if isinstance(test, Mapping):
        yield from ((str(key), entry) for key, entry in test.items())
    elif isinstance(test, list | tuple):
        for entry in test:
            yield from _entries(entry)
    elif test is not None:
        yield "", test
