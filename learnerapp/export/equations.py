"""What a readable model says: a linear model's coefficients and equation, or a tree's rules."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.messages import Message, listing, message
from learnerapp.common.progress import Progress, no_progress
from learnerapp.data.dataset import Dataset
from learnerapp.data.problem import Problem
from learnerapp.data.table import Table, show_value
from learnerapp.explain.coefficients import coefficients_of
from learnerapp.explain.factors import Level, Quantity, component_name, gappy_predictors, levels, spectra_of, symbol
from learnerapp.explain.fit_statistics import fit_statistics, variance_inflation
from learnerapp.explain.linear_equation import Equation, Meaning
from learnerapp.explain.original_units import Polynomial, in_original_units
from learnerapp.explain.tree_rules import TreeReader
from learnerapp.export.coefficients import coefficient_table, inflation_table, statistics_table
from learnerapp.export.definitions import Made, definitions, spectrum_definitions
from learnerapp.export.formulas import FormulaSheet, formula_sheet
from learnerapp.export.notation import as_latex, as_text, digits_needed
from learnerapp.learn.metrics.predictions import Decision
from learnerapp.learn.models.linear.model import Linear, no_products
from learnerapp.learn.models.svm.one_vs_one import OneVsOne
from learnerapp.learn.models.tree.model import Tree
from learnerapp.learn.pipeline import Pipeline
from learnerapp.learn.preprocessing.preparation import Preparation
from learnerapp.learn.recipe import Recipe
from learnerapp.plots.specs.conditions import is_linear, is_tree

_PRECISION = 1e-4
"""The written equation is off by at most this share of the response's range, or this much in a class's sum."""


@dataclass(frozen=True, eq=False)
class ModelDescription:
    """All of it is plain text, never markup. What does not apply is empty."""

    coefficients: Table | None = None
    text: str = ""
    latex: str = ""
    excel: FormulaSheet | None = None
    rules: str = ""
    notices: tuple[Message, ...] = ()
    statistics: Table | None = None
    inflation: Table | None = None


def can_describe(recipe: Recipe) -> bool:
    return is_linear(recipe) or is_tree(recipe)


def describe_model(
    problem: Problem,
    recipe: Recipe,
    pipeline: Pipeline,
    decision: Decision | None = None,
    progress: Progress = no_progress,
    made: Made | None = None,
) -> ModelDescription:
    """`pipeline` was fitted on the problem's split.rows. Without a `decision`, class 1 is the positive."""
    decision = decision or Decision(pipeline.classes, pipeline.probabilities, 1, None, recipe.costs)
    names = problem.dataset.names
    used = {problem.dataset.response.name, *(names[index] for index in pipeline.preparation.used.tolist())}
    made = {name: steps for name, steps in (made or {}).items() if name in used}
    if isinstance(pipeline.fitted, Tree):
        return _with_steps(_describe_tree(problem, pipeline, decision), made)
    if isinstance(pipeline.fitted, Linear | OneVsOne):
        return _with_steps(_describe_linear(problem, recipe, pipeline, decision, made), made)
    raise InputError("no-equation", "Only linear models have an equation, and only single trees have rules.")


def _with_steps(found: ModelDescription, made: Made) -> ModelDescription:
    if not made:
        return found
    steps = sorted({step for own in made.values() for step in own.items()})
    lines = [_("The columns are as these steps left them:"), *(text for _number, text in steps)]
    notice = message(
        "made-columns",
        "Steps made or changed these columns: {columns}. Put in their values as they are after those steps.",
        columns=listing(made, 20),
    )
    return replace(
        found,
        text=found.text and "\n".join([found.text, "", *lines]),
        latex=found.latex and "\n".join([*(f"% {line}" for line in lines), found.latex]),
        rules=found.rules and "\n".join([found.rules, "", *lines]),
        notices=(notice, *found.notices),
    )


def _describe_linear(
    problem: Problem, recipe: Recipe, pipeline: Pipeline, decision: Decision, made: Made
) -> ModelDescription:
    dataset = problem.dataset
    found = coefficients_of(problem, recipe, pipeline, decision)
    equation, polynomial = found.equation, found.equation.polynomial
    table = coefficient_table(problem, pipeline, found)
    notices = [*table.notices, *equation_notices(dataset, pipeline, equation)]
    try:
        excel = formula_sheet(equation, dataset, pipeline.seen, decision, made)
    except InputError as error:
        excel = None
        notices.append(error.message)
    names = {output: equation.names[output] for output in equation.shown}
    written = polynomial, names, digits_needed(polynomial, _PRECISION * equation.reach), equation.factor
    text = "\n\n".join([as_text(*written), *definitions(polynomial.used, pipeline.preparation, dataset)])
    statistics, inflation = (
        fit_statistics(problem, recipe, pipeline, found),
        variance_inflation(problem, recipe, pipeline),
    )
    return ModelDescription(
        table,
        text,
        as_latex(*written),
        excel,
        notices=tuple(notices),
        statistics=statistics_table(statistics) if statistics else None,
        inflation=inflation_table(inflation) if inflation else None,
    )


