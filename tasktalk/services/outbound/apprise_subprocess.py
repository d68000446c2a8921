"""One use of Apprise, as a process of its own: JSON in, JSON out.

Apprise blocks, logs addresses and opens its own sockets. Here it can be killed when it is slow,
its log goes nowhere, and every connection that it makes can be checked. It stands outside
`destinations` so as to start without importing the database.
"""

import json
import logging
import sys
from typing import Any

from apprise import Apprise, AppriseAsset, NotifyFormat

from tasktalk.services.outbound.networks import is_public


class Guard:
    """An audit hook. It sees the address that a socket is really given, after any look-up."""

    def __init__(self) -> None:
        self.has_refused = False

    def __call__(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event in ("socket.connect", "socket.sendto") and not _is_allowed(arguments[1]):
            self.has_refused = True
            raise PermissionError


def _is_allowed(place: Any) -> bool:
    try:
        return isinstance(place, tuple) and is_public(place[0])
    except ValueError:
        return False


def run(address: str, trusted: bool, body: str | None = None) -> dict[str, str]:
    """With no body, it only reads the address."""
    guard = Guard()
    if not trusted:
        sys.addaudithook(guard)
    # With no addresses of images, no message makes a phone fetch an icon from Apprise's site.
    asset = AppriseAsset(
        app_id="TaskTalk",
        app_desc="TaskTalk",
        async_mode=False,
        http_redirects=False,
        image_url_mask="",
        image_url_logo="",
    )
    service = Apprise.instantiate(address, asset=asset)
    if service is None:
        return {"failure": "unusable"}
    if body is None:
        return {"service": str(service.service_name)}
    service.redirects = False  # whatever the address asks for
    sender = Apprise(service, asset=asset)
    if sender.notify(body=body, title="TaskTalk", body_format=NotifyFormat.TEXT):
        return {}
    return {"failure": "private" if guard.has_refused else "refused"}


if __name__ == "__main__":
    logging.disable()
    json.dump(run(**json.load(sys.stdin)), sys.stdout)
