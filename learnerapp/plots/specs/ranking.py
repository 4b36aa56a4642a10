"""Predictors' scores as sorted bars, by one ranking method or by several side by side."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Choice, Parameter, Settings, complete, still_valid
from learnerapp.common.progress import Progress
from learnerapp.common.types import FloatArray
from learnerapp.data.building import text_column
from learnerapp.data.dataset import Dataset
from learnerapp.data.problem import Problem
from learnerapp.data.table import Column, Kind, Table
from learnerapp.jobs.job import Call, job_progress
from learnerapp.learn.preprocessing.screening import corrections_of
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.ranking.catalogue import DEFAULT_METHOD, find_ranker, rankers
from learnerapp.learn.ranking.figures import MINUS_LOG_P, ranking_figures
from learnerapp.learn.validation import rank_without_test_rows
from learnerapp.plots.specs.base import Drawing, Request, View
from learnerapp.plots.specs.conditions import has_spectrum
from learnerapp.plots.specs.marks import Axis, Bars, Chart, Line, Mark, Points
from learnerapp.plots.specs.wavelengths import correction_name, spectrum_options, wavelengths_of
from learnerapp.study.rankings import known_ranking
from learnerapp.study.study import Study

_USUAL_COUNT = 20
BARS = Parameter("bars", N_("Bars to show"), N_("How many bars to show."), "integer", _USUAL_COUNT, 1, 1e6)
BY_WAVELENGTH = Parameter(
    "by_wavelength", N_("Against wavelength"), N_("Shows the score of every channel of the spectrum."), "switch", True
)


def wavelength_options(study: Study) -> tuple[Parameter, ...]:
    return (BY_WAVELENGTH, *spectrum_options(study.dataset)) if has_spectrum(study) else ()


def ranking_spectrum(
    dataset: Dataset, rankings: Sequence[Ranking], first_channel: object = None, kept: Collection[str] = ()
) -> Chart:
    """The scores of one spectrum's channels, with the `kept` ones marked. A vertex picks its predictor's name."""
    along, several = wavelengths_of(dataset, {"spectrum": first_channel}), len(rankings) > 1
    methods = [_(find_ranker(dataset.task, ranking.method).name) for ranking in rankings]
    names = np.insert(np.array(dataset.names)[along.channels.predictors], along.cuts, "")
    scores = [along.of(each.scores / ((np.abs(each.scores).max() or 1) if several else 1)) for each in rankings]
    marks: list[Mark] = [
        Line(along.x, own, methods[color] if several else "", color, keys=tuple(names.tolist()))
        for color, own in enumerate(scores)
    ]
    if (own := np.isin(names, list(kept))).any():
        marks.append(Points(along.x[own], scores[0][own], _("Kept"), len(marks), keys=tuple(names[own].tolist())))
    subtitle = _subtitle(rankings[0], "" if several else methods[0])
    return Chart(_("Feature ranking"), along.axis, _score_axis(dataset, rankings), tuple(marks), subtitle)


def _score_axis(dataset: Dataset, rankings: Sequence[Ranking]) -> Axis:
    if len(rankings) > 1:
        return Axis(_("Score relative to the method's highest"))
    return Axis(
        MINUS_LOG_P.replace("-", "−")
        if find_ranker(dataset.task, rankings[0].method).statistic
        else _("Importance score")
    )


def _subtitle(ranking: Ranking, method: str) -> str:
    log = _("Log of the response") if ranking.corrections.get("log_response") else ""
    return " · ".join(filter(None, (method, correction_name(ranking.corrections), log)))


def ranking_chart(
    dataset: Dataset,
    rankings: Sequence[Ranking],
    first: int = 0,
    count: int = _USUAL_COUNT,
    kept: Collection[str] | None = None,
    fold_shares: FloatArray | None = None,
) -> Chart:
    """`count` predictors from place `first` of the first ranking. A bar picks its predictor's name.

    Those not named in `kept` are pale. `fold_shares` gives, for each predictor, the share of folds that used it.
    """
    if not rankings:
        raise InputError("chart-needs-ranking", "Rank the predictors to see this plot.")
    every, several = dataset.names, len(rankings) > 1
    first = min(first, len(every) - 1)
    shown = rankings[0].order[first : first + count]
    names = tuple(every[index] for index in shown)
    methods = [_(find_ranker(dataset.task, ranking.method).name) for ranking in rankings]
    faded = None if kept is None else ~np.isin(names, list(kept))
    usage = [""] * len(shown)
    if fold_shares is not None:
        usage = [_("Kept in {share} of folds").format(share=f"{share:.0%}") for share in fold_shares[shown]]

    bars = []
    for color, (ranking, method) in enumerate(zip(rankings, methods, strict=True)):
        scores, ranks = ranking.scores[shown], np.argsort(ranking.order)[shown] + 1
        decimals = 1 if np.abs(ranking.scores).max() >= 10 else 3
        text = _("Rank {rank}, score {score}")
        labels = tuple(
            f"{text.format(rank=rank, score=f'{score:.4g}')}\n{use}".strip()
            for rank, score, use in zip(ranks.tolist(), scores.tolist(), usage, strict=True)
        )
        bars.append(
            Bars(
                np.arange(len(shown), dtype=np.float64),
                scores / (np.abs(ranking.scores).max() or 1) if several else scores,
                method if several else "",
                color,
                horizontal=True,
                faded=faded,
                keys=names,
                labels=labels,
                captions=() if several else tuple(f"{score:z.{decimals}f}" for score in scores.tolist()),
            )
        )
    part = _("Ranks {first} to {last} of {count}.").format(first=first + 1, last=first + len(shown), count=len(every))
    pale = _("Pale bars are not kept.") if faded is not None and faded.any() else ""
    return Chart(
        _("Feature ranking"),
        _score_axis(dataset, rankings),
        Axis(_("Predictor"), reversed=True, categories=names),
        tuple(bars),
        _subtitle(rankings[0], _("Sorted by {method}").format(method=methods[0]) if several else methods[0]),
        part if len(shown) < len(every) else "",
        advice=pale,
    )


def ranking_table(dataset: Dataset, rankings: Sequence[Ranking], fold_shares: FloatArray | None = None) -> Table:
    """Every predictor, in the order of the first ranking."""
    order, names = rankings[0].order, dataset.names
    columns = [text_column(_("Predictor"), [names[index] for index in order])]
    for ranking in rankings:
        method = _(find_ranker(dataset.task, ranking.method).name)
        figures = ranking_figures(dataset, ranking)
        for figure in figures:
            name = method if len(figures) == 1 else f"{method}: {figure.name}" if len(rankings) > 1 else figure.name
            columns.append(Column(name, Kind.NUMBER, figure.values[order]))
        if ranking is not rankings[0]:
            places = (np.argsort(ranking.order)[order] + 1).astype(np.float64)
            columns.append(Column(_("{method} rank").format(method=method), Kind.NUMBER, places))
    if fold_shares is not None:
        columns.append(Column(_("Folds that kept it (%)"), Kind.NUMBER, 100 * fold_shares[order]))
    return Table(_("Feature ranking"), tuple(columns))


def _options(view: View) -> tuple[Parameter, ...]:
    """The method, its settings, and a switch for each other method. They start from the latest ranking."""
    offered, known = rankers(view.study.task), {ranking.method: ranking.settings for ranking in view.study.rankings}
    choices = tuple(Choice(ranker.id, ranker.name) for ranker in offered)
    method = Parameter("method", N_("Method"), "", "choice", next(reversed(known), DEFAULT_METHOD), choices=choices)
    first = find_ranker(view.study.task, str(still_valid([method], view.options)["method"]))
    settings = (replace(each, default=known.get(first.id, {}).get(each.id, each.default)) for each in first.parameters)
    others = (Parameter(each.id, each.name, each.help, "switch", False) for each in offered if each is not first)
    return method, BARS, *wavelength_options(view.study), *settings, *others


def _request(view: View) -> Request:
    study, options = view.study, complete(_options(view), view.options)
    first = find_ranker(study.task, str(options["method"]))
    known = {ranking.method: ranking for ranking in study.rankings}
    wanted: list[tuple[str, Settings]] = [(first.id, {each.id: options[each.id] for each in first.parameters})]
    for ranker in (ranker for ranker in rankers(study.task) if options.get(ranker.id)):
        wanted.append((ranker.id, known[ranker.id].settings if ranker.id in known else complete(ranker.parameters, {})))
    corrections = corrections_of(study.defaults.settings)
    asked = [known_ranking(study, *each) or each for each in wanted]
    return Request((repr((wanted, corrections)),), Call(_ranked, study.problem, asked, corrections, job_progress))


def _ranked(
    problem: Problem, asked: list[Ranking | tuple[str, Settings]], corrections: Settings, progress: Progress
) -> list[Ranking]:
    return [
        each if isinstance(each, Ranking) else rank_without_test_rows(problem, *each, corrections, progress)
        for each in asked
    ]


def _build(view: View) -> Chart:
    options, dataset = complete(_options(view), view.options), view.study.dataset
    if options.get(BY_WAVELENGTH.id):
        return ranking_spectrum(dataset, view.analysis, options.get("spectrum"))
    return ranking_chart(dataset, view.analysis, count=int(str(options[BARS.id])))


RANKING = Drawing(_build, options=_options, request=_request)
