"""What each kind of model is. A new model's sentences for the Methods go here, and nowhere else."""

from collections.abc import Callable

from learnerapp.common.i18n import N_, _
from learnerapp.data.splits.split import Method
from learnerapp.export.reports.wording import fill, in_sentence, prose, series
from learnerapp.study.members import member_results
from learnerapp.study.study import Card, Study

Description = str | Callable[[Study, Card], str]
"""Whole sentences, which follow the one that names the model. A function words them from the card, translated."""


def _discriminant(study: Study, card: Card) -> str:
    if card.recipe.settings["boundary"] == "linear":
        return _("It models each class as a multivariate normal distribution with a common covariance matrix.")
    return _("It models each class as a multivariate normal distribution with its own covariance matrix.")


def _logistic(study: Study, card: Card) -> str:
    if len(study.dataset.classes) > 2:
        return _("It is a multinomial logistic regression model.")
    return _("It is a binary logistic regression model.")


def _least_squares(study: Study, card: Card) -> str:
    settings = card.recipe.settings
    terms = {
        "linear": _("linear terms"),
        "interactions": _("linear terms and pairwise interactions"),
        "pure-quadratic": _("linear and squared terms"),
        "quadratic": _("linear terms, squared terms and pairwise interactions"),
    }
    text = (
        _("It is a regression on {terms}, fitted by robust least squares with bisquare weights.")
        if settings["robust"]
        else _("It is a regression on {terms}, fitted by least squares.")
    )
    return fill(text, terms=terms[settings["terms"]])


def _pls(study: Study, card: Card) -> str:
    if study.dataset.classes:
        return _("It is a partial least squares discriminant analysis (PLS-DA), with an indicator for each class.")
    return _("It is a partial least squares (PLS) regression model.")


def _svm(study: Study, card: Card) -> str:
    if not study.dataset.classes:
        return _("It is a support vector regression model with an epsilon-insensitive loss.")
    if len(study.dataset.classes) > 2:
        return _("It combines a support vector machine for each pair of classes (one-versus-one).")
    return _("It is a support vector machine.")


def _boosted(study: Study, card: Card) -> str:
    if study.dataset.classes:
        return _("It is an ensemble of decision trees fitted by AdaBoost.")
    return _("It is an ensemble of regression trees fitted by least-squares boosting.")


def _gradient_boosting(study: Study, card: Card) -> str:
    if card.recipe.native_categories:
        return _("It is an ensemble of symmetric decision trees fitted by stochastic gradient boosting.")
    return _("It is an ensemble of decision trees fitted by gradient boosting.")


def _blend(study: Study, card: Card) -> str:
    kinds: dict[str, list[float]] = {}
    for own in member_results(card):
        kinds.setdefault(in_sentence(_(own.recipe.preset.name), titled=True), []).append(own.weight)
    shares = (
        fill(
            _("{name} ({count} configurations, {share} together)") if len(weights) > 1 else _("{name} ({details})"),
            name=name,
            count=len(weights),
            **dict.fromkeys(("share", "details"), f"{sum(weights):.0%}"),
        )
        for name, weights in sorted(kinds.items(), key=lambda kind: -sum(kind[1]))
    )
    honesty = (
        _("Each validation fold was scored with settings and weights that were learned from earlier observations.")
        if study.problem.split.method is Method.TIME
        else _(
            "For validation, this was repeated in an inner cross-validation, so that no observation contributed to "
            "the settings or weights with which it was predicted."
        )
    )
    calibrated = _(
        "The class probabilities of each member, and then those of the blend, were calibrated by temperature scaling "
        "with a bias for each class."
    )
    return prose(
        [
            fill(_("It is a weighted average of these models: {members}."), members=series(shares)),
            _(
                "They were drawn from a set of candidates by greedy ensemble selection (Caruana et al., 2004), which "
                "minimized the squared error of held-out predictions."
            ),
            *([calibrated] if study.dataset.classes else []),
            honesty,
        ]
    )


