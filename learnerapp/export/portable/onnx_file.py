"""Printing a program as an ONNX model."""

import json
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np
from onnx import GraphProto, NodeProto, TensorProto, helper, numpy_helper

from learnerapp.common.files import replacing
from learnerapp.common.version import VERSION
from learnerapp.data.names import unique_names
from learnerapp.data.table import Kind
from learnerapp.export.portable.graph import TOP, Loop, Type, Value, narrowest
from learnerapp.export.portable.program import Input, Program
from learnerapp.export.portable.refusal import too_large

_IR_VERSION, _OPSET, _ML, _ML_OPSET = 8, 18, "ai.onnx.ml", 2
_TYPES = {Type.TRUTH: TensorProto.BOOL, Type.INDEX: TensorProto.INT64, Type.NUMBER: TensorProto.DOUBLE}
_PLAIN = {
    **{op: op.title() for op in ("add", "less", "equal", "and", "or", "not", "where")},
    **{op: op.title() for op in ("abs", "exp", "log", "sqrt", "sin", "cos", "tanh", "floor")},
    "subtract": "Sub",
    "multiply": "Mul",
    "divide": "Div",
    "power": "Pow",
    "at_most": "LessOrEqual",
    "minimum": "Min",
    "maximum": "Max",
    "is_nan": "IsNaN",
    "matmul": "MatMul",
}
_MOST_BYTES = 2_000_000_000


def write_onnx(program: Program, path: Path) -> None:
    about = {
        "classes": {output.response.name: output.response.levels for output in program.outputs},
        "categories": {own.name: own.levels for own in program.inputs if own.kind is Kind.CATEGORY},
        "dates": [own.name for own in program.inputs if own.kind is Kind.DATE],
    }
    model = helper.make_model(
        _Printer(program).graph(),
        ir_version=_IR_VERSION,
        opset_imports=[helper.make_opsetid("", _OPSET), helper.make_opsetid(_ML, _ML_OPSET)],
        producer_name="learnerapp",
        producer_version=VERSION,
        doc_string=" ".join(map(str, program.notices)),
    )
    helper.set_model_props(model, {key: json.dumps(value, ensure_ascii=False) for key, value in about.items()})
    with replacing(path) as stream:
        stream.write(model.SerializeToString())


