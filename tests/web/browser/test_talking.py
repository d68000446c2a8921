import json
import re
import uuid
from contextlib import contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.web.browser.conftest import record
from tests.web.browser.visitor import Visitor

WHOLE_BROWSER = True
RATE_HZ = 24_000
HOLD_MS = 450
FRAMES_BETWEEN_BEEPS = 60
"""Given no recording, Chromium's fake microphone beeps."""
WEB_SPEECH = Path(__file__).with_name("web-speech.js")


class ScriptedLine:
    """Stands in for the server's end of each call, to send what a real one only sometimes does."""

    def __init__(self, visitor):
        self.visitor = visitor
        self.starts, self.played_ms, self.sounds = [], [], []
        visitor.allow_microphone()
        visitor.page.add_init_script(path=WEB_SPEECH)
        visitor.page.route_web_socket("**/voice", self._answer)
        visitor.sign_in(uuid.uuid4().hex)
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
        socket.on_message(self._read)

    def _read(self, frame):
        if isinstance(frame, bytes):
            self.sounds.append(any(frame))
            return
        message = json.loads(frame)
        if message["type"] == "played":
            self.played_ms.append(message["ms"])
        if message["type"] == "start":
            self.starts.append(message)
            self.tell("ready", conversation_id="first", sample_rate=RATE_HZ)
            self.tell("state", state="listening")


@pytest.fixture
def line(stranger):
    return ScriptedLine(stranger)


@contextmanager
def listening_to(capture, launch, server):
    server.wait_for("/readyz")
    with (
        launch(f"--use-file-for-fake-audio-capture={capture}") as browser,
        Visitor(browser, server) as visitor,
    ):
        visitor.sign_in(uuid.uuid4().hex)
        visitor.allow_microphone()
        yield visitor


@pytest.fixture
def shopper(launch, server, tmp_path):
    """Names a long word, which outlasts the gaps that a busy machine leaves in the sound."""
    record("Add strawberries to my shopping list.", recording := tmp_path / "microphone.wav")
    with listening_to(f"{recording}%noloop", launch, server) as visitor:
        yield visitor


@pytest.fixture
def heckler(launch, server, tmp_path):
    """Speaks again and again, and is heard while the button is held."""
    record("Stop talking.", recording := tmp_path / "microphone.wav")
    with listening_to(recording, launch, server) as visitor:
        yield visitor


def hold(visitor):
    visitor.page.locator("button.talk").focus()
    visitor.page.keyboard.down("Space")
    expect(visitor.page.get_by_text("Let go when")).to_be_visible()
    visitor.page.wait_for_timeout(HOLD_MS)


def let_go(visitor):
    visitor.page.keyboard.up("Space")
    expect(visitor.call_state).to_have_text("Microphone off")


def problem(visitor):
    return visitor.page.locator(".call-problem")


def test_a_spoken_turn(shopper):
    sent = []
    shopper.page.on("websocket", lambda socket: socket.on("framesent", lambda f: sent.append(f)))
    shopper.button("Talk").click()
    expect(shopper.said).to_contain_text([re.compile("strawberries", re.IGNORECASE)])
    expect(shopper.replies.last).to_contain_text("Added")
    shopper.wait_until(lambda: any('"played"' in f for f in sent if isinstance(f, str)))
    expect(shopper.call_state).to_have_text("Listening")
    expect(shopper.said).to_have_count(1)
    assert shopper.titles() == ["strawberries"]
    shopper.button("Stop").click()
    expect(shopper.call_state).to_be_empty()


def test_speaking_over_a_reply_interrupts_it(heckler):
    for chore in ("wash", "paint", "measure", "photograph", "repair"):
        heckler.add_task(f"{chore} the old wooden fence behind the garage before the winter comes")
    hold(heckler)
    let_go(heckler)
    heckler.type("show my tasks")
    expect(heckler.call_state).to_have_text("Speaking")
    hold(heckler)
    expect(heckler.page.locator(".message.interrupted")).to_contain_text("fence")
    expect(heckler.said.last).to_contain_text("stop", ignore_case=True)
    let_go(heckler)


