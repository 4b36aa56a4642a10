"""Which of a card's two fits is shown: the one retrained on all rows once it exists, since that one predicts."""

from dataclasses import replace

import numpy as np

from learnerapp.common.messages import Message, message
from learnerapp.data.problem import Problem
from learnerapp.learn.final_model import FinalModel
from learnerapp.learn.pipeline import Pipeline
from learnerapp.study.final import all_rows, final_adds_rows, kept_out_names, model_of
from learnerapp.study.study import Card, Study
from learnerapp.study.uncertainty import Run


def latest_pipeline(card: Card) -> Pipeline:
    """Of a card that has been fitted or retrained."""
    pipeline = card.final or card.fitted
    assert pipeline is not None
    return pipeline


def latest_problem(study: Study, card: Card) -> Problem:
    """A problem whose split.rows are the rows that latest_pipeline() learned from. It has no folds."""
    if not includes_test_rows(study, card):
        return study.problem
    dataset = all_rows(study)
    rows = np.arange(len(dataset))
    split = replace(study.problem.split, rows=rows, test_rows=rows[:0], held_in=np.full((1, len(rows)), -1), units=rows)
    return replace(study.problem, dataset=dataset, split=split)


def latest_model(study: Study, card: Card, run: Run) -> FinalModel:
    """latest_pipeline(), with its intervals and with what its training rows are like."""
    dataset = study.dataset.take(study.problem.split.rows) if awaits_retraining(study, card) else all_rows(study)
    return model_of(study, replace(card, final=latest_pipeline(card)), dataset, run)


def includes_test_rows(study: Study, card: Card) -> bool:
    return final_adds_rows(study) and card.final is not None


def awaits_retraining(study: Study, card: Card) -> bool:
    """Whether saved predictions will come from another fit than the latest."""
    return final_adds_rows(study) and card.final is None


def which_fit(study: Study, card: Card) -> Message:
    rows = len(study.problem.split.rows)
    if awaits_retraining(study, card):
        return message(
            "fit-without-test-rows",
            "This is the model fitted on the {rows} rows that are not test rows. Saved predictions come from the model "
            "retrained on all rows, and so can differ.",
            rows=rows,
        )
    if kept_out := kept_out_names(study):
        return message(
            "fit-without-sets",
            "This is the model fitted on all rows but those of: {names}. Saved predictions come from it.",
            names=kept_out,
        )
    if includes_test_rows(study, card):
        return message(
            "fit-retrained",
            "This is the model retrained on all rows, test rows included. Saved predictions come from it.",
        )
    return message(
        "fit-all-rows", "This is the model fitted on all {rows} rows. Saved predictions come from it.", rows=rows
    )
