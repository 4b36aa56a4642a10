"""The works that the Methods can cite. A sentence cites one by its first author and its year, in any language."""

import re

_WORKS = (
    "Breiman, L. (2001). Random forests. Machine Learning, 45(1), 5–32.",
    "Caruana, R., Niculescu-Mizil, A., Crew, G., & Ksikes, A. (2004). Ensemble selection from libraries of models. "
    "In Proceedings of the 21st International Conference on Machine Learning.",
    "DeLong, E. R., DeLong, D. M., & Clarke-Pearson, D. L. (1988). Comparing the areas under two or more correlated "
    "receiver operating characteristic curves: A nonparametric approach. Biometrics, 44(3), 837–845.",
    "Duan, N. (1983). Smearing estimate: A nonparametric retransformation method. Journal of the American Statistical "
    "Association, 78(383), 605–610.",
    "Friedman, J. H. (2001). Greedy function approximation: A gradient boosting machine. The Annals of Statistics, "
    "29(5), 1189–1232.",
    "Lundberg, S. M., & Lee, S.-I. (2017). A unified approach to interpreting model predictions. In Advances in Neural "
    "Information Processing Systems 30.",
    "Ribeiro, M. T., Singh, S., & Guestrin, C. (2016). “Why should I trust you?”: Explaining the predictions of any "
    "classifier. In Proceedings of the 22nd ACM SIGKDD International Conference on Knowledge Discovery and Data "
    "Mining, 1135–1144.",
    "Rousseeuw, P. J. (1987). Silhouettes: A graphical aid to the interpretation and validation of cluster analysis. "
    "Journal of Computational and Applied Mathematics, 20, 53–65.",
    "Tsamardinos, I., Greasidou, E., & Borboudakis, G. (2018). Bootstrapping the out-of-sample predictions for "
    "efficient and accurate cross-validation. Machine Learning, 107(12), 1895–1922.",
    "Vickers, A. J., & Elkin, E. B. (2006). Decision curve analysis: A novel method for evaluating prediction models. "
    "Medical Decision Making, 26(6), 565–574.",
    "Westfall, P. H., & Young, S. S. (1993). Resampling-Based Multiple Testing: Examples and Methods for p-Value "
    "Adjustment. Wiley.",
)


def cited_in(text: str) -> list[str]:
    """In the order of the alphabet."""
    return [work for work in _WORKS if re.search(re.sub(r",.*?\((\d{4})\).*", r".{1,16}\1", work), text)]
