"""When commands can run. A condition gives what is still missing, or an empty text."""

from collections.abc import Callable

from learnerapp.common.i18n import _
from learnerapp.gui.context import Context

Condition = Callable[[Context], str]


def _unless(met: object, missing: str) -> str:
    return "" if met else missing


def nothing(context: Context) -> str:
    return ""


def work(context: Context) -> str:
    return _unless(any(activity.title for activity in context.runner.activities), _("Nothing is running."))


def session(context: Context) -> str:
    return _unless(context.current, _("Open a table first."))


def _revising(context: Context) -> bool:
    return context.revising is not None and context.revising.busy


def settled(context: Context) -> str:
    return session(context) or _unless(not _revising(context), _("The table is being changed."))


def own_steps(context: Context) -> str:
    return session(context) or _unless(any(not s.repairs for s in context.study.steps), _("Add a step first."))


def response(context: Context) -> str:
    return settled(context) or _unless(context.study.problem_or_none, _("Choose a response on the Data tab first."))


def past(context: Context) -> str:
    return _unless(
        context.current and (context.project.history.past or _revising(context)), _("There is nothing to undo.")
    )


def future(context: Context) -> str:
    missing = _unless(context.current and context.project.history.future, _("There is nothing to redo."))
    return missing or settled(context)


def drafts(context: Context) -> str:
    return response(context) or _unless(
        any(card.untrained for study in context.project.studies for card in study.cards),
        _("Add models from the Models gallery first."),
    )


def selected(context: Context) -> str:
    return response(context) or _unless(context.session.card, _("Select a model first."))


def selected_draft(context: Context) -> str:
    card = context.current and context.current.card
    return selected(context) or _unless(card and card.untrained, _("Select a model that is not trained yet."))


def any_trained(context: Context) -> str:
    return response(context) or _unless(context.study.trained, _("Train a model first."))


def reportable(context: Context) -> str:
    added = context.current and any(not item.is_standard for item in context.study.report or ())
    return settled(context) if added else any_trained(context)


def selected_trained(context: Context) -> str:
    card = context.current and context.current.card
    return any_trained(context) or _unless(card and card.result, _("Select a trained model first."))


def selected_not_final(context: Context) -> str:
    return selected_trained(context) or _unless(
        any(each.chosen and not each.chosen.final for each in context.project.sessions),
        _("This model has been retrained already."),
    )


def _test_rows(context: Context) -> str:
    return response(context) or _unless(context.study.has_test_rows, _("Choose a test file or a test share first."))


def test_sets(context: Context) -> str:
    return response(context) or ("" if context.study.test_files else _test_rows(context))


def selected_untested(context: Context) -> str:
    card = context.current and context.current.card
    missing = _test_rows(context) or selected_trained(context)
    return missing or _unless(card and context.study.untested(card), _("This model has been tested already."))


def any_untested(context: Context) -> str:
    if context.current and any(study.untested(card) for study in context.project.studies for card in study.cards):
        return ""
    return _test_rows(context) or any_trained(context) or _("Every model has been tested.")


def next_step(context: Context) -> tuple[str, str]:
    """The id of the command that a newcomer wants next, and a hint."""
    if session(context):
        return "new", _("Step 1: open a table, or try a sample.")
    from learnerapp.study.search_summary import latest_search_from

    study, card = context.study, context.session.card
    if study.problem_or_none is None or _revising(context) or any(each.working for each in context.project.sessions):
        return "", ""
    if not drafts(context):
        return "train-all", _("Next: press Train All.")
    if card is None:
        return "add-quick", _("Next: add models.")
    if card.final:
        return "predict", _("Next: predict new data, or export the model.")
    if card.search or card.recipe.is_blend or latest_search_from(study, card):
        return "retrain", _("Next: retrain the model on all the data.")
    return "tune", _("Next: tune the model, or go straight on to predict.")
