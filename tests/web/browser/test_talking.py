import json
import re

import pytest
from playwright.sync_api import expect

RATE_HZ = 24_000


class ScriptedLine:
    """Stands in for the server's end of each call, to send what a real one only sometimes does."""

    def __init__(self, visitor):
        self.starts, self.played_ms = [], []
        visitor.allow_microphone()
        visitor.page.route_web_socket("**/voice", self._answer)
        visitor.page.reload()
        visitor.button("Talk").click()
        expect(visitor.call_state).to_have_text("Listening")

    def tell(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def speak(self, secs):
        self.tell("reply", reply="Hello.", language="en", awaiting=None)
        audio = bytes(2 * RATE_HZ * secs)
        self.socket.send(audio[:1001])
        self.socket.send(audio[1001:])
        self.tell("audio_end")

    def _answer(self, socket):
        self.socket = socket
        socket.on_message(lambda frame: isinstance(frame, str) and self._read(json.loads(frame)))

    def _read(self, message):
        if message["type"] == "played":
            self.played_ms.append(message["ms"])
        if message["type"] == "start":
            self.starts.append(message)
            self.tell("ready", conversation_id="first", sample_rate=RATE_HZ)
            self.tell("state", state="listening")


@pytest.fixture
def line(visitor):
    return ScriptedLine(visitor)


def test_a_spoken_turn(speaker):
    sent = []
    speaker.page.on("websocket", lambda socket: socket.on("framesent", lambda f: sent.append(f)))
    speaker.button("Talk").click()
    expect(speaker.said).to_contain_text([re.compile("milk", re.IGNORECASE)])
    expect(speaker.replies.last).to_contain_text("Added")
    speaker.wait_until(lambda: any('"played"' in f for f in sent if isinstance(f, str)))
    expect(speaker.call_state).to_have_text("Listening")
    expect(speaker.said).to_have_count(1)
    assert speaker.titles() == ["milk"]
    speaker.button("Stop").click()
    expect(speaker.call_state).to_be_empty()


def test_a_denied_microphone_is_explained_and_can_be_allowed(visitor, server):
    server.wait_for("/readyz")
    visitor.page.context.grant_permissions([])
    visitor.button("Talk").click()
    expect(visitor.notice).to_contain_text("microphone is blocked")
    visitor.allow_microphone()
    visitor.button("Talk").click()
    expect(visitor.call_state).to_have_text("Listening")
    expect(visitor.notice).to_be_hidden()


def test_playback_pauses_resumes_and_is_interrupted(visitor, line):
    def reports_once_quiet():
        visitor.page.wait_for_timeout(1000)
        count = len(line.played_ms)
        visitor.page.wait_for_timeout(600)
        assert len(line.played_ms) == count
        return count

    line.speak(secs=30)
    visitor.wait_until(lambda: line.played_ms)
    line.tell("pause")
    count = reports_once_quiet()
    line.tell("resume")
    visitor.wait_until(lambda: len(line.played_ms) > count)
    assert line.played_ms == sorted(line.played_ms)

    line.tell("pause")
    line.tell("interrupted")
    reports_once_quiet()
    line.played_ms.clear()
    line.speak(secs=1)
    visitor.wait_until(lambda: 1000 in line.played_ms)
    assert max(line.played_ms) == 1000


def test_an_amended_turn_is_one_message(visitor, line):
    line.tell("caption", text="Add milk.", amends=False)
    line.tell("caption", text="Add milk and eggs.", amends=True)
    line.tell("transcript", text="Add milk and eggs.")
    line.tell("transcript", text="Undo.")
    expect(visitor.said).to_have_text(["Add milk and eggs.", "Undo."])


def test_a_lost_call_rejoins_its_conversation_and_a_refused_one_ends(visitor, line):
    line.socket.close(code=1001, reason="")
    visitor.wait_until(lambda: len(line.starts) == 2)
    assert line.starts[1]["conversation_id"] == "first"
    expect(visitor.call_state).to_have_text("Listening")
    expect(visitor.notice).to_be_hidden()

    line.socket.close(code=1008, reason="The token has expired.")
    expect(visitor.notice).to_have_text("The token has expired.")
    expect(visitor.button("Talk")).to_be_visible()
