"""How well the models predict: in words, side by side, and in full for one."""

import math
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.parameters import Settings
from learnerapp.data.splits.split import Method
from learnerapp.export.reports.catalogue import compares_models
from learnerapp.export.reports.document import Block, Grid, Paragraph, Procedure
from learnerapp.export.reports.estimates import NO_VALUE, abbreviations, estimate, in_prose, score_text, undefined_note
from learnerapp.export.reports.methods.statistics import interval_sentences
from learnerapp.export.reports.tables import (
    check_length,
    model_names,
    set_heading,
    set_label,
    set_phrase,
    the_model,
    validation_name,
)
from learnerapp.export.reports.wording import (
    clauses,
    fill,
    in_sentence,
    is_chinese,
    number,
    p_value,
    prose,
    series,
)
from learnerapp.learn.metrics.base import Metric
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.learn.metrics.formulas import relative_errors
from learnerapp.learn.metrics.intervals import Limits
from learnerapp.learn.metrics.predictions import Evaluation
from learnerapp.learn.metrics.tally import distinct
from learnerapp.study.intervals import score_intervals
from learnerapp.study.metric_choice import metric_name, reported_metrics
from learnerapp.study.pairs import evaluation_on
from learnerapp.study.results_table import describe_settings, marked_name, measures, own_threshold, ranked
from learnerapp.study.scorecard import class_grid
from learnerapp.study.sets import VALIDATION, RowSet
from learnerapp.study.standing import standing
from learnerapp.study.study import Card, Study
from learnerapp.study.verdicts import best_of_all

_COMPARED_BY = 3
_DOMINANT = 0.25


def summary(study: Study, card: Card) -> Iterator[Block]:
    metrics = [m for m in _leading(study, 2) if not math.isnan(card.score(m.id))] or [study.metric]
    yield _intervals(study, card)
    name, sentences = the_model(study, card), list[str]()
    for each, evaluation in _scored_sets(study, card):
        values, limits = _scores(study, card, metrics, evaluation)
        scores = (
            fill(
                _("the {metric} was {score}"),
                metric=in_sentence(metric_name(study, metric)),
                score=in_prose(study, metric, values[metric.id], limits[metric.id]),
            )
            for metric in metrics
        )
        text = _("{where}, {scores}.") if sentences else _("{where}, {scores} for {model}.")
        listed = "，".join(scores) if is_chinese() else series(scores)
        sentences.append(fill(text, where=set_phrase(study, each), model=name, scores=listed))
    best = study.best()
    if best and best.number == card.number and compares_models(study) and (corrected := best_of_all(study)):
        text = _(
            "After correction for the optimism of choosing among all the models tried, the expected {metric} "
            "was {score}."
        )
        score = in_prose(study, study.metric, corrected.values[study.metric.id], (corrected.low, corrected.high))
        sentences.append(fill(text, metric=in_sentence(metric_name(study, study.metric)), score=score))
        yield Procedure(
            _(
                "The optimism of selecting the best model was estimated by bootstrap bias correction of the held-out "
                "predictions (Tsamardinos et al., 2018)."
            ),
            "comparisons",
        )
    yield Paragraph(prose(sentences))


def performance(study: Study, card: Card) -> Iterator[Block]:
    sets = _scored_sets(study, card)
    metrics = reported_metrics(study, card)
    columns = [[_("Metric"), *(metric_name(study, metric) for metric in metrics)]]
    for each, evaluation in sets:
        values, limits = _scores(study, card, metrics, evaluation)
        assert card.result is not None
        count = distinct((evaluation or card.result.validation).predictions.rows)
        heading = f"{set_heading(each) if evaluation else validation_name(study)}\n(n = {count:,})"
        columns.append([heading, *(estimate(study, m, values[m.id], limits[m.id]) for m in metrics)])
    notes = [_("Values in parentheses are 95% confidence intervals.")]
    if len(study.dataset.classes) == 2:
        notes.append(fill(_("The positive class was “{name}”."), name=study.dataset.classes[study.positive]))
        decision = study.decision(card)
        if decision.threshold is not None or (decision.probabilities and decision.costs is None):
            threshold = number(0.5 if decision.threshold is None else decision.threshold)
            notes.append(fill(_("The decision threshold was {threshold}."), threshold=threshold))
    elif study.dataset.classes:
        notes.append(_("Metrics that are defined for one class were averaged over the classes."))
    if card.search and card.search.corrected:
        notes.append(_("Validation values are corrected for the hyperparameter search."))
    if any(metric.id == "calibration_slope" for metric in metrics):
        notes.append(
            _(
                "The calibration slope was that of a logistic regression of the outcome on the logit of the predicted "
                "probability, and the calibration intercept was estimated with the slope fixed at 1."
            )
        )
    if any(metric.id == "mape" for metric in metrics):
        notes += _dominated_mape(study, card)
    caption = fill(_("Performance of {model}"), model=the_model(study, card))
    rows = list(zip(*columns, strict=True))
    yield Grid(rows, caption=caption, note=prose([*notes, undefined_note(rows), abbreviations(metrics)]))
    yield _intervals(study, card)


