"""Imports a file, and exports all of a user's tasks."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated
from zoneinfo import ZoneInfo

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import Field

from tasktalk import clock
from tasktalk.protocol import Json
from tasktalk.transfer import exporting, importing, preparing
from tasktalk.transfer.records import AmbiguousDates
from tasktalk.transfer.report import Report
from tasktalk.transfer.writers import WRITERS, Format
from tasktalk.web.caller import Caller, Write
from tasktalk.web.refusals import language_asked, read_large_body

routes = APIRouter(tags=["import and export"])

_FILE = {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
# One file at a time: each takes much memory, and turns need the other threads.
_reader = ThreadPoolExecutor(1, thread_name_prefix="import")


class Import(Write, preparing.Options):
    dry_run: bool = Field(False, description="Report, and store nothing")


class _ImportOf(Import):
    digest: str
    """So that a `request_id` can't be used again for another file."""


@routes.post("/import", response_model=Report, openapi_extra={"requestBody": {"content": _FILE}})
async def import_a_file(
    request: Request, asked: Annotated[Import, Query()], caller: Caller
) -> Json | Response:
    """The body is the file itself. All of it is added or none, and one undo takes it back."""
    data = await read_large_body(request, preparing.MAX_FILE_BYTES, preparing.TOO_LARGE)
    zone = ZoneInfo(asked.timezone) if asked.timezone else await caller.read(lambda s: s.zone)
    try:
        prepared = await asyncio.get_running_loop().run_in_executor(
            _reader, preparing.prepare, data, asked, clock.moment(zone)
        )
    except AmbiguousDates as refusal:
        return JSONResponse(
            {"detail": refusal.worded(language_asked(request)), "needs": "date_order"},
            refusal.status,
        )
    if asked.dry_run:
        return (await caller.read(lambda scope: importing.apply(scope, prepared))).model_dump()
    unsent = set() if asked.sent_at else {"sent_at"}  # a retry must match what 0.1 remembered
    whole = _ImportOf(**asked.model_dump(exclude=unsent), digest=prepared.digest)
    return await caller.write(whole, lambda scope: importing.apply(scope, prepared))


@routes.get("/export", response_class=Response)
async def export_tasks(
    caller: Caller, to: Annotated[Format, Query(alias="format")] = "json"
) -> Response:
    """Every task that the user can see, as a file."""
    async with caller.app.exporting:
        data = await caller.read(lambda scope: exporting.export(scope, to))
    headers = {"Content-Disposition": f'attachment; filename="{WRITERS[to].filename}"'}
    return Response(data, media_type=WRITERS[to].media_type, headers=headers)
