"""The time of reading a table (for Learner, with all checks), imports aside. Arguments: learner|pandas FILE"""

import json
import sys
import time
from pathlib import Path

import pandas as pd

from learnerapp.api.inputs import choose_columns
from learnerapp.data.checks.examination import examine
from learnerapp.data.io.read import read_table
from learnerapp.data.table import Kind


def learner(path):
    found = examine(read_table(path).table, choose=choose_columns)
    return sum(column.kind is Kind.NUMBER for column in found.table.columns)


def pandas(path):
    frame = pd.read_excel(path, engine="calamine") if path.suffix == ".xlsx" else pd.read_csv(path, na_values=["--"])
    return sum(map(pd.api.types.is_numeric_dtype, frame.dtypes))


times = []
for _ in range(5):
    started = time.perf_counter(), time.process_time()
    numeric = {"learner": learner, "pandas": pandas}[sys.argv[1]](Path(sys.argv[2]))
    times.append((time.perf_counter() - started[0], time.process_time() - started[1]))
print(json.dumps({"seconds": sorted(times)[2][0], "cpu": sorted(times)[2][1], "numeric": numeric}))