class _Printer:
    def __init__(self, program: Program) -> None:
        self._program, self._scopes = program, program.scopes
        self._names: dict[Value, str] = {}
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []
        self._shapes: dict[tuple[int, ...], str] = {}
        taken = {own.name for own in program.inputs}
        self._fresh = (name for number in count() if (name := f"v{number}") not in taken)

    def graph(self) -> GraphProto:
        inputs, outputs = self._program.inputs, self._program.outputs
        self._names[self._program.x] = self._add("Concat", *map(self._column, inputs), axis=1)
        self._print(TOP)
        if sum(tensor.ByteSize() for tensor in self._constants) > _MOST_BYTES:
            raise too_large()
        results: list[tuple[str, str, int, list[Any]]] = []
        for output in outputs:
            column, levels = self._reshaped(self._names[output.prediction], -1), output.response.levels
            if levels:
                column = self._add("Gather", self._stored(np.array(levels, object)), column)
            results.append((f"predicted_{output.response.name}", column, _type_of(output.response.kind), ["N"]))
        for output in (each for each in outputs if each.response.levels):
            name = f"scores_{output.response.name}" if len(outputs) > 1 else "scores"
            results.append((name, self._names[output.scores], TensorProto.DOUBLE, ["N", output.scores.width]))
        names = unique_names([*(own.name for own in inputs), *(result[0] for result in results)])[0][len(inputs) :]
        declared = []
        for name, (_wanted, source, type, shape) in zip(names, results, strict=True):
            self._nodes.append(helper.make_node("Identity", [source], [name]))
            declared.append(helper.make_tensor_value_info(name, type, shape))
        given = [helper.make_tensor_value_info(own.name, _type_of(own.kind), ["N"]) for own in inputs]
        return helper.make_graph(self._nodes, "model", given, declared, self._constants)

    def _column(self, own: Input) -> str:
        column = own.name
        if own.kind is Kind.CATEGORY:
            places = range(len(own.texts))
            column = self._add(
                "LabelEncoder", column, domain=_ML, keys_strings=own.texts, values_int64s=places, default_int64=1
            )
            column = self._add("Cast", column, to=TensorProto.DOUBLE)
        return self._reshaped(column, -1, 1)

    def _add(self, op: str, *inputs: str, results: int = 1, **attributes: Any) -> str:
        """Gives the name of the last result."""
        names = [next(self._fresh) for _result in range(results)]
        self._nodes.append(helper.make_node(op, inputs, names, **attributes))
        return names[-1]

    def _stored(self, array: Any) -> str:
        self._constants.append(numpy_helper.from_array(np.asarray(array), next(self._fresh)))
        return self._constants[-1].name

    def _integers(self, *values: int) -> str:
        if values not in self._shapes:
            self._shapes[values] = self._stored(np.array(values, np.int64))
        return self._shapes[values]

    def _reshaped(self, name: str, *shape: int) -> str:
        return self._add("Reshape", name, self._integers(*shape))

    def _print(self, scope: int) -> None:
        for value in self._scopes[scope]:
            self._names[value] = self._operation(value, [self._names.get(each, "") for each in value.arguments])

    def _operation(self, value: Value, given: Sequence[str]) -> str:
        add, integers = self._add, self._integers
        match value.op:
            case "constant":
                small = narrowest(value.detail) if value.detail.size > 16 else value.detail
                name = self._stored(small)
                return name if small is value.detail else add("Cast", name, to=_TYPES[value.type])
            case "cast":
                return add("Cast", *given, to=_TYPES[value.type])
            case "remainder":
                return add("Mod", *given, fmod=1)
            case "sum" | "largest":
                return add("ReduceSum" if value.op == "sum" else "ReduceMax", *given, integers(1))
            case "join":
                return add("Concat", *given, axis=1)
            case "rows" | "columns":
                return add("Gather", given[0], self._reshaped(given[1], -1), axis=int(value.op == "columns"))
            case "pick":
                return add("GatherElements", *given, axis=1)
            case "look_up":
                found = add("GatherElements", given[0], self._reshaped(given[1], 1, -1), axis=1)
                return self._reshaped(found, -1, value.width)
            case "smallest":
                return add("TopK", *given, integers(value.width), results=2, axis=1, largest=0)
            case "fill_down":
                known = self._reshaped(add("Not", add("IsNaN", *given)), -1)
                values = add("Concat", self._stored([[np.nan]]), add("Compress", *given, known, axis=0), axis=0)
                places = add("CumSum", add("Cast", known, to=TensorProto.INT64), self._stored(np.int64(0)))
                return add("Gather", values, places, axis=0)
            case "repeat":
                return self._loop(value, self._stored(np.int64(value.detail.size)), given[0])
            case "blocks":
                rows = add("Add", add("Shape", given[0], end=1), integers(value.detail.size - 1))
                blocks = add("Squeeze", add("Div", rows, integers(value.detail.size)))
                return self._loop(value, blocks, self._stored(np.zeros((0, value.width))))
        return add(_PLAIN[value.op], *given)

    def _loop(self, value: Value, times: str, start: str) -> str:
        """The state of a loop over blocks is the rows that are done."""
        loop: Loop = value.detail
        outer, self._nodes = self._nodes, []
        counter, going, state = next(self._fresh), next(self._fresh), next(self._fresh)
        if loop.counter:
            self._names |= {loop.variable: state, loop.counter: self._reshaped(counter, 1, 1)}
        else:
            first = self._add("Mul", counter, self._integers(loop.size))
            end = self._add("Add", first, self._integers(loop.size))
            self._names[loop.variable] = self._add("Slice", self._names[value.arguments[0]], first, end)
        self._print(loop.id)
        result = self._names[value.arguments[1]]
        result = self._add("Identity", result) if loop.counter else self._add("Concat", state, result, axis=0)
        declare, matrix = helper.make_tensor_value_info, (_TYPES[value.type], [None, value.width])
        given = [declare(counter, TensorProto.INT64, []), declare(going, TensorProto.BOOL, []), declare(state, *matrix)]
        results = [declare(self._add("Identity", going), TensorProto.BOOL, []), declare(result, *matrix)]
        body, self._nodes = helper.make_graph(self._nodes, value.op, given, results), outer
        return self._add("Loop", times, self._stored(True), start, body=body)


def _type_of(kind: Kind) -> int:
    return TensorProto.STRING if kind is Kind.CATEGORY else TensorProto.DOUBLE
