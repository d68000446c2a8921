"""What a browser fetches, with no token, to install the page and trust its certificate."""

import hashlib
import json

from cryptography.hazmat.primitives.serialization import Encoding
from fastapi import APIRouter, Request, Response
from fastapi.responses import FileResponse

from tasktalk.errors import NotFound
from tasktalk.web.caller import app_of
from tasktalk.web.phone.certificates import Certificates, Identity
from tasktalk.web.public import STATIC

PHONE = STATIC / "phone"

routes = APIRouter(include_in_schema=False)


@routes.get("/manifest.webmanifest")
def manifest() -> FileResponse:
    return FileResponse(PHONE / "manifest.json", media_type="application/manifest+json")


@routes.get("/apple-touch-icon.png")
def apple_icon() -> FileResponse:
    return FileResponse(PHONE / "icon-180.png")


@routes.get("/service-worker.js")
def service_worker() -> Response:
    """Its text changes whenever a file does, which is what makes a browser fetch them afresh."""
    files = sorted(path for path in STATIC.rglob("[!.]*") if path.is_file())
    release = {
        "version": hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest(),
        "paths": ["/", *(f"/static/{path.relative_to(STATIC).as_posix()}" for path in files)],
    }
    code = (PHONE / "service-worker.js").read_text("utf-8")
    return Response(f"const RELEASE = {json.dumps(release)};\n{code}", media_type="text/javascript")


@routes.get("/tasktalk.crt")
def certificate(request: Request) -> Response:
    """iOS offers to install this type. Android installs only from Settings, so it gets a file."""
    is_android = "Android" in request.headers.get("user-agent", "")
    return Response(
        _authority(request).certificate.public_bytes(Encoding.DER),
        media_type="application/octet-stream" if is_android else "application/x-x509-ca-cert",
    )


@routes.get("/certificate.json")
def certificate_details(request: Request) -> dict[str, str]:
    authority = _authority(request)
    return {"name": authority.name, "fingerprint": authority.fingerprint}


def _authority(request: Request) -> Identity:
    authority = Certificates(app_of(request).settings.data_dir).authority()
    if authority is None:
        raise NotFound("There is no certificate until TaskTalk is started with `serve --lan`.")
    return authority
