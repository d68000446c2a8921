"""Speech on this machine: Silero detects it, Whisper recognises it and Piper makes it."""

import logging
from collections.abc import Callable
from pathlib import Path

from tasktalk.adapters.voice.engines.interfaces import Speech
from tasktalk.errors import Unavailable
from tasktalk.settings import Settings

log = logging.getLogger(__name__)


def fetch_local(settings: Settings) -> Callable[[], Speech]:
    # The libraries are slow to import, so only the thread that loads the models does it.
    from tasktalk.adapters.voice.engines.local.files import voice_files, whisper_folder

    whisper, voice = whisper_folder(settings.whisper_model), voice_files(settings.voice)
    urdu_voice = _urdu_voice_files(settings)

    def load() -> Speech:
        from tasktalk.adapters.voice.engines.local.piper import shared_voice
        from tasktalk.adapters.voice.engines.local.runtime import trim_heap
        from tasktalk.adapters.voice.engines.local.silero import Silero
        from tasktalk.adapters.voice.engines.local.whisper import Whisper

        recogniser = Whisper(whisper, settings.spoken_language)
        recogniser.warm_up()
        trim_heap()
        return Speech(
            Silero().new_detector,
            recogniser,
            shared_voice(*voice),
            urdu_voice=shared_voice(*urdu_voice, "ur") if urdu_voice else None,
            is_local=True,
        )

    return load


def _urdu_voice_files(settings: Settings) -> tuple[Path, Path] | None:
    """Only where Urdu is expected. Without it, Urdu is still heard, and answered in text."""
    from tasktalk.adapters.voice.engines.local.files import voice_files

    if settings.spoken_language != "ur" and "urdu_voice" not in settings.model_fields_set:
        return None
    try:
        return voice_files(settings.urdu_voice)
    except Unavailable as error:
        log.warning("There is no Urdu voice (see TASKTALK_URDU_VOICE): %s", error)
        return None