def _dominated_mape(study: Study, card: Card) -> Iterator[str]:
    """A true value near 0 can outweigh all the others, and the interval is then rightly very wide."""
    assert card.result is not None
    for each, evaluation in _scored_sets(study, card):
        predictions = (evaluation or card.result.validation).predictions
        with np.errstate(all="ignore"):
            errors = np.bincount(predictions.units, relative_errors(predictions))
            share = errors.max() / errors.sum()
        if share > max(_DOMINANT, 5 / distinct(predictions.units)):
            text = _("{where}, just {count} of the observations gave {share} of the MAPE, which widens its interval.")
            count = distinct(predictions.rows[predictions.units == errors.argmax()])
            yield fill(text, where=set_phrase(study, each), count=count, share=f"{share:.0%}")


def comparison(study: Study, card: Card, chosen: Settings) -> Iterator[Block]:
    """`chosen` has the ids of columns of the results table, which take the place of the usual ones."""
    cards, main, names = [each for each in ranked(study) if each.result], study.metric, model_names(study)
    check_length(len(cards))
    best = study.best()
    assert best is not None
    yield _intervals(study, card)
    label = metric_name(study, main)
    columns = [
        [_("Model"), *(marked_name(each, names[each.number]) for each in cards)],
        [
            fill(_("{metric} (95% CI)"), metric=label),
            *(estimate(study, main, c.score(main.id), score_intervals(study, c, [main])[main.id]) for c in cards),
        ],
    ]
    others = [] if chosen else _leading(study, _COMPARED_BY)[1:]
    for metric in others:
        values = (score_text(study, metric, each.score(metric.id)) for each in cards)
        columns.append([metric_name(study, metric), *values])
    for measure in (each for each in measures(study) if each.id in chosen and each.id != main.id):
        columns.append([measure.label, *(measure.text(each) or NO_VALUE for each in cards)])
    notes = [fill(_("Models are ordered by {metric}; the one reported is in bold."), metric=in_sentence(label))]
    if any(own_threshold(each) is not None for each in cards):
        notes.append(
            _(
                "A threshold beside a name is that model's own decision threshold; models without one use the default. "
                "It changes metrics such as accuracy and sensitivity, but not the AUC."
            )
        )
    if study.problem.split.method is not Method.RESUBSTITUTION and len(cards) > 1:
        against = standing(study).against_best
        columns.insert(2, [_("p-value"), *(NO_VALUE if c is best else p_value(against[c.number]) for c in cards)])
        text = _("The p-values compare each {metric} with that of {model}, and are adjusted for multiple comparisons.")
        notes.append(fill(text, model=the_model(study, best), metric=in_sentence(label)))
        text = _(
            "Each model was compared with the best in {metric} by a two-sided paired permutation test of the held-out "
            "predictions, with adjustment for all pairwise comparisons by the maximum statistic (Westfall and Young, "
            "1993)."
        )
        overlap = _(
            "In that test, the variance of each difference was doubled to allow for overlapping training folds."
        )
        said = [fill(text, metric=in_sentence(label)), overlap if study.problem.split.folds > 1 else ""]
        yield Procedure(prose(said), "comparisons")
    for tested in () if chosen else study.test_sets:
        if sum(tested.id in each.tests for each in cards) > 1:
            scores = (each.tests[tested.id].values[main.id] if tested.id in each.tests else math.nan for each in cards)
            heading = fill(_("{name} ({details})"), name=label, details=set_label(tested))
            columns.append([heading, *(score_text(study, main, score) for score in scores)])
    if any(each.search for each in cards):
        notes.append(_("The values of tuned models are corrected for their searches."))
    rivals = [each for each in cards if each.number != card.number]
    if changed := [(names[each.number], text) for each in rivals if (text := _own_settings(each, card))]:
        listed = clauses(fill(_("{name} ({details})"), name=name, details=text) for name, text in changed)
        notes.append(fill(_("Other models' changed settings: {settings}."), settings=listed))
    caption = fill(_("Comparison of the models ({scheme})"), scheme=in_sentence(validation_name(study)))
    marked = 1 + [each.number for each in cards].index(card.number)
    note = prose([*notes, abbreviations([main, *others])])
    yield Grid(list(zip(*columns, strict=True)), marked=marked, caption=caption, note=note)


