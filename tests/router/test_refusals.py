"""Refusals come in the language of the message."""

import ast
import asyncio
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from string import Formatter

import pytest

import tasktalk
from tasktalk import languages
from tasktalk.adapters.voice import CallManager
from tasktalk.app import App
from tasktalk.settings import Settings
from tasktalk.storage import database
from tests.adapters.voice.rig import Caller
from tests.support.api import client_for

URDU, ROMAN = "شاپنگ لسٹ میں دودھ لکھ دو", "shopping list mein doodh daal do"


@pytest.fixture
async def api(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECS", 0.05)
    async with App(Settings(data_dir=tmp_path, turns_per_minute=2)) as app:
        await app.accounts.ensure_user("ann")
        yield await client_for(app)


async def refusal(api, message, **fields):
    response = await api.post("/chat", json={"message": message, **fields})
    assert list(response.json()) == ["detail"]
    return response.status_code, response.json()["detail"]


async def test_the_rate_limit_and_a_message_that_shows_no_language(api):
    for _ in range(2):
        talk = (await api.post("/chat", json={"message": URDU})).json()["conversation_id"]
    for message, words in [("add milk", "2 turns"), (ROMAN, "2 messages se"), ("ok", "2 پیغامات")]:
        status, detail = await refusal(api, message, conversation_id=talk)
        assert (status, words in detail) == (429, True), detail
    assert "Retry-After" in (await api.post("/chat", json={"message": URDU})).headers


async def test_too_long_a_message_still_names_its_field(api):
    said = "message: " + languages.load("roman_ur", "errors")["field.string_too_long"].format(
        max_length=4000
    )
    assert await refusal(api, f"{ROMAN} " * 200) == (422, said)


async def test_a_busy_database_as_json_and_in_a_stream(api, tmp_path):
    await api.get("/lists")
    [file] = tmp_path.glob("*.db")
    with closing(sqlite3.connect(file)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert await refusal(api, URDU) == (503, languages.load("ur", "errors")["error.away"])
        headers = {"Accept": "text/event-stream"}
        stream = await api.post("/chat", json={"message": ROMAN}, headers=headers)
    assert "event: error" in stream.text
    assert languages.load("roman_ur", "errors")["error.away"] in stream.text


async def test_a_call_is_refused_in_the_language_of_what_was_said(tmp_path):
    settings = Settings(data_dir=tmp_path, turns_per_minute=1, speech=False)
    async with App(settings) as app:
        await app.accounts.ensure_user("ann")
        board = CallManager(settings, app.router, lambda *_: asyncio.sleep(0, time.time() + 600))
        caller = Caller(board, "ann")
        caller.tell("start", token="any", sample_rate=16_000)
        caller.tell("text", message=URDU)
        await caller.next("reply")
        caller.tell("text", message=URDU)
        assert "1 پیغامات" in (await caller.next("error"))["message"]
        caller.put(None)
        await caller.served


async def test_a_bad_field_is_named_in_plain_words_and_in_the_language_asked_for(api):
    answers = [
        await api.post("/tasks", json={"title": " "}, headers={"Accept-Language": asked})
        for asked in ("en-GB", "ur-PK,en;q=0.5", "ur-Latn")
    ]
    assert [one.json()["detail"] for one in answers] == [
        f"title: {languages.load(language, 'errors')['field.empty']}"
        for language in ("en", "ur", "roman_ur")
    ]
    assert answers[0].json()["detail"] == "title: must not be empty"


def blanks(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


@pytest.mark.parametrize("language", ["ur", "roman_ur"])
def test_every_error_is_translated_with_the_same_blanks(language):
    english, translated = (languages.load(one, "errors") for one in ("en", language))
    assert {key: blanks(line) for key, line in translated.items()} == {
        key: blanks(line) for key, line in english.items()
    }
    assert {key for key in english if translated[key] == english[key]} == {
        "error.in_field",
        "error.several",
    }


def test_every_error_in_the_code_has_a_template_and_fills_its_blanks():
    templates, checked = languages.load("en", "errors"), 0
    for file in Path(tasktalk.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            first = node.args[0] if isinstance(node, ast.Call) and node.args else None
            if isinstance(first, ast.Constant) and str(first.value).startswith("error."):
                assert blanks(templates[first.value]) == {one.arg for one in node.keywords}
                checked += 1
    assert checked > 100
