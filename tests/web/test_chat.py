import asyncio
import json
import re

from tasktalk.app import App
from tasktalk.services.transaction import rates
from tasktalk.settings import Settings
from tasktalk.web.server import create_api
from tests.support.api import client_for
from tests.support.scripted import add, task

STREAM = {"Accept": "text/event-stream"}


def events_in(text):
    found = re.findall(r"event: (\w+)\r?\ndata: (.*)", text)
    return [(name, json.loads(data)) for name, data in found]


async def test_the_answer_and_a_time_zone_that_is_remembered(ann, app, script):
    api = await client_for(app)
    first = (await api.post("/chat", json={"message": "milk", "timezone": "Asia/Karachi"})).json()
    assert (first["language"], first["awaiting"]) == ("en", None)
    assert "milk" in first["reply"]
    late = {"message": script.teach(add("tea", when="tomorrow")), "sent_at": "2028-06-07T22:00:00Z"}
    second = (await api.post("/chat", json=late)).json()
    assert second["results"][0]["tasks"][0]["due"] == "2028-06-09"
    assert second["conversation_id"] != first["conversation_id"]


async def test_the_stream_adds_up_to_the_answer(ann, app, script):
    api = await client_for(app)
    body = {"message": script.teach(add("milk", "دودھ"), task("read")), "request_id": "one"}
    response = await api.post("/chat", json=body, headers=STREAM)
    events, whole = events_in(response.text), (await api.post("/chat", json=body)).json()
    assert response.headers["X-Accel-Buffering"] == "no"
    assert (events[0][0], events[-1]) == ("status", ("done", whole))
    assert [data for name, data in events if name == "result"] == whole["results"]
    assert "".join(data["text"] for name, data in events if name == "delta") == whole["reply"]
    lost = await api.post("/chat", json={"message": "x", "conversation_id": "no"}, headers=STREAM)
    assert lost.status_code == 404


async def test_a_status_arrives_before_a_slow_brain_answers(ann, app, script):
    """Straight over ASGI, as httpx's transport waits for the whole body."""
    gate, inbox, outbox = script.hold(), asyncio.Queue(), asyncio.Queue()
    token = await app.accounts.issue_token("ann")
    headers = STREAM | {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
    request = {
        "type": "http",
        "method": "POST",
        "path": "/api/ann/chat",
        "query_string": b"",
        "headers": [(name.lower().encode(), value.encode()) for name, value in headers.items()],
    }
    inbox.put_nowait({"type": "http.request", "body": b'{"message": "milk"}'})
    serving = asyncio.create_task(create_api(app)(request, inbox.get, outbox.put))
    async with asyncio.timeout(60):
        assert (await outbox.get())["status"] == 200
        assert events_in((await outbox.get())["body"].decode())[0][0] == "status"
        assert await ann.tasks() == {}
        gate.set()
        await serving
    assert await ann.open_titles() == ["milk"]


async def test_the_rate_holds_across_workers_for_each_user(
    script, tmp_path, database_url, monkeypatch
):
    settings = Settings(data_dir=tmp_path, database_url=database_url, turns_per_minute=3)
    async with App(settings) as one, App(settings) as two:
        api, other = await client_for(one), await client_for(two)
        first = {"message": "milk", "request_id": "one"}
        await api.post("/chat", json=first)
        burst = (client.post("/chat", json={"message": "eggs"}) for client in (api, other) * 2)
        assert sorted(r.status_code for r in await asyncio.gather(*burst)) == [200, 200, 429, 429]

        asked = len(script.requests)
        refused = await other.post("/chat", json={"message": "jam"}, headers=STREAM)
        assert (refused.status_code, len(script.requests)) == (429, asked)
        assert 1 <= int(refused.headers["Retry-After"]) <= 60
        assert (await other.post("/chat", json=first)).status_code == 200
        bob = await client_for(one, "bob")
        assert (await bob.post("/chat", json=first)).status_code == 200
        monkeypatch.setattr(rates, "WINDOW_SECS", 0)
        assert (await api.post("/chat", json={"message": "jam"})).status_code == 200


async def test_direct_writes_have_their_own_rate_which_zero_turns_off(tmp_path, monkeypatch):
    monkeypatch.setattr("tasktalk.services.transaction.direct.DIRECT_WRITES_PER_MINUTE", 2)
    for turns, expected in ((1, [201, 201, 429]), (0, [201, 201, 201])):
        async with App(Settings(data_dir=tmp_path, turns_per_minute=turns)) as app:
            api = await client_for(app)
            answers = [await api.post("/tasks", json={"title": "x"}) for _ in expected]
            assert [one.status_code for one in answers] == expected
