"""What a worker has to load for the models that are trained first."""

import subprocess
import sys

_PROGRAM = """
import sys
from learnerapp.learn.models.catalogue import PRESETS
from learnerapp.learn.warm_up import load_algorithm

for chosen in (
    [preset for preset in PRESETS if not preset.algorithm.compiled],
    [preset for preset in PRESETS if preset.quick and not preset.algorithm.library],
):
    for preset in chosen:
        load_algorithm(preset)
    print(*(name for name in ("numba", "sklearn") if name in sys.modules), len(chosen) > 3)
"""


def test_algorithms_load_no_slow_library_that_they_do_not_declare():
    printed = subprocess.run([sys.executable, "-c", _PROGRAM], capture_output=True, text=True, check=True).stdout
    assert printed.splitlines() == ["True", "numba True"]
