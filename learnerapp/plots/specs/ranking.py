"""Predictors' scores as sorted bars, by one ranking method or by several side by side."""

from collections.abc import Collection, Sequence

import numpy as np

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import _
from learnerapp.common.types import FloatArray
from learnerapp.data.building import text_column
from learnerapp.data.dataset import Dataset
from learnerapp.data.table import Column, Kind, Table
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.ranking.catalogue import find_ranker
from learnerapp.learn.ranking.figures import MINUS_LOG_P, ranking_figures
from learnerapp.plots.specs.marks import Axis, Bars, Chart
from learnerapp.plots.specs.sources import sentences

_USUAL_COUNT = 20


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
    score_name = MINUS_LOG_P if find_ranker(dataset.task, rankings[0].method).statistic else _("Importance score")
    part = _("Ranks {first} to {last} of {count}.").format(first=first + 1, last=first + len(shown), count=len(every))
    pale = _("Pale bars are not kept.") if faded is not None and faded.any() else ""
    return Chart(
        _("Feature ranking"),
        Axis(_("Score relative to the method's highest") if several else score_name),
        Axis(_("Predictor"), reversed=True, categories=names),
        tuple(bars),
        _("Sorted by {method}").format(method=methods[0]) if several else methods[0],
        sentences(part if len(shown) < len(every) else "", pale),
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
