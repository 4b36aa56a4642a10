"""A ranking's numbers, each under its own name."""

from dataclasses import dataclass

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import Dataset
from learnerapp.learn.ranking.base import Ranking
from learnerapp.learn.ranking.catalogue import find_ranker
from learnerapp.learn.ranking.columns import categorical

MINUS_LOG_P = "-ln p"


@dataclass(frozen=True, eq=False)
class RankingFigure:
    id: str
    name: str
    values: FloatArray
    """One for each predictor, in the dataset's order; NaN where it does not apply."""


def ranking_figures(dataset: Dataset, ranking: Ranking) -> list[RankingFigure]:
    """The score; and where that comes from a test, first the statistic, its degrees of freedom and p."""
    ranker = find_ranker(dataset.task, ranking.method)
    if not ranker.statistic:
        return [RankingFigure("score", _("Score"), ranking.scores)]
    figures = []
    if ranking.tests is not None:
        statistics, freedom, within = ranking.tests.T
        # Tests that need numbers hand categories over to the chi-square test.
        handed = categorical(dataset) & (ranker.id in ("anova", "kruskal"))
        figures.append(RankingFigure("statistic", ranker.statistic, np.where(handed, np.nan, statistics)))
        if handed.any():
            figures.append(RankingFigure("chi2", "χ²", np.where(handed, statistics, np.nan)))
        figures.append(RankingFigure("df", _("df"), freedom))
        if ranker.statistic == "F":
            figures.append(RankingFigure("df_within", _("df within"), within))
    # A p that is too small for a float is not 0; its log says what it is.
    p_values = np.where(ranking.scores < 700, np.exp(-ranking.scores), np.nan)
    return [*figures, RankingFigure("p", _("p-value"), p_values), RankingFigure("score", MINUS_LOG_P, ranking.scores)]