def test_a_denied_microphone_is_explained_and_can_be_allowed(visitor, server):
    server.wait_for("/readyz")
    visitor.page.context.grant_permissions([])
    visitor.button("Talk").click()
    expect(problem(visitor)).to_contain_text("microphone is blocked")
    visitor.allow_microphone()
    visitor.button("Talk").click()
    expect(visitor.call_state).to_have_text("Listening")
    expect(problem(visitor)).to_be_hidden()


def test_the_microphone_is_heard_only_while_the_button_is_held(line):
    visitor = line.visitor

    def is_sending_sound():
        line.sounds.clear()
        visitor.wait_until(lambda: len(line.sounds) > FRAMES_BETWEEN_BEEPS)
        return any(line.sounds[-FRAMES_BETWEEN_BEEPS // 2 :])

    hold(visitor)
    level = "getComputedStyle(document.querySelector('.level')).getPropertyValue('--level')"
    visitor.wait_until(lambda: float(visitor.page.evaluate(level)) > 0)
    let_go(visitor)
    assert not is_sending_sound()
    visitor.button("Stop").hover()
    visitor.page.mouse.down()
    visitor.wait_until(is_sending_sound)


def test_the_browser_reads_a_reply_that_the_server_cannot(line):
    visitor = line.visitor
    reply = {"awaiting": None, "spoken": False}
    line.tell("reply", reply="Hello.", language="en", **reply)
    expect(problem(visitor)).to_contain_text("only shown")  # Its English voice is online.
    line.tell("reply", reply="سلام", language="ur", **reply)
    expect(visitor.call_state).to_have_text("Speaking")
    assert visitor.page.evaluate("speech.read") == ["سلام"]
    hold(visitor)
    assert visitor.page.evaluate("speech.read") == []


def test_the_browser_can_do_the_recognising(visitor, server):
    server.wait_for("/readyz")
    visitor.page.add_init_script(path=WEB_SPEECH)
    visitor.page.reload()
    visitor.button("Voice options").click()
    expect(visitor.page.get_by_role("dialog")).to_contain_text("may send your audio")
    visitor.page.get_by_label("Speech is recognised by").select_option("en-US")
    visitor.button("Close").click()
    visitor.button("Talk").click()
    expect(visitor.call_state).to_have_text("Listening")
    visitor.page.evaluate("speech.hear('add tea', false)")
    expect(visitor.page.locator(".call")).to_contain_text("add tea")
    visitor.page.evaluate("speech.hear('add tea bags', true)")
    expect(visitor.replies).to_contain_text(["Added"])
    expect(visitor.said).to_have_text(["add tea bags"])
    assert visitor.titles() == ["tea bags"]


def test_playback_pauses_resumes_and_is_interrupted(line):
    visitor = line.visitor

    def reports_once_quiet():
        count = None
        while count != len(line.played_ms):
            count = len(line.played_ms)
            visitor.page.wait_for_timeout(1000)
        assert line.played_ms[-1] < 29_000, "it played to the end"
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


def test_an_amended_turn_is_one_message(line):
    visitor = line.visitor
    line.tell("partial", text="Add milk", tasks=["<b>milk</b>"])
    expect(visitor.page.get_by_role("list", name="To be added")).to_have_text("<b>milk</b>")
    line.tell("caption", text="Add milk.", amends=False)
    line.tell("reply", reply="Added milk.", language="en", awaiting=None)
    line.tell("caption", text="Add milk and eggs.", amends=True)
    line.tell("reply", reply="Added **both**.", language="en", awaiting=None)
    line.tell("transcript", text="Add milk and eggs.")
    line.tell("transcript", text="Undo.")
    expect(visitor.said).to_have_text(["Add milk and eggs.", "Undo."])
    expect(visitor.replies).to_have_text(["Added **both**."])


def test_a_lost_call_rejoins_its_conversation_and_a_refused_one_ends(line):
    visitor = line.visitor
    line.socket.close(code=1001, reason="")
    visitor.wait_until(lambda: len(line.starts) == 2)
    assert line.starts[1]["conversation_id"] == "first"
    expect(visitor.call_state).to_have_text("Listening")
    expect(problem(visitor)).to_be_hidden()

    line.socket.close(code=1008, reason="The token has expired.")
    expect(problem(visitor)).to_have_text("The token has expired.")
    expect(visitor.button("Talk")).to_be_visible()
