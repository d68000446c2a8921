import hashlib
import json
import mimetypes
import re
import ssl
from contextlib import suppress
from datetime import timedelta
from ipaddress import ip_address

import httpx
import ifaddr
import pytest

from tasktalk.errors import Invalid, Unavailable
from tasktalk.web.phone import certificates as making
from tasktalk.web.phone import routes
from tasktalk.web.phone.addresses import reachable_at
from tasktalk.web.phone.certificates import Certificates
from tasktalk.web.server import create_api
from tests.support.api import ORIGIN

HOME = [ip_address("192.168.1.20")]


@pytest.fixture
def certificates(tmp_path):
    return Certificates(tmp_path)


@pytest.fixture
def anyone(app):
    return httpx.AsyncClient(transport=httpx.ASGITransport(create_api(app)), base_url=ORIGIN)


def shake_hands(certificates, host):
    """In memory, with a strict client that trusts only the authority."""
    serving = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    serving.load_cert_chain(certificates.server_file)
    trusted = certificates.authority().certificate.public_bytes(making.Encoding.DER)
    asking = ssl.create_default_context(cadata=trusted)
    asking.verify_flags |= ssl.VERIFY_X509_STRICT
    up, down = ssl.MemoryBIO(), ssl.MemoryBIO()
    client = asking.wrap_bio(down, up, server_hostname=host)
    server = serving.wrap_bio(up, down, server_side=True)
    for side in (client, server, client, server):
        with suppress(ssl.SSLWantReadError):
            side.do_handshake()
    return client.getpeercert()


def connect_to(monkeypatch, **networks):
    adapters = [ifaddr.Adapter(n, n, [ifaddr.IP(ip, 24, n)]) for n, ip in networks.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)


@pytest.mark.parametrize("host", ["192.168.1.20", "den.local"])
def test_the_certificate_is_valid_and_short_enough_for_ios(certificates, host):
    certificates.prepare(["den.local"], HOME)
    shown = shake_hands(certificates, host)
    start, end = (ssl.cert_time_to_seconds(shown[edge]) for edge in ("notBefore", "notAfter"))
    assert timedelta(seconds=end - start) <= timedelta(days=825)


@pytest.mark.parametrize(
    ("name", "address"), [("bank.example", "10.0.0.2"), ("a.local", "192.0.2.1")]
)
def test_the_authority_cannot_vouch_for_a_public_host(certificates, name, address):
    certificates.prepare([name], [ip_address(address)])
    with pytest.raises(ssl.SSLCertVerificationError, match="permitted subtree"):
        shake_hands(certificates, name)


def test_only_their_owner_may_read_the_keys(certificates):
    certificates.prepare([], HOME)
    modes = [path.stat().st_mode & 0o777 for path in certificates.server_file.parent.glob("*.pem")]
    assert modes == [0o600, 0o600]


def test_a_new_address_gets_a_new_certificate_from_the_same_authority(certificates):
    fingerprint = certificates.prepare([], HOME).fingerprint
    first = certificates.server_file.read_bytes()
    certificates.prepare([], HOME)
    assert certificates.server_file.read_bytes() == first
    assert certificates.prepare([], [ip_address("10.0.0.7")]).fingerprint == fingerprint
    assert shake_hands(certificates, "10.0.0.7")


def test_a_certificate_near_its_end_is_renewed(certificates, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(making, "SERVER_LIFE", timedelta(days=20))
        certificates.prepare([], HOME)
    old = shake_hands(certificates, "192.168.1.20")["notAfter"]
    certificates.prepare([], HOME)
    new = shake_hands(certificates, "192.168.1.20")["notAfter"]
    assert ssl.cert_time_to_seconds(new) > ssl.cert_time_to_seconds(old) + 365 * 86400


def test_a_damaged_authority_is_named_and_can_be_replaced(certificates):
    certificates.prepare([], HOME)
    authority = certificates.server_file.with_name("authority.pem")
    authority.write_text("oops")
    with pytest.raises(Invalid, match=r"authority\.pem is damaged"):
        certificates.prepare([], HOME)
    authority.unlink()
    certificates.prepare([], HOME)
    assert shake_hands(certificates, "192.168.1.20")


def test_the_home_network_comes_before_virtual_ones(monkeypatch):
    connect_to(monkeypatch, lo="127.0.0.1", virbr0="192.168.122.1", a="192.0.2.1", wl0="10.0.0.7")
    assert list(map(str, reachable_at("0.0.0.0"))) == ["10.0.0.7", "192.168.122.1"]


def test_lan_needs_a_private_address(monkeypatch):
    connect_to(monkeypatch, lo="127.0.0.1", eth0="192.0.2.1")
    with pytest.raises(Unavailable, match="no private address"):
        reachable_at("0.0.0.0")
    with pytest.raises(Invalid, match="must be a private address"):
        reachable_at("192.0.2.1")


async def test_the_download_is_the_authority_without_its_key(app, anyone):
    assert (await anyone.get("/tasktalk.crt")).status_code == 404
    Certificates(app.settings.data_dir).prepare([], HOME)
    download = (await anyone.get("/tasktalk.crt")).content
    details = (await anyone.get("/certificate.json")).json()
    assert bytes.fromhex(details["fingerprint"]) == hashlib.sha256(download).digest()


async def test_the_manifests_icons_are_pngs_of_the_size_stated(anyone):
    icons = (await anyone.get("/manifest.webmanifest")).json()["icons"]
    for icon in [*icons, {"src": "/apple-touch-icon.png", "sizes": "180x180"}]:
        png = (await anyone.get(icon["src"])).content
        assert f"{int.from_bytes(png[16:20])}x{int.from_bytes(png[20:24])}" == icon["sizes"]


async def test_a_script_is_served_as_one_whatever_the_system_calls_it(app, request):
    mimetypes.add_type("text/plain", ".js")
    script = await request.getfixturevalue("anyone").get("/static/main.js")
    assert script.headers["content-type"].startswith("text/javascript")


async def test_the_service_worker_follows_the_pages_files(anyone, tmp_path, monkeypatch):
    async def release():
        code = (await anyone.get("/service-worker.js")).text
        return json.loads(re.match(r"const RELEASE = (.*);", code)[1])

    (static := tmp_path / "static").mkdir()
    monkeypatch.setattr(routes, "STATIC", static)
    (static / "new.js").write_text("1")
    before = await release()
    (static / "new.js").write_text("2")
    assert before["paths"] == ["/", "/static/new.js"]
    assert (await release())["version"] != before["version"]
