"""Speech on this machine: Silero detects it, Whisper recognises it and Piper makes it."""

from collections.abc import Callable

from tasktalk.adapters.voice.engines.interfaces import Speech
from tasktalk.settings import Settings


def fetch_local(settings: Settings) -> Callable[[], Speech]:
    # The libraries are slow to import, so only the thread that loads the models does it.
    from tasktalk.adapters.voice.engines.local.files import voice_files, whisper_folder

    whisper, voice = whisper_folder(settings.whisper_model), voice_files(settings.voice)

    def load() -> Speech:
        from tasktalk.adapters.voice.engines.local.piper import Piper
        from tasktalk.adapters.voice.engines.local.silero import Silero
        from tasktalk.adapters.voice.engines.local.whisper import Whisper

        recogniser, synthesiser = Whisper(whisper, settings.spoken_language), Piper(*voice)
        recogniser.warm_up()
        synthesiser.warm_up()
        return Speech(Silero().new_detector, recogniser, synthesiser)

    return load
