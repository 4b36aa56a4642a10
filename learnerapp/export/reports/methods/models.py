"""The models that were compared, their searches, and the one that is reported."""

from collections.abc import Iterator
from dataclasses import replace

from learnerapp.common.i18n import _
from learnerapp.common.parameters import find_parameter
from learnerapp.data.splits.split import Method
from learnerapp.export.reports.methods.descriptions import DESCRIBED_SETTINGS, describe
from learnerapp.export.reports.tables import automatic_spans, model_names, searched_values, setting_value, the_model
from learnerapp.export.reports.wording import clauses, fill, in_sentence, number, series, settings_list
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.learn.models.catalogue import BASELINE
from learnerapp.learn.search import Search, Strategy
from learnerapp.study.automatic import length_scale_notes
from learnerapp.study.latest_fit import includes_test_rows
from learnerapp.study.metric_choice import metric_name
from learnerapp.study.study import Card, Study
from learnerapp.study.thresholds import describe_threshold

_MOST_NAMED, _MOST_SEARCHES, _MOST_COSTS = 8, 5, 12


def sentences(study: Study, card: Card) -> Iterator[str]:
    yield from _candidates(study)
    if not card.recipe.is_blend and (blend := next((each for each in study.trained if each.recipe.is_blend), None)):
        text = _("{model} is a weighted average of models chosen by greedy ensemble selection (Caruana et al., 2004).")
        yield fill(text, model=model_names(study)[blend.number])
    tuned = [each for each in study.trained if each.search and each.search.best is not None]
    stated = sorted(tuned, key=lambda each: each.number != card.origin)[:_MOST_SEARCHES]
    for each in (each for each in tuned if each in stated):
        assert each.search is not None
        yield from _search(study, each.search)
    if len(stated) < len(tuned):
        yield fill(_("Further searches were run as well ({count} in all)."), count=len(tuned))
    best, metric = study.best(), in_sentence(metric_name(study, study.metric))
    if len(study.trained) > 1 and best and best.number == card.number:
        text = (
            _("The best apparent {metric} was that of {model}, which was selected.")
            if study.problem.split.method is Method.RESUBSTITUTION
            else _("The best validation {metric} was that of {model}, which was selected.")
        )
    else:
        text = _("Results are reported for {model}.")
    yield fill(text, model=the_model(study, card), metric=metric)
    yield describe(study, card)
    yield from _hyperparameters(study, card)
    yield from length_scale_notes(study, card, 50)
    yield from _decision(study, card)


def _candidates(study: Study) -> Iterator[str]:
    cards = [card for card in study.trained if card.recipe.preset_id != BASELINE]
    if len(cards) < 2:
        return
    if len(cards) <= _MOST_NAMED:
        names = model_names(study)
        text, listed = _("The models compared were {names}."), [names[card.number] for card in cards]
    else:
        text = _("In all, {count} models were compared, from these families: {names}.")
        listed = [
            in_sentence(_(name), titled=True)
            for name in dict.fromkeys(card.recipe.preset.family.name for card in cards)
        ]
    yield fill(text, count=len(cards), names=series(listed))
    if len(cards) < len(study.trained):
        yield _("A baseline that ignores the predictors served as a reference.")


def _search(study: Study, search: Search) -> Iterator[str]:
    strategies = {
        Strategy.GRID: _("a grid search"),
        Strategy.RANDOM: _("a random search"),
        Strategy.BAYES: _("a Bayesian search"),
    }
    ranges = (
        fill(
            _("{name} ({details})"),
            name=in_sentence(find_parameter(search.base.parameters, axis.parameter).text),
            details=searched_values(search, axis),
        )
        for axis in search.plan.axes
    )
    yield fill(
        _("The {model} model was tuned for {metric} by {strategy} of {count} configurations, varying the {ranges}."),
        strategy=strategies[search.plan.strategy],
        model=_(search.base.preset.name),
        metric=in_sentence(metric_name(study, find_metric(study.task, search.plan.metric))),
        count=len(search.trials),
        ranges=series(ranges),
    )
    if not search.complete:
        yield _("That search was stopped before it had finished.")
    if search.in_vain:
        yield _("Tuning did not improve on the settings that it started from.")


def _hyperparameters(study: Study, card: Card) -> Iterator[str]:
    # The fit that was scored on the test sets, rather than a later one that learned from them.
    card = replace(card, final=None) if includes_test_rows(study, card) else card
    settings, automatic = card.recipe.settings, automatic_spans(study, card)
    described = DESCRIBED_SETTINGS.get(card.recipe.preset_id, ())
    own = [p for p in card.recipe.preset.parameters if p.applies(settings) and p.id not in described]
    fixed = [(p.text, setting_value(p, settings[p.id])) for p in own if settings[p.id] is not None]
    if len(fixed) == 1:
        yield fill(_("The {name} was set to {value}."), name=in_sentence(fixed[0][0]), value=fixed[0][1])
    elif fixed:
        yield fill(_("Its hyperparameters were as follows: {settings}."), settings=settings_list(fixed))
    if card.recipe.preset_id == "pls" and "components" in automatic:
        # Readers would take "automatically" to mean by cross-validation.
        yield fill(_("The number of components was left at its default of {count}."), count=automatic["components"])
    elif chosen := [(p.text, automatic[p.id]) for p in own if p.id in automatic]:
        text = (
            _("Each fit set the {names} automatically, which gave {values} on the full training set.")
            if card.final or card.fitted
            else _("Each fit set the {names} automatically, which gave {values}.")
        )
        names, values = zip(*chosen, strict=True)
        yield fill(text, names=series(map(in_sentence, names)), values=series(values))


def _decision(study: Study, card: Card) -> Iterator[str]:
    classes, costs, recipe = study.dataset.classes, card.recipe.costs, card.recipe
    if not classes:
        return
    if costs is not None:
        text = _("{cost} for classifying “{truth}” as “{guess}”")
        unusual = [
            fill(text, cost=number(costs[i, j], 6), truth=truth, guess=guess)
            for i, truth in enumerate(classes)
            for j, guess in enumerate(classes)
            if costs[i, j] != (i != j)
        ]
        if len(unusual) > _MOST_COSTS:
            yield _("Unequal misclassification costs were specified.")
        elif unusual:
            yield fill(_("The cost was {costs}; any other misclassification cost 1."), costs=clauses(unusual))
        if not recipe.probabilities:
            yield _("The costs entered training as class weights.")
    score = _("predicted probability") if recipe.probabilities else _("score")
    if (decision := study.decision(card)).rule:
        yield describe_threshold(study, card)
    elif decision.threshold is not None:
        text = _("An observation was classified as “{name}” if its {score} was at least {threshold}.")
        yield fill(text, name=classes[study.positive], score=score, threshold=number(decision.threshold))
    elif costs is not None and recipe.probabilities:
        yield _("Each observation was assigned to the class with the lowest expected cost.")
    else:
        yield fill(_("Each observation was assigned to the class with the highest {score}."), score=score)
