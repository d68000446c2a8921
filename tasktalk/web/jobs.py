"""The state of work that goes on after a turn."""

from datetime import UTC, datetime
from typing import cast

from fastapi import APIRouter
from pydantic import BaseModel, Field

from tasktalk.errors import NotFound
from tasktalk.protocol import Json
from tasktalk.services.agents import queries
from tasktalk.services.jobs import lookup, queue
from tasktalk.services.transaction.scope import Scope
from tasktalk.web.caller import Caller

KINDS_SHOWN = (queries.KIND, "plan")

routes = APIRouter(tags=["jobs"])


class Job(BaseModel):
    token: str
    kind: str
    state: queue.State
    agent: str | None
    answer: str | None = Field(description="An agent's, as plain text")
    result: Json | None = Field(description="All that a completed job gave")
    cause: str | None = Field(description="Why it failed or expired")
    created_at: datetime


@routes.get("/jobs/{token}")
async def read_job(token: str, caller: Caller) -> Job:
    def read(scope: Scope) -> Job:
        job = lookup.get(scope, token)
        if job.kind not in KINDS_SHOWN:
            raise NotFound("error.no_such_job")
        return Job(
            token=job.token,
            kind=job.kind,
            state=cast(queue.State, job.state),
            agent=job.payload.get("agent"),
            answer=job.result.get("answer"),
            result=job.result if job.state == "completed" else None,
            cause=job.result.get("cause"),
            created_at=datetime.fromtimestamp(job.created_at, UTC),
        )

    return await caller.read(read)
