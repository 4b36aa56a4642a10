"""Permutation importance as sorted bars."""

from dataclasses import replace

import numpy as np

from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Parameter, Settings, complete
from learnerapp.data.splits.split import Method
from learnerapp.explain.importance import Importance, Shuffling, importance_on_test, validation_importance
from learnerapp.explain.refitting import refit_count
from learnerapp.jobs.job import Call, job_progress
from learnerapp.learn.metrics.catalogue import find_metric
from learnerapp.plots.specs.base import Drawing, Request, View
from learnerapp.plots.specs.explaining import SHOWN, THOROUGH, sample_note, top_note
from learnerapp.plots.specs.marks import Axis, Bars, Chart
from learnerapp.plots.specs.sources import metric_option, rows_name, sentences, set_choices, trained_card, tuning_note
from learnerapp.study.metric_choice import metric_name
from learnerapp.study.sets import VALIDATION


def _options(view: View) -> tuple[Parameter, ...]:
    help, choices = N_("The held-out rows that are shuffled."), set_choices(view.study.sets)
    rows = Parameter("rows", N_("Data set"), help, "choice", VALIDATION, choices=choices)
    return metric_option(view), *([rows] if view.study.has_test_rows else []), SHOWN, THOROUGH


def _request(view: View) -> Request:
    card, study = trained_card(view), view.study
    options: Settings = complete(_options(view), view.options)
    shuffling = Shuffling(options["metric"], options["thorough"])
    arguments = (card.recipe, study.decision(card), shuffling)
    shuffled = study.row_set(options.get("rows", VALIDATION))
    if shuffled.id == VALIDATION:
        call = Call(validation_importance, study.problem, *arguments, job_progress)
        return Request((shuffling,), call, refit_count(study.problem.split))
    file = shuffled.source if shuffled.file else None
    call = Call(importance_on_test, study.problem, *arguments, card.fitted, file, job_progress)
    return Request((shuffling, file), call, card.fitted is None)


def _build(view: View) -> Chart:
    options: Settings = complete(_options(view), view.options)
    importance: Importance = view.analysis
    metric, every = find_metric(view.study.task, options["metric"]), view.study.dataset.names
    means, spread = importance.losses.mean(axis=1), importance.losses.std(axis=1, ddof=1)
    # Gains and losses that cancel leave a rounding error, which would be shown as such as -1e-17.
    means[np.abs(means) < 1e-14 * abs(importance.unshuffled)] = 0
    order = np.argsort(-means, kind="stable")[: options["shown"]]
    means, spread, names = means[order], spread[order], tuple(every[index] for index in order)
    places = np.arange(len(order), dtype=np.float64)
    label = _("Fall in {metric} when shuffled") if metric.higher_is_better else _("Rise in {metric} when shuffled")

    shown = replace(view, set_id=options.get("rows", VALIDATION))
    rows, caution = rows_name(shown), tuning_note(shown)
    if not shown.on_test and view.study.problem.split.method is Method.RESUBSTITUTION:
        rows, caution = _("Training data"), _("No rows were held out, so noise that the model memorized counts too.")
    hidden = _("No predictor matters on its own: either others stand in for it, or the model has learned nothing.")
    basis = _("Unshuffled: {value}. Whiskers span one standard deviation across {count} shuffles.")
    return Chart(
        _("Permutation importance"),
        Axis(label.format(metric=metric_name(view.study, metric)), percent=metric.style == "percent"),
        Axis(_("Predictor"), reversed=True, categories=names),
        (Bars(places, means, horizontal=True, low=means - spread, high=means + spread, keys=names),),
        f"{trained_card(view).title} · {rows}",
        sentences(
            basis.format(value=metric.show(importance.unshuffled), count=importance.losses.shape[1]),
            sample_note(importance.rows, importance.of_rows),
            top_note(len(names), len(every)),
            caution,
        ),
        advice=hidden if (means <= spread).all() else "",
    )


IMPORTANCE = Drawing(_build, options=_options, request=_request)
