"""Which of a study's rankings still answer a question."""

from learnerapp.common.parameters import Settings
from learnerapp.learn.preprocessing.screening import corrections_of
from learnerapp.learn.ranking.base import Ranking
from learnerapp.study.study import Study


def known_ranking(study: Study, method: str, settings: Settings) -> Ranking | None:
    """One that was made under the session's present corrections."""
    wanted = method, settings, corrections_of(study.defaults.settings)
    return next(
        (known for known in study.rankings if (known.method, known.settings, known.corrections) == wanted), None
    )
