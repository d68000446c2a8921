"""What a kind of destination must provide."""

from typing import Protocol

from tasktalk.protocol import Reply
from tasktalk.services.outbound.outbound_guard import PrivateAddress
from tasktalk.services.vault import Unreadable

FAILURES = {
    "refused": "The service could not be reached, or turned it down. Check the address.",
    "slow": "The service took too long to answer.",
    "private": str(PrivateAddress()),
    "unreadable": str(Unreadable()),
    "off": "Its channel is not set up on this server.",
    "backlog": "Too many messages were waiting, so the latest was not sent.",
}
OTHER_FAILURE = "It could not be sent."


class Sender(Protocol):
    """Only a `trusted` address, the owner's, may reach the server's own machine or network."""

    async def check(self, address: str, trusted: bool) -> str:
        """Gives the service's name, or raises `Invalid` without quoting the address."""

    async def send(self, address: str, reply: Reply, trusted: bool) -> None:
        """Raises `TryAgain` or `GiveUp` with a key of `FAILURES`. "gone" removes the address."""
