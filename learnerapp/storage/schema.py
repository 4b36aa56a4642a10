"""The records that a file may hold, and the type of each of their fields. No other class is ever built from a file."""

import pkgutil
from collections.abc import Mapping
from dataclasses import MISSING, dataclass, fields
from enum import StrEnum
from functools import cache
from importlib import import_module
from importlib.util import find_spec
from inspect import isabstract
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin, get_type_hints

import numpy as np
from numpy.typing import NDArray

from learnerapp.common.records import SAVED_FORMS
from learnerapp.learn import models

SCALARS = (NoneType, bool, int, float, str)


@dataclass(frozen=True)
class Field:
    """A type hint, taken apart once."""

    form: type
    """A scalar type, an enumeration, a record or an abstract base of records, ndarray, tuple, dict, or UnionType."""
    parts: tuple["Field", ...] = ()
    """An array's scalar type, a tuple's items, a dictionary's key and value, or a union's choices."""
    any_length: bool = False

    def items(self, count: int) -> tuple["Field", ...]:
        """Of a tuple of this length."""
        return self.parts * count if self.any_length else self.parts


def _field(hint: Any) -> Field:
    origin, arguments = get_origin(hint), get_args(hint)
    if hint is Any:
        return Field(UnionType, tuple(map(Field, SCALARS)))
    if origin in (Union, UnionType):
        return Field(UnionType, tuple(map(_field, arguments)))
    if origin in (np.ndarray, NDArray):
        # NDArray is an alias that later NumPy releases leave unexpanded.
        return Field(np.ndarray, (Field((get_args(arguments[-1]) or arguments)[0]),))
    if origin is tuple:
        return Field(tuple, tuple(_field(item) for item in arguments if item is not ...), ... in arguments)
    if origin in (dict, Mapping):
        return Field(dict, tuple(map(_field, arguments)))
    if hint in SCALARS or hint in SAVED_FORMS or isabstract(hint) or (origin is None and issubclass(hint, StrEnum)):
        return Field(hint)
    raise TypeError(f"{hint} cannot be saved")


@cache
def fields_of(record: type) -> dict[str, Field]:
    hints, derived = get_type_hints(record), SAVED_FORMS[record].derived
    return {field.name: _field(hints[field.name]) for field in fields(record) if field.name not in derived}


@cache
def required_fields(record: type) -> set[str]:
    return {field.name for field in fields(record) if field.default is field.default_factory is MISSING}


def name_in_files(record: type, field: str) -> str:
    return SAVED_FORMS[record].renamed.get(field, field)


def tag_of(record: type) -> str:
    return SAVED_FORMS[record].tag


def kinds_of(base: type) -> list[type]:
    """The saved records that derive from a class. A family declares its own in model.py, or in what that imports."""
    import_module("learnerapp.data.steps.catalogue")
    for family in pkgutil.iter_modules(models.__path__, f"{models.__name__}."):
        if family.ispkg and find_spec(f"{family.name}.model"):
            import_module(f"{family.name}.model")
    return [record for record in SAVED_FORMS if issubclass(record, base)]


@cache
def records_under(*roots: type) -> dict[str, type]:
    """By their tags, the roots and the records that they can hold at any depth."""
    records: dict[str, type] = {}
    waiting = [*map(Field, roots)]
    while waiting:
        field = waiting.pop()
        waiting += map(Field, kinds_of(field.form)) if isabstract(field.form) else field.parts
        if field.form in SAVED_FORMS and field.form not in records.values():
            assert tag_of(field.form) not in records, f"two records have the tag {tag_of(field.form)}"
            records[tag_of(field.form)] = field.form
            waiting += fields_of(field.form).values()
    return records
