"""The presets that scikit-learn has, with the presets' settings, by id. The slowest come first."""

from sklearn.compose import TransformedTargetRegressor
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.ensemble import (
    AdaBoostClassifier,
    BaggingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, RationalQuadratic, WhiteKernel
from sklearn.kernel_approximation import RBFSampler
from sklearn.linear_model import HuberRegressor, LinearRegression, LogisticRegression, Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC, SVR, LinearSVC, LinearSVR
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

_LAYERS = {"wide": (100,), "medium": (25,), "trilayered": (10, 10, 10), "bilayered": (10, 10), "narrow": (10,)}


def classifiers(rows, columns):
    half = -(-columns // 2)
    return {
        **_networks(MLPClassifier),
        "svm-kernel": make_pipeline(_random_features(columns), LinearSVC(loss="hinge")),
        "logistic-regression-kernel": make_pipeline(_random_features(columns), LogisticRegression(max_iter=1000)),
        "cubic-knn": KNeighborsClassifier(10, p=3),
        "subspace-knn": BaggingClassifier(KNeighborsClassifier(1), 30, max_features=half, bootstrap=False),
        "boosted-trees": AdaBoostClassifier(
            DecisionTreeClassifier(max_leaf_nodes=21), n_estimators=30, learning_rate=0.1
        ),
        **_machines(SVC, columns),
        "bagged-trees": RandomForestClassifier(30),
        "subspace-discriminant": BaggingClassifier(
            LinearDiscriminantAnalysis(), 30, max_features=half, bootstrap=False
        ),
        **{
            f"{name}-tree": DecisionTreeClassifier(max_leaf_nodes=splits + 1, min_samples_split=10)
            for name, splits in (("fine", 100), ("medium", 20), ("coarse", 4))
        },
        "fine-knn": KNeighborsClassifier(1),
        "medium-knn": KNeighborsClassifier(10),
        "coarse-knn": KNeighborsClassifier(min(100, rows)),
        "cosine-knn": KNeighborsClassifier(10, metric="cosine"),
        "weighted-knn": KNeighborsClassifier(10, weights=_squared_inverse),
        "linear-discriminant": LinearDiscriminantAnalysis(),
        # Without shrinkage it refuses columns that are combinations of others.
        "quadratic-discriminant": QuadraticDiscriminantAnalysis(reg_param=1e-3),
        "logistic-regression": LogisticRegression(C=float("inf"), max_iter=1000),
        "efficient-logistic-regression": LogisticRegression(max_iter=1000),
        "efficient-linear-svm": LinearSVC(loss="hinge"),
        "gaussian-naive-bayes": GaussianNB(),
    }


def regressors(rows, columns, spread):
    """`spread` is the response's interquartile range over 1.349."""
    scale = columns**0.5
    kernels = {
        "rational-quadratic": RationalQuadratic(scale),
        "matern-52": Matern(scale, nu=2.5),
        "exponential": Matern(scale, nu=0.5),
        "squared-exponential": RBF(scale),
    }
    margin = {"C": spread, "epsilon": spread / 10}
    return {
        **{
            f"{name}-gpr": GaussianProcessRegressor(
                ConstantKernel(0.5) * kernel + WhiteKernel(0.5, (1e-4, 1e5)), normalize_y=True
            )
            for name, kernel in kernels.items()
        },
        **{
            id: TransformedTargetRegressor(network, transformer=StandardScaler())
            for id, network in _networks(MLPRegressor).items()
        },
        **_machines(SVR, columns, **margin),
        "svm-kernel": make_pipeline(_random_features(columns), LinearSVR(**margin)),
        "least-squares-kernel": make_pipeline(_random_features(columns), Ridge()),
        "boosted-trees": GradientBoostingRegressor(
            n_estimators=30, max_depth=None, max_leaf_nodes=11, min_samples_leaf=8
        ),
        "bagged-trees": RandomForestRegressor(30, min_samples_leaf=8),
        **{
            f"{name}-tree": DecisionTreeRegressor(min_samples_leaf=leaf, min_samples_split=10)
            for name, leaf in (("fine", 4), ("medium", 12), ("coarse", 36))
        },
        "linear": LinearRegression(),
        "interactions-linear": make_pipeline(PolynomialFeatures(interaction_only=True), LinearRegression()),
        "robust-linear": HuberRegressor(),
        "efficient-linear-least-squares": Ridge(),
        "efficient-linear-svm": LinearSVR(**margin),
    }


def _networks(kind):
    return {
        f"{name}-neural-network": kind(hidden_layer_sizes=layers, solver="lbfgs", alpha=0, max_iter=1000)
        for name, layers in _LAYERS.items()
    }


def _machines(kind, columns, **margin):
    box = margin.get("C", 1.0)
    return {
        "cubic-svm": kind(kernel="poly", degree=3, gamma=1 / columns, coef0=1, **margin),
        "quadratic-svm": kind(kernel="poly", degree=2, gamma=1 / columns, coef0=1, **margin),
        "linear-svm": kind(kernel="linear", **margin | {"C": box / columns}),
        **{
            f"{name}-gaussian-svm": kind(gamma=float(f"{factor * columns**0.5:.2g}") ** -2, **margin)
            for name, factor in (("fine", 0.25), ("medium", 1), ("coarse", 4))
        },
    }


def _random_features(columns):
    return RBFSampler(gamma=1 / columns, n_components=2 ** min((columns - 1).bit_length() + 5, 15))


def _squared_inverse(distances):
    return 1 / (distances**2 + 1e-300)
