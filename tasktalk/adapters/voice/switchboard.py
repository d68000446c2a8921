"""Admits calls, and holds what they share."""

import asyncio
import logging
from contextlib import suppress

from tasktalk.adapters.voice.adapter import VoiceAdapter
from tasktalk.adapters.voice.audio import OUTPUT_HZ
from tasktalk.adapters.voice.call import MAX_FRAME_BYTES, Call
from tasktalk.adapters.voice.credential import Authenticate, Credential
from tasktalk.adapters.voice.dialogue import APOLOGY
from tasktalk.adapters.voice.line import CloseCode, Hangup, Line, Outbox, event
from tasktalk.adapters.voice.messages import Start, parse
from tasktalk.adapters.voice.models import Fetch, Models
from tasktalk.adapters.voice.notes import VoiceNotes
from tasktalk.adapters.voice.providers import fetch_chosen
from tasktalk.errors import Invalid, Refusal
from tasktalk.protocol import Assistant
from tasktalk.settings import Settings

log = logging.getLogger(__name__)

START_TIMEOUT_SECS = 10
FAREWELL_TIMEOUT_SECS = 2
MAX_CALLS_PER_USER = 8


class Switchboard:
    def __init__(
        self,
        settings: Settings,
        assistant: Assistant,
        authenticate: Authenticate,
        fetch: Fetch = fetch_chosen,
    ) -> None:
        self._max_calls = settings.max_calls
        self._assistant = assistant
        self._authenticate = authenticate
        self._models = Models(settings, fetch)
        self.notes = VoiceNotes(self._models, assistant)
        self._callers: dict[Line, str] = {}
        """Counted from the moment of admission, before there is a call to go with the line."""
        self._calls: dict[Line, Call] = {}

    @property
    def ready(self) -> bool:
        return self._models.speech is not None

    @property
    def problem(self) -> str | None:
        """Why speech is not available, as a sentence."""
        return self._models.problem

    def start(self) -> None:
        """Begins to download and load the models, and returns at once."""
        self._models.start()

    async def close(self) -> None:
        for call in self._calls.values():
            call.dismiss()
        await self._models.close()

    async def serve(self, user_id: str, line: Line) -> None:
        """Carries one call from its first frame to its close."""
        hangup = Hangup()
        try:
            self._calls[line] = call = await self._connect(user_id, line)
            await call.run()
        except Hangup as ended:
            hangup = ended
        except Refusal as refusal:
            hangup = Hangup(CloseCode.REFUSED, str(refusal))
        except Exception:
            log.exception("A call failed")
            hangup = Hangup(CloseCode.FAULT, APOLOGY)
        finally:
            self._calls.pop(line, None)
            self._callers.pop(line, None)
        await _hang_up(line, hangup)

    async def _connect(self, user_id: str, line: Line) -> Call:
        start = await _first_frame(line)
        credential = Credential(user_id, self._authenticate)
        await credential.present(start.token)
        self._admit(user_id, line)
        self._models.start()
        conversation_id = await self._assistant.open_conversation(
            user_id, start.conversation_id, start.timezone
        )
        outbox = Outbox(line)
        outbox.post("ready", conversation_id=conversation_id, sample_rate=OUTPUT_HZ)
        adapter = VoiceAdapter(
            self._assistant,
            self._models,
            outbox,
            user_id=user_id,
            conversation_id=conversation_id,
            timezone=start.timezone,
        )
        return Call(
            line, outbox, credential, self._assistant, self._models, adapter, start.sample_rate
        )

    def _admit(self, user_id: str, line: Line) -> None:
        if list(self._callers.values()).count(user_id) >= MAX_CALLS_PER_USER:
            raise Invalid(f"You already have {MAX_CALLS_PER_USER} calls open. Close one first.")
        if len(self._callers) >= self._max_calls:
            raise Hangup(CloseCode.BUSY, "The server has all the calls it can carry. Try again.")
        self._callers[line] = user_id


async def _first_frame(line: Line) -> Start:
    with suppress(TimeoutError):
        async with asyncio.timeout(START_TIMEOUT_SECS):
            frame = await line.receive()
        is_message = isinstance(frame, str) and len(frame) <= MAX_FRAME_BYTES
        if is_message and isinstance(message := parse(str(frame)), Start):
            return message
    raise Invalid(f"The first frame must be start, within {START_TIMEOUT_SECS} seconds.")


async def _hang_up(line: Line, hangup: Hangup) -> None:
    """Gives the reason as an event too, since many clients never show a close frame's."""
    with suppress(Hangup, TimeoutError):
        async with asyncio.timeout(FAREWELL_TIMEOUT_SECS):
            if hangup.reason:
                await line.send(event("error", message=hangup.reason))
            await line.close(hangup.code, hangup.reason)
