"""How a server under test says when each stage of a turn ended. Needs only the standard library."""

import time
from pathlib import Path
from typing import Literal, get_args

Mark = Literal["paused", "recognised", "decided"]
MARKS: tuple[Mark, ...] = get_args(Mark)
PREFIX = "mark "


def mark(name: Mark) -> None:
    print(f"{PREFIX}{name} {time.monotonic()}", flush=True)


def latest_marks(log: Path, before: float) -> list[float]:
    """One time for each of `MARKS`. The monotonic clock is the same in every process."""
    lines = [line.split() for line in log.read_text().splitlines() if line.startswith(PREFIX)]
    latest = {name: float(at) for _, name, at in lines if float(at) <= before}
    return [latest[name] for name in MARKS]
