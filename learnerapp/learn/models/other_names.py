"""What textbooks and other programs call our models, so that a search finds them."""

from dataclasses import dataclass

from learnerapp.common.i18n import N_
from learnerapp.learn.models.base import Preset
from learnerapp.learn.models.catalogue import ALL


@dataclass(frozen=True)
class OtherNames:
    names: str
    """In any language. They are searched, never shown."""
    models: tuple[str, ...]
    """The ids of presets, or as in "all-svm" of families."""
    note: str = ""
    """Which of our models is that kind, where its name does not say so."""

    def covers(self, preset: Preset) -> bool:
        return preset.id in self.models or f"{ALL}-{preset.family.id}" in self.models


OTHER_NAMES = (
    OtherNames(
        "XGBoost, XGB, LightGBM, LGBM, CatBoost, GBDT, GBRT, GBM, gradient boosted decision trees, "
        "gradient boosting machine, 梯度提升决策树, 梯度提升树, 梯度提升机, 极端梯度提升",
        ("gradient-boosting",),
        N_(
            "GBDT, XGBoost, LightGBM and CatBoost are gradient boosting. Gradient Boosting is Learner's own model "
            "of that kind, so cite it by that name."
        ),
    ),
    OtherNames(
        "BP 神经网络, BP 网络, BPNN, ANN, MLP, backpropagation, back propagation, multilayer perceptron, feedforward, "
        "artificial neural network, 反向传播神经网络, 多层感知机, 多层感知器, 人工神经网络, 前馈神经网络",
        ("all-neural-network",),
        N_("These neural networks are BP (backpropagation) networks, also called multilayer perceptrons (MLP)."),
    ),
    OtherNames(
        "AdaBoost, LSBoost, 自适应提升",
        ("boosted-trees",),
        N_("Boosted Trees is AdaBoost for classification, and least-squares boosting (LSBoost) for regression."),
    ),
    OtherNames(
        "RBF, radial basis function, 径向基核函数, 高斯核",
        ("fine-gaussian-svm", "medium-gaussian-svm", "coarse-gaussian-svm"),
        N_("The Gaussian SVMs use the radial basis function (RBF) kernel."),
    ),
    OtherNames(
        "SVR, SVC, LIBSVM, support vector regression, 支持向量回归",
        ("all-svm",),
        N_("An SVM is a support vector classifier (SVC) for classes, and support vector regression (SVR) for numbers."),
    ),
    OtherNames("Kriging, 克里金", ("all-gpr",), N_("Kriging is Gaussian process regression (GPR).")),
    OtherNames("CART, 分类回归树, 分类树, 回归树", ("all-tree",), N_("These decision trees are CART trees.")),
    OtherNames(
        "PLS-DA, PLSDA, PLSR, partial least squares, 偏最小二乘回归, 偏最小二乘判别分析",
        ("pls",),
        N_("PLS is partial least squares: PLS-DA for classes, and PLS regression for numbers."),
    ),
    OtherNames(
        "AutoML, stacking, voting, 堆叠, 投票, 自动机器学习, 模型融合",
        ("auto",),
        N_("Auto (Blend) trains several kinds of model, and learns a weighted average of them."),
    ),
    OtherNames("RF", ("random-forest",)),
    OtherNames("Bagging, 袋装, 自助聚合", ("bagged-trees",)),
    OtherNames("ExtraTrees, extremely randomized trees, 极限随机树", ("extra-trees",)),
    OtherNames("k-nearest neighbors, neighbours, K 近邻, K 最近邻, K 邻近", ("all-knn",)),
    OtherNames("LDA, Fisher 判别, 费希尔判别, 线性判别分析", ("linear-discriminant",)),
    OtherNames("QDA, 二次判别分析", ("quadratic-discriminant",)),
    OtherNames("LR, logit, Logistic 回归, 逻辑斯蒂回归, 对数几率回归", ("logistic-regression",)),
    OtherNames("OLS, MLR, ordinary least squares, 多元线性回归, 最小二乘法", ("linear",)),
    OtherNames("套索回归", ("lasso", "lasso-logistic-regression")),
    OtherNames("KRR", ("kernel-ridge",)),
)
