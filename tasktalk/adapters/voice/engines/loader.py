"""Loads the speech models in the background, and says why they are missing."""

import asyncio
import logging
import threading
from collections.abc import Callable

from tasktalk.adapters.voice.engines.interfaces import Speech
from tasktalk.errors import Refusal, Unavailable
from tasktalk.settings import Settings

log = logging.getLogger(__name__)

Fetch = Callable[[Settings], Callable[[], Speech]]
"""Downloads what a provider needs, which may take long, and returns its quick loader."""

SWITCHED_OFF = Unavailable("error.speech_off")
LOADING = Unavailable("error.speech_loading")
LOAD_GRACE_SECS = 10
FIRST_RETRY_SECS = 60


class Models:
    def __init__(self, settings: Settings, fetch: Fetch) -> None:
        self.speech: Speech | None = None
        self._fault: Unavailable | None = LOADING if settings.speech else SWITCHED_OFF
        self._settings = settings
        self._fetch = fetch
        self._urdu: Models | None = None
        self._started = False
        self._loading = threading.Lock()
        self._closed = False
        self._retry_secs = FIRST_RETRY_SECS

    def in_urdu(self) -> "Models":
        """Loaded when a call first asks for them, as they are large."""
        if self._urdu is None:
            urdu = {"spoken_language": "ur", "google_language": None}
            larger = {
                "whisper_model": self._settings.urdu_whisper_model,
                "second_whisper_model": "none",
            }
            self._urdu = Models(self._settings.model_copy(update=urdu | larger), self._fetch)
        return self._urdu

    @property
    def loading(self) -> bool:
        return self._fault is LOADING

    @property
    def problem(self) -> str | None:
        """Why there is no speech, as a sentence."""
        return str(self._fault) if self._fault else None

    def refusal(self) -> Unavailable:
        fault = self._fault or LOADING
        return Unavailable(fault.key, **fault.values)

    def start(self) -> None:
        """Does nothing if they are loaded or on their way; tries again after a failure."""
        if self._settings.speech and not (self._started or self._closed):
            self._started = True
            # A daemon, so that a download never holds up the end of the process.
            threading.Thread(target=self._load, name="speech-models", daemon=True).start()

    async def close(self) -> None:
        """Waits out a load, though not a download: exiting under native code can abort."""
        self._closed = True
        if self._urdu:
            await self._urdu.close()
        if await asyncio.to_thread(self._loading.acquire, timeout=LOAD_GRACE_SECS):
            self._loading.release()

    def _load(self) -> None:
        try:
            load = self._fetch(self._settings)
            with self._loading:
                if not self._closed:
                    self.speech, self._fault = load(), None
                    log.info("Speech is ready")
        except Exception as error:
            problem = Unavailable("error.no_speech", cause=_cause(error))
            log.warning("%s", problem, exc_info=not isinstance(error, Refusal))
            self._started, self._fault = False, problem
            self._retry_later()
        if self.speech and self.speech.fetch_more:
            self._load_more(self.speech.fetch_more)

    def _load_more(self, fetch: Callable[[], Callable[[], None]]) -> None:
        try:
            load = fetch()
            with self._loading:
                if not self._closed:
                    load()
                    log.info("The second Whisper is ready")
        except Exception as error:
            is_a_fault = not isinstance(error, Refusal)
            log.warning("There is no second Whisper: %s", error, exc_info=is_a_fault)

    def _retry_later(self) -> None:
        """A server that is not ready may be sent no call that would start it again."""
        timer = threading.Timer(self._retry_secs, self.start)
        timer.daemon = True
        timer.start()
        self._retry_secs *= 2


def _cause(error: Exception) -> str:
    """Callers read this, so it leaves paths and traces to the log."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, ModuleNotFoundError):
        return f"{error.name} is not installed"
    return "its models failed to load, and the server's log says why"
