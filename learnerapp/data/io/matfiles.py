"""The calls to mat-io, which warns on import and about every object that it cannot convert."""

import math
import warnings
import zlib
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from learnerapp.common.errors import FileError
from learnerapp.data.io.limits import check_cells

# What the reader raises on a damaged file depends on where the damage is.
_DAMAGE = (zlib.error, OSError, ValueError, TypeError, LookupError, RuntimeError, EOFError, UnboundLocalError)


def load_variables(path: Path) -> dict[str, Any]:
    _require_library()
    with warnings.catch_warnings(action="ignore"):
        from matio import load_from_mat, whosmat
        from matio.utils.matclass import MatConvertError, MatReadError

        try:
            for shape, kind in whosmat(path).values():
                if kind != "sparse":
                    check_cells(math.prod(map(int, shape[:1])), math.prod(map(int, shape[1:])))
            return {name: value for name, value in load_from_mat(path).items() if not name.startswith("__")}
        except (MatReadError, MatConvertError, *_DAMAGE) as error:
            raise FileError(
                "bad-mat", "{name} is damaged, was cut short, or is not a MATLAB file.", name=path.name
            ) from error


def save_variables(path: Path, variables: dict[str, Any], version: str = "v7") -> None:
    _require_library()
    with warnings.catch_warnings(action="ignore"):
        from matio import save_to_mat

        save_to_mat(path, variables, version=version)


def _require_library() -> None:
    if not find_spec("matio"):
        raise FileError(
            "no-mat-io",
            "MATLAB files need the library mat-io, which is not installed with Python 3.14 or later. "
            "Use Python 3.13 or the installer, or a CSV or Excel file.",
        )