_BAGGED = N_("It averages decision trees, each of which is grown on a bootstrap sample of the training observations.")
_RANDOM_FEATURES = N_("It is a penalized linear model on random features that approximate a Gaussian kernel.")

DESCRIPTIONS: dict[str, Description] = {
    # By a preset's id.
    "baseline": N_("It ignores the predictors, and makes the same prediction for every observation."),
    "logistic-regression": _logistic,
    "efficient-logistic-regression": N_("It is a penalized logistic regression model."),
    "lasso-logistic-regression": N_("It is a logistic regression model with a lasso (L1) penalty."),
    "efficient-linear-svm": N_("It is a penalized linear support vector machine."),
    "efficient-linear-least-squares": N_("It is a linear regression model fitted by penalized least squares."),
    "linear": _least_squares,
    "interactions-linear": _least_squares,
    "robust-linear": _least_squares,
    "stepwise-linear": N_("It is a linear regression model whose terms are selected stepwise by F tests."),
    "ridge": N_("It is a linear regression model with a ridge (L2) penalty."),
    "lasso": N_("It is a linear regression model with a lasso (L1) penalty."),
    "elastic-net": N_("It is a linear regression model with a mixture of the lasso (L1) and ridge (L2) penalties."),
    "pls": _pls,
    "boosted-trees": _boosted,
    "rusboosted-trees": N_("It is an ensemble of decision trees fitted by boosting with random undersampling."),
    "gradient-boosting": _gradient_boosting,
    "bagged-trees": _BAGGED,
    "random-forest": _BAGGED,
    "extra-trees": N_("It averages extremely randomized decision trees, whose cut points are drawn at random."),
    "subspace-discriminant": N_("It averages linear discriminants fitted on random subsets of the predictors."),
    "subspace-knn": N_("It averages nearest-neighbor classifiers that use random subsets of the predictors."),
    "svm-kernel": _RANDOM_FEATURES,
    "logistic-regression-kernel": _RANDOM_FEATURES,
    "least-squares-kernel": _RANDOM_FEATURES,
    "kernel-ridge": N_("It is a kernel ridge regression model."),
    "ridge-logistic-regression": N_("It is a logistic regression model with a ridge (L2) penalty."),
    "dropout-neural-network": N_(
        "It averages four neural networks with one hidden layer each, trained by Adam with dropout and weight decay on "
        "piecewise-linear encodings of the predictors."
    ),
    # By a family's id, for its presets that are not named above.
    "blend": _blend,
    "tree": N_("It is a single decision tree, grown by recursive binary splitting."),
    "discriminant": _discriminant,
    "naive-bayes": N_("It is a Bayes classifier that treats the predictors as independent within each class."),
    "svm": _svm,
    "knn": N_("It predicts each observation from its nearest neighbors among the training observations."),
    "gpr": N_("It is a Gaussian process regression model."),
    "neural-network": N_("It is a fully connected feedforward neural network, trained by the L-BFGS algorithm."),
}

DESCRIBED_SETTINGS = {
    **dict.fromkeys(("linear", "interactions-linear", "robust-linear"), ("terms", "robust")),
    **dict.fromkeys(("linear-discriminant", "quadratic-discriminant"), ("boundary",)),
    "auto": ("effort",),
}
"""By a preset's id, the settings that are not listed, because its description states them or their outcome."""


def describe(study: Study, card: Card) -> str:
    preset = card.recipe.preset
    description = DESCRIPTIONS.get(preset.id) or DESCRIPTIONS.get(preset.family.id, "")
    text = _(description) if isinstance(description, str) else description(study, card)
    calibrated = _(
        "Its scores were calibrated to probabilities by temperature scaling with a bias for each class, fitted by "
        "five-fold cross-validation within the training observations."
    )
    return prose([text, calibrated]) if card.recipe.blended and not card.recipe.is_blend else text
