"""An outside issuer of tokens, and its published keys."""

import asyncio
import json
import logging
import math
import time
from collections.abc import Iterator
from contextlib import suppress
from typing import Self

import jwt

from tasktalk.errors import Unauthenticated, Unavailable
from tasktalk.protocol import Json
from tasktalk.settings import Settings

log = logging.getLogger(__name__)

FRESH_SECS = 5 * 60
USABLE_SECS = 60 * 60
"""How long keys outlast an issuer that is down."""
FETCH_GAP_SECS = 10
FETCH_TIMEOUT_SECS = 5
CLOCK_SKEW_SECS = 30
MAX_KEY_SET_BYTES = 2**18
MIN_RSA_BITS = 2048

ALGORITHMS = {
    "RSA": ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512"),
    "P-256": ("ES256",),
    "P-384": ("ES384",),
    "P-521": ("ES512",),
    "Ed25519": ("EdDSA",),
    "Ed448": ("EdDSA",),
}
"""By a key's curve, or its type if it has none."""

KeyName = tuple[str | None, str]
"""A `kid` and an algorithm."""


class Issuer:
    def __init__(self, keys_url: str, name: str, audience: str) -> None:
        self._keys_url = keys_url
        self._name = name
        self._audience = audience
        self._keys: dict[KeyName, jwt.PyJWK] = {}
        self._fetching = asyncio.Lock()
        self._fetched_at = self._tried_at = -math.inf

    @classmethod
    def named_in(cls, settings: Settings) -> Self | None:
        url, name, audience = settings.jwks_url, settings.jwt_issuer, settings.jwt_audience
        return cls(url, name, audience) if url and name and audience else None

    async def verify(self, token: str) -> Json:
        """A token that can't be this issuer's is refused before any fetch."""
        unverified = jwt.decode_complete(token, options={"verify_signature": False})
        algorithm = unverified["header"].get("alg")
        if not any(algorithm in family for family in ALGORITHMS.values()):
            raise jwt.InvalidAlgorithmError
        if unverified["payload"].get("iss") != self._name:
            raise jwt.InvalidIssuerError
        return jwt.decode(
            token,
            await self._key((unverified["header"].get("kid"), algorithm)),
            [algorithm],
            {"require": ["sub", "exp"]},
            issuer=self._name,
            audience=self._audience,
            leeway=CLOCK_SKEW_SECS,
        )

    async def _key(self, name: KeyName) -> jwt.PyJWK:
        # A token whose key is at hand does not queue behind another's fetch.
        good_for_secs = USABLE_SECS if self._fetching.locked() else FRESH_SECS
        if key := self._kept(name, good_for_secs):
            return key
        async with self._fetching:
            if time.monotonic() - self._tried_at >= FETCH_GAP_SECS:
                await self._fetch()
        if key := self._kept(name, USABLE_SECS):
            return key
        if self._fetched_at < self._tried_at:
            raise Unavailable("error.issuer_unreachable")
        raise Unauthenticated("error.token_unknown_key")

    def _kept(self, name: KeyName, max_age_secs: float) -> jwt.PyJWK | None:
        return self._keys.get(name) if time.monotonic() - self._fetched_at < max_age_secs else None

    async def _fetch(self) -> None:
        self._tried_at = time.monotonic()
        try:
            async with asyncio.timeout(FETCH_TIMEOUT_SECS):
                self._keys = await asyncio.to_thread(download_keys, self._keys_url)
            self._fetched_at = self._tried_at
        except (OSError, ValueError, RecursionError) as error:
            log.warning("TASKTALK_JWKS_URL gave no keys: %s", str(error) or "it took too long")


def download_keys(url: str) -> dict[KeyName, jwt.PyJWK]:
    import httpx2

    deadline = time.monotonic() + FETCH_TIMEOUT_SECS
    is_remote = url.startswith("https:")  # only then may it need the environment's proxy
    body = bytearray()
    try:
        with httpx2.stream("GET", url, timeout=FETCH_TIMEOUT_SECS, trust_env=is_remote) as response:
            if response.status_code != httpx2.codes.OK:
                raise ValueError(f"it answered with status {response.status_code}")
            for chunk in response.iter_bytes():
                body += chunk
                if len(body) > MAX_KEY_SET_BYTES or time.monotonic() > deadline:
                    raise ValueError("its answer is too long")
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        raise ConnectionError(type(error).__name__) from None
    return _parse(json.loads(body))


def _parse(key_set: object) -> dict[KeyName, jwt.PyJWK]:
    listed = key_set.get("keys") if isinstance(key_set, dict) else None
    if not isinstance(listed, list):
        raise ValueError("its answer is not a key set")
    keys: dict[KeyName, jwt.PyJWK] = {}
    for described in listed:
        with suppress(jwt.PyJWTError, AttributeError, KeyError, TypeError):  # the others may do
            for key in _signing_keys(described):
                keys[key.key_id, key.algorithm_name] = key
                keys.setdefault((None, key.algorithm_name), key)  # for a token with no `kid`
    return keys


def _signing_keys(described: Json) -> Iterator[jwt.PyJWK]:
    """One for each algorithm that it may be used with."""
    is_private = "d" in described
    if is_private or described.get("use", "sig") != "sig":
        return
    for algorithm in ALGORITHMS[described.get("crv") or described["kty"]]:
        if described.get("alg", algorithm) == algorithm:
            key = jwt.PyJWK(described, algorithm)
            if key.key_type != "RSA" or key.key.key_size >= MIN_RSA_BITS:
                yield key
