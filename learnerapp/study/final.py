"""From a card that has been retrained on all rows to the model that is exported."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from learnerapp.common.types import FloatArray
from learnerapp.data.dataset import UNSEEN, Dataset, Variable
from learnerapp.data.fingerprints import fingerprints
from learnerapp.data.steps.replay import make_replay
from learnerapp.data.table import Kind
from learnerapp.learn.final_model import FinalModel
from learnerapp.study.study import Card, Study


def all_rows(study: Study) -> Dataset:
    """Every row with a known response: the dataset, with its test share, and the test file."""
    dataset, extra = study.dataset, study.test_file
    if extra is None:
        return dataset
    if dataset.classes:
        extra = extra.take(np.flatnonzero(extra.y != UNSEEN))
    groups = dataset.groups
    return replace(
        dataset,
        groups=None if groups is None else np.append(groups, np.full(len(extra), groups.max() + 1)),
        predictors=tuple(map(_widened, dataset.predictors, extra.x.T)),
        x=np.concatenate([dataset.x, extra.x]),
        y=np.concatenate([dataset.y, extra.y]),
        table_rows=np.concatenate([dataset.table_rows, extra.table_rows]),
    )


def _widened(variable: Variable, more: FloatArray) -> Variable:
    if variable.kind is Kind.CATEGORY:
        return variable
    low, high = np.fmin.reduce(more, initial=variable.low), np.fmax.reduce(more, initial=variable.high)
    return replace(variable, low=float(low), high=float(high))


def finished_models(chosen: Sequence[tuple[Study, Card]]) -> FinalModel:
    """One model from a card for each response. The cards have been retrained on all rows."""
    first, *others = (_model(study, card) for study, card in chosen)
    model, study = replace(first, others=tuple(others)), chosen[0][0]
    wanted, optional = (
        [variable.name for variable in part] for part in (model.needs.predictors, model.needs.responses)
    )
    return replace(model, replay=make_replay(study.source, study.steps, wanted, optional))


def _model(study: Study, card: Card) -> FinalModel:
    assert card.final is not None
    dataset = all_rows(study)
    used = card.final.preparation.used
    return FinalModel(
        card.recipe,
        tuple(dataset.predictors[index] for index in used),
        dataset.response,
        replace(card.final, preparation=card.final.preparation.narrowed()),
        study.decision(card),
        card.scores,
        len(dataset),
        np.unique(fingerprints(np.column_stack([dataset.x[:, used], dataset.y]))),
        metric_id=study.metric_id,
    )
