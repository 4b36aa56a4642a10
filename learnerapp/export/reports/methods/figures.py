"""How the analysis behind a figure was done. Sample sizes are left to its caption."""

from collections.abc import Iterator

from learnerapp.common.i18n import N_, _
from learnerapp.common.parameters import Settings
from learnerapp.explore.cluster_options import DBSCAN, DISTANCE, HIERARCHICAL, LINKAGE, grouping_of
from learnerapp.export.reports.document import Procedure
from learnerapp.export.reports.wording import fill, prose
from learnerapp.study.figures import FigureSpec

_SHAPLEY = N_(
    "Predictions were attributed to the predictors by Shapley values (Lundberg and Lee, 2017), with training "
    "observations as the reference."
)
_DEPENDENCE = N_(
    "Partial dependence (Friedman, 2001) was the mean prediction for training observations as the plotted predictors "
    "were varied and the others kept their observed values."
)
_SENTENCES = {
    "importance": N_(
        "The importance of a predictor was the mean loss of performance when its values were repeatedly permuted "
        "(Breiman, 2001)."
    ),
    **dict.fromkeys(("shapley-importance", "shapley-summary", "shapley-dependence", "one-row"), _SHAPLEY),
    **dict.fromkeys(("dependence", "surface"), _DEPENDENCE),
    "lime": N_("Single predictions were explained by local surrogate models (LIME; Ribeiro et al., 2016)."),
    "decision-curve": N_(
        "Net benefit was assessed across threshold probabilities by decision curve analysis (Vickers and Elkin, 2006)."
    ),
    "nomogram": N_("The model was drawn as a nomogram, whose points are proportional to each predictor's effect."),
    "vip": N_("The contribution of each predictor was measured by its variable importance in projection (VIP)."),
}
_CLUSTERINGS = ("clusters", "dendrogram", "elbow", "silhouette", "cluster-profile")


def figure_procedures(spec: FigureSpec) -> Iterator[Procedure]:
    """Of a figure that could be drawn."""
    for plot in spec.panels or (spec,):
        if plot.kind in _SENTENCES:
            yield Procedure(_(_SENTENCES[plot.kind]))
        elif plot.kind in _CLUSTERINGS:
            method = {"method": HIERARCHICAL} if plot.kind == "dendrogram" else {}
            yield Procedure(prose(_clustering({**plot.options, **method})), "data")


def _clustering(options: Settings) -> Iterator[str]:
    grouping = grouping_of(options)
    if grouping.method == HIERARCHICAL:
        text = _("Observations were grouped by hierarchical clustering ({linkage}, {distance} distance).")
    elif grouping.method == DBSCAN:
        text = _("Observations were grouped by DBSCAN ({distance} distance).")
    else:
        text = _("Observations were grouped by k-means clustering ({distance} distance).")
    yield fill(text, linkage=LINKAGE.show(grouping.linkage), distance=DISTANCE.show(grouping.distance))
    if grouping.method != DBSCAN:
        yield (
            _("The number of clusters was that with the highest mean silhouette (Rousseeuw, 1987).")
            if grouping.clusters is None
            else fill(_("The number of clusters was set to {count}."), count=grouping.clusters)
        )
