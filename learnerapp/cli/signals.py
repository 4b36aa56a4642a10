"""Ending a command as Ctrl+C does when it is told to end, or when its terminal closes."""

import signal
from collections.abc import Iterator
from contextlib import contextmanager

from learnerapp.common.interpreter import ENDING_SIGNALS


@contextmanager
def ending_gently() -> Iterator[None]:
    # Under nohup one of them is ignored, and stays so.
    taken = [number for number in ENDING_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]

    def handle_all(handler: "signal._HANDLER") -> None:
        for number in taken:
            signal.signal(number, handler)

    def interrupt(number: int, frame: object) -> None:
        # A closing terminal sends two, and the second must not cut the saving short.
        handle_all(signal.SIG_IGN)
        raise KeyboardInterrupt

    handle_all(interrupt)
    try:
        yield
    finally:
        handle_all(signal.SIG_DFL)
