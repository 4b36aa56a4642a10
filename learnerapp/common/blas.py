"""The threads of the libraries that multiply matrices."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """As in a worker. On products of small blocks, more threads only spin, and they crawl on a busy computer."""
    with _libraries().limit(limits=1, user_api="blas"):
        yield


@cache
def _libraries() -> Any:
    """Finding them takes a millisecond, which is more than a prediction of one row."""
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
