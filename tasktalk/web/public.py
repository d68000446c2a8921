"""The routes that need no token: the page, signing in, joining, and health."""

from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from tasktalk.errors import Unavailable
from tasktalk.services.accounts.models import Name, SignedIn
from tasktalk.services.tasks.models import Identifier, Member
from tasktalk.web.caller import app_of
from tasktalk.web.device_names import device_name

STATIC = Path(__file__).with_name("static")

routes = APIRouter(tags=["public"])


class Coded(BaseModel):
    code: Identifier


class SignIn(Coded):
    device_name: Name | None = Field(None, description="Left out: named after the browser")
    request_id: Identifier | None = Field(
        None, description="Random and secret. A repeat with it is signed in as the same device."
    )

    def device(self, request: Request) -> str:
        return self.device_name or device_name(request.headers.get("user-agent", ""))


class Joining(SignIn):
    name: Name


class SignOut(BaseModel):
    device_id: Identifier


class Invitation(BaseModel):
    invited_by: str | None


@routes.get("/", include_in_schema=False)
async def page() -> FileResponse:
    return FileResponse(STATIC / "index.html")


@routes.post("/api/sign-in")
async def sign_in(body: SignIn, request: Request) -> SignedIn:
    """Trades the code of a sign-in link for a token, once."""
    return await app_of(request).accounts.redeem_code(
        body.code, body.device(request), body.request_id
    )


@routes.post("/api/sign-in-link")
async def read_sign_in_link(body: Coded, request: Request) -> Member:
    """Says whom a link would sign in, without using it."""
    user = await app_of(request).accounts.user_of_code(body.code)
    return Member(id=user.id, name=user.called)


@routes.post("/api/sign-out")
async def sign_out(body: SignOut, request: Request) -> dict[str, str]:
    """Ends a device's sign-in. Its id is known only to its user, and allows nothing else."""
    await app_of(request).accounts.end_device(body.device_id)
    return {"status": "ok"}


@routes.post("/api/invitation")
async def read_invitation(body: Coded, request: Request) -> Invitation:
    """Checks an invitation without using it. It is a POST to keep the code out of the URL."""
    return Invitation(invited_by=await app_of(request).accounts.inviter(body.code))


@routes.post("/api/join", status_code=201)
async def join(body: Joining, request: Request) -> SignedIn:
    """Trades the code of an invitation for a place in the household and a token, once."""
    return await app_of(request).accounts.join(
        body.code, body.name, body.device(request), body.request_id
    )


@routes.get("/healthz")
async def health() -> dict[str, str]:
    """200 once text turns are served."""
    return {"status": "ok"}


@routes.get("/readyz")
async def readiness(request: Request) -> dict[str, str]:
    """200 once the speech models are loaded too; until then, 503 with the reason."""
    calls = app_of(request).calls
    if not calls.ready:
        raise Unavailable(calls.problem or "Speech is not ready yet.")
    return {"status": "ok"}
