"""Ways in which real servers differ from OpenAI's API, played by loopback fakes."""

import asyncio
import json

import pytest

from tasktalk.doctor import providers
from tasktalk.llm import Endpoint
from tasktalk.router.brains.cloud import LettingItLoad
from tasktalk.settings import Settings
from tests.support.fake_llms import FAKES, MODEL, FakeDatedAzure, calling

ADD_TEA = calling("task", "add", titles=["tea"])
SAY = ("say", {"words": "OK"})
TOO_LONG = json.dumps({"error": {"message": "max_tokens is too large: 4096"}})


async def test_a_refusal_to_force_a_tool_is_remembered(llm, join):
    person = await join()
    llm.will(status=400)
    for title in ("tea", "jam"):
        llm.will(calling("task", "add", titles=[title]))
        assert (await person.say(f"add {title}", explain=True)).trace.brain == MODEL
    assert [asked.body["tool_choice"] for asked in llm.asked] == ["required", "auto", "auto"]


async def test_a_small_context_gets_no_limit_on_its_answer(llm, join):
    llm.will(status=400, body=TOO_LONG)
    llm.will(ADD_TEA)
    assert (await (await join()).say("add tea", explain=True)).trace.brain == MODEL
    assert [("max_tokens" in one.body, one.must_call) for one in llm.asked] == [
        (True, True),
        (False, True),
    ]


async def test_a_list_may_come_as_a_string_and_content_as_a_list(llm, join):
    arguments = {"action": "add", "titles": '["tea", "jam"]', "list_name": "null"}
    function = {"name": "task", "arguments": json.dumps(arguments)}
    message = {
        "role": "assistant",
        "content": [{"type": "thinking"}, {"type": "text", "text": "."}],
    }
    message["tool_calls"] = [{"id": "1", "type": "function", "function": function}]
    llm.will(body=json.dumps({"choices": [{"message": message, "finish_reason": "tool_calls"}]}))
    person = await join()
    assert (await person.say("add tea and jam", explain=True)).trace.brain == MODEL
    assert [task.list for task in (await person.tasks()).values()] == ["To-do", "To-do"]


@pytest.mark.parametrize("llm", FAKES, indirect=True)
async def test_extra_fields_are_sent(llm, join):
    llm.will(ADD_TEA)
    await (await join(brain_extra='{"think": false}')).say("add tea")
    assert llm.asked[0].body["think"] is False


async def test_one_request_outlives_its_turn_so_that_a_model_can_load():
    loaded, ended = asyncio.Event(), asyncio.Queue()

    async def ask(name, _):
        await loaded.wait()
        ended.put_nowait(name)

    patient = LettingItLoad(ask)
    for name in ("first", "second"):
        with pytest.raises(TimeoutError):
            await asyncio.wait_for(patient(name, None), 0.01)
    loaded.set()
    assert await ended.get() == "first"
    await asyncio.sleep(0.01)
    assert ended.empty()


@pytest.mark.parametrize(
    "path", ["", "/", "/openai/v1/", "/openai/responses?api-version=2025-04-01-preview"]
)
def test_azures_resource_is_found_in_a_pasted_address(path):
    url = "https://openai.example"
    assert Endpoint(provider="azure", model="m", key="k", url=url + path).azure_resource == url


def test_azures_whole_address_gives_the_deployment_and_version():
    with FakeDatedAzure() as fake:
        fake.will(SAY)
        path = f"/openai/deployments/{MODEL}/chat/completions?api-version=2024-10-21"
        pasted = {"brain_model": None, "brain_api_version": None}
        pasted["brain_url"] = fake.settings["brain_url"] + path
        [found] = providers.check(Settings(**fake.settings | pasted))
    assert (found.verdict, "read as the resource" in found.fact) == ("ok", True)


def test_the_doctor_names_each_cause(llm):
    llm.will(status=400, body=TOO_LONG)
    llm.will(status=400)
    llm.will(SAY)
    [found] = providers.check(Settings(**llm.settings))
    assert ("context is too small" in found.fact, "tool_choice" in found.fact) == (True, True)
    llm.will(SAY, delay_secs=60)
    [found] = providers.check(Settings(**llm.settings, brain_timeout_secs=0.5))
    assert "loading" in found.cure
