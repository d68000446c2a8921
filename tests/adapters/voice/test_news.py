"""News in a call, with the real Router."""

import asyncio
import threading

import pytest

from tasktalk.adapters.voice import CallManager
from tasktalk.adapters.voice.audio import INPUT_HZ
from tasktalk.services import news
from tasktalk.services.news import News
from tests.adapters.voice.rig import Caller
from tests.support.waiting import until

TEST = News(results=[{"outcome": "destination.test"}], conversation_id="other", awaiting="detail")


@pytest.fixture
def loaded():
    return threading.Event()


@pytest.fixture
async def call(app, person, speech, tokens, loaded):
    def fetch(_):
        loaded.wait()
        return lambda: speech

    calls = CallManager(app.settings, app.router, tokens, fetch)

    async def call():
        caller = Caller(calls, person.id)
        caller.tell("start", token="good", sample_rate=INPUT_HZ)
        await caller.next("ready")
        return caller

    return call


async def test_untold_news_waits_for_a_voice_and_is_told_once_it_is_heard(person, call, loaded):
    await person.write(lambda scope: news.tell(scope, TEST))
    first = await call()
    await asyncio.sleep(0.1)
    loaded.set()
    begun = await first.next("reply")
    await first.hang_up()
    assert (begun["spoken"], begun["awaiting"]) == (True, None)
    assert await person.write(news.told_up_to) == 0

    second = await call()
    assert (await second.next("reply"))["news_id"] == begun["news_id"]
    await second.next("audio_end")
    second.tell("played", ms=60_000)
    assert await until(lambda: person.write(news.told_up_to)) == begun["news_id"]
    await second.hang_up()


async def test_a_question_can_still_be_answered_after_news(person, call, loaded):
    loaded.set()
    caller = await call()

    async def hear():
        reply = await caller.next("reply")
        if reply["spoken"]:
            await caller.next("audio_end")
            caller.tell("played", ms=60_000)
        return reply

    await person.say("add buy milk")
    caller.tell("text", message="delete buy milk")
    assert (await hear())["awaiting"] == "confirmation"
    await person.write(lambda scope: news.tell(scope, TEST))
    assert (await hear())["news_id"]
    caller.tell("text", message="yes")
    assert (await hear())["awaiting"] == "confirmation"  # that yes may have been for the news
    caller.tell("text", message="yes")
    assert (await hear())["wrote"]
    await caller.hang_up()
