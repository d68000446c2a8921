"""Reads the agenda and the history."""

from datetime import date, datetime, time, timedelta
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from tasktalk.services.dates import Period
from tasktalk.services.tasks import agenda, history
from tasktalk.services.tasks.models import Identifier, RowId, SentAt, ZoneName
from tasktalk.services.transaction.scope import Scope
from tasktalk.web.caller import Caller

routes = APIRouter(tags=["tasks"])

Day = Annotated[date, Field(ge=date(1900, 1, 1), le=date(2999, 12, 31))]


class Days(BaseModel):
    first: Day | None = Field(None, alias="from")
    last: Day | None = Field(None, alias="to")
    timezone: ZoneName | None = Field(None, description="Of the days. Left out: the user's.")


class AgendaQuery(Days):
    sent_at: SentAt | None = Field(None, description="What today and overdue count from")
    cursor: str = Field("", pattern=agenda.CURSOR)


class HistoryQuery(Days):
    by: Identifier | None = None
    task_id: RowId | None = None
    list_id: RowId | None = None
    cursor: str = Field("", pattern=history.CURSOR)


@routes.get("/agenda")
async def read_agenda(caller: Caller, asked: Annotated[AgendaQuery, Query()]) -> agenda.Page:
    """Every occurrence from one day to another, both included. Left out, they are today."""

    def read(scope: Scope) -> agenda.Page:
        scope = Scope(scope.session, scope.user.id, timezone=asked.timezone, now=asked.sent_at)
        first = asked.first or scope.now.date()
        return agenda.page(scope, _period(scope, first, asked.last or first), asked.cursor)

    return await caller.read(read)


@routes.get("/history")
async def read_history(caller: Caller, asked: Annotated[HistoryQuery, Query()]) -> history.Page:
    """Who completed or skipped what on the user's lists, the newest first."""

    def read(scope: Scope) -> history.Page:
        scope = Scope(scope.session, scope.user.id, timezone=asked.timezone)
        days = _period(scope, asked.first, asked.last)
        task_ids = None if asked.task_id is None else (asked.task_id,)
        list_ids = None if asked.list_id is None else (asked.list_id,)
        where = history.Filter(days.start, days.end, asked.by, list_ids, task_ids)
        return history.page(scope, where, asked.cursor)

    return await caller.read(read)


def _period(scope: Scope, first: date | None, last: date | None) -> Period:
    start = datetime.combine(first, time(), scope.zone) if first else None
    end = datetime.combine(last + timedelta(days=1), time(), scope.zone) if last else None
    return Period(start, end, zone=scope.zone)
