import asyncio
import signal

from tasktalk.adapters.voice import CloseCode
from tasktalk.router import router
from tests.support.fake_llms import FakeOpenAI, calling
from tests.support.faults import (
    ANSWER,
    ASK,
    QUIET,
    WHOLE,
    client_of,
    news,
    owners_token,
    serving,
    slow_agent,
)
from tests.support.server import Server
from tests.support.waiting import PATIENCE_SECS, until
from tests.support.wire import Client


async def test_sigterm_answers_open_turns_tells_calls_and_hands_on_jobs(tmp_path, llm):
    with FakeOpenAI() as brain, Server(tmp_path, **QUIET, **brain.environment) as server:
        client = Client(server.url, "owner", await owners_token(tmp_path / "data"))
        async with client, client.following() as feed, client.calling() as call:
            await feed.next("reset")
            await call.next("ready")
            await slow_agent(client, llm)
            brain.will(calling("query_text_agent", agent="Researcher", prompt="which tent to buy"))
            async with client.streaming(ASK) as waiting:
                await waiting.next("delta")
                brain.will(delay_secs=PATIENCE_SECS)
                stuck = asyncio.create_task(client.say("add milk"))
                await until(lambda: len(brain.asked) == 2)

                server.process.terminate()
                assert "goes on as a job" in (await waiting.next("done"))["reply"]

            assert "nothing was changed" in (await stuck).json()["reply"]
            while "shutting down" not in (await call.next("error"))["message"]:
                pass
            await call.socket.wait_closed()
            assert call.socket.close_code == CloseCode.GOING_AWAY
            assert await asyncio.to_thread(server.process.wait, PATIENCE_SECS) == -signal.SIGTERM
    log = server.log.read_text()
    assert "graceful shutdown exceeded" not in log
    assert "Traceback" not in log

    llm.will(text=ANSWER)
    async with serving(tmp_path / "data") as (app, url), await client_of(app, url) as client:
        assert await until(lambda: news(app)) == [WHOLE]
        assert await client.titles() == []


async def test_turns_that_end_in_time_are_kept_and_answered(tmp_path, script, monkeypatch):
    monkeypatch.setattr(router, "LAST_TURN_SECS", PATIENCE_SECS)
    async with (
        serving(tmp_path) as (app, url),
        await client_of(app, url) as client,
        client.calling() as call,
    ):
        gate = script.hold()
        await call.next("ready")
        await call.type("jam")
        async with client.streaming("rice") as turn:
            await until(lambda: len(script.requests) == 2)
            winding_down = asyncio.create_task(app.wind_down())
            gate.set()
            assert (await turn.next("done"))["wrote"]
        assert (await call.next("reply"))["wrote"]
        assert "shutting down" in (await call.next("error"))["message"]
        await winding_down

        async with client.calling() as late:
            assert "shutting down" in (await late.next("error"))["message"]
        assert await client.titles() == ["jam", "rice"]
