"""Records as a flat list of JSON objects and a list of arrays, and back.

A record refers only to records before it, so no file can hold a cycle, and what is shared is stored once.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from types import NoneType, UnionType
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.invariants import require
from learnerapp.common.records import SAVED_FORMS
from learnerapp.storage.schema import SCALARS, Field, fields_of, name_in_files, records_under, required_fields, tag_of

Root = TypeVar("Root")

_DEEPEST = 32
_SHARING = 100
"""With every reference written out, the records may grow to this many times what the file holds, and a little more."""
_SPARE_VALUES, _SPARE_CELLS = 10**6, 10**8
_NOT_FINITE = {"nan": math.nan, "inf": math.inf, "-inf": -math.inf}


@dataclass(frozen=True)
class Document:
    records: list[dict[str, Any]] = field(default_factory=list)
    """Each has a "type" and its "fields". The last one holds all the others."""
    arrays: list[NDArray[Any]] = field(default_factory=list)


def encode(root: object) -> Document:
    encoder = _Encoder()
    encoder.value(root, Field(type(root)))
    return encoder.document


def decode(
    document: Document, root: type[Root], retired: tuple[type, ...] = (), upgrade: Callable[[Any], Any] = lambda x: x
) -> Root:
    """Raises ValueError unless every value has the type that its field declares.

    Each record passes through `upgrade` as it is built, which must replace those of the `retired` classes.
    """
    roots: tuple[type, ...] = (root, *retired)
    decoder, classes = _Decoder(document.arrays, upgrade), records_under(*roots)
    require(isinstance(document.records, list) and document.records, "there are no records")
    for entry in document.records:
        require(isinstance(entry, dict), "a record is malformed")
        decoder.add(classes.get(str(entry.get("type"))), entry.get("fields"))
    return decoder.last(root)


class _Encoder:
    def __init__(self) -> None:
        self.document = Document()
        self._references: dict[tuple[int, type], dict[str, int]] = {}

    def value(self, value: Any, wanted: Field) -> Any:
        form: Any = wanted.form
        if form is UnionType:
            value = value.item() if isinstance(value, np.generic) else value
            return self.value(value, _choice_for(value, wanted))
        if form is float:
            return float(value) if math.isfinite(value) else {"number": str(float(value))}
        if form in SCALARS:
            return None if form is NoneType else form(value)
        if form is tuple:
            return [self.value(*pair) for pair in zip(value, wanted.items(len(value)), strict=True)]
        if form is dict:
            return {str(key): self.value(item, wanted.parts[1]) for key, item in value.items()}
        if issubclass(form, StrEnum):
            return form(value).value
        return self._array(value, wanted.parts[0].form) if form is np.ndarray else self._record(value)

    def _array(self, array: NDArray[Any], scalar: type) -> dict[str, int]:
        key = id(array), scalar
        if key not in self._references:
            self._references[key] = {"array": len(self.document.arrays)}
            self.document.arrays.append(array.astype(scalar, casting="safe", copy=False))
        return self._references[key]

    def _record(self, record: object) -> dict[str, int]:
        kind: type = type(record)
        key = id(record), kind
        if key not in self._references:
            values = {
                name_in_files(kind, name): self.value(getattr(record, name), wanted)
                for name, wanted in fields_of(kind).items()
            }
            self._references[key] = {"record": len(self.document.records)}
            self.document.records.append({"type": tag_of(kind), "fields": values})
        return self._references[key]


def _choice_for(value: object, union: Field) -> Field:
    for choice in union.parts:
        if isinstance(value, choice.form):
            return choice
    # An int where a float is declared, or a mapping that is no dict.
    return union.parts[0]


@dataclass
class _Extent:
    """Of a record, were its references written out."""

    values: int = 0
    cells: int = 0
    depth: int = 0


class _Decoder:
    def __init__(self, arrays: list[NDArray[Any]], upgrade: Callable[[Any], Any]) -> None:
        self._arrays, self._upgrade = arrays, upgrade
        self._records: list[tuple[object, _Extent]] = []
        self._extent = _Extent()
        self._stored_values = 0

    def add(self, kind: type | None, given: Any) -> None:
        """A record of an unknown kind does no harm unless a field that is read refers to it."""
        self._extent, record = _Extent(), None
        if kind is not None:
            require(isinstance(given, dict), "a record is malformed")
            names = {name_in_files(kind, name): name for name in fields_of(kind)}
            # A field of a later release may change what the model predicts, so it cannot be passed over.
            require(given.keys() <= {*names, *SAVED_FORMS[kind].derived}, "a field is unknown")
            values = {
                name: self._value(given[key], fields_of(kind)[name]) for key, name in names.items() if key in given
            }
            require(required_fields(kind) <= values.keys(), "a field is missing")
            record = self._upgrade(kind(**values))
        require(self._extent.depth < _DEEPEST, "records are nested too deeply")
        self._records.append((record, self._extent))

    def last(self, root: type[Root]) -> Root:
        record, extent = self._records[-1]
        stored_cells = sum(array.size for array in self._arrays)
        require(extent.values <= _SHARING * self._stored_values + _SPARE_VALUES, "records are shared too often")
        require(extent.cells <= _SHARING * stored_cells + _SPARE_CELLS, "arrays are shared too often")
        if not isinstance(record, root):
            raise ValueError("the last record is of the wrong type")
        return record

    def _value(self, given: Any, wanted: Field) -> Any:
        form = wanted.form
        own = 1 + len(given) if isinstance(given, str) else 1
        self._extent.values += own
        self._stored_values += own
        if form is UnionType:
            return self._value(given, next((part for part in wanted.parts if _fits(given, part)), wanted.parts[0]))
        require(_fits(given, wanted), "a value has the wrong type")
        if form is float and isinstance(given, dict):
            return _NOT_FINITE[given["number"]]
        if form is str:
            # JSON can spell half of a surrogate pair, which nothing could print or write out again.
            return given.encode(errors="replace").decode()
        if form in SCALARS:
            require(form is not int or abs(given) < 10**100, "a whole number is too large")
            return given
        if form is tuple:
            return tuple(self._value(*pair) for pair in zip(given, wanted.items(len(given)), strict=True))
        if form is dict:
            keys, items = wanted.parts
            return {self._value(keys.form(key), keys): self._value(item, items) for key, item in given.items()}
        if issubclass(form, StrEnum):
            return form(given)
        return self._array(given["array"], wanted.parts[0].form) if form is np.ndarray else self._record(given, form)

    def _array(self, index: Any, scalar: type) -> NDArray[Any]:
        require(type(index) is int and 0 <= index < len(self._arrays), "an array is missing")
        array: NDArray[Any] = self._arrays[index]
        require(array.dtype == scalar, "an array has the wrong type")
        # An empty array can claim any number of rows, and loops over them still take time.
        self._extent.cells += math.prod(max(length, 1) for length in array.shape)
        return array

    def _record(self, given: dict[str, Any], form: type) -> object:
        index = given["record"]
        require(type(index) is int and 0 <= index < len(self._records), "a record is missing")
        record, extent = self._records[index]
        require(isinstance(record, form), "a record has the wrong type")
        self._extent.values += extent.values
        self._extent.cells += extent.cells
        self._extent.depth = max(self._extent.depth, extent.depth + 1)
        return record


def _fits(given: Any, wanted: Field) -> bool:
    """Whether this JSON is how values of the type are written."""
    form = wanted.form
    if form in SCALARS:
        return type(given) is form or (
            form is float and isinstance(given, dict) and str(given.get("number")) in _NOT_FINITE
        )
    if form is tuple:
        return isinstance(given, list)
    if issubclass(form, StrEnum):
        return isinstance(given, str)
    return isinstance(given, dict) and (form is dict or ("array" if form is np.ndarray else "record") in given)
