"""Times a text turn beside the same agent in its usual form, turn and turn about, on SQLite."""

import argparse
import asyncio
import gc
import logging
import tempfile
import time
import uuid
from dataclasses import dataclass, field
from pathlib import Path
from statistics import mean, median, quantiles

import uvloop

from benchmarks import script
from benchmarks.text.usual import Usual
from tasktalk.app import App
from tasktalk.logs import configure_logging
from tasktalk.protocol import Utterance
from tasktalk.router.router import Router
from tasktalk.settings import Settings

TARGET = 0.5
WARM_UP_CONVERSATIONS = 3


@dataclass
class Side:
    assistant: Router | Usual
    secs: list[float] = field(default_factory=list)
    processor_secs: list[float] = field(default_factory=list)

    async def time(self, line: script.Line, user_id: str, conversation_id: str) -> None:
        said = Utterance(
            user_id=user_id,
            text=line.message,
            conversation_id=conversation_id,
            timezone=script.TIMEZONE,
            request_id=uuid.uuid4().hex,
        )
        began, used = time.perf_counter(), time.process_time()
        reply = await self.assistant.respond(said)
        self.secs.append(time.perf_counter() - began)
        self.processor_secs.append(time.process_time() - used)
        line.check(reply.model_dump())

    def figures(self) -> dict[str, float]:
        return {
            "Median": median(self.secs),
            "95th percentile": quantiles(self.secs, n=20)[-1],
            "Processor time, mean": mean(self.processor_secs),
        }


async def compare(app: App, usual: Usual, conversations: int) -> tuple[Side, Side]:
    """Each conversation is a new user's, so that the limit on turns can stay on."""
    sides = Side(app.router), Side(usual)
    for number in range(conversations):
        seats = []
        for side in sides if number % 2 else reversed(sides):
            user = await app.accounts.ensure_user(uuid.uuid4().hex)
            seats.append((side, user.id, await app.router.open_conversation(user.id, None, None)))
        for line in script.conversation():
            for side, user_id, conversation_id in seats:
                await side.time(line, user_id, conversation_id)
    return sides


async def main(conversations: int, folder: Path) -> None:
    settings = Settings(data_dir=folder, database_url=None, brain="embedded")
    configure_logging(settings, logging.WARNING)
    async with App(settings) as app:
        await asyncio.to_thread(app.encoder.load)
        usual = Usual(app)
        try:
            await compare(app, usual, WARM_UP_CONVERSATIONS)
            gc.freeze()  # as the server does
            ours, theirs = await compare(app, usual, conversations)
        finally:
            await usual.sessions.close()

    print(f"| {len(ours.secs):,} turns each | TaskTalk | Usual form | Ratio |\n|---|---|---|---|")
    for (name, secs), usual_secs in zip(
        ours.figures().items(), theirs.figures().values(), strict=True
    ):
        ratio = secs / usual_secs
        print(f"| {name} | {1000 * secs:.1f} ms | {1000 * usual_secs:.1f} ms | {ratio:.2f} |")
    wording_ms = 1000 * median(usual.brain.wording_secs)
    print(f"\nThe usual form's second model call took a median of {wording_ms:.1f} ms.")
    print(f"The target is a ratio of at most {TARGET} for the median.")


parser = argparse.ArgumentParser(prog="python -m benchmarks.text", description=__doc__)
parser.add_argument("--conversations", type=int, default=50, metavar="N", help="of ten turns")
with tempfile.TemporaryDirectory() as data:
    uvloop.run(main(parser.parse_args().conversations, Path(data)))
