import itertools
import logging

import pytest

from tasktalk.app import App
from tasktalk.settings import Settings
from tests.support.fake_telegram import TOKEN, FakeTelegram
from tests.support.person import Person
from tests.support.waiting import until


class Chat:
    """A person's private chat with the bot."""

    _ids = itertools.count(1000)

    def __init__(self, fake):
        self.fake = fake
        self.id = next(self._ids)

    def typed(self, text, **fields):
        return self.fake.message(self.id, text=text, **fields)

    async def send(self, *contents):
        """Gives what the bot sent back, once it has confirmed them."""
        before = len(self.fake.sent)
        self.fake.push(*contents)
        await until(lambda: not self.fake.unconfirmed)
        return self.fake.sent[before:]

    async def say(self, text):
        [reply] = await self.send(self.typed(text))
        return reply

    def pressing(self, message, label):
        [button] = [one for one in self.buttons(message) if label in one["text"]]
        return self.fake.press(dict(message), button["callback_data"])

    @staticmethod
    def buttons(message):
        rows = message.get("reply_markup", {}).get("inline_keyboard", [])
        return [button for row in rows for button in row]


@pytest.fixture
def fake(monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    with FakeTelegram() as fake:
        monkeypatch.setenv("TASKTALK_TELEGRAM_TOKEN", TOKEN)
        monkeypatch.setenv("TASKTALK_TELEGRAM_URL", fake.url)
        yield fake
    assert 400 not in fake.rejected
    logged = "".join(map(logging.Formatter().format, caplog.get_records("call")))
    assert TOKEN.partition(":")[2] not in logged


@pytest.fixture
async def app(fake, tmp_path):
    async with App(Settings(data_dir=tmp_path, turns_per_minute=0, speech=False)) as app:
        app.channels.start()
        yield app


@pytest.fixture
async def person(app):
    return await Person.join(app)


@pytest.fixture
def new_code(app, person):
    async def new_code():
        return app.parts.links.code_for((await person.write(app.parts.links.offer)).id)

    return new_code


@pytest.fixture
def stranger(fake, app):
    return Chat(fake)


@pytest.fixture
async def chat(fake, app, new_code):
    chat = Chat(fake)
    await app.parts.links.link("telegram", str(chat.id), await new_code())
    return chat
