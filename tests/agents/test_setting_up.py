import logging
import time

import pytest

from tasktalk.llm import Endpoint
from tasktalk.services.agents import client, wire
from tasktalk.services.agents import store as agent_store
from tasktalk.services.jobs import queue
from tasktalk.services.jobs.kind import GiveUp, TryAgain
from tasktalk.services.transaction.scope import Scope
from tests.support.api import client_for
from tests.support.fake_llms import FAKES, KEY, FakeOpenAI


async def target_of(owner):
    [row] = await owner.read(agent_store.all_of)
    return agent_store.target(row, owner.app.vault)


@pytest.mark.parametrize("llm", FAKES, indirect=True)
async def test_an_agent_is_edited_and_tried_and_its_key_shows_nowhere(owner, llm, tmp_path, caplog):
    caplog.set_level(logging.INFO)
    changes = {"max_tokens": 77, "temperature": 0.25, "key": KEY, "request_id": "edit"}
    edited = await owner.api.patch(owner.agent, json=changes)
    llm.will(text="Hello there.")
    llm.will(status=401)
    good, bad = [(await owner.api.post(f"{owner.agent}/test")).json() for _ in range(2)]

    assert good == {"ok": True, "message": "Researcher says: Hello there."}
    assert not bad["ok"]
    assert "enter it again" in bad["message"]
    sent = llm.asked[0].body.get("generationConfig", llm.asked[0].body)
    assert (sent["temperature"], 77 in sent.values()) == (0.25, True)
    assert (await owner.api.get("agents")).json() == {"agents": [edited.json()]}
    assert KEY not in f"{edited.text}{bad}{caplog.text}"
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.glob("tasktalk.db*"))


async def test_a_saved_key_never_goes_to_a_new_endpoint(owner, llm):
    with FakeOpenAI() as other:
        moved = {"endpoint": other.agent["endpoint"]}
        assert (await owner.api.patch(owner.agent, json=moved)).status_code == 422
        assert (await target_of(owner)).endpoint.url == llm.agent["endpoint"]
        await owner.api.patch(owner.agent, json=moved | {"key": None})
        assert (await target_of(owner)).endpoint.key is None


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"name": "researcher"}, 409),
        ({"name": "!"}, 422),
        ({"model": None}, 422),
        ({"key": "two\nlines"}, 422),
        ({"endpoint": "ftp://127.0.0.1"}, 422),
        ({"endpoint": "http://127.0.0.1/v1?key=1"}, 422),
    ],
)
async def test_a_bad_agent_is_refused(owner, llm, fields, status):
    refused = await owner.api.post("agents", json={"name": "Chef", **llm.agent, **fields})
    assert refused.status_code == status
    assert len(await owner.read(agent_store.all_of)) == 1


async def test_another_user_reaches_no_loopback_address_and_nothing_of_the_owners(owner, llm):
    token = (await owner.say("ask Researcher which tent to buy")).results[0]["token"]
    async with await client_for(owner.app) as ann:
        refused = await ann.post("agents", json={"name": "Mine", **llm.agent})
        assert "private network" in refused.json()["detail"]
        assert (await ann.post(f"{owner.agent}/test")).status_code == 404
        assert (await ann.get(f"jobs/{token}")).status_code == 404
    with pytest.raises(GiveUp, match="address"):
        await client.ask(agent_store.Target((await target_of(owner)).endpoint, False), "Hello")
    assert not llm.asked


async def test_internal_jobs_are_not_shown(owner):
    def add(scope: Scope):
        return queue.add(scope.session, owner.id, "reminder", {}, at=time.time(), life_secs=9)

    job = await owner.write(add)
    assert (await owner.api.get(f"jobs/{job.token}")).status_code == 404


@pytest.mark.parametrize("llm", FAKES, indirect=True)
async def test_retry_after_is_passed_on_and_no_proxy_is_used(owner, llm, monkeypatch):
    llm.will(status=429, headers={"Retry-After": "7"})
    with FakeOpenAI() as proxy:
        monkeypatch.setenv("http_proxy", proxy.agent["endpoint"])
        monkeypatch.setenv("no_proxy", "")
        with pytest.raises(TryAgain) as failure:
            await client.ask(await target_of(owner), "Hello")
    assert (failure.value.cause, failure.value.after_secs) == ("busy", 7)


async def test_an_answer_is_cut_at_its_limit(owner, llm):
    llm.will(text="\x00" + "x" * 30_000)
    answer = await client.ask(await target_of(owner), "Hello")
    assert answer == "x" * (client.MAX_ANSWER_CHARS - 1) + "…"


@pytest.mark.parametrize(
    ("url", "name"),
    [
        (None, "max_completion_tokens"),
        ("https://eu.api.openai.com/v1", "max_completion_tokens"),
        ("https://home.openai.azure.com/openai/v1/", "max_completion_tokens"),
        ("http://127.0.0.1:11434/v1", "max_tokens"),
    ],
)
def test_the_token_limit_has_the_name_that_its_server_knows(url, name):
    endpoint = Endpoint(provider="openai", model="any", url=url, key=KEY)
    body = wire.post_for(agent_store.Target(endpoint, True, max_tokens=77), "Hello").body
    assert [field for field, value in body.items() if value == 77] == [name]
