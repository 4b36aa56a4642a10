"""What the reported model is: its settings, its search and its rules."""

from collections.abc import Iterator

from learnerapp.common.i18n import _
from learnerapp.export.definitions import made_columns
from learnerapp.export.equations import ModelDescription, describe_model
from learnerapp.export.reports.document import Block, Grid, Items, Paragraph
from learnerapp.export.reports.estimates import score_text
from learnerapp.export.reports.tables import (
    automatic_spans,
    check_length,
    searched_values,
    setting_value,
    table_grid,
    the_model,
)
from learnerapp.export.reports.wording import fill, prose, series
from learnerapp.study.latest_fit import latest_pipeline
from learnerapp.study.members import member_grid, member_results
from learnerapp.study.results_table import describe_settings
from learnerapp.study.search_summary import trials_table
from learnerapp.study.study import Card, Study


def settings(study: Study, card: Card) -> Iterator[Block]:
    values, automatic, search = card.recipe.settings, automatic_spans(study, card), card.search
    ranges = {axis.parameter: searched_values(search, axis) for axis in search.plan.axes} if search else {}
    rows = [[_("Setting"), _("Values searched"), _("Value used")]]
    for parameter in card.recipe.parameters:
        if parameter.id in ranges or (parameter in card.recipe.preset.parameters and parameter.applies(values)):
            used = setting_value(parameter, values[parameter.id]) if parameter.applies(values) else "–"
            used = _("{value} (auto)").format(value=automatic[parameter.id]) if parameter.id in automatic else used
            rows.append([parameter.text, ranges.get(parameter.id, "–"), used])
    rows = rows if ranges else [[name, used] for name, _searched, used in rows]
    yield Grid(rows, len(rows[0]), caption=fill(_("Hyperparameters of {model}"), model=the_model(study, card)))


def members(study: Study, card: Card) -> Iterator[Block]:
    headings, metric = [cell.text for cell in member_grid(study, card)[0][1:]], study.metric
    rows = [
        [
            _(own.recipe.preset.name),
            describe_settings(own.recipe) or "–",
            f"{own.weight:.0%}",
            score_text(study, metric, metric.compute(own.alone)),
        ]
        for own in member_results(card)
    ]
    yield Grid(
        [[_("Member"), _("Settings"), *headings], *rows],
        2,
        caption=fill(_("Members of {model}"), model=the_model(study, card)),
        note=_("Settings that are not listed had their default values. The scores are those of validation."),
    )


def trials(study: Study, card: Card) -> Iterator[Block]:
    assert card.search is not None
    caption = fill(_("Configurations tried for {model}"), model=the_model(study, card))
    yield table_grid(trials_table(card.search), caption, _("These values are not corrected for the search."), 0)


def rules(study: Study, card: Card) -> Iterator[Block]:
    listed, _gap, definitions = description(study, card).rules.partition("\n\n")
    check_length(len(listed.splitlines()))
    text = _("The rules of {model} are listed below, where n is the number of training observations.")
    yield Paragraph(prose([fill(text, model=the_model(study, card)), fitted_on(study)]))
    yield Items(listed.splitlines())
    yield from (Paragraph(" ".join(text.split()), minor=True) for text in definitions.split("\n\n") if text)


def description(study: Study, card: Card) -> ModelDescription:
    arguments = study.problem, card.recipe, latest_pipeline(card), study.decision(card)
    return describe_model(*arguments, made=made_columns(study.steps))


def fitted_on(study: Study) -> str:
    return fill(
        _("The model was fitted on all {rows} training observations."), rows=f"{len(study.problem.split.rows):,}"
    )


def prepared_columns(study: Study, card: Card) -> str:
    """Whoever uses the model must know which columns are not the original table's."""
    dataset, made = study.dataset, made_columns(study.steps)
    used = [dataset.response, *(dataset.predictors[index] for index in latest_pipeline(card).preparation.used)]
    names = [variable.label for variable in used if variable.name in made]
    text = _("The values of {names} are those after the preparation that the Methods describe.")
    return fill(text, names=series(names)) if names else ""
