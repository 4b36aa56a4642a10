"""Starting, opening and saving sessions."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from learnerapp.common.errors import LearnerError
from learnerapp.common.i18n import _
from learnerapp.common.suffixes import MODEL_SUFFIX, SESSION_SUFFIX, TABLE_SUFFIXES
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import announce_saved, file_stem
from learnerapp.gui.prompts import Answers, ask, ask_to_open, ask_to_save, pasted_source, table_formats

if TYPE_CHECKING:
    from learnerapp.storage.session_file import SessionFile
    from learnerapp.study.study import Study


def choose_table(context: Context) -> None:
    ask_to_open(context, _("New Session"), table_formats(), partial(open_path, context))


def choose_file(context: Context) -> None:
    formats = {
        _("Tables, sessions and models"): (*TABLE_SUFFIXES, SESSION_SUFFIX, MODEL_SUFFIX),
        _("Sessions"): (SESSION_SUFFIX,),
        _("Models"): (MODEL_SUFFIX,),
    }
    ask_to_open(context, _("Open"), formats, partial(open_path, context))


def paste_table(context: Context) -> None:
    from learnerapp.gui.dialogs.new_session import NewSessionDialog

    source = pasted_source()
    if isinstance(source, Path):
        open_path(context, source)
    else:
        context.show(NewSessionDialog(context, source, partial(begin_session, context)))


def open_path(context: Context, path: Path, remember: bool = True) -> None:
    """A table, a session or a model. The open session stays as it is unless the file can be used."""
    from learnerapp.gui.dialogs.new_session import NewSessionDialog
    from learnerapp.storage.files import load_model, load_session
    from learnerapp.storage.session_file import SessionFile

    def opened(use: Callable[[], object]) -> None:
        if remember:
            context.preferences.add_recent(path)
            context.preferences.set("folder", str(path.absolute().parent))
        use()

    title, suffix = _("Opening {name}").format(name=path.name), path.suffix.lower()
    if suffix == SESSION_SUFFIX:
        context.runner.start(
            title,
            lambda activity: (SessionFile.at(path), load_session(path)),
            lambda found: opened(partial(_resume, context, found[1].studies, found[1].layout, found[0])),
            context.report,
        )
    elif suffix == MODEL_SUFFIX:
        from learnerapp.gui.dialogs.model import ModelDialog

        context.runner.start(
            title,
            lambda activity: load_model(path),
            lambda model: opened(lambda: context.show(ModelDialog(context, model, path.name))),
            context.report,
        )
    else:
        context.show(NewSessionDialog(context, path, lambda studies: opened(partial(begin_session, context, studies))))


def begin_session(context: Context, studies: "Sequence[Study]") -> None:
    """With the quick models as drafts, so that Train All is the next click."""
    from learnerapp.study.revision import carried

    _resume(context, carried(studies, ()), "", None)


def _resume(context: Context, studies: "Sequence[Study]", layout: str, file: "SessionFile | None") -> None:
    from learnerapp.session.project import Project

    def resume() -> None:
        # The question may have ended in a save to this very file, which is then newer than what was read.
        if file and not file.intact:
            open_path(context, file.path)
        else:
            context.open_session(Project(studies, context.runner), file, layout)

    after_saving(context, resume)


def after_saving(context: Context, proceed: Callable[[], object]) -> None:
    """Go on once all that only this window holds has been saved or given up."""
    if context.saving in context.runner.activities:
        assert context.saving is not None
        context.runner.after([context.saving], partial(after_saving, context, proceed))
        return
    warning = _only_undo_has(context)
    saving: Answers = {_("Save"): partial(save, context, proceed), _("Don't Save"): proceed}
    if context.modified:
        question = _("Save this session, with its models and results, first?")
        if context.path:
            question = _("Save the changes to {name} first?").format(name=context.path.name)
        ask(context, f"{question}\n\n{warning}".strip(), saving)
    elif context.file and not context.file.intact:
        question = _("{name} has been changed or removed since, and no longer holds this session. Save it first?")
        ask(
            context,
            question.format(name=context.file.path.name),
            {**saving, _("Save"): partial(save_as, context, proceed)},
        )
    elif warning:
        ask(context, warning, {_("Continue"): proceed})
    else:
        proceed()


def _only_undo_has(context: Context) -> str:
    earlier = context.project.set_aside() if context.current else None
    if earlier is None:
        return ""
    return _("Results from before “{change}” are in no file: {count}. To keep them, cancel and use Undo.").format(
        change=_(earlier.change), count=earlier.results
    )


def save(context: Context, leave: Callable[[], object] | None = None) -> None:
    """`leave` closes the session, once all of it is in the file."""
    if context.file:
        _save_to(context, leave, context.file)
    else:
        save_as(context, leave)


def save_as(context: Context, leave: Callable[[], object] | None = None) -> None:
    from learnerapp.storage.session_file import SessionFile

    def chosen(path: Path) -> None:
        _save_to(context, leave, context.file if context.file and path == context.path else SessionFile.at(path))

    ask_to_save(context, _("Save Session"), file_stem(context), {_("Sessions"): [SESSION_SUFFIX]}, chosen)


def _save_to(context: Context, leave: Callable[[], object] | None, file: "SessionFile") -> None:
    from learnerapp.storage.session_file import ChangedElsewhere, SessionFile

    project, studies, layout = context.project, context.project.studies, context.layout()
    if leave and (running := [each for session in project.sessions for each in session.activities if each.title]):
        # Stopping gives a search its best point so far, and nothing more arrives once the file is written.
        for session in project.sessions:
            session.stop()
        context.runner.after(running, partial(_save_to, context, leave, file))
        return
    earlier = context.saving

    def write(activity: object) -> None:
        # In the order asked for, so that a slow earlier save cannot replace this one.
        if earlier:
            earlier.ended.wait()
        file.save(studies, layout)

    def saved(result: None) -> None:
        if context.project is project:
            context.file, context.saved = file, studies
        context.preferences.add_recent(file.path)
        announce_saved(context, file.path)
        if leave and context.modified:
            save(context, leave)
        elif leave:
            leave()

    def failed(error: LearnerError) -> None:
        if isinstance(error, ChangedElsewhere) and context.project is project:
            answers: Answers = {
                _("Save As…"): partial(save_as, context, leave),
                _("Replace"): lambda: _save_to(context, leave, SessionFile.at(file.path)),
            }
            ask(context, str(error), answers)
        else:
            context.report(error)

    context.saving = context.runner.start(_("Saving {name}").format(name=file.path.name), write, saved, failed)
