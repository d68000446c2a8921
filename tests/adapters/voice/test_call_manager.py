"""Admission, tokens, limits and missing models."""

import asyncio
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import pytest
from fastapi import FastAPI, WebSocketDisconnect
from fastapi.testclient import TestClient

from tasktalk.adapters.voice import CallManager, CloseCode
from tasktalk.adapters.voice.call import credential, transport
from tasktalk.adapters.voice.engines.interfaces import Speech
from tasktalk.adapters.voice.engines.local import files
from tasktalk.errors import Unavailable
from tasktalk.settings import Settings
from tasktalk.web.security_headers import BrowserSafety
from tasktalk.web.voice import voice_routes
from tests.adapters.voice.rig import PATIENCE_SECS, Caller, ScriptedAssistant, Tokens

Dial = Callable[..., Caller]


async def until(condition: Callable[[], object]) -> None:
    async with asyncio.timeout(PATIENCE_SECS):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.01)


@pytest.mark.parametrize(
    "start", [{"token": "bad"}, {"sample_rate": 7_999}, {"sample_rate": None}, {"timezone": "\0"}]
)
async def test_a_bad_start_is_refused(dial: Dial, start: dict[str, object]) -> None:
    assert (await dial(**start).next("closed"))["code"] == CloseCode.REFUSED


async def test_audio_before_start_is_refused(calls: CallManager) -> None:
    caller = Caller(calls, "ann")
    caller.put(b"\0\0")
    assert (await caller.next("closed"))["code"] == CloseCode.REFUSED


@pytest.mark.parametrize(
    "frame",
    [
        "{",
        "[]",
        '{"type": "dance"}',
        '{"type": "text", "message": " "}',
        '{"type": "text", "message": "\\ud800"}',
        '{"type": "played", "ms": NaN}',
        '{"type": "token", "token": "bad"}',
    ],
)
async def test_a_bad_message_leaves_the_call_open(caller: Caller, frame: str) -> None:
    caller.put(frame)
    await caller.next("error")
    await caller.taken_in()
    assert not caller.served.done()


async def test_an_oversized_frame_ends_the_call(caller: Caller) -> None:
    caller.put(bytes(2**20 + 1))
    assert (await caller.next("closed"))["code"] == CloseCode.TOO_BIG


async def test_calls_are_limited_for_a_user_and_for_the_server(dial: Dial) -> None:
    first, *_ = [dial() for _ in range(8)]
    assert (await dial().next("closed"))["code"] == CloseCode.REFUSED
    await dial("bob").next("ready")
    assert (await dial("cat").next("closed"))["code"] == CloseCode.BUSY
    await first.hang_up()
    await dial().next("ready")


async def test_an_expired_call_finishes_its_turn_and_a_renewed_one_goes_on(
    dial: Dial, tokens: Tokens, assistant: ScriptedAssistant
) -> None:
    tokens["brief"] = time.time() + 1
    lapsing, renewing = dial(token="brief"), dial(token="brief")
    renewing.tell("token", token="good")
    async with assistant.gate:
        lapsing.tell("text", message="hello")
        await until(lambda: time.time() > tokens["brief"] + 0.2)
    assert (await lapsing.next("closed"))["code"] == CloseCode.REFUSED
    assert lapsing.kinds("reply", "audio_end") == ["reply", "audio_end"]
    assert not renewing.served.done()


async def test_a_revoked_token_ends_the_call(
    dial: Dial, tokens: Tokens, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(credential, "RECHECK_SECS", 0.01)
    caller = dial()
    await caller.next("ready")
    tokens.clear()
    assert (await caller.next("closed"))["code"] == CloseCode.REFUSED


async def test_a_client_that_stops_reading_is_dropped(
    caller: Caller, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(transport, "SEND_TIMEOUT_SECS", 0.05)
    caller.reading.clear()
    caller.tell("text", message="read my list")
    await asyncio.wait_for(caller.served, PATIENCE_SECS)


async def test_hanging_up_does_not_cancel_a_turn(
    caller: Caller, assistant: ScriptedAssistant
) -> None:
    async with assistant.gate:
        caller.tell("text", message="remind me to run")
        await caller.taken_in()
        caller.put(None)
        await asyncio.sleep(0.05)
    await caller.served
    assert len(assistant.turns) == 1


async def test_closing_the_board_ends_its_calls(caller: Caller, calls: CallManager) -> None:
    await calls.close()
    assert (await caller.next("closed"))["code"] == CloseCode.GOING_AWAY


async def test_a_later_call_tries_the_models_again(
    speech: Speech, assistant: ScriptedAssistant, tokens: Tokens
) -> None:
    failures = [Unavailable("the hub is away")]

    def fetch(_: Settings) -> Callable[[], Speech]:
        if failures:
            raise failures.pop()
        return lambda: speech

    calls = CallManager(Settings(), assistant, tokens, fetch)
    calls.start()
    await until(lambda: calls.problem == "Speech is not available: the hub is away.")
    caller = Caller(calls, "ann")
    caller.tell("start", token="good", sample_rate=16_000)
    await until(lambda: calls.ready)
    assert calls.problem is None
    await caller.hang_up()


def test_a_path_that_holds_no_model_is_named(tmp_path: Path) -> None:
    with pytest.raises(Unavailable, match="TASKTALK_WHISPER_MODEL"):
        files.whisper_folder(str(tmp_path))
    with pytest.raises(Unavailable, match="TASKTALK_VOICE"):
        files.voice_files(str(tmp_path / "voice.onnx"))


@pytest.mark.usefixtures("speech")
def test_cached_models_need_no_network(monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.delattr(files, "hf_hub_download")
    assert files.whisper_folder(Settings().whisper_model).is_dir()
    assert all(file.is_file() for file in files.voice_files(Settings().voice))


def test_importing_the_channel_loads_no_model_library() -> None:
    code = "import sys, tasktalk.adapters.voice; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"ctranslate2", "onnxruntime", "piper", "huggingface_hub", "starlette"} & set(loaded)


@pytest.fixture
def client(assistant: ScriptedAssistant, tokens: Tokens) -> TestClient:
    app = FastAPI()
    app.add_middleware(BrowserSafety)
    app.include_router(voice_routes(CallManager(Settings(speech=False), assistant, tokens)))
    return TestClient(app)


def test_typing_works_over_the_socket_without_the_models(client: TestClient) -> None:
    origin = {"origin": "http://testserver"}
    with client.websocket_connect("/api/ann/voice", headers=origin) as socket:
        socket.send_json({"type": "start", "token": "good", "sample_rate": 16_000})
        socket.send_bytes(bytes(3_200))
        socket.send_json({"type": "text", "message": "hello"})
        events = [socket.receive_json()]
        while events[-1]["type"] != "reply":
            events.append(socket.receive_json())
    [error] = [event for event in events if event["type"] == "error"]
    assert "switched off" in error["message"]
    assert (events[-1]["reply"], events[-1]["spoken"]) == ("Very well.", False)


@pytest.mark.parametrize("origin", ["http://elsewhere.example", "null", "http://["])
def test_another_site_is_refused(client: TestClient, origin: str) -> None:
    with (
        pytest.raises(WebSocketDisconnect),
        client.websocket_connect("/api/ann/voice", headers={"origin": origin}),
    ):
        pass
