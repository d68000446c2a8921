import asyncio
import uuid

import httpx
import pytest

from tasktalk.services.transaction import feed
from tests.support.api import client_for, following


@pytest.fixture
async def api(server):
    user = uuid.uuid4().hex
    headers = {"Authorization": f"Bearer {await asyncio.to_thread(server.token, user)}"}
    base_url = f"{server.url}/api/{user}"
    async with httpx.AsyncClient(
        base_url=base_url, headers=headers, timeout=60, trust_env=False
    ) as api:
        api.user = user
        yield api


async def test_changes_arrive_and_a_reader_that_comes_back_catches_up(api):
    async with following(api) as events:
        assert await anext(events) == ("reset", {"cursor": 0})
        tea = (await api.post("tasks", json={"title": "tea"})).json()
        name, data = await anext(events)
        assert (name, data["tasks"], data["lists"]) == ("changed", [tea], None)
    await api.delete(f"tasks/{tea['id']}")
    await api.post("tasks", json={"title": "jam", "list": "Pantry"})
    async with following(api, cursor=data["cursor"]) as events:
        _, data = await anext(events)
    assert ([task["title"] for task in data["tasks"]], data["gone"]) == (["jam"], [tea["id"]])
    assert [one["name"] for one in data["lists"]] == ["To-do", "Pantry"]


async def test_another_process_is_heard_and_a_revoked_token_ends_the_stream(api, server):
    async with following(api, cursor=10**9) as events:
        assert (await anext(events))[0] == "reset"
        await asyncio.to_thread(server.command, "say", "--user", api.user, "add rice")
        assert (await anext(events))[1]["tasks"][0]["title"] == "rice"
        await asyncio.to_thread(server.command, "token", api.user, "--revoke")
        assert [event async for event in events] == []


async def test_events_are_numbered_without_gaps_and_a_refused_write_leaves_none(any_app):
    api = await client_for(any_app)
    await asyncio.gather(*(api.post("tasks", json={"title": f"job {n}"}) for n in range(8)))
    refused = await api.post("tasks", json={"title": "x", "list": "New", "repeat": "FREQ=NEVER"})
    assert refused.status_code == 422
    kept = await any_app.database.read(lambda session: feed.read(session, "ann", 0, 100))
    assert [event.number for event in kept] == list(range(1, 9))


async def test_one_write_is_undone_by_its_request_id(app):
    api = await client_for(app)
    for title in ("tea", "jam"):
        await api.post("tasks", json={"title": title, "request_id": title, "undoable": True})
    assert (await api.post("undo", json={"of": "tea"})).json()["removed"] == ["tea"]
    assert (await api.post("undo", json={"of": "tea"})).status_code == 404
    assert [task["title"] for task in (await api.get("tasks")).json()["tasks"]] == ["jam"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Origin": "http://elsewhere.test"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "http://tasktalk.test"}, 200),
        ({"Origin": "https://behind-a-proxy.test", "Sec-Fetch-Site": "same-origin"}, 200),
    ],
)
async def test_only_our_own_page_may_use_the_api(app, headers, status):
    api = await client_for(app)
    assert (await api.get("tasks", headers=headers)).status_code == status


async def test_the_page_may_load_and_run_only_its_own_files(app):
    api = await client_for(app)
    page = await api.get(api.base_url.copy_with(path="/"))
    policy = dict(
        rule.split(maxsplit=1) for rule in page.headers["Content-Security-Policy"].split(";")
    )
    assert policy["default-src"] in ("'none'", "'self'")
    assert policy["frame-ancestors"] == "'none'"
    assert {source for rule in policy.values() for source in rule.split()} <= {
        "'none'",
        "'self'",
        "data:",
    }
