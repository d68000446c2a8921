"""Where the providers' APIs differ from each other, and between their own versions."""

import json

import pytest
from google.adk.integrations.openai import OpenAILlm, OpenAIResponsesLlm

from tasktalk.doctor import providers
from tasktalk.llm import Endpoint, brain_endpoint, connect
from tasktalk.services.agents import client
from tasktalk.services.agents.store import Target
from tasktalk.services.jobs.kind import GiveUp
from tasktalk.settings import Settings
from tests.support.fake_llms import FAKES, KEY, FakeAzure, FakeDatedAzure, FakeGemini


def brain_of(llm, temperature=None, **settings):
    endpoint = brain_endpoint(Settings(**llm.settings | settings))
    return Target(endpoint, allow_private=True, max_tokens=77, temperature=temperature)


@pytest.mark.parametrize("llm", [*FAKES, FakeDatedAzure], indirect=True)
async def test_every_brain_can_be_asked_for_text_as_a_plan_asks_it(llm):
    llm.will(text="Hello there.")
    assert await client.ask(brain_of(llm), "Hello") == "Hello there."


@pytest.mark.parametrize("llm", [FakeGemini], indirect=True)
async def test_gemini_gets_no_azure_version_and_its_unfinished_answer_is_kept(llm):
    llm.will(text="So far", stop="CONTINUATION")
    assert await client.ask(brain_of(llm, brain_api_version="2024-10-21"), "Hello") == "So far"


@pytest.mark.parametrize("path", ["/", "/openai", "/openai/v1/"])
@pytest.mark.parametrize("llm", [FakeAzure, FakeDatedAzure], indirect=True)
def test_an_azure_address_is_taken_as_its_examples_give_it(llm, path):
    llm.will(("say", {"words": "OK"}))
    settings = Settings(**llm.settings | {"brain_url": llm.settings["brain_url"] + path})
    assert [found.verdict for found in providers.check(settings)] == ["ok"]


@pytest.mark.parametrize(
    ("url", "kind"),
    [
        (None, OpenAIResponsesLlm),
        ("https://eu.api.openai.com/v1", OpenAIResponsesLlm),
        ("http://127.0.0.1:11434/v1", OpenAILlm),
    ],
)
def test_only_openais_own_hosts_get_the_responses_api(url, kind, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL", raising=False)
    assert isinstance(connect(Endpoint(provider="openai", model="any", url=url, key=KEY)), kind)


async def test_a_refused_temperature_is_left_out_once(llm):
    refusal = json.dumps({"error": {"param": "temperature", "code": "unsupported_value"}})
    llm.will(status=400, body=refusal)
    llm.will(text="Hello there.")
    assert await client.ask(brain_of(llm, 0.2), "Hello") == "Hello there."
    assert [asked.body.get("temperature") for asked in llm.asked] == [0.2, None]

    llm.will(status=400, body=refusal)
    llm.will(status=400, body=refusal)
    with pytest.raises(GiveUp, match="rejected"):
        await client.ask(brain_of(llm, 0.2), "Hello")
