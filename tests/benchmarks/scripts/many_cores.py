"""Runs a command as it would run on a machine with 32 cores. Arguments: its GB, then those of learnerapp"""

import os
import sys
from unittest.mock import patch

import psutil

from learnerapp.cli.main import main

with (
    patch.object(
        psutil, "virtual_memory", return_value=psutil.virtual_memory()._replace(total=1e9 * float(sys.argv[1]))
    ),
    patch.object(os, "sched_getaffinity", return_value=range(32), create=True),
):
    main([*sys.argv[2:], "--json"])
