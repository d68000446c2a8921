"""TaskTalk's own command line, with a mark at the end of each stage of a spoken turn."""

from benchmarks.voice.marks import mark
from tasktalk.adapters.voice.adapter import VoiceAdapter
from tasktalk.adapters.voice.input.recording import Recording
from tasktalk.adapters.voice.output.speaker import Speaker
from tasktalk.cli import main
from tasktalk.protocol import Reply, Utterance

transcribe, answer = VoiceAdapter.transcribe, Speaker.answer


async def marked_transcribe(adapter: VoiceAdapter, raw: Recording | str) -> Utterance:
    mark("paused")
    utterance = await transcribe(adapter, raw)
    mark("recognised")
    return utterance


def marked_answer(speaker: Speaker, reply: Reply | None) -> None:
    mark("decided")
    answer(speaker, reply)


if __name__ == "__main__":
    VoiceAdapter.transcribe, Speaker.answer = marked_transcribe, marked_answer
    main()
