"""The REPORTs on a calendar: tasks by filter, by name, and by what has changed."""

from collections.abc import Iterable
from contextlib import suppress
from xml.etree.ElementTree import Element

from tasktalk.caldav import calendars, properties, resources
from tasktalk.caldav.calendars import Calendar
from tasktalk.caldav.filters import Filter
from tasktalk.caldav.messages import (
    CALDAV,
    DAV,
    Failed,
    Request,
    Response,
    element,
    missing,
    multistatus,
    split_path,
)
from tasktalk.caldav.resources import Resource
from tasktalk.services.tasks import search
from tasktalk.services.transaction.scope import Scope


def report(scope: Scope, request: Request) -> Response:
    body = request.xml
    if body is None or body.tag not in _REPORTS or not request.path[1:]:
        raise Failed(403, "error.dav_unknown_report", DAV + "supported-report")
    return multistatus(_REPORTS[body.tag](scope, calendars.get(scope, request.path[1]), body))


def described(calendar: Calendar, found: Iterable[Resource], body: Element | None) -> list[Element]:
    asked = properties.asked_in(body)
    return [
        properties.describe(calendar.url(one.name), properties.of_task(one), asked) for one in found
    ]


def _query(scope: Scope, calendar: Calendar, body: Element) -> list[Element]:
    wanted = Filter(body)
    return described(
        calendar, filter(wanted.takes, resources.on_list(scope, calendar.row.id)), body
    )


def _multiget(scope: Scope, calendar: Calendar, body: Element) -> list[Element]:
    names = {one.text or "": _name_in(calendar, one.text or "") for one in body.iter(DAV + "href")}
    everywhere = resources.named(scope, {name for name in names.values() if name})
    found = {one.name: one for one in everywhere if one.row.list_id == calendar.row.id}
    absent = [missing(url) for url, name in names.items() if name not in found]
    return described(calendar, found.values(), body) + absent


def _name_in(calendar: Calendar, url: str) -> str | None:
    with suppress(Failed):
        path = split_path(url)
        if path[2:] and path[:2] == [calendar.kept.user_id, calendar.name]:
            return path[2]
    return None


def _sync(scope: Scope, calendar: Calendar, body: Element) -> list[Element]:
    # The token is read first, so that a write meanwhile is told twice and never missed.
    new_token, list_id = calendars.sync_token(scope, calendar), calendar.row.id
    if token := (body.findtext(DAV + "sync-token") or "").strip():
        ids = calendars.changed_since(scope, calendar, token)
        changed = resources.find(scope, search.has_id_in(ids)) if ids else []
    else:
        changed = resources.on_list(scope, list_id)
    here = [one for one in changed if one.row.list_id == list_id and not one.row.deleted]
    gone = {one.name for one in changed} - {one.name for one in here}
    gone -= {one.name for one in resources.named(scope, gone) if one.row.list_id == list_id}
    limit = (body.findtext(f"{DAV}limit/{DAV}nresults") or "").strip()
    if limit.isdecimal() and len(here) + len(gone) > float(limit):
        raise Failed(507, "error.dav_too_many_changes", DAV + "number-of-matches-within-limits")
    absent = [missing(calendar.url(name)) for name in sorted(gone)]
    return [*described(calendar, here, body), *absent, element(DAV + "sync-token", new_token)]


_REPORTS = {
    CALDAV + "calendar-query": _query,
    CALDAV + "calendar-multiget": _multiget,
    DAV + "sync-collection": _sync,
}
