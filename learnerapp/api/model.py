"""A finished model, as programs use it."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from learnerapp.api.inputs import Data, announce, as_table
from learnerapp.data.frames import to_frame
from learnerapp.data.matching import label_columns
from learnerapp.storage import files
from learnerapp.training import model as core
from learnerapp.training.predicting import predict


class Model:
    """Get one from load_model() or Session.retrain()."""

    def __init__(self, record: core.Model) -> None:
        self.record = record

    def __repr__(self) -> str:
        return f"<learnerapp.Model {self.record.recipe.preset_id} for {self.response!r}>"

    @property
    def predictors(self) -> list[str]:
        """The columns that a table must have."""
        return [variable.name for variable in self.record.predictors]

    @property
    def response(self) -> str:
        return self.record.response.name

    @property
    def validation(self) -> dict[str, float]:
        """Its validation metrics; corrected, for a tuned model."""
        return dict(self.record.validation)

    def predict(self, data: Data, mapping: Mapping[str, str] | None = None) -> pd.DataFrame:
        """The table, followed by predicted_<response>, a score for each class, and notes.

        `mapping` gives, by predictor, the column of `data` that holds it under another name.
        """
        table = as_table(data, kinds=label_columns((*self.record.predictors, self.record.response)))
        prediction = predict(self.record, table, mapping)
        announce(prediction.notices)
        table = prediction.table
        added = to_frame(replace(table, columns=table.columns[-prediction.added :]))
        added.isetitem(-1, added.iloc[:, -1].astype("str").fillna(""))
        given = (
            data
            if isinstance(data, pd.DataFrame)
            else to_frame(replace(table, columns=table.columns[: -prediction.added]))
        )
        return pd.concat([given, added.set_axis(given.index)], axis=1)

    def save(self, path: str | os.PathLike[str]) -> None:
        files.save_model(self.record, Path(path))


def load_model(path: str | os.PathLike[str]) -> Model:
    return Model(files.load_model(Path(path)))
