"""How the observations were divided for training, validation and testing."""

from collections.abc import Iterator

import numpy as np

from learnerapp.common.display_names import displayed
from learnerapp.common.i18n import _
from learnerapp.data.splits.split import Method
from learnerapp.export.reports.wording import count_and_share, fill, series
from learnerapp.study.latest_fit import includes_test_rows, latest_problem
from learnerapp.study.sets import RowSet
from learnerapp.study.study import Card, Study


def design(study: Study) -> Iterator[str]:
    split, setup = study.problem.split, study.setup
    # Several responses are dealt together, by the classes of only one.
    stratified = bool(study.dataset.classes) and not setup.responses
    if len(split.test_rows):
        if split.method is Method.TIME:
            text = _("The latest {count} were set aside as a test set, leaving {rest} for training.")
        elif stratified:
            text = _(
                "A random sample of {count}, stratified by class, was set aside as a test set, leaving "
                "{rest} for training."
            )
        else:
            text = _("A random sample of {count} was set aside as a test set, leaving {rest} for training.")
        yield fill(text, count=count_and_share(len(split.test_rows), len(study.dataset)), rest=f"{len(split.rows):,}")
    yield _scheme(study, stratified)
    if split.method is not Method.RESUBSTITUTION:
        if (groups := split.unit_count) < len(split.units):
            if setup.group_column:
                text = _("Related observations were grouped by {column} ({count} groups), and no group was ever split.")
            elif any(doubt.text.id == "grouped-copies" and doubt.is_repaired for doubt in study.doubts):
                text = _("Observations with identical predictors were grouped ({count} groups), and never split.")
            else:
                text = _("Related observations were grouped ({count} groups), and no group was ever split.")
            yield fill(text, column=displayed(setup.group_column or "").name, count=f"{groups:,}")
        if len(study.trained) > 1:
            yield _("The same partition was used for all models.")
    files = [_external(each) for each in study.test_sets if each.file]
    if len(files) > 1:
        yield fill(_("The separate data sets {names} served as external test sets."), names=series(files))
    elif files:
        yield fill(_("A separate data set, {name}, served as an external test set."), name=files[0])


def _scheme(study: Study, stratified: bool) -> str:
    split, scheme = study.problem.split, study.setup.scheme
    repeats = len(split.held_in)
    # The data may allow fewer folds than were asked for.
    folds = len(np.unique(split.held_in[0][split.held_in[0] >= 0]))
    kfold = _("stratified {folds}-fold cross-validation") if stratified else _("{folds}-fold cross-validation")
    match split.method:
        case Method.RESUBSTITUTION:
            return _(
                "No internal validation was performed: the models were scored on the observations that they were "
                "fitted on, so their apparent performance is optimistic."
            )
        case Method.HOLDOUT:
            text = _("Models were validated on a random holdout of {count} from the training data.")
        case Method.LEAVE_ONE_OUT if folds < np.count_nonzero(split.held_in >= 0):
            text = _("Models were validated by leave-one-group-out cross-validation.")
        case Method.LEAVE_ONE_OUT:
            text = _("Models were validated by leave-one-out cross-validation.")
        case Method.TIME:
            text = _(
                "Models were validated in time order ({order}): each of {folds} consecutive blocks of observations "
                "was predicted by a model fitted on all earlier ones."
            )
        case _ if repeats > 1:
            text = _("Models were validated by {kfold}, repeated {repeats} times.")
        case _:
            text = _("Models were validated by {kfold}.")
    return fill(
        text,
        kfold=fill(kfold, folds=folds),
        folds=folds,
        repeats=repeats,
        order=displayed(scheme.column).name if scheme.column else _("the order of the rows"),
        count=count_and_share(int(np.count_nonzero(split.held_in >= 0)), len(split.rows)),
    )


def testing(study: Study, card: Card) -> Iterator[str]:
    if tested := study.tests_of(card):
        if len(tested) > 1:
            text = _("The model was refitted on all {rows} training observations and evaluated on each test set.")
        else:
            text = _("The model was refitted on all {rows} training observations and evaluated on the test set.")
        yield fill(text, rows=f"{len(study.problem.split.rows):,}")
        rivals = [each for each in study.trained if each.number != card.number]
        if others := sum(bool(each.tests) for each in rivals):
            text = _("Test results were also obtained for {count} of the other models.")
            yield (
                _("The other models were tested in the same way.")
                if others == len(rivals)
                else fill(text, count=others)
            )
    if includes_test_rows(study, card):
        text = _("For later use, the model was finally retrained on {rows} observations, which included test data.")
        yield fill(text, rows=f"{len(latest_problem(study, card).split.rows):,}")


def _external(rows: RowSet) -> str:
    gappy = int(np.isnan(rows.source.x).any(axis=1).sum())
    text = (
        _("{name} (n = {count}, of which {gappy} had missing predictor values)") if gappy else _("{name} (n = {count})")
    )
    return fill(text, name=f"“{rows.name}”", count=f"{len(rows.rows):,}", gappy=f"{gappy:,}")
