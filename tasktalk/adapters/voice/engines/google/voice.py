"""One Chirp 3 HD voice of Cloud Text-to-Speech."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from functools import cached_property

from google.cloud import texttospeech_v1 as api
from google.cloud.texttospeech_v1.services.text_to_speech.transports import (
    TextToSpeechGrpcAsyncIOTransport,
)

from tasktalk.adapters.voice.audio import OUTPUT_HZ, SAMPLE_BYTES, Samples, from_pcm, silence
from tasktalk.adapters.voice.engines.google.access import Access
from tasktalk.adapters.voice.engines.interfaces import Phrase
from tasktalk.adapters.voice.output.sentences import sentences
from tasktalk.protocol import Language
from tasktalk.settings import Settings

CHARS_PER_SEC = 14
"""The service does not say which words a sound holds, so within a sentence it is estimated."""


class GoogleVoice:
    def __init__(self, name: str, settings: Settings) -> None:
        self.language, region, _ = name.split("-", 2)
        self._config = api.StreamingSynthesizeConfig(
            voice=api.VoiceSelectionParams(name=name, language_code=f"{self.language}-{region}"),
            streaming_audio_config=api.StreamingAudioConfig(
                audio_encoding=api.AudioEncoding.PCM, sample_rate_hertz=OUTPUT_HZ
            ),
        )
        self._access = Access(settings.google_tts_url, settings)
        self._timeout_secs = settings.google_timeout_secs

    def speaks(self, language: Language) -> bool:
        return language == self.language

    async def stream(self, text: str) -> AsyncGenerator[Phrase, None]:
        """A stream for each sentence: none waits for input, and each ends at a known place."""
        for sentence in sentences(text):
            secs = 0.0
            async with aclosing(self._say(sentence[0])) as sounds:
                async for samples in sounds:
                    secs += len(samples) / OUTPUT_HZ
                    estimate = sentence.start() + round(secs * CHARS_PER_SEC)
                    yield Phrase(samples, min(estimate, sentence.end() - 1))
            if not secs:
                raise EOFError("The service sent no sound.")
            yield Phrase(silence(0), sentence.end())

    @cached_property
    def _client(self) -> api.TextToSpeechAsyncClient:
        transport = TextToSpeechGrpcAsyncIOTransport(channel=self._access.open_channel())
        return api.TextToSpeechAsyncClient(transport=transport)

    async def _say(self, sentence: str) -> AsyncGenerator[Samples, None]:
        async with asyncio.timeout(self._timeout_secs):
            call = await self._client.streaming_synthesize(
                self._requests(sentence), metadata=self._access.metadata
            )
        responses, pcm = aiter(call), b""
        try:
            while True:
                async with asyncio.timeout(self._timeout_secs):
                    response = await anext(responses, None)
                if response is None:
                    return
                pcm += response.audio_content
                if whole := len(pcm) - len(pcm) % SAMPLE_BYTES:
                    yield from_pcm(pcm[:whole])
                    pcm = pcm[whole:]
        finally:
            # Merely leaving the loop would let the service talk on.
            call.cancel()  # type: ignore[attr-defined]

    async def _requests(self, sentence: str) -> AsyncIterator[api.StreamingSynthesizeRequest]:
        yield api.StreamingSynthesizeRequest(streaming_config=self._config)
        yield api.StreamingSynthesizeRequest(input=api.StreamingSynthesisInput(text=sentence))
