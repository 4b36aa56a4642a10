"""A finished model, as programs use it."""

import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from learnerapp.api.inputs import Data, announce, as_names, new_rows, one_of, whole_number
from learnerapp.data.dataset import Variable
from learnerapp.data.io.frames import cell_text, to_frame, to_frame_as_typed
from learnerapp.export.model_formats import write_model
from learnerapp.learn import final_model as core
from learnerapp.learn.optimization.candidates import optimize
from learnerapp.learn.optimization.goal import MOST_CANDIDATES, USUAL_COUNT, Aim, Goal
from learnerapp.learn.prediction import PredictedTable, predict
from learnerapp.learn.uncertainty.conformal import USUAL_LEVEL
from learnerapp.storage import files


class Model:
    """Get one from load_model() or Session.retrain()."""

    def __init__(self, record: core.FinalModel) -> None:
        self.record = record

    def __repr__(self) -> str:
        return f"<learnerapp.Model {self.record.recipe.preset_id} for {self.response!r}>"

    @property
    def predictors(self) -> list[str]:
        """The columns that it predicts from. Steps may make them from others."""
        return [variable.name for variable in self.record.needs.predictors]

    @property
    def responses(self) -> list[str]:
        """All that it predicts. `response` and `validation` are of the first."""
        return [variable.name for variable in self.record.needs.responses]

    def __getitem__(self, response: str) -> "Model":
        """The model of one of its responses."""
        own = self.record.each[self.responses.index(one_of("response", response, self.responses))]
        return Model(replace(own, replay=self.record.replay, inputs=self.record.inputs, others=()))

    @property
    def response(self) -> str:
        return self.record.response.name

    @property
    def validation(self) -> dict[str, float]:
        """Its validation metrics; corrected, for a tuned model."""
        return dict(self.record.validation)

    def predict(
        self,
        data: Data,
        mapping: Mapping[str, object] | None = None,
        *,
        lookups: Mapping[str, Data] | None = None,
        level: float = USUAL_LEVEL,
        **reading: Any,
    ) -> pd.DataFrame:
        """Predict every row of a table, which can be as raw as the training table was.

        Parameters
        ----------
        data : a pandas DataFrame, or the path of a table file
        mapping : by predictor, the column that holds it under another name
        lookups : by the name of a table that was joined for training, the table to look these rows up in
        level : the share of new rows that the intervals, or the sets of classes, are to cover
        **reading : for a file: sheet, encoding, header_row, separator, decimal, date_order, variable,
            response_variable, kinds; and `answers`, for any table

        Returns
        -------
        The table, followed by predicted_<response>, a score for each class, lower_<response> and upper_<response>
        or for classes possible_<response>, and notes.
        """
        rows = new_rows(data, self.record.needs, mapping, lookups, **reading)
        prediction = predict(self.record, rows, level=level)
        announce(prediction.notices)
        table = prediction.table
        own = table.columns[: -prediction.added]
        as_given = isinstance(data, pd.DataFrame) and own == rows.table.columns
        return self._with_predictions(data if as_given else to_frame_as_typed(replace(table, columns=own)), prediction)

    def optimize(
        self,
        goal: object = "maximize",
        *,
        target: object = None,
        response: str | None = None,
        fixed: Mapping[str, object] | None = None,
        ranges: Mapping[str, Iterable[object]] | None = None,
        whole: Mapping[str, bool] | Iterable[str] = (),
        constraints: str | Iterable[str] = (),
        near_data: bool = True,
        candidates: int = USUAL_COUNT,
        level: float = USUAL_LEVEL,
        seed: int = 0,
    ) -> pd.DataFrame:
        """Find the inputs, as they are before any formula steps, for which the model predicts what is wanted.

        Parameters
        ----------
        goal : "maximize" or "minimize"
        target : a value to hit instead, or the class whose score is maximized or minimized
        response : the one to optimize; by default the first
        fixed : by column, the value to keep it at
        ranges : by input or response, (lowest, highest), where None leaves an end as it is; or the labels to allow
        whole : the inputs that take whole numbers, or True or False by input; by default as in training
        constraints : conditions in the formula language, such as "[a] + [b] = 100"
        near_data : False allows combinations that are unlike the training rows
        candidates : how many to look for
        level : of the intervals, or the sets of classes
        seed : decides where the search starts

        Returns
        -------
        A row for each candidate, best first: its inputs, followed by the columns that predict() adds.
        """
        own, aim = self if response is None else self[response], Aim(one_of("goal", goal, Aim))
        wanted = Goal(
            Aim.TARGET if target is not None and not own.record.response.levels else aim,
            _typed(target),
            own.response,
            {str(name): _typed(value) for name, value in (fixed or {}).items()},
            {str(name): tuple(map(_typed, _several(ends))) for name, ends in (ranges or {}).items()},
            dict(whole) if isinstance(whole, Mapping) else dict.fromkeys(as_names(whole), True),
            tuple(as_names(constraints)),
            bool(near_data),
            whole_number("candidates", candidates, 1, MOST_CANDIDATES),
            level,
            whole_number("seed", seed, 0),
        )
        found = optimize(self.record, wanted)
        announce((*found.warnings, *found.notices))
        table = found.predicted.table
        return self._with_predictions(
            to_frame(replace(table, columns=table.columns[: -found.predicted.added])), found.predicted
        )

    def _with_predictions(self, given: pd.DataFrame, prediction: PredictedTable) -> pd.DataFrame:
        table, place = prediction.table, 0
        added = to_frame(replace(table, columns=table.columns[-prediction.added :]))
        added.isetitem(-1, added.iloc[:, -1].astype("str").fillna(""))
        for response in self.record.needs.responses:
            if response.levels:
                predicted = added.iloc[:, place].cat.codes.to_numpy()
                added.isetitem(place, _labels(response, given).take(predicted).array)
            place += 1 + len(response.levels)
        return pd.concat([given, added.set_axis(given.index)], axis=1)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Save the model, for the window, the command line or load_model().

        Parameters
        ----------
        path : the .lmodel file to write
        """
        files.save_model(self.record, Path(path))

    def export(self, path: str | os.PathLike[str]) -> None:
        """Write the model for another program, with its steps and its preparation.

        Parameters
        ----------
        path : an .onnx file; or an .m file, for a MATLAB function whose numbers go in a .mat file beside it
        """
        announce(write_model(self.record, Path(path)))


def load_model(path: str | os.PathLike[str]) -> Model:
    """A saved model.

    Parameters
    ----------
    path : a .lmodel file
    """
    return Model(files.load_model(Path(path)))


def _typed(value: object) -> str:
    return "" if value is None else str(value)


def _several(values: object) -> Iterable[object]:
    return values if isinstance(values, Iterable) and not isinstance(values, str) else [values]


def _labels(response: Variable, given: pd.DataFrame) -> pd.Index:
    """The classes as values that compare equal to the caller's own: 1 and True, not "1" and "True"."""
    levels = list(response.levels)
    own = (column for label, column in given.items() if str(label) == response.name)
    if not any(isinstance(value, str) for column in own for value in column.dropna()[:1]):
        for parse in ({"False": False, "True": True}.__getitem__, int, float):
            with suppress(KeyError, ValueError):
                values = [parse(level) for level in levels]
                # Labels such as 007 and 1.10 are more than their numbers.
                if list(map(cell_text, values)) == levels:
                    return pd.Index(values)
    return pd.Index(levels)
