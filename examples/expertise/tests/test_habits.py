"""Run with the package installed, so that TaskTalk finds it by its entry point."""

from collections.abc import AsyncIterator
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tasktalk.api import Host, Utterance, embed


@pytest.fixture
async def host(tmp_path: Path) -> AsyncIterator[Host]:
    async with embed(data_dir=tmp_path) as host:
        yield host


async def say(host: Host, text: str) -> str:
    return (await host.say(text)).reply


async def test_time_adds_up_over_seven_days(host: Host) -> None:
    long_ago = datetime.now(UTC) - timedelta(days=8)
    await host.respond(Utterance(user_id="owner", text="log 5 min of yoga", sent_at=long_ago))
    await say(host, "log half an hour of yoga")
    await say(host, "I spent 1 hour 10 minutes on Yoga")
    assert await say(host, "show my yoga log") == "You've logged 100 min of yoga in seven days."


async def test_it_asks_for_a_length_that_it_cannot_read(host: Host) -> None:
    assert await say(host, "log a good while of chess") == "How many minutes of chess?"
    assert (await say(host, "25 minutes")).startswith("Logged 25 min of chess.")


async def test_forgetting_waits_for_a_yes_and_can_be_undone(host: Host) -> None:
    await say(host, "log 20 minutes of reading")
    assert await say(host, "forget my reading log") == "Forget your whole reading log?"
    await say(host, "yes")
    assert await say(host, "show my reading log") == "I have no log of reading."
    await say(host, "undo")
    assert "20 min" in await say(host, "show my reading log")


async def test_it_answers_in_urdu(host: Host) -> None:
    assert (await say(host, "ورزش کے ۲۰ منٹ لاگ کرو")).startswith("ورزش کے 20 منٹ لکھ لیے")
