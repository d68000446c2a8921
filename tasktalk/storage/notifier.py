"""Wakes those in this process who wait for something to be committed."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class Waiter:
    """A notice that comes while it is awake is kept, so to check and then sleep misses nothing."""

    def __init__(self) -> None:
        self._woken = asyncio.Event()

    def wake(self) -> None:
        self._woken.set()

    async def sleep(self, at_most_secs: float) -> bool:
        """Gives whether it was woken."""
        with suppress(TimeoutError):
            async with asyncio.timeout(at_most_secs):
                await self._woken.wait()
        woken = self._woken.is_set()
        self._woken.clear()
        return woken


class Notifier:
    def __init__(self) -> None:
        self._waiters: defaultdict[str, set[Waiter]] = defaultdict(set)

    @contextmanager
    def listen(self, topic: str) -> Iterator[Waiter]:
        self._waiters[topic].add(waiter := Waiter())
        try:
            yield waiter
        finally:
            self._waiters[topic].discard(waiter)
            if not self._waiters[topic]:
                del self._waiters[topic]

    def notify(self, topic: str) -> None:
        for waiter in self._waiters.get(topic, ()):
            waiter.wake()
