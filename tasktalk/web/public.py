"""The routes that need no token: the page, signing in, and health."""

from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse
from pydantic import BaseModel

from tasktalk.errors import Unavailable
from tasktalk.services.models import Identifier
from tasktalk.web.caller import app_of

STATIC = Path(__file__).with_name("static")

routes = APIRouter(tags=["public"])


class SignIn(BaseModel):
    code: Identifier


class SignedIn(BaseModel):
    user_id: str
    token: str


@routes.get("/", include_in_schema=False)
async def page() -> FileResponse:
    return FileResponse(STATIC / "index.html")


@routes.post("/api/sign-in")
async def sign_in(body: SignIn, request: Request) -> SignedIn:
    """Trades the code of a sign-in link for a token, once."""
    user_id, token = await app_of(request).accounts.redeem_code(body.code)
    return SignedIn(user_id=user_id, token=token)


@routes.get("/healthz")
async def health() -> dict[str, str]:
    """200 once text turns are served."""
    return {"status": "ok"}


@routes.get("/readyz")
async def readiness(request: Request) -> dict[str, str]:
    """200 once the speech models are loaded too; until then, 503 with the reason."""
    switchboard = app_of(request).switchboard
    if not switchboard.ready:
        raise Unavailable(switchboard.problem or "Speech is not ready yet.")
    return {"status": "ok"}
