"""Speech on this machine: Silero detects it, Whisper recognises it and Piper makes it."""

import logging
from collections.abc import Callable
from functools import partial
from pathlib import Path

from tasktalk.adapters.voice.engines.interfaces import Speech
from tasktalk.errors import Unavailable
from tasktalk.settings import Settings

log = logging.getLogger(__name__)


def fetch_local(settings: Settings) -> Callable[[], Speech]:
    # The libraries are slow to import, so only the thread that loads the models does it.
    from tasktalk.adapters.voice.engines.local import files

    first, second = files.whisper_names(settings)
    whisper, voice = files.best_whisper_folder(first), files.voice_files(settings.voice)
    urdu_voice = _urdu_voice_files(settings)

    def load() -> Speech:
        from tasktalk.adapters.voice.engines.local.piper import shared_voice
        from tasktalk.adapters.voice.engines.local.recogniser import LocalRecogniser
        from tasktalk.adapters.voice.engines.local.silero import Silero

        recogniser = LocalRecogniser(whisper, settings.spoken_language)
        fetch_second = None
        if second and files.kept_whisper(second):
            recogniser.load_second(files.whisper_folder(second))
        elif second:
            fetch_second = partial(_fetch_second, second, recogniser.load_second)
        return Speech(
            Silero().new_detector,
            recogniser,
            shared_voice(*voice),
            urdu_voice=shared_voice(*urdu_voice, "ur") if urdu_voice else None,
            is_local=True,
            is_busy=recogniser.is_busy,
            fetch_more=fetch_second,
        )

    return load


def _fetch_second(name: str, load: Callable[[Path], None]) -> Callable[[], None]:
    from tasktalk.adapters.voice.engines.local.files import best_whisper_folder

    return partial(load, best_whisper_folder(name))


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
