"""The one source of the time of day. Lengths of time are measured with `time.monotonic`."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, tzinfo

_sources: list[Callable[[], float]] = []


def now() -> float:
    """As a Unix time."""
    return _sources[-1]() if _sources else time.time()  # noqa: TID251


def moment(zone: tzinfo | None = UTC) -> datetime:
    return datetime.fromtimestamp(now(), zone)


@contextmanager
def using(source: Callable[[], float]) -> Iterator[None]:
    """Has the whole process take the time from `source`, as a test or a simulation needs."""
    _sources.append(source)
    try:
        yield
    finally:
        _sources.pop()
