"""Keeps a turn's sound beside its words, for a brain that hears."""

import io
import wave
from dataclasses import dataclass, field, replace

from tasktalk.adapters.voice.audio import INPUT_HZ, SAMPLE_BYTES, Samples, to_pcm
from tasktalk.adapters.voice.engines.interfaces import Recogniser, Recognition, Transcript
from tasktalk.protocol import Cues


@dataclass(frozen=True)
class CapturingRecogniser:
    local: Recogniser

    def begin(self, cues: Cues) -> Recognition:
        return _CapturedRecognition(self.local.begin(cues))


@dataclass(frozen=True)
class _CapturedRecognition:
    recognition: Recognition
    pcm: bytearray = field(default_factory=bytearray)

    def feed(self, samples: Samples) -> None:
        self.pcm.extend(to_pcm(samples))
        self.recognition.feed(samples)

    async def so_far(self) -> Transcript:
        wav = as_wav(bytes(self.pcm))
        return replace(await self.recognition.so_far(), wav=wav)

    def close(self) -> None:
        self.recognition.close()


def spliced(start: bytes | None, rest: bytes | None) -> bytes | None:
    """Joins two WAV recordings. None unless there are both."""
    return as_wav(_pcm_of(start) + _pcm_of(rest)) if start and rest else None


def as_wav(pcm: bytes, rate_hz: int = INPUT_HZ) -> bytes:
    file = io.BytesIO()
    with wave.open(file, "wb") as wav:
        wav.setparams((1, SAMPLE_BYTES, rate_hz, 0, "NONE", ""))
        wav.writeframes(pcm)
    return file.getvalue()


def _pcm_of(tape: bytes) -> bytes:
    with wave.open(io.BytesIO(tape)) as wav:
        return bytes(wav.readframes(wav.getnframes()))
