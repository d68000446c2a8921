"""Speech as whole files, for channels that pass recordings rather than hold a call."""

import asyncio
import io
from contextlib import aclosing, closing
from dataclasses import dataclass, replace

from tasktalk.adapters.voice.audio import INPUT_HZ, OUTPUT_HZ, SAMPLE_BYTES, Framer, Samples, to_pcm
from tasktalk.adapters.voice.engines.interfaces import Speech
from tasktalk.adapters.voice.engines.loader import Models
from tasktalk.adapters.voice.input.audio_capture import as_wav
from tasktalk.adapters.voice.input.confidence import Certainty, assess
from tasktalk.errors import Invalid, TooLarge
from tasktalk.protocol import Assistant, Cues, Reply, Utterance

MAX_BYTES = 5_000_000
MAX_SECS = 120
MAX_SPOKEN_CHARS = 1_500
LOAD_WAIT_SECS = 30
FORMATS = "ogg,wav,mp3,mp4,webm,flac,aac"
"""Others, such as playlists, can name files and addresses for the decoder to open."""


@dataclass(frozen=True)
class VoiceNotes:
    models: Models
    assistant: Assistant

    async def hear(self, audio: bytes, blank: Utterance) -> Utterance:
        """Fills in `blank`, which says who spoke and where."""
        if len(audio) > MAX_BYTES:
            raise TooLarge("error.recording_too_large", limit=MAX_BYTES // 1_000_000)
        await self.assistant.admit(replace(blank, request_id=None))
        speech = await self._speech()
        frames = await asyncio.to_thread(_decode, audio)
        detect = speech.new_detector()
        clarity = await asyncio.to_thread(max, map(detect, frames))
        cues = Cues([], None)
        if blank.conversation_id:
            cues = await self.assistant.cues(blank.user_id, blank.conversation_id)
        with closing(speech.recogniser.begin(cues)) as recognition:
            for frame in frames:
                recognition.feed(frame)
            heard = await recognition.so_far()
        heard, certainty = assess(heard, clarity, cues.awaiting)
        if certainty is Certainty.NOISE:
            raise Invalid("error.heard_no_words")
        return replace(
            blank, text=heard.text, wav=heard.wav, doubtful=certainty is Certainty.DOUBTFUL
        )

    async def speak(self, reply: Reply) -> bytes | None:
        """A WAV file, unless the reply is too long or there is no voice for its language."""
        speech = self.models.speech
        voice = speech.voice_for(reply.language) if speech else None
        if voice is None or len(reply.reply) > MAX_SPOKEN_CHARS:
            return None
        async with aclosing(voice.stream(reply.reply)) as phrases:
            pcm = b"".join([to_pcm(phrase.samples) async for phrase in phrases])
        return as_wav(pcm, OUTPUT_HZ) if pcm else None

    async def _speech(self) -> Speech:
        """Notes that waited while the server was down arrive before the models have loaded."""
        self.models.start()
        for _ in range(LOAD_WAIT_SECS):
            if self.models.loading:
                await asyncio.sleep(1)
        if self.models.speech is None:
            raise self.models.refusal()
        return self.models.speech


def _decode(audio: bytes) -> list[Samples]:
    import av

    pcm, resampler = bytearray(), av.AudioResampler("s16", "mono", INPUT_HZ)
    try:
        with av.open(io.BytesIO(audio), "r", options={"format_whitelist": FORMATS}) as file:
            for frame in file.decode(audio=0):
                for piece in resampler.resample(frame):
                    pcm.extend(piece.to_ndarray().tobytes())
                if len(pcm) > MAX_SECS * INPUT_HZ * SAMPLE_BYTES:
                    raise TooLarge("error.recording_too_long", limit=MAX_SECS)
    except (av.FFmpegError, IndexError, ValueError):
        raise Invalid("error.unplayable_recording") from None
    if frames := Framer(INPUT_HZ).frames(bytes(pcm)):
        return frames
    raise Invalid("error.recording_empty")
