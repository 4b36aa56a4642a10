"""Run by the bundled Python as it starts: the installed folder may be read-only, and is never written to."""

import os
import sys

import platformdirs

sys.dont_write_bytecode = True
# A folder for each build: numba does not notice when a kernel that another one calls has changed.
_kernels = platformdirs.user_cache_path("learnerapp", appauthor=False) / "kernels-@COMMIT@"
os.environ.setdefault("NUMBA_CACHE_DIR", str(_kernels))
