"""Regenerates the parts of the manual that come from the app: the preset reference and the pictures.

python packaging/make_docs.py [presets | tutorial | contest | diagnosis | spectra ...]
"""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

from manual_pictures import make_pictures
from stamp_manual import MANUAL, stamp_of
from walk_throughs import PAGES

from learnerapp.common.i18n import _, current_language, set_language
from learnerapp.common.parameters import Parameter
from learnerapp.common.tasks import Task
from learnerapp.learn.models.base import Preset
from learnerapp.learn.models.catalogue import LISTED
from learnerapp.learn.preprocessing.options import preparation_parameters

_INTRODUCTION = """# Presets

A preset is an algorithm with starting values for its hyperparameters, all of which can be changed. `quick` stands
for the presets marked *quick*, `all` for every preset of the task, Auto among them, and `all-` with a family's id for
that family. A value of `auto` is worked out from each fold's training rows; [Coming from MATLAB](matlab.md) gives the
rules. A star marks a hyperparameter that the default grid searches.
"""

_CHINESE = {
    _INTRODUCTION: """# 预设模型

预设模型是带有一组超参数初始值的算法，这些初始值都可以修改。`quick` 表示标有“快速”的预设模型；\
`all` 表示该任务的全部预设模型（含自动融合）；`all-` 后接模型族的 ID 表示该族的全部模型。\
取值为 `auto` 的超参数由各折的训练样本算出，规则见[写给 MATLAB 用户](matlab.md)。\
带星号的超参数是默认网格的搜索对象。
""",
    "Preset | Id | Use | Starting values": "预设模型 | ID | 用途 | 初始值",
    "Setting | In the window | Values | Meaning": "参数 | 界面中的名称 | 取值 | 含义",
    "Options of every model": "所有模型共有的选项",
    "All are learned from each fold's training rows alone.": "这些处理都只用各折的训练样本来学习。",
    "quick": "快速",
    "not in MATLAB": "MATLAB 中没有",
    "{} ({})": "{}（{}）",
    ", ": "、",
    "{:g} to {:g}": "{:g} 至 {:g}",
}
"""The page's own words. The rest are the app's messages."""


def _own(text: str) -> str:
    return _CHINESE[text] if current_language() == "zh_CN" else text


def preset_references() -> dict[Path, str]:
    """The text of each language's page."""
    english = _preset_reference()
    set_language("zh_CN")
    try:
        chinese = f"{stamp_of(english)}\n{_preset_reference()}"
    finally:
        set_language("en")
    return {MANUAL / "presets.md": english, MANUAL / "zh_CN" / "presets.md": chinese}


def _preset_reference() -> str:
    lines = [_own(_INTRODUCTION)]
    for task in Task:
        lines += [f"## {_(task.title())}", ""]
        listed = [preset for preset in LISTED if preset.task is task]
        for family in dict.fromkeys(preset.family for preset in listed):
            members = [preset for preset in listed if preset.family == family]
            lines += ["### " + _own("{} ({})").format(_(family.name), f"`{family.id}`"), ""]
            lines += _table("Preset | Id | Use | Starting values", map(_preset_row, members))
            lines += _parameter_table(parameter for preset in members for parameter in preset.parameters)
    lines += [
        f"## {_own('Options of every model')}",
        "",
        _own("All are learned from each fold's training rows alone."),
        "",
    ]
    lines += _parameter_table(parameter for task in Task for parameter in preparation_parameters(task))
    return "\n".join(lines)


def _preset_row(preset: Preset) -> tuple[str, ...]:
    marks = [_own(mark) for mark, holds in (("quick", preset.quick), ("not in MATLAB", not preset.in_matlab)) if holds]
    defaults = {parameter.id: parameter.default for parameter in preset.parameters}
    values = (f"`{p.id}={_value(p.default)}`{'★' if p.grid else ''}" for p in preset.parameters if p.applies(defaults))
    return (
        _own("{} ({})").format(_(preset.name), f"*{_own(', ').join(marks)}*") if marks else _(preset.name),
        f"`{preset.id}`",
        _(preset.guidance),
        " ".join(values),
    )


def _parameter_table(parameters: Iterable[Parameter]) -> list[str]:
    rows = dict.fromkeys((f"`{p.id}`", _(p.label), _allowed(p), _(p.help)) for p in parameters)
    return list(_table("Setting | In the window | Values | Meaning", rows)) if rows else []


def _allowed(parameter: Parameter) -> str:
    ids = ("yes", "no") if parameter.type == "switch" else [choice.id for choice in parameter.choices]
    return _own(", ").join(f"`{id}`" for id in ids) or _own("{:g} to {:g}").format(parameter.low, parameter.high)


def _value(value: object) -> str:
    return "auto" if value is None else ("no", "yes")[value] if isinstance(value, bool) else str(value)


def _table(headings: str, rows: Iterable[tuple[str, ...]]) -> Iterator[str]:
    for cells in ((_own(headings),), ("---",) * (headings.count("|") + 1), *rows):
        yield f"| {' | '.join(cells)} |"
    yield ""


if __name__ == "__main__":
    for name in sys.argv[1:] or ["presets", *PAGES]:
        if name == "presets":
            for path, text in preset_references().items():
                path.write_text(text, encoding="utf-8", newline="\n")
        else:
            make_pictures(name, MANUAL / "images")
