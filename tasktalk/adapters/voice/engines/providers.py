"""Puts the providers that the settings name in front of the local ones."""

from collections.abc import Callable
from dataclasses import replace
from typing import get_args

from tasktalk.adapters.voice.engines.fallback import FallbackRecogniser, FallbackVoice, Health
from tasktalk.adapters.voice.engines.interfaces import Recogniser, Speech, Synthesiser
from tasktalk.adapters.voice.engines.local import fetch_local
from tasktalk.adapters.voice.input.audio_capture import CapturingRecogniser
from tasktalk.errors import Unavailable
from tasktalk.protocol import Language
from tasktalk.settings import Settings

NO_EXTRA = "Google's clients are missing; start with ./run, or install tasktalk[google]"


def fetch_chosen(settings: Settings) -> Callable[[], Speech]:
    load_local = fetch_local(settings)
    return lambda: with_providers(load_local(), settings)


def with_providers(local: Speech, settings: Settings) -> Speech:
    try:
        return replace(
            local,
            recogniser=_recogniser(local.recogniser, settings),
            is_local=settings.stt == "local",
            preferred_voices=_voices(local.synthesiser, settings),
        )
    except ImportError:
        raise Unavailable(NO_EXTRA) from None


def _recogniser(local: Recogniser, settings: Settings) -> Recogniser:
    if settings.stt == "gemini":
        return CapturingRecogniser(local)
    if settings.stt != "google":
        return local
    from tasktalk.adapters.voice.engines.google.recogniser import GoogleRecogniser

    health = Health("Google Speech-to-Text")
    return FallbackRecogniser(
        GoogleRecogniser(settings), local, health, settings.google_timeout_secs
    )


def _voices(local: Synthesiser, settings: Settings) -> list[Synthesiser]:
    if settings.tts != "google":
        return []
    from tasktalk.adapters.voice.engines.google.voice import GoogleVoice

    def backed(name: str) -> Synthesiser:
        cloud = GoogleVoice(name, settings)
        alike = any(cloud.speaks(one) and local.speaks(one) for one in get_args(Language))
        return FallbackVoice(cloud, local if alike else None, Health(f"Google's voice {name}"))

    return [backed(name) for name in (settings.google_voice, settings.google_urdu_voice) if name]
