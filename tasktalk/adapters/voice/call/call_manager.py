"""Admits calls, and holds what they share."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, AsyncExitStack, nullcontext, suppress

from tasktalk import metrics
from tasktalk.adapters.voice.adapter import VoiceAdapter
from tasktalk.adapters.voice.audio import OUTPUT_HZ
from tasktalk.adapters.voice.call.credential import Authenticate, Credential
from tasktalk.adapters.voice.call.dialogue import APOLOGY
from tasktalk.adapters.voice.call.messages import Start, parse
from tasktalk.adapters.voice.call.session import MAX_FRAME_BYTES, VoiceCall
from tasktalk.adapters.voice.call.transport import CloseCode, Hangup, Outbox, Transport, event
from tasktalk.adapters.voice.engines.loader import Fetch, Models
from tasktalk.adapters.voice.engines.providers import fetch_chosen
from tasktalk.adapters.voice.notes import VoiceNotes
from tasktalk.errors import Invalid, Refusal, Unavailable
from tasktalk.protocol import Assistant
from tasktalk.services.call_limit import MAX_CALLS_PER_USER, TooManyCalls
from tasktalk.settings import Settings

log = logging.getLogger(__name__)

START_TIMEOUT_SECS = 10
FAREWELL_TIMEOUT_SECS = 2
DISMISSAL_TIMEOUT_SECS = 6

CountCall = Callable[[str], AbstractAsyncContextManager[object]]
"""Counts a user's call beside those on other workers."""


class CallManager:
    def __init__(
        self,
        settings: Settings,
        assistant: Assistant,
        authenticate: Authenticate,
        fetch: Fetch = fetch_chosen,
        count_call: CountCall = nullcontext,
    ) -> None:
        self._max_calls = settings.max_calls
        self._assistant = assistant
        self._authenticate = authenticate
        self._count_call = count_call
        self._models = Models(settings, fetch)
        self.notes = VoiceNotes(self._models, assistant)
        self._callers: dict[Transport, str] = {}
        """Counted from the moment of admission, before there is a call to go with the line."""
        self._calls: dict[Transport, VoiceCall] = {}
        self._endings: set[asyncio.Future[None]] = set()
        self._is_closing = False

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

    async def dismiss_all(self) -> None:
        """Returns once each caller has had their last answer, and has been told why it ends."""
        self._is_closing = True
        for call in self._calls.values():
            call.dismiss()
        if self._endings:
            await asyncio.wait(self._endings, timeout=DISMISSAL_TIMEOUT_SECS)

    async def close(self) -> None:
        await self.dismiss_all()
        await self._models.close()

    async def serve(self, user_id: str, transport: Transport) -> None:
        """Carries one call from its first frame to its close."""
        self._endings.add(ending := asyncio.get_running_loop().create_future())
        try:
            async with AsyncExitStack() as held:
                hangup = await self._carry(user_id, transport, held)
            await _hang_up(transport, hangup)
        finally:
            self._endings.remove(ending)
            ending.set_result(None)

    async def _carry(self, user_id: str, transport: Transport, held: AsyncExitStack) -> Hangup:
        hangup = Hangup()
        try:
            self._calls[transport] = call = await self._connect(user_id, transport, held)
            if self._is_closing:
                call.dismiss()
            with metrics.OPEN_CALLS.track_inprogress():
                await call.run()
        except Hangup as ended:
            hangup = ended
        except Unavailable as outage:
            hangup = Hangup(CloseCode.BUSY, str(outage))
        except Refusal as refusal:
            hangup = Hangup(CloseCode.REFUSED, str(refusal))
        except Exception:
            log.exception("A call failed")
            hangup = Hangup(CloseCode.FAULT, APOLOGY)
        finally:
            self._calls.pop(transport, None)
            self._callers.pop(transport, None)
        return hangup

    async def _connect(self, user_id: str, transport: Transport, held: AsyncExitStack) -> VoiceCall:
        start = await _first_frame(transport)
        credential = Credential(user_id, self._authenticate)
        await credential.present(start.token)
        self._admit(user_id, transport)
        await held.enter_async_context(self._count_call(user_id))
        models = self._models.in_urdu() if start.language == "ur" else self._models
        models.start()
        conversation_id = await self._assistant.open_conversation(
            user_id, start.conversation_id, start.timezone
        )
        outbox = Outbox(transport)
        outbox.post("ready", conversation_id=conversation_id, sample_rate=OUTPUT_HZ)
        adapter = VoiceAdapter(
            self._assistant,
            models,
            outbox,
            user_id=user_id,
            conversation_id=conversation_id,
            timezone=start.timezone,
        )
        return VoiceCall(
            transport, outbox, credential, self._assistant, models, adapter, start.sample_rate
        )

    def _admit(self, user_id: str, transport: Transport) -> None:
        if list(self._callers.values()).count(user_id) >= MAX_CALLS_PER_USER:
            raise TooManyCalls
        if len(self._callers) >= self._max_calls:
            raise Hangup(CloseCode.BUSY, "The server has all the calls it can carry. Try again.")
        self._callers[transport] = user_id


async def _first_frame(transport: Transport) -> Start:
    with suppress(TimeoutError):
        async with asyncio.timeout(START_TIMEOUT_SECS):
            frame = await transport.receive()
        is_message = isinstance(frame, str) and len(frame) <= MAX_FRAME_BYTES
        if is_message and isinstance(message := parse(str(frame)), Start):
            return message
    raise Invalid("error.start_frame_missing", limit=START_TIMEOUT_SECS)


async def _hang_up(transport: Transport, hangup: Hangup) -> None:
    """Gives the reason as an event too, since many clients never show a close frame's."""
    with suppress(Hangup, TimeoutError):
        async with asyncio.timeout(FAREWELL_TIMEOUT_SECS):
            if hangup.reason:
                await transport.send(event("error", message=hangup.reason))
            await transport.close(hangup.code, hangup.reason)
