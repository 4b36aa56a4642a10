"""What the tests have workers do."""

import os
import threading
from dataclasses import dataclass

import numpy as np

from learnerapp.common.errors import InputError


def add(first, second, progress):
    print("Libraries print, too.")
    return first + second


def identify(data, progress):
    return os.getpid(), id(data)


def refuse(progress):
    raise InputError("refused", "Not {what}.", what="this")


def fault(progress):
    return {}["absent"]


def crash(progress):
    os._exit(9)


def hang(progress):
    progress(float(os.getpid()))
    threading.Event().wait()


def hoard(progress):
    kept = np.ones(100_000_000)
    threading.Event().wait()
    return kept


@dataclass
class Record:
    first: object
    second: int


def second_of(record, progress):
    return record.second
