"""Starts first_window.py, and takes the time and memory when it has painted. Arguments: PYTHON PROGRAM"""

import json
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil

_PATIENCE = 90

command = [sys.argv[1], Path(__file__).with_name("first_window.py"), sys.argv[2]]
started = time.perf_counter()
process = psutil.Popen(command, stdout=subprocess.PIPE, text=True)
limit = threading.Timer(_PATIENCE, process.kill)
limit.daemon = True
limit.start()
if "painted\n" not in process.stdout:
    sys.exit("No window was painted.")
seconds, size = time.perf_counter() - started, 0
for member in (process, *process.children(recursive=True)):
    with suppress(psutil.Error):
        size += member.memory_info().rss
        member.kill()
print(json.dumps({"seconds": seconds, "bytes": size}))
