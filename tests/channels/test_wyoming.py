"""The Wyoming service, with that protocol's own client."""

import asyncio
from contextlib import suppress

import pytest
from wyoming.asr import Transcript
from wyoming.client import AsyncTcpClient
from wyoming.handle import Handled, NotHandled
from wyoming.info import Describe, Info

from tasktalk.app import App
from tasktalk.channels.wyoming import Options
from tasktalk.settings import Settings
from tests.support.person import Person
from tests.support.server import free_port
from tests.support.waiting import until


@pytest.fixture
def port(monkeypatch):
    monkeypatch.setenv("TASKTALK_WYOMING", f"tcp://127.0.0.1:{(port := free_port())}")
    monkeypatch.setenv("TASKTALK_WYOMING_USER", "kitchen")
    return port


@pytest.fixture
async def ask(port, app):
    async def ask(event):
        """A connection for each turn, as Home Assistant makes."""
        async with AsyncTcpClient("127.0.0.1", port) as client:
            await client.write_event(event.event())
            return await client.read_event()

    async def is_up():
        with suppress(OSError):
            return await ask(Describe())

    app.channels.start()
    assert Info.from_event(await until(is_up)).handle[0].models[0].languages == ["en", "ur"]
    return ask


async def test_a_delete_is_confirmed_in_its_own_conversation(ask, app):
    async def say(text, conversation):
        return Handled.from_event(await ask(Transcript(text, {"conversation_id": conversation})))

    kitchen = Person(app, "kitchen")
    added = await say("add milk to the shopping list", "a")
    assert ("milk" in added.text, "*" in added.text, added.continue_conversation) == (
        True,
        False,
        False,
    )
    assert (await say("delete milk from the shopping list", "a")).continue_conversation
    await say("yes", "another")
    assert await kitchen.open_titles() == ["milk"]
    assert not (await say("yes", "a")).continue_conversation
    assert await kitchen.open_titles() == []


async def test_bad_input_is_refused_and_the_service_goes_on(ask, port):
    assert "4,000" in NotHandled.from_event(await ask(Transcript("a" * 4001))).text
    for line in (
        b'{"type": "transcript", "payload_length": 99999999}',
        b"[]",
        b'{"type": "transcript"}',
    ):
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        writer.write(line + b"\n")
        assert await reader.read() == b""
        writer.close()
    assert Info.is_type((await ask(Describe())).type)


async def test_a_peer_that_is_not_allowed_gets_no_answer(ask, monkeypatch):
    monkeypatch.setenv("TASKTALK_WYOMING_PEERS", "192.0.2.7, 198.51.100.0/24")
    serves = Options.from_environment().serves
    assert all(map(serves, ("::1", "192.0.2.7", "::ffff:198.51.100.9"))) and not serves("192.0.2.8")
    monkeypatch.setattr(Options, "serves", lambda *_: False)
    with suppress(ConnectionError):
        assert await ask(Describe()) is None


@pytest.mark.parametrize("address", ["", "10700", "tcp://host"])
async def test_it_is_off_unless_it_is_set_rightly(address, monkeypatch, tmp_path, caplog):
    monkeypatch.setenv("TASKTALK_WYOMING", address)
    async with App(Settings(data_dir=tmp_path)) as app:
        assert "wyoming" not in app.channels.channels
    assert ("tcp://HOST:PORT" in caplog.text) == bool(address)
