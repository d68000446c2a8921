import asyncio
import base64
import hmac
import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import jwt
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec, ed25519, rsa

from tasktalk.app import App
from tasktalk.errors import Forbidden, Invalid, Unauthenticated, Unavailable
from tasktalk.services.accounts import issuer as issuer_module
from tasktalk.settings import Settings, load_settings
from tasktalk.web.server import create_api

NAME = "https://issuer.test"
KEYS = {
    "EdDSA": ed25519.Ed25519PrivateKey.generate(),
    "RS256": rsa.generate_private_key(65537, 2048),
    "ES256": ec.generate_private_key(ec.SECP256R1()),
}


def published(algorithm, kid=None, key=None):
    public = (key or KEYS[algorithm]).public_key()
    return jwt.get_algorithm_by_name(algorithm).to_jwk(public, True) | {"kid": kid or algorithm}


def claims(**changes):
    whole = {"sub": "ann", "iss": NAME, "aud": "tasktalk", "exp": time.time() + 600} | changes
    return {name: value for name, value in whole.items() if value is not None}


def token(algorithm="EdDSA", kid=None, key=None, **changes):
    return jwt.encode(
        claims(**changes), key or KEYS[algorithm], algorithm, {"kid": kid or algorithm}
    )


class KeyHandler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.fetches += 1
        self.server.asked.set()
        self.server.may_answer.wait()
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(self.server.body or json.dumps({"keys": self.server.keys}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def issuer():
    with ThreadingHTTPServer(("127.0.0.1", 0), KeyHandler) as server:
        server.keys = ["junk", {"kty": "new"}, *map(published, KEYS)]
        server.status, server.body, server.fetches = 200, None, 0
        server.asked, server.may_answer = threading.Event(), threading.Event()
        server.may_answer.set()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.may_answer.set()
        server.shutdown()


@pytest.fixture
async def app(tmp_path, issuer):
    url = f"http://127.0.0.1:{issuer.server_port}/keys"
    settings = Settings(data_dir=tmp_path, jwks_url=url, jwt_issuer=NAME, jwt_audience="tasktalk")
    async with App(settings) as app:
        yield app


@pytest.fixture
def check(app):
    return lambda token, user_id="ann": app.accounts.authenticate(user_id, token)


@pytest.fixture
def no_gap(monkeypatch):
    monkeypatch.setattr(issuer_module, "FETCH_GAP_SECS", 0)


async def test_each_kind_of_key_works_from_one_fetch(app, issuer):
    client = httpx.AsyncClient(transport=httpx.ASGITransport(create_api(app)))
    for one in (*map(token, KEYS), jwt.encode(claims(), KEYS["ES256"], "ES256")):
        headers = {"Authorization": f"Bearer {one}"}
        me = (await client.get("http://tasktalk.test/api/ann/me", headers=headers)).json()
        assert (me["id"], me["in_household"]) == ("ann", False)
    assert issuer.fetches == 1


async def test_a_token_with_the_wrong_claims_or_key_is_refused(check, issuer):
    issuer.keys += [published("ES256", "secrecy") | {"use": "enc"}]
    for bad, cause in (
        (token(iss="https://other.test"), "another issuer"),
        (token(iss=None), "another issuer"),
        (token(aud="other"), "another audience"),
        (token(aud=None), "not valid"),
        (token(exp=None), "not valid"),
        (token(exp=1), "expired"),
        (token(key=ed25519.Ed25519PrivateKey.generate()), "not valid"),
        (token("ES256", kid="RS256"), "not one that its issuer publishes"),
        (token("ES256", kid="secrecy"), "not one that its issuer publishes"),
        ("nonsense", "not valid"),
    ):
        with pytest.raises(Unauthenticated, match=cause):
            await check(bad)


async def test_no_published_key_serves_as_a_secret(check, issuer):
    def encoded(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=").decode()

    form = (serialization.Encoding.PEM, serialization.PublicFormat.SubjectPublicKeyInfo)
    public = KEYS["RS256"].public_key().public_bytes(*form)
    issuer.keys.append({"kty": "oct", "kid": "RS256", "k": encoded(public)})
    await check(token("RS256"))
    for algorithm, digest in (("HS256", "sha256"), ("HS512", "sha512"), ("none", None), ([], None)):
        parts = ({"alg": algorithm, "kid": "RS256"}, claims())
        signed = ".".join(encoded(json.dumps(part).encode()) for part in parts)
        signature = hmac.digest(public, signed.encode(), digest) if digest else b""
        with pytest.raises(Unauthenticated):
            await check(f"{signed}.{encoded(signature)}")


async def test_an_outside_token_is_never_the_owner_or_a_user_made_here(app, check):
    assert await check(await app.accounts.issue_token("bob"), "bob") > 0
    for user_id in ("owner", "bob"):
        with pytest.raises(Forbidden, match="made on this server"):
            await check(token(sub=user_id), user_id)
    await check(token())
    await app.accounts.issue_code("ann")
    assert await check(token()) > 0


async def test_unknown_keys_cause_no_flood_of_fetches(check, issuer):
    for _ in range(2):
        tries = (check(token(kid=f"unknown {number}")) for number in range(25))
        answers = await asyncio.gather(*tries, return_exceptions=True)
        assert {type(one) for one in answers} == {Unauthenticated}
    assert issuer.fetches == 1


async def test_new_keys_are_picked_up_and_withdrawn_ones_dropped(
    check, issuer, no_gap, monkeypatch
):
    await check(token())
    issuer.keys.append(published("ES256", "next"))
    assert await check(token("ES256", kid="next")) > 0
    issuer.keys = [published("ES256", "next")]
    monkeypatch.setattr(issuer_module, "FRESH_SECS", 0)
    with pytest.raises(Unauthenticated):
        await check(token())


async def test_an_issuer_that_is_down_is_a_503_once_kept_keys_are_old(
    check, issuer, no_gap, monkeypatch
):
    await check(token())
    monkeypatch.setattr(issuer_module, "FRESH_SECS", 0)
    for issuer.status, issuer.body in ((500, None), (200, b"<"), (200, b"[]"), (200, b" " * 2**19)):
        assert await check(token()) > 0
        with pytest.raises(Unavailable):
            await check(token(kid="next"))
    monkeypatch.setattr(issuer_module, "USABLE_SECS", 0)
    with pytest.raises(Unavailable):
        await check(token())


async def test_a_slow_fetch_holds_up_no_other_token(app, check, issuer, no_gap):
    await check(token())
    issuer.asked.clear()
    issuer.may_answer.clear()
    issuer.keys.append(published("ES256", "next"))
    waiting = asyncio.create_task(check(token("ES256", kid="next")))
    await asyncio.to_thread(issuer.asked.wait)
    await check(token())
    await check(await app.accounts.issue_token("bob"), "bob")
    assert not waiting.done()
    issuer.may_answer.set()
    assert await waiting > 0


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"JWKS_URL": f"{NAME}/keys"}, "together"),
        ({"JWT_ISSUER": NAME, "JWT_AUDIENCE": "a"}, "together"),
        ({"JWKS_URL": "http://issuer.test/keys", "JWT_ISSUER": NAME, "JWT_AUDIENCE": "a"}, "https"),
    ],
)
def test_a_partial_or_unsafe_issuer_stops_the_start(given, cause, monkeypatch):
    for name, value in given.items():
        monkeypatch.setenv(f"TASKTALK_{name}", value)
    with pytest.raises(Invalid, match=f"TASKTALK_JWKS_URL: .*{cause}"):
        load_settings()
