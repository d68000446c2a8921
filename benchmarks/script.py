"""The model-written conversation that the text, workers and memory benchmarks repeat."""

import random
import uuid
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

CHORES = ("clean the", "paint the", "repair the", "measure the")
THINGS = ("fence", "garage", "bicycle", "window", "gutter", "cupboard", "staircase", "balcony")
FOODS = ("basil", "lentils", "yoghurt", "apricots", "walnuts", "spinach", "vinegar", "honey")
TIMEZONE = "Europe/London"


@dataclass(frozen=True)
class Line:
    message: str
    writes: bool

    def body(self, conversation_id: str | None) -> dict[str, Any]:
        """As the page would send it."""
        return {
            "message": self.message,
            "conversation_id": conversation_id,
            "timezone": TIMEZONE,
            "request_id": uuid.uuid4().hex,
        }

    def check(self, reply: dict[str, Any]) -> None:
        """A turn that went wrong may be quick, and must not count."""
        if reply.get("wrote") != self.writes or reply["awaiting"]:
            raise RuntimeError(f"{self.message!r} was answered with {reply}")


def conversation() -> Iterator[Line]:
    """Ten turns, seven of which write. They leave no task open, so they can be said for ever."""
    chore = f"{random.choice(CHORES)} {random.choice(THINGS)}"
    food, other = random.sample(FOODS, 2)
    yield Line(f"remind me to {chore} tomorrow at 5pm", writes=True)
    yield Line("move it to 6pm", writes=True)
    yield Line("what's due tomorrow?", writes=False)
    yield Line(f"add {food} to my shopping list", writes=True)
    yield Line(f"put {other} on my shopping list", writes=True)
    yield Line("what's on my shopping list?", writes=False)
    yield Line(f"tick off {food}", writes=True)
    yield Line(f"mark {other} as done", writes=True)
    yield Line("show my tasks", writes=False)
    yield Line(f"mark {chore} as done", writes=True)
