"""Starting, opening and saving sessions."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Concatenate, ParamSpec

from learnerapp.common.i18n import _
from learnerapp.common.suffixes import MODEL_SUFFIX, SESSION_SUFFIX, TABLE_SUFFIXES
from learnerapp.gui.context import Context
from learnerapp.gui.exporting import announce_saved, file_stem
from learnerapp.gui.prompts import ask, ask_to_open, ask_to_save, pasted_source, table_formats

if TYPE_CHECKING:
    from learnerapp.study.study import Study

P = ParamSpec("P")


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
    from learnerapp.gui.dialogs.new_session import import_table

    source = pasted_source()
    if isinstance(source, Path):
        open_path(context, source)
    else:
        import_table(context, source, partial(begin_session, context))


def open_path(context: Context, path: Path, remember: bool = True) -> None:
    """A table, a session or a model. The open session stays as it is unless the file can be used."""
    from learnerapp.gui.dialogs.new_session import import_table
    from learnerapp.storage.files import load_model, load_session

    def opened(use: Callable[Concatenate[Context, P], object], *arguments: P.args, **keywords: P.kwargs) -> None:
        if remember:
            context.preferences.add_recent(path)
            context.preferences.set("folder", str(path.absolute().parent))
        use(context, *arguments, **keywords)

    title, suffix = _("Opening {name}").format(name=path.name), path.suffix.lower()
    if suffix == SESSION_SUFFIX:
        context.runner.start(
            title,
            lambda activity: load_session(path),
            lambda saved: opened(_resume, saved.studies, saved.layout, path),
            context.report,
        )
    elif suffix == MODEL_SUFFIX:
        from learnerapp.gui.panels.predict import predict_with_model

        context.runner.start(
            title,
            lambda activity: load_model(path),
            lambda model: opened(predict_with_model, model, path.name),
            context.report,
        )
    else:
        import_table(context, path, lambda studies: opened(begin_session, studies))


def begin_session(context: Context, studies: "Sequence[Study]") -> None:
    """With the quick models as drafts, so that Train All is the next click."""
    from learnerapp.study.revision import carried

    _resume(context, carried(studies, ()), "", None)


def _resume(context: Context, studies: "Sequence[Study]", layout: str, path: Path | None) -> None:
    from learnerapp.session.project import Project

    after_saving(context, lambda: context.open_session(Project(studies, context.runner), path, layout))


def after_saving(context: Context, proceed: Callable[[], object]) -> None:
    """Go on once unsaved work has been saved or given up."""
    if not context.modified:
        proceed()
        return
    if context.path:
        question = _("Save the changes to {name} first?").format(name=context.path.name)
    else:
        question = _("Save this session, with its models and results, first?")
    ask(context, question, {_("Save"): partial(save, context, proceed), _("Don't Save"): proceed})


def save(context: Context, then: Callable[[], object] = lambda: None) -> None:
    if context.path:
        _save_to(context, then, context.path)
    else:
        save_as(context, then)


def save_as(context: Context, then: Callable[[], object] = lambda: None) -> None:
    formats = {_("Sessions"): [SESSION_SUFFIX]}
    ask_to_save(context, _("Save Session"), file_stem(context), formats, partial(_save_to, context, then))


def _save_to(context: Context, then: Callable[[], object], path: Path) -> None:
    from learnerapp.storage.files import save_session

    project, studies, layout = context.project, context.project.studies, context.layout()
    earlier = context.saving

    def write(activity: object) -> None:
        # In the order asked for, so that a slow earlier save cannot replace this one.
        if earlier:
            earlier.ended.wait()
        save_session(studies[0], path, layout, studies[1:])

    def saved(result: None) -> None:
        if context.project is project:
            context.path, context.saved = path, studies
        context.preferences.add_recent(path)
        announce_saved(context, path)
        then()

    context.saving = context.runner.start(_("Saving {name}").format(name=path.name), write, saved, context.report)
