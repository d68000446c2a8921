"""The certificates of `serve --lan`: an authority that a phone trusts once, and the server's."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from tempfile import NamedTemporaryFile

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_pem_private_key,
)
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from filelock import FileLock

from tasktalk import clock
from tasktalk.errors import Invalid
from tasktalk.web.phone.addresses import PRIVATE_DOMAINS, PRIVATE_NETWORKS, Address

AUTHORITY_LIFE = timedelta(days=20 * 365)
SERVER_LIFE = timedelta(days=800)
"""iOS refuses more than 825 days."""
RENEW_WITHIN = timedelta(days=365)
"""They are renewed only at a start, and a server may run for months."""
CLOCK_SKEW = timedelta(days=1)


@dataclass(frozen=True)
class Identity:
    """A certificate and its key. They share a file, so that they are replaced together."""

    certificate: x509.Certificate
    key: ec.EllipticCurvePrivateKey

    @property
    def name(self) -> str:
        return str(self.certificate.subject.get_attributes_for_oid(NameOID.COMMON_NAME)[0].value)

    @property
    def fingerprint(self) -> str:
        return self.certificate.fingerprint(hashes.SHA256()).hex(" ").upper()

    @property
    def nears_expiry(self) -> bool:
        return self.certificate.not_valid_after_utc < clock.moment() + RENEW_WITHIN


class Certificates:
    def __init__(self, data_dir: Path) -> None:
        self._folder = data_dir / "lan"
        self._authority_file = self._folder / "authority.pem"
        self.server_file = self._folder / "server.pem"

    def authority(self) -> Identity | None:
        return _read(self._authority_file)

    def prepare(self, names: Sequence[str], addresses: Sequence[Address]) -> Identity:
        """Makes whichever is missing or outdated, and gives the authority."""
        hosts = [*map(x509.DNSName, names), *map(x509.IPAddress, addresses)]
        try:
            self._folder.mkdir(mode=0o700, exist_ok=True)
            with FileLock(self._folder / "lock"):
                authority = self.authority()
                if authority is None or authority.nears_expiry:
                    _keep(self._authority_file, authority := _new_authority())
                if not _still_serves(_read(self.server_file), authority, hosts):
                    _keep(self.server_file, _new_server(authority, hosts))
        except OSError as error:
            raise Invalid(f"Can't keep certificates in {self._folder}: {error.strerror}.") from None
        return authority


def _still_serves(
    server: Identity | None, authority: Identity, hosts: Sequence[x509.GeneralName]
) -> bool:
    if server is None or server.nears_expiry:
        return False
    named = server.certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName)
    is_ours = server.certificate.issuer == authority.certificate.subject
    return is_ours and set(named.value) == set(hosts)


def _new_authority() -> Identity:
    """It is constrained, so that even a stolen key can't pose as a public site to the phone."""
    private = [*map(x509.DNSName, PRIVATE_DOMAINS), *map(x509.IPAddress, PRIVATE_NETWORKS)]
    return _issue(
        f"TaskTalk {secrets.token_hex(3)}",  # a phone may trust more than one
        AUTHORITY_LIFE,
        None,
        x509.BasicConstraints(ca=True, path_length=0),
        _key_usage(is_authority=True),
        x509.NameConstraints(permitted_subtrees=private, excluded_subtrees=None),
    )


def _new_server(authority: Identity, hosts: Sequence[x509.GeneralName]) -> Identity:
    return _issue(
        "TaskTalk server",
        SERVER_LIFE,
        authority,
        x509.BasicConstraints(ca=False, path_length=None),
        _key_usage(is_authority=False),
        x509.SubjectAlternativeName(hosts),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(authority.key.public_key()),
    )


def _issue(
    name: str, life: timedelta, issuer: Identity | None, *extensions: x509.ExtensionType
) -> Identity:
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])
    now = clock.moment()
    draft = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(issuer.certificate.subject if issuer else subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - CLOCK_SKEW)
        .not_valid_after(now + life)
        .add_extension(x509.SubjectKeyIdentifier.from_public_key(key.public_key()), critical=False)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
    )
    for extension in extensions:
        limits = isinstance(extension, x509.BasicConstraints | x509.KeyUsage | x509.NameConstraints)
        draft = draft.add_extension(extension, critical=limits)
    return Identity(draft.sign(issuer.key if issuer else key, hashes.SHA256()), key)


def _key_usage(*, is_authority: bool) -> x509.KeyUsage:
    return x509.KeyUsage(
        digital_signature=True,
        key_cert_sign=is_authority,
        crl_sign=is_authority,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )


def _read(path: Path) -> Identity | None:
    try:
        text = path.read_bytes()
        certificate, key = x509.load_pem_x509_certificate(text), load_pem_private_key(text, None)
        if isinstance(key, ec.EllipticCurvePrivateKey):
            return Identity(certificate, key)
    except FileNotFoundError:
        return None
    except (ValueError, TypeError):
        pass
    raise Invalid(f"{path} is damaged. Delete it, and a new certificate will be made.")


def _keep(path: Path, identity: Identity) -> None:
    with NamedTemporaryFile(dir=path.parent, delete=False) as draft:  # its mode is 0600
        draft.write(identity.certificate.public_bytes(Encoding.PEM))
        draft.write(identity.key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption()))
    Path(draft.name).replace(path)
