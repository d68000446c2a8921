"""Catches a stop signal before the server does, so that calls can be ended politely."""

import asyncio
import signal
import threading
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


@contextmanager
def before_stopping(prepare: Callable[[], Coroutine[None, None, None]]) -> Iterator[None]:
    """The first signal is passed on once `prepare` has ended. A second goes straight through."""
    if threading.current_thread() is not threading.main_thread():  # no other gets signals
        yield
        return
    loop = asyncio.get_running_loop()
    servers_own = {number: signal.getsignal(number) for number in STOP_SIGNALS}

    def step_aside() -> None:
        for number, handler in servers_own.items():
            signal.signal(number, handler)

    def hear(number: int, _: object) -> None:
        step_aside()
        preparing = asyncio.run_coroutine_threadsafe(prepare(), loop)
        preparing.add_done_callback(lambda _: signal.raise_signal(number))

    for number in STOP_SIGNALS:
        signal.signal(number, hear)
    try:
        yield
    finally:
        step_aside()
