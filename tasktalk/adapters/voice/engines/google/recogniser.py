"""Cloud Speech-to-Text, on version 1 of its API, which streams Urdu too."""

from collections.abc import AsyncIterator
from functools import cached_property, partial

from google.cloud import speech_v1 as api
from google.cloud.speech_v1.services.speech.transports import SpeechGrpcAsyncIOTransport

from tasktalk.adapters.voice.audio import INPUT_HZ
from tasktalk.adapters.voice.engines.google.access import Access
from tasktalk.adapters.voice.engines.google.stretches import StreamedRecognition
from tasktalk.adapters.voice.engines.interfaces import Recognition, Transcript
from tasktalk.protocol import Cues
from tasktalk.settings import Settings

MAX_MESSAGE_BYTES = 12_800
"""Under the 15 KB that the strictest version of the API takes."""
MAX_STREAM_SECS = 290
MAX_HINT_CHARS = 100
MAX_HINTS_BYTES = 8_000
ANSWER_HINTS = ["yes", "no"]
UNRATED_CONFIDENCE = 0.5
"""For a result that comes with none: enough only if the detector heard a clear voice."""
USUAL_LOCALES = {"en": "en-US", "ur": "ur-PK"}


class GoogleRecogniser:
    def __init__(self, settings: Settings) -> None:
        spoken = settings.spoken_language
        self._locale = settings.google_language or USUAL_LOCALES.get(spoken, spoken)
        self._access = Access(settings.google_stt_url, settings)

    def begin(self, cues: Cues) -> Recognition:
        config = api.RecognitionConfig(
            encoding=api.RecognitionConfig.AudioEncoding.LINEAR16,
            sample_rate_hertz=INPUT_HZ,
            language_code=self._locale,
            enable_automatic_punctuation=True,
            speech_contexts=[api.SpeechContext(phrases=_hints(cues))],
        )
        return StreamedRecognition(partial(self._recognise, config))

    @cached_property
    def _client(self) -> api.SpeechAsyncClient:
        transport = SpeechGrpcAsyncIOTransport(channel=self._access.open_channel())
        return api.SpeechAsyncClient(transport=transport)

    async def _recognise(
        self, config: api.RecognitionConfig, sound: AsyncIterator[bytes] | bytes
    ) -> list[Transcript]:
        if isinstance(sound, bytes):
            whole = await self._client.recognize(
                config=config,
                audio=api.RecognitionAudio(content=sound),
                retry=None,
                metadata=self._access.metadata,
            )
            return [_transcript(one.alternatives[0]) for one in whole.results if one.alternatives]
        # No retry: it would begin with whatever the first try had left of the requests.
        responses = await self._client.streaming_recognize(
            _requests(config, sound),
            retry=None,
            timeout=MAX_STREAM_SECS,
            metadata=self._access.metadata,
        )
        try:
            return [heard async for response in responses for heard in _transcripts(response)]
        finally:
            responses.cancel()  # type: ignore[attr-defined]


async def _requests(
    config: api.RecognitionConfig, sound: AsyncIterator[bytes]
) -> AsyncIterator[api.StreamingRecognizeRequest]:
    streaming = api.StreamingRecognitionConfig(config=config)
    yield api.StreamingRecognizeRequest(streaming_config=streaming)
    async for pcm in sound:
        for start in range(0, len(pcm), MAX_MESSAGE_BYTES):
            piece = pcm[start : start + MAX_MESSAGE_BYTES]
            yield api.StreamingRecognizeRequest(audio_content=piece)


def _transcripts(response: api.StreamingRecognizeResponse) -> list[Transcript]:
    if response.error.code:
        raise ConnectionError("The service reported an error in mid-stream.")
    finals = [result for result in response.results if result.is_final and result.alternatives]
    return [_transcript(result.alternatives[0]) for result in finals]


def _transcript(best: api.SpeechRecognitionAlternative) -> Transcript:
    return Transcript(best.transcript.strip(), best.confidence or UNRATED_CONFIDENCE)


def _hints(cues: Cues) -> list[str]:
    """As many as fit in the first message, the likeliest first."""
    answers = ANSWER_HINTS if cues.awaiting == "confirmation" else []
    hints, room = [], MAX_HINTS_BYTES
    for phrase in answers + cues.phrases:
        size = len(phrase.encode())
        if len(phrase) <= MAX_HINT_CHARS and size <= room:
            hints.append(phrase)
            room -= size
    return hints
