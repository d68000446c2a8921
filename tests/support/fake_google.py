"""Google's Speech-to-Text and Text-to-Speech on loopback, with the real services' limits."""

import asyncio
from dataclasses import dataclass, field

import grpc
import numpy as np
from google.cloud import speech_v1 as stt
from google.cloud import texttospeech_v1 as tts

KEY = "not-a-real-key-9c1d"
MAX_MESSAGE_BYTES = 15_000
MAX_STREAM_SECS = 300
MAX_WHOLE_SECS = 60
MAX_HINT_CHARS = 100
MAX_TEXT_BYTES = 5_000
MAX_INPUT_GAP_SECS = 5
LEVEL = 1_000
VOICE_PCM = np.full(12_000, LEVEL, "<i2").tobytes()
"""What every sentence sounds like."""


@dataclass
class Heard:
    language: str
    hints: list
    pcm: bytearray = field(default_factory=bytearray)
    is_streamed: bool = True


class FakeGoogle:
    """A request that breaks a limit is refused, and fails the test on leaving the `with`."""

    def __init__(self):
        self.words = ""
        """What it recognises in any sound."""
        self.confidence = 0.9
        self.heard = []
        self.said = []
        """Pairs of a voice and a text."""
        self.fails_after = None
        """The number of streams that go well before the rest break off half-way."""
        self.hangs = False
        """Streams stop half-way, and stay open."""
        self.cancelled = asyncio.Event()
        self._faults = []

    async def __aenter__(self):
        self._server = grpc.aio.server()
        self._serve("speech.v1.Speech", stt, "StreamingRecognize", self._recognise)
        self._serve_whole()
        self._serve("texttospeech.v1.TextToSpeech", tts, "StreamingSynthesize", self._synthesise)
        self.address = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"
        await self._server.start()
        return self

    async def __aexit__(self, *_):
        await self.stop()
        assert not self._faults, self._faults

    async def stop(self):
        await self._server.stop(None)

    @property
    def settings(self):
        url = f"http://{self.address}"
        chosen = {"stt": "google", "tts": "google", "google_key": KEY}
        return chosen | {"google_stt_url": url, "google_tts_url": url, "google_timeout_secs": 60}

    def _serve(self, service, api, method, answer):
        async def handle(requests, context):
            try:
                assert dict(context.invocation_metadata()).get("x-goog-api-key") == KEY, "no key"
                await answer(requests, context)
            except (AssertionError, TimeoutError) as fault:
                self._faults.append(repr(fault))
                await context.abort(grpc.StatusCode.INVALID_ARGUMENT, str(fault))

        handler = grpc.stream_stream_rpc_method_handler(
            handle,
            getattr(api, f"{method}Request").deserialize,
            getattr(api, f"{method}Response").serialize,
        )
        self._server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(f"google.cloud.{service}", {method: handler})]
        )

    def _serve_whole(self):
        async def handle(request, context):
            config, pcm = request.config, request.audio.content
            has_key = dict(context.invocation_metadata()).get("x-goog-api-key") == KEY
            if not has_key or len(pcm) / 2 / config.sample_rate_hertz > MAX_WHOLE_SECS:
                self._faults.append("no key, or too long")
            hints = [phrase for one in config.speech_contexts for phrase in one.phrases]
            self.heard.append(Heard(config.language_code, hints, bytearray(pcm), False))
            await self._misbehave(context, len(self.heard))
            best = {"transcript": self.words, "confidence": self.confidence}
            return stt.RecognizeResponse(results=[{"alternatives": [best]}] if self.words else [])

        handler = grpc.unary_unary_rpc_method_handler(
            handle, stt.RecognizeRequest.deserialize, stt.RecognizeResponse.serialize
        )
        service = "google.cloud.speech.v1.Speech"
        self._server.add_generic_rpc_handlers(
            [grpc.method_handlers_generic_handler(service, {"Recognize": handler})]
        )

    async def _recognise(self, requests, context):
        heard = None
        async for request in requests:
            assert len(type(request).serialize(request)) <= MAX_MESSAGE_BYTES, "too big a message"
            assert ("streaming_config" in request) == (heard is None), "configure first, and once"
            if heard is None:
                config = request.streaming_config.config
                assert config.encoding == stt.RecognitionConfig.AudioEncoding.LINEAR16
                hints = [phrase for one in config.speech_contexts for phrase in one.phrases]
                assert all(len(hint) <= MAX_HINT_CHARS for hint in hints), "too long a hint"
                self.heard.append(heard := Heard(config.language_code, hints))
            heard.pcm += request.audio_content
            assert len(heard.pcm) / 2 / config.sample_rate_hertz <= MAX_STREAM_SECS, "too long"
        await self._misbehave(context, len(self.heard))
        best = {"transcript": self.words, "confidence": self.confidence}
        results = [{"alternatives": [best], "is_final": True}] if self.words else []
        await context.write(stt.StreamingRecognizeResponse(results=results))

    async def _synthesise(self, requests, context):
        config = None
        while request := await asyncio.wait_for(anext(requests, None), MAX_INPUT_GAP_SECS):
            assert ("streaming_config" in request) == (config is None), "configure first, and once"
            if config is None:
                config = request.streaming_config
                assert config.voice.name.startswith(f"{config.voice.language_code}-Chirp3-HD-")
                assert config.streaming_audio_config.audio_encoding == tts.AudioEncoding.PCM
                continue
            assert 0 < len(request.input.text.encode()) <= MAX_TEXT_BYTES, "too much text, or none"
            self.said.append((config.voice.name, request.input.text))
            mid_sample = len(VOICE_PCM) // 2 + 1
            await context.write(
                tts.StreamingSynthesizeResponse(audio_content=VOICE_PCM[:mid_sample])
            )
            await self._misbehave(context, len(self.said))
            await context.write(
                tts.StreamingSynthesizeResponse(audio_content=VOICE_PCM[mid_sample:])
            )

    async def _misbehave(self, context, streams):
        if self.fails_after is not None and streams > self.fails_after:
            await context.abort(grpc.StatusCode.PERMISSION_DENIED, f"Refused for the key {KEY}")
        if self.hangs:
            try:
                await asyncio.Event().wait()
            finally:
                self.cancelled.set()
