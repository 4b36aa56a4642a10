"""Predictors' scores as sorted bars, by one ranking method or by several side by side."""

from collections.abc import Collection, Sequence

import numpy as np

from learnerapp.charts.base import ChartKind, View
from learnerapp.charts.marks import Axis, Bars, Chart
from learnerapp.charts.sources import sentences
from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Parameter, Settings, complete
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Dataset
from learnerapp.ranking.base import Ranking
from learnerapp.ranking.catalogue import find_ranker

_USUAL_COUNT = 20
_OPTIONS = (
    Parameter("first", N_("From rank"), N_("The rank of the first bar."), "integer", 1, low=1, high=1e6),
    Parameter("count", N_("Predictors"), N_("How many bars to show."), "integer", _USUAL_COUNT, low=1, high=1e6),
)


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
    for colour, (ranking, method) in enumerate(zip(rankings, methods, strict=True)):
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
                colour,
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
        Axis(_("Score relative to the method's highest") if several else _("Importance score")),
        Axis(_("Predictor"), reversed=True, categories=names),
        tuple(bars),
        _("Sorted by {method}").format(method=methods[0]) if several else methods[0],
        sentences(part if len(shown) < len(every) else "", pale),
    )


def _build(view: View) -> Chart:
    options: Settings = complete(_OPTIONS, view.options)
    return ranking_chart(view.study.dataset, view.study.rankings, options["first"] - 1, options["count"])


RANKING = ChartKind(
    "ranking",
    N_("Feature ranking"),
    N_("The predictors, from the most useful to the least."),
    "mdi6.sort-descending",
    "panel",
    _build,
    needs="response",
    options=lambda view: _OPTIONS,
)
