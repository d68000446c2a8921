"""Times TaskTalk's voice against a stock Pipecat pipeline, over the same clips, in real time."""

import argparse
import asyncio
import sys
from collections.abc import Awaitable, Callable
from pathlib import Path
from statistics import median
from typing import TypeVar

from benchmarks.voice import clips, report, scenes
from benchmarks.voice.clips import Clip
from benchmarks.voice.systems import System, pipecat, tasktalk

Result = TypeVar("Result")

PARTS = ("answer", "barge-in", "words", "calls")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.voice", description=__doc__)
    parser.add_argument("cases", type=Path, help="a folder of clips with a cases.jsonl")
    parser.add_argument("speech", type=Path, help="a folder of clips with a transcripts.jsonl")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--each", type=int, metavar="N", help="at most N clips of a kind")
    parser.add_argument("--calls", nargs="+", type=int, default=[16, 24, 32], metavar="N")
    parser.add_argument("--verbose", action="store_true", help="show each clip's result")
    return parser.parse_args()


async def main(args: argparse.Namespace) -> None:
    commands = clips.commands(args.cases)[: args.each]

    async def play(
        scene: Callable[[System, Clip], Awaitable[Result]], some: list[Clip], system: System
    ) -> list[Result]:
        results = []
        for clip in some:
            results.append(await scene(system, clip))
            if args.verbose:
                print(system.name, repr(clip.words), results[-1], file=sys.stderr)
        return results

    async with tasktalk() as ours, pipecat() as theirs:
        both = ours, theirs
        for system in both:
            await scenes.answer(system, commands[0])  # A warm-up, which is not counted.
        report.heading()

        if {"answer", "words", "calls"} & set(args.only):
            answers = [await play(scenes.answer, commands, system) for system in both]
            answer_secs = [[answer.secs for answer in some] for some in answers]
            heard = [[answer.heard for answer in some] for some in answers]
            report.times("Answer", *answer_secs)
            report.stages(*answers)
            report.words("commands", _said(commands), *heard)

        if "words" in args.only:
            recordings = clips.recordings(args.speech)[: args.each]
            # Nothing is timed here, so both may listen at once.
            more = await asyncio.gather(*(play(scenes.transcript, recordings, one) for one in both))
            report.words("recordings", _said(recordings), *more)
            report.words("in all", _said(commands + recordings), *map(list.__add__, heard, more))

        if "barge-in" in args.only:
            stops = clips.interruptions(args.cases)[: args.each]
            report.times("Barge-in", *[await play(scenes.barge_in, stops, one) for one in both])

        if "calls" in args.only:
            await find_capacity(ours, commands, args.calls, median(answer_secs[0]))


async def find_capacity(
    system: System, commands: list[Clip], crowds: list[int], alone_secs: float
) -> None:
    carried = 1
    for calls in sorted(crowds):
        secs = await scenes.crowd(system, commands, calls)
        report.crowd(calls, secs, alone_secs)
        if median(secs) >= 2 * alone_secs:
            break
        carried = calls
    report.capacity(carried, doubled=carried < max(crowds))


def _said(some: list[Clip]) -> list[str]:
    return [clip.words for clip in some]


asyncio.run(main(parse_arguments()))
