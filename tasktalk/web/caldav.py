"""Serves CalDAV: signs a task app in, reads its request, and runs it in a transaction."""

import asyncio
from base64 import b64decode
from contextlib import suppress

from fastapi import APIRouter, Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse

from tasktalk.caldav import messages, methods, todo_reading
from tasktalk.caldav.messages import DAV, Failed, element
from tasktalk.errors import Forbidden, Invalid, Refusal, TooFast, Unauthenticated
from tasktalk.services.transaction.direct import Direct
from tasktalk.services.transaction.idempotency import Receipt
from tasktalk.web.caller import app_of
from tasktalk.web.refusals import MAX_BODY_BYTES, language_asked, read_large_body

METHODS = ["OPTIONS", *methods.READS, *methods.WRITES]
ABILITIES = {"DAV": "1, 3, calendar-access, extended-mkcol", "Allow": ", ".join(METHODS)}

routes = APIRouter(include_in_schema=False)


@routes.api_route("/.well-known/caldav", methods=METHODS)
@routes.api_route("/.well-known/caldav/", methods=METHODS)
async def well_known() -> Response:
    return RedirectResponse(messages.href(), 301)


@routes.api_route("/", methods=["PROPFIND"])
@routes.api_route(f"/{messages.ROOT}", methods=METHODS)
@routes.api_route(f"/{messages.ROOT}/{{path:path}}", methods=METHODS)
async def serve(request: Request) -> Response:
    if request.method == "OPTIONS":
        return Response(headers=ABILITIES)
    try:
        answer = await _answer(request, await _signed_in(request))
    except Refusal as refusal:
        return _refused(request, refusal)
    return Response(answer.body or None, answer.status, ABILITIES | answer.headers)


async def _signed_in(request: Request) -> str:
    scheme, _, encoded = request.headers.get("authorization", "").partition(" ")
    with suppress(ValueError, Forbidden, Invalid, Unauthenticated):
        user_id, _, password = b64decode(encoded).decode().rpartition(":")
        if scheme.lower() == "basic":
            await app_of(request).accounts.check_password(user_id, password.strip())
            return user_id
    raise Unauthenticated("error.dav_sign_in")


async def _answer(request: Request, user_id: str) -> messages.Response:
    path = messages.split_path(request.scope["raw_path"].decode(errors="replace"))
    if path and path[0] != user_id:
        raise Forbidden("error.token_wrong_user")
    body = await read_large_body(request, MAX_BODY_BYTES, "error.body_too_large")
    method, app = request.method, app_of(request)

    def read() -> messages.Request:
        if method == "PUT":
            return messages.Request(method, path, request.headers, None, todo_reading.parse(body))
        return messages.Request(method, path, request.headers, messages.parse_xml(body))

    asked, direct = await asyncio.to_thread(read), Direct(app.settings, app.database, user_id)
    if method in methods.READS:
        return await direct.read(lambda scope: methods.READS[method](scope, asked))
    written = direct.write(Receipt(None, None), lambda scope: methods.WRITES[method](scope, asked))
    return messages.Response(**await written)


def _refused(request: Request, refusal: Refusal) -> Response:
    words, headers = refusal.worded(language_asked(request)), dict(ABILITIES)
    if isinstance(refusal, Unauthenticated):
        headers["WWW-Authenticate"] = 'Basic realm="TaskTalk", charset="UTF-8"'
    if isinstance(refusal, TooFast):
        headers["Retry-After"] = str(refusal.retry_after_secs)
    if not (isinstance(refusal, Failed) and refusal.tag):
        return PlainTextResponse(words, refusal.status, headers)
    parts = [element(refusal.tag), element(DAV + "responsedescription", words)]
    answer = messages.xml_response(refusal.status, element(DAV + "error", parts))
    return Response(answer.body, answer.status, headers | answer.headers)