def overview(chosen: Sequence[tuple[Study, Card | None]]) -> Grid:
    """Of several responses, with the leading metrics of each one's model."""
    tests = {each.id: set_heading(each) for study, card in chosen if card for each, _scored in study.tests_of(card)}
    rows = [[_("Response"), _("Model"), _("Metric"), validation_name(chosen[0][0]), *tests.values()]]
    for study, card in chosen:
        lead = [study.dataset.response.label, model_names(study)[card.number] if card else _("no trained model")]
        if card is None:
            rows.append([*lead, *[""] * (2 + len(tests))])
            continue
        for metric in _leading(study, 2):
            cells = {}
            for each, evaluation in _scored_sets(study, card):
                values, limits = _scores(study, card, [metric], evaluation)
                cells[each.id] = estimate(study, metric, values[metric.id], limits[metric.id])
            rows.append([*lead, metric_name(study, metric), *(cells.get(id, "") for id in (VALIDATION, *tests))])
            lead = ["", ""]
    note = _("Values in parentheses are 95% confidence intervals.")
    return Grid(rows, 3, caption=_("The model of each response, and its performance"), note=note)


def classes(study: Study, card: Card, options: Settings) -> Iterator[Block]:
    shown = study.row_set(str(options.get("set", VALIDATION)))
    evaluation_on(study, card, shown.id)
    check_length(len(study.dataset.classes))
    rows = [[cell.text for cell in row] for row in class_grid(study, card, shown.id)]
    caption = fill(
        _("Performance of {model} for each class against the rest ({scheme})"),
        model=the_model(study, card),
        scheme=in_sentence(validation_name(study)) if shown.id == VALIDATION else set_label(shown),
    )
    flattering = card.search and shown.id == VALIDATION
    yield Grid(rows, caption=caption, note=_("These values are not corrected for the search.") if flattering else "")


def _intervals(study: Study, card: Card) -> Procedure:
    return Procedure(prose(interval_sentences(study, card, reported_metrics(study, card))), "scores")


def _own_settings(card: Card, reported: Card) -> str:
    """The Methods state the reported model's preparation, so another's is given only where it differs."""
    recipe = card.recipe
    if recipe.preparation_key != reported.recipe.preparation_key:
        return describe_settings(recipe) or _("default preprocessing")
    changed = (p for p in recipe.preset.parameters if p.applies(recipe.settings) and recipe.settings[p.id] != p.default)
    return clauses(fill(_("{name}: {value}"), name=p.text, value=p.show(recipe.settings[p.id])) for p in changed)


def _leading(study: Study, count: int) -> list[Metric]:
    """The session's metric, and then those that readers look for first."""
    ids = ("auc", "accuracy", "f1") if study.dataset.classes else ("r2", "rmse", "mae")
    return [*dict.fromkeys([study.metric, *(find_metric(study.task, id) for id in ids)])][:count]


def _scored_sets(study: Study, card: Card) -> list[tuple[RowSet, Evaluation | None]]:
    """None stands for validation, whose scores may be corrected."""
    return [(study.sets[0], None), *study.tests_of(card)]


def _scores(
    study: Study, card: Card, metrics: list[Metric], evaluation: Evaluation | None
) -> tuple[Mapping[str, float], dict[str, Limits]]:
    return evaluation.values if evaluation else card.scores, score_intervals(study, card, metrics, evaluation)
