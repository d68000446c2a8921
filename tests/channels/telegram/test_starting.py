import sys

import pytest

from tasktalk.channels.telegram import Telegram
from tests.support.fake_telegram import TOKEN, ApiError
from tests.support.waiting import until


def test_without_a_token_it_is_off_quietly(caplog):
    assert (Telegram(None).is_configured(), caplog.messages) == (False, [])


def test_without_the_extra_one_line_says_so(fake, monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "telegram", None)
    assert not Telegram(None).is_configured()
    [line] = caplog.messages
    assert "tasktalk[telegram]" in line


@pytest.mark.parametrize(("name", "value"), [("TOKEN", f"bot {TOKEN}"), ("URL", "localhost:1")])
def test_a_bad_setting_is_named(fake, monkeypatch, caplog, name, value):
    monkeypatch.setenv(f"TASKTALK_TELEGRAM_{name}", value)
    assert not Telegram(None).is_configured()
    assert f"TASKTALK_TELEGRAM_{name} must" in caplog.text


async def test_polling_names_a_problem_once_and_recovers(fake, chat, caplog, monkeypatch):
    monkeypatch.setattr("tasktalk.channels.telegram.polling.FIRST_PAUSE_SECS", 0)
    echo = ApiError(502, f"No route to /bot{TOKEN}/getUpdates")
    fake.troubles["getUpdates"] = [*[ApiError(401, "Unauthorized")] * 2, ApiError(409, "No"), echo]
    await until(lambda: not fake.troubles["getUpdates"])
    assert "/unlink" in (await chat.say("/help"))["text"]
    for words in ("does not accept", "another program", "can't be reached"):
        assert caplog.text.count(words) == 1
