"""A model's scores with their intervals, as a data frame."""

import pandas as pd

from learnerapp.learn.metrics.catalogue import metrics
from learnerapp.study.intervals import score_intervals
from learnerapp.study.pairs import evaluation_on
from learnerapp.study.sets import VALIDATION
from learnerapp.study.study import Card, Study


def interval_frame(study: Study, card: Card, set_id: str) -> pd.DataFrame:
    evaluation = evaluation_on(study, card, set_id)
    limits = score_intervals(study, card, metrics(study.task), None if set_id == VALIDATION else evaluation)
    values = card.scores if set_id == VALIDATION else evaluation.values
    rows = [(values[id], *own) for id, own in limits.items()]
    return pd.DataFrame(rows, pd.Index(list(limits), name="metric"), ["value", "low", "high"])
