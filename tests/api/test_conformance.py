"""The built-in adapters conform, and faulty ones do not."""

import subprocess
import sys
from dataclasses import replace
from itertools import pairwise
from types import SimpleNamespace

import pytest

from tasktalk.adapters.text import ChatMessage, TextAdapter
from tasktalk.adapters.voice.adapter import VoiceAdapter
from tasktalk.adapters.voice.audio import silence
from tasktalk.adapters.voice.call.transport import Outbox
from tasktalk.adapters.voice.engines.interfaces import Phrase, Speech
from tasktalk.adapters.voice.output.sentences import sentences
from tasktalk.testing import AdapterConformance


class TestText(AdapterConformance):
    adapter = TextAdapter

    async def make_adapter(self, host, user_id):
        return self.adapter(host, user_id)

    def raw(self, text):
        return ChatMessage(message=text)

    def words(self, pieces):
        return "".join(event.data["text"] for event in pieces if event.name == "delta")


class TestVoice(AdapterConformance):
    """Its voice is silent, and each phrase says how far it has read."""

    async def make_adapter(self, host, user_id):
        return VoiceAdapter(
            host,
            SimpleNamespace(speech=Speech(None, None, self)),
            Outbox(None),
            user_id=user_id,
            conversation_id=await host.conversation(user_id),
            timezone=None,
        )

    def raw(self, text):
        return text

    def words(self, pieces):
        ends = [0, *(phrase.end_char for phrase in pieces)]
        return "".join(self.read[start:end] for start, end in pairwise(ends))

    def speaks(self, language):
        return True

    async def stream(self, text):
        self.read = text
        for sentence in sentences(text):
            yield Phrase(silence(1), sentence.end())


class DropsUrdu(TextAdapter):
    async def transcribe(self, raw):
        said = await super().transcribe(raw)
        return replace(said, text=said.text.encode("ascii", "ignore").decode())


class AlwaysAnn(TextAdapter):
    async def transcribe(self, raw):
        return replace(await super().transcribe(raw), user_id="ann")


class Hasty(TextAdapter):
    async def transcribe(self, raw):
        await self._assistant.respond(said := await super().transcribe(raw))
        return said


class OneRequestId(TextAdapter):
    async def transcribe(self, raw):
        return await super().transcribe(ChatMessage(message="add milk", request_id="1"))


class Truncates(TextAdapter):
    def synthesize(self, reply):
        return super().synthesize(reply.model_copy(update={"reply": reply.reply[:4096]}))


class Deaf(TextAdapter):
    async def handle_interrupt(self):
        pass


class Sulks(TextAdapter):
    async def handle_interrupt(self):
        self._deltas = lambda _: []


@pytest.mark.parametrize(
    ("adapter", "test", "complaint"),
    [
        (DropsUrdu, "it_keeps_the_words_in_any_script", "became"),
        (AlwaysAnn, "each_user_speaks_as_themselves", "bob spoke as ann"),
        (Hasty, "transcribing_writes_nothing", "leave acting"),
        (OneRequestId, "each_turn_is_answered", "adding eggs"),
        (Truncates, "a_long_reply_comes_whole_and_in_order", "words were lost"),
        (Deaf, "an_interruption_stops_the_reply", "after the interruption"),
        (Sulks, "an_interruption_spares_writes_and_the_next_turn", "silenced"),
    ],
)
def test_each_check_fails_a_bad_adapter(adapter, test, complaint):
    suite = TestText()
    suite.adapter = adapter
    with pytest.raises(AssertionError, match=complaint):
        getattr(suite, f"test_{test}")()


def test_the_suite_needs_no_pytest_and_leaves_the_real_data_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("TASKTALK_DATABASE_URL", f"sqlite:///{tmp_path}/real.db")
    TestText().test_each_turn_is_answered()
    assert list(tmp_path.iterdir()) == []

    script = "import sys, tasktalk.testing; sys.exit('pytest' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
