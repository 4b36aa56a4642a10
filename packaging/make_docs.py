"""Regenerates the parts of the manual that come from the app: the preset reference and the screenshots.

python packaging/make_docs.py
"""

import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from learnerapp.common.parameters import Parameter
from learnerapp.common.tasks import Task
from learnerapp.learn.models.base import Preset
from learnerapp.learn.models.catalogue import LISTED
from learnerapp.learn.preprocessing.options import preparation_parameters

DOCS = Path(__file__).resolve().parents[1] / "docs" / "manual"

# By language, the self-test's pictures that the manual shows.
_PICTURES = {
    "en": (
        "1-new-session",
        "2-gallery",
        "3-train",
        "panel-confusion",
        "panel-ranking",
        "4-tune",
        "4-search",
        "6-predict",
    ),
    "zh_CN": ("1-new-session", "3-train", "4-search", "6-predict"),
}

_INTRODUCTION = """# Presets

A preset is an algorithm with starting values for its hyperparameters, all of which can be changed. `quick` stands
for the presets marked *quick*, `all` for every preset of the task, Auto among them, and `all-` with a family's id for
that family. A value of `auto` is worked out from each fold's training rows; [Coming from MATLAB](matlab.md) gives the
rules. A star marks a hyperparameter that the default grid searches.
"""


def preset_reference() -> str:
    lines = [_INTRODUCTION]
    for task in Task:
        lines += [f"## {task.title()}", ""]
        listed = [preset for preset in LISTED if preset.task is task]
        for family in dict.fromkeys(preset.family for preset in listed):
            members = [preset for preset in listed if preset.family == family]
            lines += [f"### {family.name} (`{family.id}`)", ""]
            lines += _table(("Preset", "Id", "Use", "Starting values"), map(_preset_row, members))
            lines += _parameter_table(parameter for preset in members for parameter in preset.parameters)
    lines += ["## Options of every model", "", "All are learned from each fold's training rows alone.", ""]
    lines += _parameter_table(parameter for task in Task for parameter in preparation_parameters(task))
    return "\n".join(lines)


def _preset_row(preset: Preset) -> tuple[str, ...]:
    marks = [mark for mark, holds in (("quick", preset.quick), ("not in MATLAB", not preset.in_matlab)) if holds]
    defaults = {parameter.id: parameter.default for parameter in preset.parameters}
    values = (f"`{p.id}={_value(p.default)}`{'★' if p.grid else ''}" for p in preset.parameters if p.applies(defaults))
    return (
        preset.name + (f" (*{', '.join(marks)}*)" if marks else ""),
        f"`{preset.id}`",
        preset.guidance,
        " ".join(values),
    )


def _parameter_table(parameters: Iterable[Parameter]) -> list[str]:
    rows = dict.fromkeys((f"`{p.id}`", p.label, _allowed(p), p.help) for p in parameters)
    return list(_table(("Setting", "In the window", "Values", "Meaning"), rows)) if rows else []


def _allowed(parameter: Parameter) -> str:
    if parameter.type == "switch":
        return "`yes`, `no`"
    return ", ".join(f"`{choice.id}`" for choice in parameter.choices) or f"{parameter.low:g} to {parameter.high:g}"


def _value(value: object) -> str:
    return "auto" if value is None else ("no", "yes")[value] if isinstance(value, bool) else str(value)


def _table(headings: tuple[str, ...], rows: Iterable[tuple[str, ...]]) -> Iterator[str]:
    for cells in (headings, ("---",) * len(headings), *rows):
        yield f"| {' | '.join(cells)} |"
    yield ""


def make_screenshots() -> None:
    (DOCS / "images").mkdir(exist_ok=True)
    for language, names in _PICTURES.items():
        with TemporaryDirectory() as folder:
            command = [sys.executable, "-m", "learnerapp", "self-test", "--language", language, "--screenshots", folder]
            subprocess.run(command, check=True)
            for name in names:
                shutil.copy(Path(folder) / f"classification-{name}.png", DOCS / "images" / f"{language}-{name}.png")


if __name__ == "__main__":
    (DOCS / "presets.md").write_text(preset_reference(), encoding="utf-8")
    make_screenshots()
