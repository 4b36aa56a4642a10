"""From a card that has been retrained on all rows to the model that is exported."""

import operator
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.common.types import FloatArray, IntArray
from learnerapp.data.dataset import UNSEEN, Dataset, Variable
from learnerapp.data.fingerprints import fingerprints
from learnerapp.data.steps.recording import make_replay
from learnerapp.data.table import Kind
from learnerapp.learn.final_model import FinalModel
from learnerapp.study.study import Card, Study
from learnerapp.study.uncertainty import Run, input_space, with_uncertainty


def final_files(study: Study) -> list[Dataset]:
    """The test files' rows that retraining learns from."""
    return [file.dataset for file in study.test_files if file.dataset and file.in_final]


def final_adds_rows(study: Study) -> bool:
    """Whether retraining learns from more rows than the models that are tested."""
    return bool(len(study.problem.split.test_rows) or final_files(study))


def all_rows(study: Study) -> Dataset:
    """Every row with a known response: the dataset, with its test share, and the test files that are not kept out."""
    dataset = study.dataset
    for extra in final_files(study):
        extra, groups = extra.take(_learnable(extra)), dataset.groups
        dataset = replace(
            dataset,
            groups=None if groups is None else np.append(groups, np.full(len(extra), groups.max() + 1)),
            predictors=tuple(map(_widened, dataset.predictors, extra.x.T)),
            x=np.concatenate([dataset.x, extra.x]),
            y=np.concatenate([dataset.y, extra.y]),
            table_rows=np.concatenate([dataset.table_rows, extra.table_rows]),
        )
    return dataset


def describe_final_rows(study: Study) -> str:
    """Which sets retraining learns from, and which it leaves out."""
    counts = [(_("Training set"), len(study.problem.split.rows))]
    for each in study.test_sets:
        if each.file is None or each.file.in_final:
            counts.append((each.name, len(_learnable(each.source) if each.file else each.rows)))
    text = _("The final model, which predicts and is exported, learns from {count} rows: {sets}.").format(
        count=f"{sum(count for _name, count in counts):,}",
        sets=" + ".join(_("{name} ({count})").format(name=name, count=f"{count:,}") for name, count in counts),
    )
    if kept_out := kept_out_names(study):
        return _("{sentence} It never learns from: {names}.").format(sentence=text, names=kept_out)
    return text


def kept_out_names(study: Study) -> str:
    return listing((file.name for file in study.test_files if file.dataset and not file.in_final), 20)


def _learnable(extra: Dataset) -> IntArray:
    return np.flatnonzero(extra.y != UNSEEN) if extra.classes else np.arange(len(extra))


def _widened(variable: Variable, more: FloatArray) -> Variable:
    if variable.kind is Kind.CATEGORY:
        return variable
    low, high = np.fmin.reduce(more, initial=variable.low), np.fmax.reduce(more, initial=variable.high)
    return replace(variable, low=float(low), high=float(high))


def finished_models(chosen: Sequence[tuple[Study, Card]], run: Run = operator.call) -> FinalModel:
    """One model from a card for each response. The cards have been retrained on all rows."""
    first, *others = (model_of(study, card, all_rows(study), run) for study, card in chosen)
    model, study = replace(first, others=tuple(others)), chosen[0][0]
    wanted, optional = (
        [variable.name for variable in part] for part in (model.needs.predictors, model.needs.responses)
    )
    model = replace(model, replay=make_replay(study.source, study.steps, wanted, optional))
    return replace(model, inputs=input_space(model, [study for study, _card in chosen], run))


def model_of(study: Study, card: Card, dataset: Dataset, run: Run) -> FinalModel:
    """Of one response, for rows that have been through the steps. `dataset` is what card.final learned from."""
    assert card.final is not None
    used = card.final.preparation.used
    model = FinalModel(
        card.recipe,
        tuple(dataset.predictors[index] for index in used),
        dataset.response,
        replace(card.final, preparation=card.final.preparation.narrowed()),
        study.decision(card),
        dict(card.scores),
        len(dataset),
        np.unique(fingerprints(np.column_stack([dataset.x[:, used], dataset.y]))),
        metric_id=study.metric_id,
    )
    return with_uncertainty(model, study, card, dataset, run)
