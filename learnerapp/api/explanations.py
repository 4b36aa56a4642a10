"""The numbers behind a model's explanations, for programs."""

from collections.abc import Mapping
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from learnerapp.api.core import Run
from learnerapp.api.inputs import announce, one_of, whole_number
from learnerapp.common.errors import InputError
from learnerapp.common.parameters import complete
from learnerapp.data.problem import Problem
from learnerapp.explain.channels import vip_of
from learnerapp.explain.coefficients import Coefficients, WaldTests, coefficients_of
from learnerapp.explain.fit_statistics import fit_statistics, variance_inflation
from learnerapp.explain.lime import LIME_PARAMETERS
from learnerapp.explain.shapley import explain_rows
from learnerapp.explain.what_if import lime_of_typed
from learnerapp.export.coefficients import coefficient_table
from learnerapp.jobs.job import Call, Job, Urgency
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.recipe import Recipe
from learnerapp.session.finishing import with_fitted
from learnerapp.session.session import LiveSession
from learnerapp.study.rows import place_of, row_texts
from learnerapp.study.study import Card

T = TypeVar("T")


class Explanation:
    """Of a model fitted on all but the test rows, from Session.explain()."""

    def __init__(self, live: LiveSession, card: Card, run: Run) -> None:
        self._run, self._study = run, live.study
        card.require_result()
        fitted = self._run(lambda activity: with_fitted(live, activity, self._study, card)).fitted
        assert fitted is not None
        self._model: tuple[Problem, Recipe, Pipeline] = self._study.problem, card.recipe, fitted
        self._decision = self._study.decision(card)

    def coefficients(self) -> pd.DataFrame:
        """A linear model's terms, in the table's units. Where tests are not valid, a notice says why."""
        problem, _recipe, pipeline = self._model
        found = self._coefficients()
        equation, columns = found.equation, {"estimate": found.estimates}
        if isinstance(tests := found.tests, WaldTests):
            columns |= {"standard_error": tests.errors, "lower": tests.low, "upper": tests.high}
            columns |= {"statistic": found.estimates / tests.errors, "p": tests.p}
        announce(notices := coefficient_table(problem, pipeline, found).notices)
        terms = [equation.polynomial.name(term) or "(Intercept)" for term in found.terms]
        index = pd.MultiIndex.from_product([[equation.names[out] for out in equation.shown], terms])
        frame = pd.DataFrame(
            {name: values.ravel() for name, values in columns.items()}, index.set_names(["equation", "term"])
        )
        frame.attrs = {"notices": [*map(str, notices)]}
        return frame.droplevel(0) if len(equation.shown) == 1 else frame

    def statistics(self) -> pd.Series:
        """A linear model's fit to its training rows: R² or pseudo R², its F or likelihood-ratio test, AIC, BIC."""
        found = self._call(Call(fit_statistics, *self._model, self._coefficients()))
        return pd.Series(found, name="value", dtype=float).rename_axis("statistic")

    def vif(self) -> pd.DataFrame:
        """The variance inflation factor of each predictor of a linear model; for a category, the generalized one."""
        found = self._call(Call(variance_inflation, *self._model))
        if found is None:
            raise InputError(
                "no-vif", "VIF needs a linear model without PLS or PCA, with fewer columns than rows and than 1000."
            )
        columns = {"vif": found.factors, "df": found.freedom.astype(int), "adjusted": found.adjusted}
        return pd.DataFrame(columns, pd.Index(found.names, name="predictor"))

    def vip(self) -> pd.Series:
        """A PLS model's variable importance in projection."""
        found = self._call(Call(vip_of, *self._model))
        return pd.Series(found.values, pd.Index(found.names, name="predictor"), name="vip")

    def shapley(self, of: object = None, every_row: bool = True) -> pd.DataFrame:
        """Shapley values by the rows' numbers. With the columns "(others)" and "(base)", a row sums to its output.

        `attrs` holds `exact`, `references` and `scale`, which is "own", "log" or "log-odds".

        Parameters
        ----------
        of : the class to explain; by default the positive one
        every_row : False takes the sample of the training rows that the plots take
        """
        (problem, _recipe, pipeline), output = self._model, self._output(of)
        rows, found = self._call(Call(explain_rows, problem, pipeline, rows=problem.split.rows if every_row else None))
        output = (self._study.positive if pipeline.classes else 0) if output is None else output
        numbers = pd.Index(self._study.table.row_numbers()[problem.dataset.table_rows[rows]], name="row")
        values = np.column_stack(
            [found.values[:, :, output], found.rest[:, output], np.full(len(rows), found.base[output])]
        )
        names = [*(problem.dataset.predictors[index].name for index in found.predictors), "(others)", "(base)"]
        frame = pd.DataFrame(values, numbers, names)
        frame.attrs = {"exact": bool(found.exact), "references": found.references, "scale": found.scale.value}
        return frame

    def lime(self, row: int | Mapping[str, object], of: object = None, **options: Any) -> pd.DataFrame:
        """The important predictors for one row, with a linear model's `coefficient` for each `step`, or `importance`.

        `attrs` holds the model's `score`, the `simple_score` of the simple model, and its `r2`.

        Parameters
        ----------
        row : the number of a row of the table, counted from 1, or the predictors' values by name
        of : the class to explain; by default the predicted one
        **options : important (how many predictors), simple_model ("linear" or "tree"), locality ("global" or
            "local") and kernel_width
        """
        (problem, _recipe, pipeline), settings = self._model, complete(LIME_PARAMETERS, options)
        found, notes = self._call(
            Call(lime_of_typed, problem, pipeline, self._decision, self._texts(row), settings, self._output(of))
        )
        announce(notes)
        columns = {"coefficient": found.effects, "step": found.steps} if found.linear else {"importance": found.effects}
        names = pd.Index([problem.dataset.predictors[index].name for index in found.predictors], name="predictor")
        frame = pd.DataFrame(columns, names)
        frame.attrs = {"score": float(found.scores[found.output]), "simple_score": found.simple_score, "r2": found.r2}
        frame.attrs["notices"] = [*map(str, notes)]
        return frame

    def _texts(self, row: int | Mapping[str, object]) -> dict[str, str]:
        study, names = self._study, self._study.dataset.names
        if isinstance(row, Mapping | pd.Series):
            if lacking := [names[index] for index in self._model[2].preparation.used if names[index] not in row]:
                raise InputError("row-lacks", "The row has no value for “{name}”.", name=lacking[0])
            return {name: "" if pd.isna(row.get(name)) else str(row[name]) for name in names}
        place = place_of(study.table, number := whole_number("row", row, 1, study.table.last_number))
        if study.table.row_number(place) != number:
            raise InputError("row-left-out", "A step has left row {number} out.", number=number)
        return row_texts(study, place, "")

    def _output(self, of: object) -> int | None:
        classes = self._study.dataset.classes
        return None if of is None else classes.index(one_of("of", str(of), classes))

    def _coefficients(self) -> Coefficients:
        return self._call(Call(coefficients_of, *self._model, self._decision))

    def _call(self, call: Call[T]) -> T:
        return self._run(lambda activity: activity.call(Job(call, Urgency.NOW, shares_data=True)))
