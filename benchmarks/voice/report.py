"""Prints the results as the rows of a Markdown table: ours, theirs, and how they compare."""

import math
from collections.abc import Sequence
from statistics import median

from benchmarks.voice.scenes import Answer
from benchmarks.voice.word_errors import error_percent

STAGES = ("noticing the pause", "recognising", "ending the turn and acting", "making the sound")


def heading() -> None:
    _row("", "TaskTalk", "Pipecat", "Ratio")
    _row(*["---"] * 4)


def times(name: str, ours: Sequence[float], theirs: Sequence[float]) -> None:
    _compare(f"{name}, median of {len(ours)}", median(ours), median(theirs))
    _compare(f"{name}, p90", _p90(ours), _p90(theirs))
    if math.inf in (*ours, *theirs):
        _row(f"{name}, never came", str(ours.count(math.inf)), str(theirs.count(math.inf)), "")


def stages(ours: list[Answer], theirs: list[Answer]) -> None:
    for index, stage in enumerate(STAGES):
        medians = (
            median(answer.stages_secs[index] for answer in answers if answer.stages_secs)
            for answers in (ours, theirs)
        )
        _row(f"… {stage}", *map(_ms, medians), "")


def words(name: str, said: list[str], ours: list[str], theirs: list[str]) -> None:
    we, they = (error_percent(zip(said, heard, strict=True)) for heard in (ours, theirs))
    name = f"Word errors, {len(said)} {name}"
    _row(name, f"{we:.1f} %", f"{they:.1f} %", f"{we - they:+.1f} points")


def crowd(calls: int, secs: list[float], alone_secs: float) -> None:
    name = f"Answer with {calls} calls, median of {len(secs)}"
    _row(name, _ms(median(secs)), "", f"{median(secs) / alone_secs:.2f} of one call's")


def capacity(calls: int, doubled: bool) -> None:
    _row("Calls before the median doubles", f"{calls}" if doubled else f"{calls} or more", "", "")


def _compare(name: str, ours_secs: float, theirs_secs: float) -> None:
    _row(name, _ms(ours_secs), _ms(theirs_secs), f"{ours_secs / theirs_secs:.2f}")


def _p90(values: Sequence[float]) -> float:
    return sorted(values)[math.ceil(0.9 * len(values)) - 1]


def _ms(secs: float) -> str:
    return f"{secs * 1000:,.0f} ms"


def _row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
