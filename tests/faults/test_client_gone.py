from tests.support.faults import ASK, WHOLE, client_of, news, serving, slow_agent
from tests.support.waiting import until


async def test_a_turn_cut_off_mid_stream_happens_once_when_it_is_sent_again(tmp_path, script):
    async with serving(tmp_path) as (app, url), await client_of(app, url) as client:
        gate = script.hold()
        async with client.streaming("rice", request_id="rice") as turn:
            await turn.next("status")
            await until(lambda: script.requests)
        await until(lambda: not app.router._runs)
        gate.set()
        assert await client.titles() == []

        async with client.streaming("milk", request_id="milk") as turn:
            await turn.next("delta")
        assert await client.titles() == ["milk"]

        for title in ("rice", "milk"):
            assert (await client.say(title, request_id=title)).json()["wrote"]
        assert await client.titles() == ["milk", "rice"]


async def test_an_agents_answer_whose_reader_has_gone_comes_once_as_news(tmp_path, llm):
    async with serving(tmp_path) as (app, url), await client_of(app, url) as client:
        gate = await slow_agent(client, llm)
        async with client.streaming(ASK) as turn:
            await turn.next("delta")
        await until(
            lambda: not any(topic.startswith("job/") for topic in app.database.notifier._waiters)
        )
        gate.set()
        async with client.following() as feed:
            assert (await feed.next("news"))["reply"] == WHOLE
        await until(lambda: app.feed_watcher.count("owner") == 0)
        assert (await news(app), len(llm.asked)) == ([WHOLE], 1)
