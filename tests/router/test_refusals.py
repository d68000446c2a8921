"""Refusals come in the language of the message."""

import ast
import asyncio
import re
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest

import tasktalk
from tasktalk.adapters.voice import Switchboard
from tasktalk.app import App
from tasktalk.router.formatting.catalogue import built_in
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
    said = "message: Aik message mein zyada se zyada 4,000 huroof ho sakte hain."
    assert await refusal(api, f"{ROMAN} " * 200) == (422, said)


async def test_a_busy_database_as_json_and_in_a_stream(api, tmp_path):
    await api.get("/lists")
    [file] = tmp_path.glob("*.db")
    with closing(sqlite3.connect(file)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert await refusal(api, URDU) == (503, built_in("ur")["refusal.away"])
        headers = {"Accept": "text/event-stream"}
        stream = await api.post("/chat", json={"message": ROMAN}, headers=headers)
    assert "event: error" in stream.text
    assert built_in("roman_ur")["refusal.away"] in stream.text


async def test_a_call_is_refused_in_the_language_of_what_was_said(tmp_path):
    settings = Settings(data_dir=tmp_path, turns_per_minute=1, speech=False)
    async with App(settings) as app:
        await app.accounts.ensure_user("ann")
        board = Switchboard(settings, app.router, lambda *_: asyncio.sleep(0, time.time() + 600))
        caller = Caller(board, "ann")
        caller.tell("start", token="any", sample_rate=16_000)
        caller.tell("text", message=URDU)
        await caller.next("reply")
        caller.tell("text", message=URDU)
        assert "1 پیغامات" in (await caller.next("error"))["message"]
        caller.put(None)
        await caller.served


def test_every_template_is_a_sentence_of_the_code():
    """Rewording one without the other would quietly leave it in English."""
    sentences = set()
    for file in Path(tasktalk.__file__).parent.rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            parts = node.values if isinstance(node, ast.JoinedStr) else [node]
            if isinstance(node, ast.JoinedStr | ast.Constant):
                sentences.add("".join(_wording(part) for part in parts))
    templates = {key: line for key, line in built_in("en").items() if key.startswith("refusal.")}
    lost = [key for key, line in templates.items() if re.sub(r"{\w+}", "{}", line) not in sentences]
    assert lost == ["refusal.too_fast"]  # which is made in two steps, and is met above


def _wording(part):
    return str(part.value) if isinstance(part, ast.Constant) else "{}"
