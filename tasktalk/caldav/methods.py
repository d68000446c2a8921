"""Answers each WebDAV method, in one transaction."""

from collections.abc import Callable

from tasktalk.caldav import calendars, properties, putting, reports, resources, todo_writing
from tasktalk.caldav.messages import (
    CALDAV,
    DAV,
    Failed,
    Request,
    Response,
    element,
    entry,
    href,
    multistatus,
    split_path,
)
from tasktalk.caldav.resources import Resource
from tasktalk.services.tasks import lists
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import TaskFields
from tasktalk.services.transaction.scope import Scope

Handler = Callable[[Scope, Request], Response]


def _propfind(scope: Scope, request: Request) -> Response:
    """Any depth but 0 counts as 1."""
    path, asked = request.path, properties.asked_in(request.xml)
    is_deep = request.headers.get("depth", "").strip() != "0"
    if not path:
        return multistatus([properties.describe(href(), properties.of_root(scope), asked)])
    if not path[1:]:
        found = [(href(scope.user.id), properties.of_home(scope))]
        inside = calendars.every(scope) if is_deep else []
        found += [(one.url(), properties.of_calendar(scope, one)) for one in inside]
        return multistatus(properties.describe(url, has, asked) for url, has in found)
    calendar = calendars.get(scope, path[1])
    if path[2:]:
        return multistatus(reports.described(calendar, [_task(scope, request)], request.xml))
    own = properties.describe(calendar.url(), properties.of_calendar(scope, calendar), asked)
    tasks = resources.on_list(scope, calendar.row.id) if is_deep else []
    return multistatus([own, *reports.described(calendar, tasks, request.xml)])


def _get(scope: Scope, request: Request) -> Response:
    if not request.path[2:]:
        raise Failed(405, "error.dav_is_for_apps")
    task = _task(scope, request)
    if request.headers.get("if-none-match") == task.etag:
        return Response(status=304, headers={"ETag": task.etag})
    headers = {"ETag": task.etag, "Content-Type": properties.CONTENT_TYPE}
    return Response(status=200, headers=headers, body=todo_writing.text_of(task))


def _put(scope: Scope, request: Request) -> Response:
    if not request.path[2:]:
        raise Failed(405, "error.dav_wrong_place")
    return putting.put(scope, request, calendars.get(scope, request.path[1], 409).row)


def _delete(scope: Scope, request: Request) -> Response:
    if not request.path[1:]:
        raise Failed(403, "error.dav_wrong_place")
    home = calendars.get(scope, request.path[1]).row
    if not request.path[2:]:
        lists.delete(scope, home)
    elif task := resources.at(scope, home.id, request.path[2]):
        putting.check_conditions(request, task)
        task_writes.delete(scope, task.row)
    elif not resources.named(scope, request.path[2:]):  # else this is the second half of a move
        raise Failed(404, "error.no_such_task")
    return Response(status=204)


def _move(scope: Scope, request: Request) -> Response:
    """A task, to another list, under the same name."""
    target = split_path(request.headers.get("destination", ""))
    if not request.path[2:] or (target[:1], target[2:]) != (request.path[:1], request.path[2:]):
        raise Failed(403, "error.dav_wrong_place")
    task, home = _task(scope, request), calendars.get(scope, target[1], 409).row
    putting.check_conditions(request, task)
    if resources.at(scope, home.id, target[2]):
        raise Failed(412, "error.dav_exists")
    task_writes.check_others_room(scope, [home.id])
    task_writes.update(scope, task.row, TaskFields(), home)
    return Response(status=201)


def _make_calendar(scope: Scope, request: Request) -> Response:
    """By MKCALENDAR, or by the extended MKCOL of RFC 5689."""
    if len(request.path) != 2:
        raise Failed(403, "error.dav_wrong_place", CALDAV + "calendar-collection-location-ok")
    body = element(DAV + "mkcol") if request.xml is None else request.xml
    kinds = {one.get("name", "").upper() for one in body.iter(CALDAV + "comp")}
    if kinds and "VTODO" not in kinds:
        raise Failed(403, "error.dav_only_todos", CALDAV + "supported-calendar-component")
    name = properties.list_name(body.findtext(f".//{properties.NAME}") or request.path[1])
    properties.change(scope, calendars.create(scope, request.path[1], name), body)
    return Response(status=201)


def _proppatch(scope: Scope, request: Request) -> Response:
    """Always 207, since Apple's apps give up on any other status."""
    update = element(DAV + "propertyupdate") if request.xml is None else request.xml
    if len(request.path) == 2:
        outcomes = properties.change(scope, calendars.get(scope, request.path[1]), update)
    else:
        outcomes = {403: [element(one.tag) for one in update.iterfind(f"*/{DAV}prop/*")]}
    return multistatus([entry(href(*request.path), outcomes)])


def _task(scope: Scope, request: Request) -> Resource:
    home = calendars.get(scope, request.path[1]).row
    if task := resources.at(scope, home.id, request.path[2]):
        return task
    raise Failed(404, "error.no_such_task")


READS: dict[str, Handler] = {
    "PROPFIND": _propfind,
    "REPORT": reports.report,
    "GET": _get,
    "HEAD": _get,
}
WRITES: dict[str, Handler] = {
    "PUT": _put,
    "DELETE": _delete,
    "MOVE": _move,
    "MKCALENDAR": _make_calendar,
    "MKCOL": _make_calendar,
    "PROPPATCH": _proppatch,
}
