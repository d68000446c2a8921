"""Plays 60 spoken requests, most of them lists with pauses: `python -m benchmarks.voice.listing`.

It counts those that were one turn, and those that stored something that was not said. The words
are model-written, and the voices synthetic. A number as its argument makes other clips.
"""

import asyncio
import random
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import httpx

from benchmarks.client import SETTINGS, Client
from benchmarks.voice.caller import dial
from benchmarks.voice.rooms import Room
from tasktalk.adapters.voice.audio import INPUT_HZ, Samples
from tasktalk.services.text.stems import stems_of
from tests.support.server import Server

CLIPS, CALLS_AT_ONCE, WAIT_SECS = 60, 4, 4
PAUSES_SECS = (0.3, 0.6, 0.9, 1.2, 1.5)
ITEMS = """apples, bananas, tomatoes, cabbage, mushrooms, olive oil, peanut butter, brown sugar,
pasta, noodles, sausages, chicken, salmon, cheddar, cream cheese, crackers, biscuits, strawberries,
avocados, broccoli, celery, vinegar, ketchup, mayonnaise, light bulbs, paper towels, tea bags,
chocolate, ice cream, frozen peas, black pepper, coconut milk, oranges, pineapple, soap, sponges"""
CHORES = """call the optician, clean the windows, post the letter, renew the parking permit,
change the sheets, pick up the prescription, empty the dishwasher, write to the council"""


@dataclass(frozen=True)
class Case:
    script: list[str | float]
    titles: list[str]
    list_name: str


def cases(chance: random.Random) -> Iterator[Case]:
    items, chores = ([one.strip() for one in text.split(",")] for text in (ITEMS, CHORES))
    for number in range(CLIPS):
        *some, last = titles = chance.sample(items, chance.randint(2, 4))
        first, *middle = (f"{one}," for one in some)
        chore = chance.choice(chores)
        parts, case = [
            ([f"Add {first}", *middle, f"and {last} to the shopping list."], (titles, "Shopping")),
            ([f"We need {first}", *middle, f"and {last}."], (titles, "Shopping")),
            ([f"Put {first}", *middle, f"{last},", "on the shopping list."], (titles, "Shopping")),
            (["Add to the shopping list,", first, *middle, f"{last}."], (titles, "Shopping")),
            ([f"Remind me to {chore},", "on Saturday."], ([chore], "To-do")),
            ([f"We're out of {last}."], ([last], "Shopping")),
        ][number % 6]
        yield Case([one for part in parts for one in (chance.choice(PAUSES_SECS), part)][1:], *case)


def _letters(title: str) -> str:
    """Equal for "light bulbs" and "lightbulb", which no listener could tell apart by the space."""
    return "".join(stems_of(title))


async def play(server: Server, case: Case, sound: Samples) -> list[str]:
    """Gives what happened, as names to count."""
    user = Client(server.port)
    url = f"{server.url}/api/{user.user_id}"
    async with dial(f"{url.replace('http', 'ws', 1)}/voice", token=user.token) as caller:
        began_at = caller.say(sound)
        await asyncio.sleep(len(sound) / INPUT_HZ + WAIT_SECS)
    turns = [event.fields["text"] for event in caller.got("transcript", after=began_at)]
    async with httpx.AsyncClient(trust_env=False) as http:
        read = await http.get(f"{url}/tasks", headers={"Authorization": f"Bearer {user.token}"})
    stored = {(_letters(task["title"]), task["list"]) for task in read.json()["tasks"]}
    wanted = {(_letters(title), case.list_name) for title in case.titles}
    outcome = "right" if stored == wanted else "lost an item" if stored else "asked, or did nothing"
    outcome = "stored something wrong" if stored - wanted else outcome
    if outcome != "right" or len(turns) != 1:
        print(outcome, case.script, turns, sorted(stored - wanted), file=sys.stderr)
    return [outcome, *(["one turn"] if len(turns) == 1 else [])]


async def play_all(server: Server, clips: list[tuple[Case, Samples]]) -> Counter[str]:
    room = asyncio.Semaphore(CALLS_AT_ONCE)

    async def in_turn(case: Case, sound: Samples) -> list[str]:
        async with room:
            return await play(server, case, sound)

    found = await asyncio.gather(*(in_turn(*clip) for clip in clips))
    return Counter(name for names in found for name in names)


def main(seed: str = "0") -> None:
    room = Room()
    clips = [(case, room.record(*case.script)) for case in cases(random.Random(seed))]
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder), **SETTINGS) as server:
        server.wait_for("/readyz")
        for name, count in asyncio.run(play_all(server, clips)).most_common():
            print(f"{name}: {count} of {CLIPS}")


if __name__ == "__main__":
    main(*sys.argv[1:])
