"""Train, compare and tune classification and regression models without writing code."""

from pkgutil import resolve_name
from typing import Any

from learnerapp.common.errors import LearnerError
from learnerapp.common.version import VERSION

# Imported on first use, so that the window and the workers do not pay for pandas and scikit-learn.
_PUBLIC = {
    "Classifier": "learnerapp.api.estimators",
    "FeatureRanker": "learnerapp.api.selector",
    "Model": "learnerapp.api.model",
    "Regressor": "learnerapp.api.estimators",
    "Session": "learnerapp.api.session",
    "load_model": "learnerapp.api.model",
    "rank": "learnerapp.api.ranking",
    "tidy": "learnerapp.api.tidying",
}

__version__ = VERSION
__all__ = ["LearnerError"]
__all__ += _PUBLIC


def __getattr__(name: str) -> Any:
    if name not in _PUBLIC:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return resolve_name(f"{_PUBLIC[name]}:{name}")


def __dir__() -> list[str]:
    return __all__
