"""The works that the Methods can cite. A sentence cites one by its first author and its year, in any language."""

import re

_WORKS = (
    "Breiman, L. (2001). Random forests. Machine Learning, 45(1), 5–32.",
    "Caruana, R., et al. (2004). Ensemble selection from libraries of models. In ICML 2004.",
    "DeLong, E. R., DeLong, D. M., & Clarke-Pearson, D. L. (1988). Comparing the areas under two or more correlated "
    "receiver operating characteristic curves: A nonparametric approach. Biometrics, 44, 837–845.",
    "Duan, N. (1983). Smearing estimate: A nonparametric retransformation method. Journal of the American Statistical "
    "Association, 78, 605–610.",
    "Friedman, J. (2001). Greedy function approximation: A gradient boosting machine. The Annals of Statistics, 29(5).",
    "Lundberg, S., & Lee, S.-I. (2017). A unified approach to interpreting model predictions. In Proceedings of the "
    "31st Conference on Neural Information Processing Systems.",
    "Ribeiro, M. T., Singh, S., & Guestrin, C. (2016). “Why should I trust you?”: Explaining the predictions of any "
    "classifier. In Proceedings of the 22nd ACM SIGKDD International Conference on Knowledge Discovery and Data "
    "Mining.",
    "Rousseeuw, P. J. (1987). Silhouettes: A graphical aid to the interpretation and validation of cluster analysis. "
    "Computational and Applied Mathematics, 20, 53–65.",
    "Tsamardinos, I., Greasidou, E., & Borboudakis, G. (2018). Bootstrapping the out-of-sample predictions for "
    "efficient and accurate cross-validation. Machine Learning, 107(12), 1895–1922.",
    "Vickers & Elkin (2006). Decision curve analysis: A novel method for evaluating prediction models. Medical "
    "Decision Making, 26(6), 565–574.",
    "Westfall, P. H., & Young, S. S. (1993). Resampling-Based Multiple Testing: Examples and Methods for p-Value "
    "Adjustment. John Wiley & Sons.",
)
"""All but one hold only what another source confirms: the documentation of scikit-learn (Breiman, Friedman, Rousseeuw),
shap (Ribeiro), shapiq (Lundberg), statkit (Vickers), Auto-PyTorch (Caruana), and R's pROC (DeLong), Hmisc (Duan) and
multtest (Westfall). The details of Tsamardinos are from a model's memory, and were not checked against a source."""


def cited_in(text: str) -> list[str]:
    """In the order of the alphabet."""
    return [work for work in _WORKS if re.search(re.sub(r"\W.*?\((\d{4})\).*", r".{1,16}\1", work), text)]