def _describe_tree(problem: Problem, pipeline: Pipeline, decision: Decision) -> ModelDescription:
    dataset, preparation = problem.dataset, pipeline.preparation
    reader = TreeReader(dataset, pipeline, decision)
    conditional = _("If {conditions}, then {response} = {answer}; n = {rows}")
    unconditional = _("Always {response} = {answer}; n = {rows}")
    joint, response = f" {_('and')} ", symbol(dataset.response.name)
    rules = "\n".join(
        (conditional if path else unconditional).format(
            conditions=joint.join(map(str, path)),
            response=response,
            answer=reader.answer(leaf),
            rows=reader.tree.rows[leaf],
        )
        for leaf, path in reader.leaves()
    )
    tested = [column for column in np.unique(reader.tree.columns).tolist() if 0 <= column < preparation.numeric_width]
    if preparation.mixed and tested:
        table = (np.arange(-1, len(preparation.source))[:, None] == tested).astype(np.float64)
        polynomial = in_original_units(preparation, dataset.predictors, table, no_products())
        names = dict(enumerate(map(component_name, tested)))
        components = as_text(polynomial, names, digits_needed(polynomial, _PRECISION))
        rules = "\n\n".join([rules, components, *definitions(polynomial.used, preparation, dataset)])
    elif tested:
        rules = "\n\n".join([rules, *spectrum_definitions(preparation, dataset)])
    return ModelDescription(rules=rules, notices=tuple(_preparation_notices(preparation)))


def equation_notices(dataset: Dataset, pipeline: Pipeline, equation: Equation) -> list[Message]:
    """What a reader needs in order to use it."""
    notices = [*_term_notices(dataset, pipeline, equation.polynomial)]
    if isinstance(pipeline.fitted, Linear) and (strength := pipeline.fitted.chosen_lambda):
        notices.append(message("chosen-lambda", "Cross-validation chose lambda = {value}.", value=strength))
    if equation.factor:
        notices.append(
            message(
                "log-coefficients",
                "The coefficients are those of ln({name}): one unit more of a term multiplies the prediction by "
                "exp(coefficient). The factor {factor} corrects the bias of transforming back.",
                name=dataset.response.name,
                factor=equation.factor,
            )
        )
    if equation.meaning is Meaning.CONTESTS:
        notices.append(
            message(
                "margins",
                "A positive margin favors the class named first. The class that falls least short of a margin of 1 "
                "over all its pairs is predicted.",
            )
        )
    return notices


def _term_notices(dataset: Dataset, pipeline: Pipeline, polynomial: Polynomial) -> Iterator[Message]:
    used = {polynomial.factors[index].predictor for term in polynomial.terms for index in term}
    every_level = [level for level in levels(pipeline.preparation, dataset.predictors) if not level.encoding.of_number]
    if references := [level.name for level in every_level if level.slot == 0 and level.predictor in used]:
        yield message(
            "reference-levels",
            "Each category’s coefficients are differences from its reference level: {levels}.",
            levels=listing(references, 20),
        )
    preparation, names = pipeline.preparation, dataset.names
    # A channel without a term of its own still has a part in correcting the others.
    channels = {int(index) for own in spectra_of(preparation) for index in preparation.numeric[own.start : own.stop]}
    if idle := [names[index] for index in preparation.used.tolist() if index not in used and index not in channels]:
        yield message("idle-predictors", "These have no part in the equation: {columns}.", columns=listing(idle, 20))
    gappy = used & gappy_predictors(dataset)
    fills = {
        f"{factor.variable.name} = {_filling(factor)}": True
        for factor in polynomial.factors
        if factor.predictor in gappy
        and not (factor.encoding.marks_gaps if isinstance(factor, Level) else np.isnan(factor.fill))
    }
    if fills:
        yield message("equation-fills", "Gaps count as: {values}.", values=listing(fills, 20))
    yield from _preparation_notices(preparation)


def _preparation_notices(preparation: Preparation) -> Iterator[Message]:
    if preparation.linear_form().gaps_vary:
        yield message(
            "gaps-from-neighbors",
            "This holds for rows with no missing number. The app fills a gap from the most similar training rows, "
            "which cannot be written out; an Excel formula gives #N/A there.",
        )
    if spectra_of(preparation):
        yield message(
            "corrected-channels", "The spectrum's channels appear as they are after its correction, not as measured."
        )


def _filling(factor: Quantity | Level) -> str:
    if isinstance(factor, Level):
        return Level(factor.predictor, factor.variable, factor.encoding, factor.encoding.gap_slot).label
    return show_value(factor.fill, factor.variable.kind, ())
