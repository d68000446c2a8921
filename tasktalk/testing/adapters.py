"""What every `ModalityAdapter` must do."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

from tasktalk.api import Host, ModalityAdapter, Reply, TextFormatter, Utterance
from tasktalk.app import App
from tasktalk.settings import Settings

Adapter = ModalityAdapter[Any, Any]
Self = TypeVar("Self", bound="AdapterConformance")

PATIENCE_SECS = 120
MESSAGES = ("add milk", "kal doodh lana hai", "کل دودھ لانا ہے", "add <b>R&D</b> *notes* 🥛")
LONG_REPLY = "\n".join(f"This is line{number} of a long reply." for number in range(300))


@dataclass(frozen=True)
class _Bench:
    host: Host
    adapter: Adapter
    """Ann's."""


def _on_a_bench(check: Callable[[Self, _Bench], Awaitable[None]]) -> Callable[[Self], None]:
    """Makes a plain test of it, so that it needs no fixture and no plug-in for pytest."""

    async def run(suite: Self, folder: Path) -> None:
        # Constructed, since TASKTALK_* in the environment may name someone's real database.
        settings = Settings.model_construct(data_dir=folder, speech=False)
        async with App(settings) as app, asyncio.timeout(PATIENCE_SECS):
            host = Host(app.parts, "conformance", TextFormatter)
            await host.ensure_user("ann")
            await check(suite, _Bench(host, await suite.make_adapter(host, "ann")))

    def test(self: Self) -> None:
        with TemporaryDirectory() as folder:
            asyncio.run(run(self, Path(folder)))

    return test


class AdapterConformance(ABC):
    """Subclass it as `TestSomething`, and pytest runs these against a real, empty assistant."""

    @abstractmethod
    async def make_adapter(self, host: Host, user_id: str) -> Adapter:
        """The adapter under test, for a user who exists."""

    @abstractmethod
    def raw(self, text: str) -> Any:
        """The channel's input for someone who says `text`."""

    @abstractmethod
    def words(self, pieces: Sequence[Any]) -> str:
        """What a person gets from the pieces that `synthesize` gave for one reply."""

    @_on_a_bench
    async def test_it_keeps_the_words_in_any_script(self, bench: _Bench) -> None:
        for text in MESSAGES:
            said = await bench.adapter.transcribe(self.raw(text))
            assert isinstance(said, Utterance), "transcribe must give an Utterance"
            assert said.text == text, f"{text!r} became {said.text!r}"

    @_on_a_bench
    async def test_each_user_speaks_as_themselves(self, bench: _Bench) -> None:
        await bench.host.ensure_user("bob")
        adapters = {"ann": bench.adapter, "bob": await self.make_adapter(bench.host, "bob")}
        for user_id, adapter in adapters.items():
            said = await adapter.transcribe(self.raw("hello"))
            assert said.user_id == user_id, f"{user_id} spoke as {said.user_id}"

    @_on_a_bench
    async def test_transcribing_writes_nothing(self, bench: _Bench) -> None:
        await bench.adapter.transcribe(self.raw("add milk"))
        assert not await _has_milk(bench.host), "transcribe must leave acting to `respond`"

    @_on_a_bench
    async def test_each_turn_is_answered(self, bench: _Bench) -> None:
        for thing in ("milk", "eggs"):
            words = self.words(await self._turn(bench, f"add {thing}"))
            assert thing in words.lower(), f"the reply to adding {thing} came out as {words!r}"

    @_on_a_bench
    async def test_a_long_reply_comes_whole_and_in_order(self, bench: _Bench) -> None:
        reply = _long_reply()
        words = self.words([piece async for piece in bench.adapter.synthesize(reply)])
        assert words.split() == LONG_REPLY.split(), "words were lost, repeated or moved"
        assert reply == _long_reply(), "synthesize must not change the reply"

    @_on_a_bench
    async def test_an_interruption_stops_the_reply(self, bench: _Bench) -> None:
        pieces = bench.adapter.synthesize(_long_reply())
        await anext(pieces)
        await bench.adapter.handle_interrupt()
        late = [piece async for piece in pieces]
        assert not late, f"{len(late)} pieces came after the interruption"

    @_on_a_bench
    async def test_an_interruption_spares_writes_and_the_next_turn(self, bench: _Bench) -> None:
        await bench.adapter.handle_interrupt()  # with nothing to stop
        await self._turn(bench, "add milk")
        await bench.adapter.handle_interrupt()
        await bench.adapter.handle_interrupt()
        assert await _has_milk(bench.host), "an interruption took back a write"
        words = self.words(await self._turn(bench, "add eggs"))
        assert "eggs" in words.lower(), "an interruption silenced the next turn"

    async def _turn(self, bench: _Bench, text: str) -> list[Any]:
        reply = await bench.host.respond(await bench.adapter.transcribe(self.raw(text)))
        return [piece async for piece in bench.adapter.synthesize(reply)]


def _long_reply() -> Reply:
    return Reply(conversation_id="", reply=LONG_REPLY, language="en")


async def _has_milk(host: Host) -> bool:
    cues = await host.cues("ann", await host.conversation("ann"))
    return "milk" in map(str.lower, cues.phrases)
