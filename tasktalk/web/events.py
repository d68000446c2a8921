"""The user's feed, as server-sent events."""

import json
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Header, Query
from sse_starlette import EventSourceResponse

from tasktalk.errors import Refusal, TooFast, Unavailable
from tasktalk.protocol import Json
from tasktalk.router.announcer import Announcer
from tasktalk.services.tasks import lists, presenting, search
from tasktalk.services.transaction import feed
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import EventRow
from tasktalk.web.caller import Caller

MAX_STREAMS_PER_USER = 32
MAX_EVENTS_TO_CATCH_UP = 1_000
RECHECK_TOKEN_SECS = 5
RETRY_SECS = 1
SEND_TIMEOUT_SECS = 30

routes = APIRouter(tags=["events"])

Told = tuple[str, Json]


@routes.get("/events", response_class=EventSourceResponse)
async def events(
    caller: Caller,
    cursor: Annotated[int | None, Query(ge=0, lt=2**63)] = None,
    last_event_id: Annotated[int | None, Header(ge=0, lt=2**63)] = None,
) -> EventSourceResponse:
    """What has happened since `cursor`, and then whatever happens. With none, `reset` is first."""
    if caller.app.feed_watcher.count(caller.user_id) >= MAX_STREAMS_PER_USER:
        raise TooFast("error.too_many_pages", RECHECK_TOKEN_SECS, limit=MAX_STREAMS_PER_USER)
    start = cursor if last_event_id is None else last_event_id
    return EventSourceResponse(_stream(caller, start), send_timeout=SEND_TIMEOUT_SECS)


async def _stream(caller: Caller, cursor: int | None) -> AsyncIterator[dict[str, str]]:
    """It waits out an outage. A refusal ends it: the client learns the cause when it is back."""
    with caller.app.feed_watcher.follow(caller.user_id) as waiter, suppress(Refusal):
        is_behind = True
        while True:
            wait_secs = RETRY_SECS
            with suppress(Unavailable):
                await caller.app.accounts.authenticate(caller.user_id, caller.token)
                if is_behind:
                    cursor, told = await caller.read(partial(_since, caller.app.announcer, cursor))
                    for name, data in told:
                        text = json.dumps(data | {"cursor": cursor}, ensure_ascii=False)
                        yield {"event": name, "id": str(cursor), "data": text}
                    if any(name == "news" for name, _ in told):
                        await caller.app.announcer.mark_told(caller.user_id, cursor)
                is_behind, wait_secs = False, RECHECK_TOKEN_SECS
            is_behind |= await waiter.sleep(wait_secs)


def _since(announcer: Announcer, cursor: int | None, scope: Scope) -> tuple[int, list[Told]]:
    latest = feed.latest(scope.session, scope.user.id)
    news = [("news", one.model_dump()) for one in announcer.between(scope, cursor, latest, "text")]
    return latest, [*_missed(scope, cursor, latest), *news]


def _missed(scope: Scope, cursor: int | None, latest: int) -> list[Told]:
    if cursor is None or not 0 <= latest - cursor <= MAX_EVENTS_TO_CATCH_UP:
        return [("reset", {})]
    missed = feed.read(scope.session, scope.user.id, cursor, latest - cursor)
    if len(missed) < latest - cursor:  # they are no longer kept
        return [("reset", {})]
    others = [(event.kind, event.data) for event in missed if event.kind == "account"]
    return [*_changes(scope, missed), *others]


def _changes(scope: Scope, missed: list[EventRow]) -> list[Told]:
    """Tasks as they are now, so that nothing shows that the user has since lost sight of."""
    changes = [event.data for event in missed if event.kind == "changed"]
    task_ids = {key for change in changes for key in change["task_ids"]}
    if len(task_ids) > feed.MAX_NAMED_TASKS or any(event.kind == "reset" for event in missed):
        return [("reset", {})]
    if not changes:
        return []
    tasks = presenting.views(scope, search.by_ids(scope, sorted(task_ids)))
    lists_changed = any(change["lists"] for change in changes)
    now = {
        "tasks": [task.model_dump() for task in tasks],
        "gone": sorted(task_ids - {task.id for task in tasks}),
        "lists": [one.model_dump() for one in lists.details(scope)] if lists_changed else None,
    }
    return [("changed", now)]
