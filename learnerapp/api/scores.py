"""A Session's methods that read what has been trained."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

import pandas as pd

from learnerapp.api.core import SessionCore
from learnerapp.api.inputs import (
    as_names,
)
from learnerapp.common.errors import InputError
from learnerapp.data.io.frames import to_frame
from learnerapp.learn.metrics.catalogue import find_metric, metrics
from learnerapp.study.automatic import automatic_values
from learnerapp.study.intervals import score_intervals
from learnerapp.study.members import member_records
from learnerapp.study.pairs import compare_cards, evaluation_on
from learnerapp.study.responses import compare_responses
from learnerapp.study.sets import VALIDATION


class ScoreMethods(SessionCore):
    def results(self) -> pd.DataFrame:
        """A row for each model: by number, or by response and number. A tuned model's metrics are corrected."""
        return self._results([live.study.cards for live in self.lives])

    def compare(self) -> pd.DataFrame:
        """A row for each response, with its best model and that model's scores."""
        table = compare_responses([(live.study, live.study.best()) for live in self.lives], for_programs=True)
        return to_frame(table).astype({"response": str}).set_index("response")

    def members(self, model: str | None = None) -> pd.DataFrame:
        """A row for each member of a blend: its preset, weight and settings, and the session's metric for it alone.

        Parameters
        ----------
        model : the number of a model; by default the best
        """
        return pd.DataFrame(member_records(self.study, self._card(model)))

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

    def intervals(self, model: str | None = None, on: str = VALIDATION) -> pd.DataFrame:
        """A row for each metric, with a model's `value` and its 95% interval from `low` to `high`.

        Parameters
        ----------
        model : the number of a model; by default the best. A tuned model's validation scores are corrected.
        on : "validation", "test" for the test share, or the name of a test table
        """
        study, card = self.study, self._card(model)
        evaluation = evaluation_on(study, card, str(on))
        limits = score_intervals(study, card, metrics(study.task), None if on == VALIDATION else evaluation)
        values = card.scores if on == VALIDATION else evaluation.values
        rows = [(values[id], *own) for id, own in limits.items()]
        return pd.DataFrame(rows, pd.Index(list(limits), name="metric"), ["value", "low", "high"])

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
