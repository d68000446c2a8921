"""Where the server may connect on a user's say-so. Only the owner may reach its own network."""

import asyncio
import socket
from contextlib import suppress
from functools import cache

import httpx2

from tasktalk.errors import Invalid
from tasktalk.services.outbound.networks import is_public

_trusted_certificates = cache(httpx2.create_ssl_context)


class PrivateAddress(Invalid):
    def __init__(self) -> None:
        super().__init__("error.address_is_private")


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return [str(place[0]) for *_, place in found]


async def check(url: str, allow_private: bool) -> None:
    """An early refusal. A name that can't be found now passes: each connection checks again."""
    try:
        parsed = httpx2.URL(url)
    except (httpx2.InvalidURL, ValueError):
        parsed = httpx2.URL()
    if parsed.scheme not in ("http", "https") or not parsed.raw_host:
        raise Invalid("error.address_not_http")
    if not allow_private:
        await check_host(parsed.raw_host.decode())


async def check_host(host: str) -> None:
    with suppress(OSError, UnicodeError):
        only_public(await resolve(host))


def only_public(addresses: list[str]) -> list[str]:
    if not all(map(is_public, addresses)):
        raise PrivateAddress
    return addresses


def http_client(allow_private: bool) -> httpx2.AsyncClient:
    """It follows no redirect and uses no proxy. A request may raise `PrivateAddress`."""
    kind = httpx2.AsyncHTTPTransport if allow_private else _PublicOnly
    # Connections are pooled by address, so a kept one could serve a name that it never proved.
    limits = httpx2.Limits(max_keepalive_connections=0)
    transport = kind(verify=_trusted_certificates(), limits=limits)
    return httpx2.AsyncClient(transport=transport, follow_redirects=False, trust_env=False)


class _PublicOnly(httpx2.AsyncHTTPTransport):
    """Connects to the very address that it checked, so a name can't change its answer between."""

    async def handle_async_request(self, request: httpx2.Request) -> httpx2.Response:
        try:
            *others, last = only_public(await resolve(request.url.raw_host.decode()))
        except (OSError, UnicodeError):
            raise httpx2.ConnectError("The name was not found.", request=request) from None
        for address in others:
            with suppress(httpx2.ConnectError, httpx2.ConnectTimeout):
                return await super().handle_async_request(_pinned(request, address))
        return await super().handle_async_request(_pinned(request, last))


def _pinned(request: httpx2.Request, address: str) -> httpx2.Request:
    return httpx2.Request(
        request.method,
        request.url.copy_with(host=address),
        headers=request.headers,
        stream=request.stream,
        extensions={**request.extensions, "sni_hostname": request.url.raw_host.decode()},
    )
