"""What Prometheus is told. Every label's values are names from the code, never from a user."""

import asyncio
import os
import tempfile
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily, Metric
from prometheus_client.multiprocess import MultiProcessCollector

SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
"""The library reads this variable once, as a worker imports it."""
MEMORY = Path("/dev/shm")

_OWN = CollectorRegistry()  # not the library's, which belongs to a program that embeds TaskTalk
_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 120)


def _durations(name: str, meaning: str, *labels: str) -> Histogram:
    return Histogram(f"tasktalk_{name}_seconds", meaning, labels, registry=_OWN, buckets=_BUCKETS)


TURNS = Counter("tasktalk_turns", "Turns, by first outcome", ("style", "outcome"), registry=_OWN)
TURN_SECONDS = _durations("turn", "Understanding and acting together", "style")
STAGE_SECONDS = _durations("stage", "One stage of a turn", "stage")
MODEL_CALL_SECONDS = _durations("model_call", "One call to a model", "model", "outcome")
JOB_SECONDS = _durations("job", "One attempt at a job", "kind", "outcome")
OPEN_CALLS = Gauge("tasktalk_open_calls", "Voice calls", registry=_OWN, multiprocess_mode="livesum")


@contextmanager
def timed(durations: Histogram, name: str) -> Iterator[None]:
    """For a histogram whose labels are a name and an outcome."""
    began, outcome = time.monotonic(), "failed"
    try:
        yield
        outcome = "ok"
    except asyncio.CancelledError:
        outcome = "cancelled"
        raise
    finally:
        durations.labels(name, outcome).observe(time.monotonic() - began)


@contextmanager
def shared_by_workers() -> Iterator[None]:
    """Workers that are started within it count in files, so that any one can answer for all."""
    # In memory where possible: writing to a mapped file on a full disk would kill the worker.
    place = MEMORY if os.access(MEMORY, os.W_OK) else None
    with tempfile.TemporaryDirectory(prefix="tasktalk-metrics-", dir=place) as folder:
        os.environ[SHARED_FOLDER] = folder
        try:
            yield
        finally:
            del os.environ[SHARED_FOLDER]


def exposition(overdue_secs: Mapping[str, float]) -> bytes:
    """Takes how long the most overdue job of each kind has waited."""
    overdue = GaugeMetricFamily(
        "tasktalk_job_overdue_seconds", "The longest wait of a job that is due", labels=["kind"]
    )
    for kind, secs in overdue_secs.items():
        overdue.add_metric([kind], secs)
    return generate_latest(_Collected([*_counted(), overdue]))


@dataclass(frozen=True)
class _Collected:
    families: list[Metric]

    def collect(self) -> list[Metric]:
        return self.families


def _counted() -> Iterable[Metric]:
    if not (folder := os.environ.get(SHARED_FOLDER)):
        return _OWN.collect()
    for gauges in Path(folder).glob("gauge_live*.db"):
        if _has_ended(int(gauges.stem.rpartition("_")[2])):  # its calls ended with it
            gauges.unlink(missing_ok=True)
    counted: Iterable[Metric] = MultiProcessCollector(None, folder).collect()  # type: ignore[no-untyped-call]
    return counted


def _has_ended(pid: int) -> bool:
    if os.name != "posix":  # elsewhere, signal 0 is no mere question
        return False
    with suppress(ProcessLookupError, PermissionError):
        os.kill(pid, 0)
        return False
    return True
