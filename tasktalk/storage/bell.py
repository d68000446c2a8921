"""Wakes those in this process who wait for something to be committed."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class Sleeper:
    """A ring that comes while it is awake is kept, so checking and then sleeping misses nothing."""

    def __init__(self) -> None:
        self._rung = asyncio.Event()

    def wake(self) -> None:
        self._rung.set()

    async def sleep(self, at_most_secs: float) -> bool:
        """Gives whether it was woken."""
        with suppress(TimeoutError):
            async with asyncio.timeout(at_most_secs):
                await self._rung.wait()
        woken = self._rung.is_set()
        self._rung.clear()
        return woken


class Bell:
    def __init__(self) -> None:
        self._sleepers: defaultdict[str, set[Sleeper]] = defaultdict(set)

    @contextmanager
    def listen(self, topic: str) -> Iterator[Sleeper]:
        self._sleepers[topic].add(sleeper := Sleeper())
        try:
            yield sleeper
        finally:
            self._sleepers[topic].discard(sleeper)
            if not self._sleepers[topic]:
                del self._sleepers[topic]

    def ring(self, topic: str) -> None:
        for sleeper in self._sleepers.get(topic, ()):
            sleeper.wake()
