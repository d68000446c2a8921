"""A way for people to reach the assistant."""

from typing import TYPE_CHECKING, ClassVar

from tasktalk.plugins.host import Host
from tasktalk.protocol import Reply
from tasktalk.router.formatting.base import Formatter
from tasktalk.router.formatting.plain import PlainFormatter

if TYPE_CHECKING:
    from fastapi import APIRouter


class Channel:
    """Made once in each worker. Override only what the channel needs."""

    name: ClassVar[str]
    formatter: ClassVar[type[Formatter]] = PlainFormatter
    """Words what `host.say` gives and what `deliver` is given."""

    def __init__(self, host: Host) -> None:
        self.host = host

    def is_configured(self) -> bool:
        """If not, the channel stays off quietly."""
        return True

    def routes(self) -> "APIRouter | None":
        """Served beside TaskTalk's own. Open to all, unless they ask for an `AuthenticatedUser`."""
        return None

    async def run(self) -> None:
        """Long-running work, such as polling: in one worker only, and again if it raises."""

    async def deliver(self, address: str, reply: Reply) -> None:
        """Takes news to a linked address. Any error but a `Refusal` has it tried again."""
        raise NotImplementedError

    async def close(self) -> None:
        """Called as the worker stops, after `run` has been cancelled."""
