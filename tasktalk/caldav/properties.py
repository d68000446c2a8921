"""The WebDAV properties of the root, a user's home, a calendar and a task."""

from collections.abc import Callable, Iterable, Mapping
from xml.etree.ElementTree import Element

from pydantic import TypeAdapter, ValidationError

from tasktalk.caldav import calendars, todo_writing
from tasktalk.caldav.calendars import Calendar
from tasktalk.caldav.messages import CALDAV, DAV, SERVER, element, entry, href
from tasktalk.caldav.resources import Resource
from tasktalk.errors import Refusal, TooLarge, invalid_fields
from tasktalk.services.tasks import lists
from tasktalk.services.tasks.models import ListName
from tasktalk.services.transaction import feed
from tasktalk.services.transaction.scope import Scope

MAX_ASKED = 200
MAX_KEPT = 20
MAX_KEPT_CHARS = 10_000
CONTENT_TYPE = "text/calendar; charset=utf-8; component=VTODO"
NAME, DATA = DAV + "displayname", CALDAV + "calendar-data"
REPORTS = (CALDAV + "calendar-query", CALDAV + "calendar-multiget", DAV + "sync-collection")
_PRIVILEGES = ("read", "write", "write-content", "write-properties", "bind", "unbind")

Content = str | list[Element]
Properties = Mapping[str, Callable[[], Content]]
"""By tag. Each is worked out only if it is asked for."""


def asked_in(request: Element | None) -> list[str] | None:
    """None for all of them."""
    prop = None if request is None else request.find(DAV + "prop")
    if prop is not None and len(prop) > MAX_ASKED:
        raise TooLarge("error.dav_too_many_properties", limit=MAX_ASKED)
    return None if prop is None else [one.tag for one in prop]


def describe(url: str, has: Properties, asked: list[str] | None) -> Element:
    tags = [tag for tag in has if tag != DATA] if asked is None else asked
    found = [element(tag, has[tag]()) for tag in tags if tag in has]
    return entry(url, {200: found, 404: [element(tag) for tag in tags if tag not in has]})


def of_root(scope: Scope) -> Properties:
    home = [element(DAV + "href", href(scope.user.id))]
    return {
        DAV + "resourcetype": lambda: _tags([DAV + "collection"]),
        DAV + "current-user-principal": lambda: home,
        DAV + "owner": lambda: home,
        DAV + "principal-URL": lambda: home,
        CALDAV + "calendar-home-set": lambda: home,
        DAV + "current-user-privilege-set": lambda: [
            element(DAV + "privilege", _tags([DAV + name])) for name in _PRIVILEGES
        ],
    }


def of_home(scope: Scope) -> Properties:
    """It is the user's principal too."""
    return {
        **of_root(scope),
        DAV + "resourcetype": lambda: _tags([DAV + "collection", DAV + "principal"]),
        NAME: lambda: scope.user.called,
        CALDAV + "calendar-user-address-set": of_root(scope)[DAV + "owner"],
    }


def of_calendar(scope: Scope, calendar: Calendar) -> Properties:
    return {
        **{tag: text.__str__ for tag, text in calendar.kept.properties.items()},
        **of_root(scope),
        DAV + "resourcetype": lambda: _tags([DAV + "collection", CALDAV + "calendar"]),
        NAME: lambda: calendar.row.name,
        DAV + "sync-token": lambda: calendars.sync_token(scope, calendar),
        SERVER + "getctag": lambda: calendars.sync_token(scope, calendar),
        CALDAV + "supported-calendar-component-set": lambda: [
            element(CALDAV + "comp", name="VTODO")
        ],
        DAV + "supported-report-set": lambda: [
            element(DAV + "supported-report", [element(DAV + "report", _tags([tag]))])
            for tag in REPORTS
        ],
    }


def of_task(resource: Resource) -> Properties:
    return {
        DAV + "resourcetype": list,
        DAV + "getetag": lambda: resource.etag,
        DAV + "getcontenttype": lambda: CONTENT_TYPE,
        DATA: lambda: todo_writing.text_of(resource),
    }


def list_name(text: str | None) -> str:
    try:
        return TypeAdapter[str](ListName).validate_python(text or "")
    except ValidationError as error:
        raise invalid_fields({**one, "loc": ["displayname"]} for one in error.errors()) from None


def change(scope: Scope, calendar: Calendar, update: Element) -> dict[int, list[Element]]:
    """Renames the list, and keeps plain text such as a colour. Gives the tags by their status."""
    outcomes: dict[int, list[Element]] = {200: [], 403: []}
    kept = dict(calendar.kept.properties)
    computed = of_calendar(scope, calendar).keys() - kept.keys()
    for instruction in update:
        for one in instruction.findall(f"{DAV}prop/*")[:MAX_ASKED]:
            text = None if instruction.tag == DAV + "remove" else one.text or ""
            if one.tag == NAME:
                is_done = _rename(scope, calendar, text)
            else:
                is_done = one.tag not in computed and not len(one) and _keep(kept, one.tag, text)
            outcomes[200 if is_done else 403].append(element(one.tag))
    calendar.kept.properties = kept
    scope.session.add(calendar.kept)
    feed.list_changed(scope.session, calendar.row.id)
    return outcomes


def _rename(scope: Scope, calendar: Calendar, text: str | None) -> bool:
    try:
        if (name := list_name(text)) != calendar.row.name:
            lists.rename(scope, calendar.row, name)
    except Refusal:
        return False
    return True


def _keep(kept: dict[str, str], tag: str, text: str | None) -> bool:
    if text is None:
        kept.pop(tag, None)
    elif len(kept.keys() | {tag}) <= MAX_KEPT and len(tag + text) <= MAX_KEPT_CHARS:
        kept[tag] = text
    return kept.get(tag) == text


def _tags(tags: Iterable[str]) -> list[Element]:
    return [element(tag) for tag in tags]
