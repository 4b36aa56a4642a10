"""Printing a program as a MATLAB function, with its numbers and all of the user's texts in a MAT file."""

import hashlib
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

import numpy as np
from scipy.io import savemat

from learnerapp.common.files import replacing
from learnerapp.common.i18n import _
from learnerapp.common.messages import listing
from learnerapp.common.version import VERSION
from learnerapp.data.table import Kind
from learnerapp.data.types.numerals import number_text, read_number
from learnerapp.export.matlab_names import MAT_MARK, numbers_file
from learnerapp.export.portable.graph import TOP, Loop, Type, Value, narrowest
from learnerapp.export.portable.program import GAP_MARKS, Program
from learnerapp.export.portable.refusal import too_large

_INFIX = {
    "add": "+",
    "subtract": "-",
    "multiply": ".*",
    "divide": "./",
    "power": ".^",
    "matmul": "*",
    "less": "<",
    "at_most": "<=",
    "equal": "==",
    "and": "&",
    "or": "|",
}
_CALLS = {
    **{op: op + "({0})" for op in ("abs", "exp", "log", "sqrt", "sin", "cos", "tanh", "floor", "fill_down")},
    "not": "not({0})",
    "is_nan": "isnan({0})",
    "minimum": "min({0}, {1})",
    "maximum": "max({0}, {1})",
    "sum": "sum({0}, 2)",
    "largest": "max({0}, [], 2)",
    "smallest": "smallest_of({0}, {width})",
    "where": "either({0}, {1}, {2})",
    "look_up": "look_up({0}, {1})",
    "pick": "pick_from({0}, {1})",
    "rows": "{0}({1} + 1, :)",
    "columns": "{0}(:, {1} + 1)",
    "remainder": "remainder_of({0}, {1})",
}
_LONGEST_INLINE, _MOST_BYTES = 60, 2_000_000_000


def write_matlab(program: Program, path: Path) -> None:
    printer = _Printer(program)
    body = "\n".join(printer.lines())
    if sum(array.nbytes for array in printer.constants) > _MOST_BYTES:
        raise too_large()
    data = _data(program, printer.constants)
    digest = hashlib.sha256(repr((body, program.inputs, [each.response for each in program.outputs])).encode())
    for array in printer.constants:
        digest.update(array.tobytes())
    stamp = digest.hexdigest()[:16]
    template = Template((files("learnerapp.resources") / "templates" / "function.m").read_text("utf-8"))
    code = template.substitute(name=path.stem, help=_help(program, path.stem), stamp=stamp, body=body)
    with replacing(path) as function, replacing(numbers_file(path)) as numbers:
        savemat(numbers, {MAT_MARK: stamp, **data}, do_compression=True)
        function.write(code.encode())


class _Printer:
    def __init__(self, program: Program) -> None:
        self._program, self._scopes = program, program.scopes
        self._texts: dict[Value, str] = {program.x: "x"}
        self._uses = Counter(each for scope in self._scopes.values() for value in scope for each in value.arguments)
        self._users = {each: value for scope in self._scopes.values() for value in scope for each in value.arguments}
        self._variables = 0
        self.constants: list[np.ndarray] = []

    def lines(self) -> Iterator[str]:
        yield from self._scope(TOP)
        for part, name in (("prediction", "predictions"), ("scores", "scores")):
            yield f"{name} = {{{', '.join(self._texts[getattr(each, part)] for each in self._program.outputs)}}};"

    def _fresh(self) -> str:
        self._variables += 1
        return f"v{self._variables}"

    def _scope(self, scope: int) -> Iterator[str]:
        for value in self._scopes[scope]:
            if value.op == "constant":
                self._texts[value] = self._constant(value.detail)
            elif value.op in ("repeat", "blocks"):
                yield from self._loop(value)
            elif len(text := self._expression(value)) <= _LONGEST_INLINE and self._can_be_inline(value):
                self._texts[value] = f"({text})" if value.op in _INFIX else text
            else:
                self._texts[value] = self._fresh()
                yield f"{self._texts[value]} = {text};"

    def _can_be_inline(self, value: Value) -> bool:
        """Only a variable can be indexed, and what was moved out of a loop stays out."""
        if self._uses[value] != 1 or value.op == "cast":
            return value.op == "cast" and value.arguments[0].type is not Type.TRUTH and self._uses[value] > 0
        user = self._users[value]
        return user.loops == value.loops and user.op not in ("rows", "columns", "repeat", "blocks", "cast")

    def _constant(self, array: np.ndarray) -> str:
        if array.size == 1:
            text = repr(array.item()).removesuffix(".0")
            return f"({text})" if text.startswith("-") else text
        self.constants.append(narrowest(array))
        return f"c{{{len(self.constants)}}}"

    def _expression(self, value: Value) -> str:
        given = [self._texts[each] for each in value.arguments]
        if value.op in _INFIX:
            return f" {_INFIX[value.op]} ".join(given)
        if value.op == "cast":
            return f"double({given[0]})" if value.arguments[0].type is Type.TRUTH else given[0]
        if value.op == "join":
            return (
                "horzcat(" + ", ...\n    ".join(", ".join(given[at : at + 8]) for at in range(0, len(given), 8)) + ")"
            )
        # A lone number cannot be indexed, and every index into it is 0.
        if (
            value.op in ("rows", "columns")
            and value.arguments[0].op == "constant"
            and value.arguments[0].detail.size == 1
        ):
            return _CALLS["look_up"].format(*given)
        return _CALLS[value.op].format(*given, width=value.width)

    def _loop(self, value: Value) -> Iterator[str]:
        loop: Loop = value.detail
        start, state, counter = self._texts[value.arguments[0]], self._fresh(), self._fresh()
        if loop.counter:
            self._texts |= {loop.variable: state, loop.counter: counter}
            yield from (f"{state} = {start};", f"for {counter} = 0:{loop.size - 1}")
            inside, target = [], state
        else:
            rows, self._texts[loop.variable] = self._fresh(), self._fresh()
            yield f"{state} = zeros(size({start}, 1), {value.width});"
            yield f"for {counter} = 1:{loop.size}:size({start}, 1)"
            inside = [f"{rows} = {counter}:min({counter} + {loop.size - 1}, size({start}, 1));"]
            inside.append(f"{self._texts[loop.variable]} = {start}({rows}, :);")
            target = f"{state}({rows}, :)"
        inside += self._scope(loop.id)
        yield from (f"    {line}" for line in (*inside, f"{target} = {self._texts[value.arguments[1]]};"))
        yield "end"
        self._texts[value] = state


