"""Every kind of plot, in the order of the galleries."""

from learnerapp.charts.base import ChartKind
from learnerapp.charts.clusters import CLUSTER_MAP, CLUSTER_PROFILE, DENDROGRAM, SILHOUETTE
from learnerapp.charts.compare import COMPARE
from learnerapp.charts.components import PCA_LOADINGS, PCA_SCORES, PCA_SCREE
from learnerapp.charts.confusion import CONFUSION
from learnerapp.charts.correlation import CORRELATION
from learnerapp.charts.curves import PRECISION_RECALL, ROC
from learnerapp.charts.dependence import DEPENDENCE
from learnerapp.charts.distribution import DISTRIBUTION
from learnerapp.charts.importance import IMPORTANCE
from learnerapp.charts.learning import LEARNING_CURVE
from learnerapp.charts.regression import PREDICTED_ACTUAL, RESIDUALS, RESPONSE
from learnerapp.charts.scatter import PARALLEL, SCATTER
from learnerapp.charts.shapley import SHAPLEY_DEPENDENCE, SHAPLEY_IMPORTANCE, SHAPLEY_SUMMARY
from learnerapp.charts.tree import TREE

CHARTS: tuple[ChartKind, ...] = (
    RESPONSE,
    PREDICTED_ACTUAL,
    RESIDUALS,
    SCATTER,
    CONFUSION,
    ROC,
    PRECISION_RECALL,
    PARALLEL,
    COMPARE,
    LEARNING_CURVE,
    TREE,
    DISTRIBUTION,
    IMPORTANCE,
    DEPENDENCE,
    SHAPLEY_IMPORTANCE,
    SHAPLEY_SUMMARY,
    SHAPLEY_DEPENDENCE,
    CORRELATION,
    PCA_SCREE,
    PCA_SCORES,
    PCA_LOADINGS,
    CLUSTER_MAP,
    DENDROGRAM,
    SILHOUETTE,
    CLUSTER_PROFILE,
)
