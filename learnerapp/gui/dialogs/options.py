"""The options that new models start from: preparation and PCA."""

from collections.abc import Mapping, Sequence
from typing import Any

from learnerapp.common.i18n import N_, _
from learnerapp.common.messages import listing
from learnerapp.common.parameters import Parameter, Settings
from learnerapp.gui.context import Context
from learnerapp.gui.dialogs.base import Dialog
from learnerapp.gui.model_actions import keeping_other_choices
from learnerapp.gui.widgets.form import ParameterForm
from learnerapp.gui.widgets.parts import STRETCH, label
from learnerapp.gui.widgets.remark import Remarks
from learnerapp.learn.preprocessing.base import OFF
from learnerapp.learn.preprocessing.log_response import LOG_RESPONSE
from learnerapp.learn.preprocessing.options import cleaning_parameters, offered_parameters, plain_spectra
from learnerapp.learn.preprocessing.pca import PCA_PARAMETERS
from learnerapp.learn.ranking.catalogue import rankers
from learnerapp.session import cards
from learnerapp.study.study import Study


def apply_options(context: Context, settings: Settings, **fields: Any) -> None:
    """To every response that they suit. Where there is no draft to take them, the chosen model is copied as one."""
    session, every = context.session, context.project.sessions
    sessions = [each for each in every if each is session or _suits(each.study, settings, fields)]
    shared = {id: value for id, value in settings.items() if id != LOG_RESPONSE.id}
    # Whatever is refused, nothing has changed by then.
    cards.study_with_options(session.study, settings, **fields)
    with session.undoable(N_("Change Options"), None), keeping_other_choices(context):
        cards.set_options_of_each(sessions, shared, **fields)
        for each in sessions:
            if each.card and not any(card.untrained for card in each.study.cards):
                cards.duplicate(each, each.card)
            cards.set_options(each, settings if each is session else _known(each.study, shared), **fields)
    if len(every) == 1:
        text = _("The options apply to the drafts and to models that you add. Press Train All to see their effect.")
    else:
        text = _("The options apply to the drafts and new models of: {responses}. Press Train All.")
    context.notify(text.format(responses=listing(each.study.dataset.response.name for each in sessions)))


def _suits(study: Study, settings: Settings, fields: Mapping[str, Any]) -> bool:
    """Whether options that were chosen for another response mean the same for this one."""
    if "costs" in fields or fields.get("predictors_from_ranking"):
        return False
    known = {ranker.id: {parameter.id for parameter in ranker.parameters} for ranker in rankers(study.task)}
    method = str(settings.get("select", OFF))
    return method == OFF or (method in known and known[method].issuperset(fields.get("ranker_settings", ())))


def _known(study: Study, settings: Settings) -> Settings:
    return {id: value for id, value in settings.items() if id in study.defaults.settings}


def scope_note() -> str:
    return _(
        "It is learned from the training rows of each fold alone. Models that are already trained stay as they are."
    )


class OptionsDialog(Dialog):
    def __init__(
        self, context: Context, title: str, parameters: Sequence[Parameter], remarks: Sequence[str] = ()
    ) -> None:
        super().__init__(context, title, _("Apply"))
        self.form = ParameterForm()
        self.form.set(parameters, context.study.defaults.settings)
        self.remarks = Remarks()
        self.remarks.set(remarks)
        # Room for some of the fields that other fields bring out. The dialog grows if more appear.
        rows = min(len(parameters), 2 + sum(parameter.applies(self.form.values) for parameter in parameters))
        note = label(scope_note(), "muted", wrap=True)
        self.lay_out(self.remarks, self.form, STRETCH, note, width=460, height=120 + 36 * rows + 40 * len(remarks))

    def apply(self) -> bool:
        if self.form.commit():
            apply_options(self.context, self.form.values)
        return self.form.valid


def edit_preparation(context: Context) -> None:
    study = context.study
    parameters = offered_parameters(cleaning_parameters(study.task), study.dataset, study.defaults.settings)
    text = _("Spectral correction applies to the {count} columns from “{first}” to “{last}”.")
    remarks = [text.format(**channels.span(study.dataset)) for channels in plain_spectra(study.dataset)[:3]]
    if study.setup.responses and LOG_RESPONSE in parameters:
        text = _("The logarithm applies to “{response}” alone, and the other options to every response.")
        remarks.append(text.format(response=study.dataset.response.name))
    context.show(OptionsDialog(context, _("Preparation"), parameters, remarks))


def edit_pca(context: Context) -> None:
    context.show(OptionsDialog(context, _("Principal Component Analysis"), PCA_PARAMETERS))
