"""How fast one core does each kind of work, in seconds. A forecast is counts of work times these rates.

They weigh the kinds against each other. The sum is then scaled by a measured factor (learn/factors.py).
"""

CALL = 1e-5
"""A few lines of Python on small arrays."""
PASS = 1e-9
"""One number, in one pass of NumPy over a table or one step of a compiled loop."""
VECTOR = 3e-11
"""One number, in a compiled loop that runs in vector registers."""
PRODUCT = 2e-11
"""One multiplication of a matrix product or a factorization."""
SORT = 2e-8
"""One value's share of sorting its column."""
CACHE_MISS = 5e-9
"""What fetching a number adds when the table is too large for the processor's cache."""

NUMBER = 8
"""Bytes, for forecasts of memory."""