def _packed(texts: Iterable[str]) -> np.ndarray:
    """As UTF-8 with a zero after each, since MATLAB and Octave store characters differently."""
    return np.frombuffer("".join(text.replace("\0", "") + "\0" for text in texts).encode(errors="replace"), np.uint8)


def _cell(items: Iterable[Any]) -> np.ndarray:
    items = list(items)
    cell = np.empty(len(items), object)
    for place, item in enumerate(items):
        cell[place] = item
    return cell


def _classes(levels: tuple[str, ...]) -> np.ndarray:
    """Numbers where every class is one, so that they compare equal to the user's own column."""
    numbers = [read_number(level)[0] for level in levels]
    return np.array(numbers, np.float64) if tuple(map(number_text, numbers)) == levels else _packed(levels)


def _data(program: Program, constants: list[np.ndarray]) -> dict[str, Any]:
    messages = [
        _("T must be a table, or a matrix or cell array whose columns are, in this order: {columns}."),
        _("The table has no column named “{column}”."),
        _("“{column}” needs a number in each row, not “{value}”."),
        _("“{column}” needs a date such as 2024-01-31 in each row, not “{value}”."),
        _("“{column}” is “{value}”, which no training row has."),
    ]
    return {
        "constants": _cell(constants),
        "names": _packed(own.name for own in program.inputs),
        "kinds": _packed(own.kind.value for own in program.inputs),
        "labels": _cell(_packed(own.texts) for own in program.inputs),
        "remembered": np.array([bool(own.levels) for own in program.inputs], np.uint8),
        "gaps": _packed(["", *GAP_MARKS]),
        "classes": _cell(_classes(output.response.levels) for output in program.outputs),
        "messages": _packed(text.format(columns="%s", column="%s", value="%s") for text in messages),
    }


def _help(program: Program, name: str) -> str:
    holds = {Kind.NUMBER: _("number"), Kind.DATE: _("date: datetime, text such as 2024-01-31, or days since 1970")}
    responses = [output.response for output in program.outputs]
    lines = [
        _("Predicts {responses}. Written by Learner {version}; it needs {file} beside it, and no toolbox.").format(
            responses=listing((response.name for response in responses), 20), version=VERSION, file=f"{name}.mat"
        ),
        "",
        f"[yfit, scores] = {name}(T)",
        "",
        _("T is a table with these columns, or a matrix or cell array with them in this order. NaN or '' is a gap."),
        *(
            f"  {place}. {own.name} ({holds.get(own.kind) or listing(own.levels, 10) or _('text')})"
            for place, own in enumerate(program.inputs, 1)
        ),
    ]
    if len(responses) > 1:
        lines += ["", _("yfit has a column for each response, and scores a cell for each.")]
    for response in (each for each in responses if each.levels):
        text = _("The scores of {response} have a column for each class: {classes}.")
        lines += ["", text.format(response=response.name, classes=listing(response.levels, 500))]
    lines += (line for notice in program.notices for line in ("", str(notice)))
    # A line break in a name must not end the comment.
    printable = ("".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in line) for line in lines)
    return "\n".join(f"%   {part}".rstrip() for line in printable for part in textwrap.wrap(line, 110) or [""])
