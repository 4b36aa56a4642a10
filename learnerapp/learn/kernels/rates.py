"""How fast one core does each kind of work, in seconds. A forecast is counts of work times these rates.

The sum is then scaled by a factor (learn/factors.py). `python -m tests.benchmarks.forecasts` fits both to timings.
"""

import json
from importlib.resources import files

MEASURED_FILE = files("learnerapp.resources") / "forecasts.json"
MEASURED: dict[str, dict[str, float]] = json.loads(MEASURED_FILE.read_bytes())

CALL = MEASURED["rates"]["CALL"]
"""A few lines of Python on small arrays."""
PASS = MEASURED["rates"]["PASS"]
"""One number, in one pass of NumPy over a table or one step of a compiled loop."""
VECTOR = MEASURED["rates"]["VECTOR"]
"""One number, in a compiled loop that runs in vector registers."""
PRODUCT = MEASURED["rates"]["PRODUCT"]
"""One multiplication of a matrix product or a factorization."""
SORT = MEASURED["rates"]["SORT"]
"""One value's share of sorting its column."""
CACHE_MISS = MEASURED["rates"]["CACHE_MISS"]
"""What fetching a number adds when the table is too large for the processor's cache."""

NUMBER = 8
"""Bytes, for forecasts of memory."""
