"""Every format in which a model can be saved. The window, the command line and the API all go by this list."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from learnerapp.common.errors import InputError
from learnerapp.common.i18n import N_
from learnerapp.common.lazy import Lazy
from learnerapp.common.messages import Message
from learnerapp.common.suffixes import MODEL_SUFFIX
from learnerapp.export.matlab_names import callable_file, check_function_file, numbers_file
from learnerapp.learn.final_model import FinalModel, privacy_notices
from learnerapp.storage.files import save_model


@dataclass(frozen=True)
class ModelFormat:
    suffix: str
    name: str
    printer: Callable[..., None] | None = None
    """Writes a Program to a path. None for the app's own format."""
    beside: Callable[[Path], list[Path]] = lambda path: []
    """The further files that it writes."""
    usable: Callable[[Path], Path] = lambda path: path
    """The nearest name that it allows."""
    check: Callable[[Path], None] = lambda path: None
    """Raises InputError for a name that it does not allow."""


MODEL_FORMATS = {
    each.suffix: each
    for each in (
        ModelFormat(MODEL_SUFFIX, N_("Learner model")),
        ModelFormat(
            ".m",
            N_("MATLAB function"),
            Lazy("learnerapp.export.portable.matlab_file.write_matlab"),
            lambda path: [numbers_file(path)],
            callable_file,
            check_function_file,
        ),
        ModelFormat(".onnx", N_("ONNX model"), Lazy("learnerapp.export.portable.onnx_file.write_onnx")),
    )
}


def format_of(path: Path) -> ModelFormat:
    if path.suffix.lower() not in MODEL_FORMATS:
        raise InputError(
            "bad-suffix", "{path} must end in one of: {suffixes}.", path=str(path), suffixes=", ".join(MODEL_FORMATS)
        )
    return MODEL_FORMATS[path.suffix.lower()]


def write_model(model: FinalModel, path: Path) -> list[Message]:
    """In the format of the suffix. Gives what to tell of the file."""
    format_of(path).check(path)
    if (printer := format_of(path).printer) is None:
        save_model(model, path)
        return privacy_notices(model)
    from learnerapp.export.portable.program import program_of

    program = program_of(model)
    printer(program, path)
    # Joined tables are left behind.
    return [*program.notices, *(notice for notice in privacy_notices(model) if notice.id != "holds-lookups")]
