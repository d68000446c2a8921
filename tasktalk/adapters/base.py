"""The base class of a channel's adapter."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator
from typing import Generic, TypeVar

from tasktalk.protocol import Reply, Utterance

Raw = TypeVar("Raw")
Out = TypeVar("Out")


class ModalityAdapter(ABC, Generic[Raw, Out]):
    """Translates between one channel's own forms and the Router's."""

    @abstractmethod
    async def transcribe(self, raw: Raw) -> Utterance:
        """Turns the channel's input into an Utterance."""

    @abstractmethod
    def synthesize(self, reply: Reply) -> AsyncIterator[Out]:
        """Streams a reply in the channel's form."""

    @abstractmethod
    async def handle_interrupt(self) -> None:
        """Stops delivering the current reply. What its turn wrote stays written."""
