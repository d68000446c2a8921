"""Requests and responses, and the XML in them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from http import HTTPStatus
from urllib.parse import quote, unquote, urlsplit
from xml.etree.ElementTree import Element, ParseError, register_namespace, tostring

from defusedxml.ElementTree import fromstring
from icalendar import Component
from pydantic import BaseModel

from tasktalk.errors import Refusal, TooLarge
from tasktalk.services.tasks.models import storable

ROOT = "dav"
MAX_NAME_CHARS = 300
MAX_ELEMENTS = 50_000
MAX_DEPTH = 20
DAV, CALDAV, SERVER = "{DAV:}", "{urn:ietf:params:xml:ns:caldav}", "{http://calendarserver.org/ns/}"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")

for _prefix, _namespace in (("d", DAV), ("cal", CALDAV), ("cs", SERVER)):
    register_namespace(_prefix, _namespace.strip("{}"))


@dataclass(frozen=True)
class Request:
    method: str
    path: list[str]
    """Below the root: a user's id, a calendar's name and a task's name, or fewer."""
    headers: Mapping[str, str]
    xml: Element | None = None
    calendar: Component | None = None


class Response(BaseModel):
    status: int
    headers: dict[str, str] = {}
    body: str = ""


class Failed(Refusal):
    """A refusal with its own status, and perhaps the tag of the precondition that failed."""

    def __init__(self, status: int, key: str, tag: str | None = None, **values: object) -> None:
        super().__init__(key, **values)
        self.status, self.tag = status, tag


def split_path(url: str) -> list[str]:
    """Splits before it decodes, so that a name may hold a slash or a percent sign."""
    try:
        parts = [storable(unquote(one)) for one in urlsplit(url.strip()).path.split("/") if one]
    except ValueError:
        raise Failed(404, "error.dav_not_found") from None
    if parts[:1] not in ([], [ROOT]) or parts[4:] or any(p[MAX_NAME_CHARS:] for p in parts):
        raise Failed(404, "error.dav_not_found")
    return parts[1:]


def href(*path: str) -> str:
    """A resource's URL path. A collection's ends with a slash."""
    joined = "/".join(quote(part, safe="@") for part in (ROOT, *path))
    return f"/{joined}" if path[2:] else f"/{joined}/"


def parse_xml(body: bytes) -> Element | None:
    if not body.strip():
        return None
    if body.count(b"<") > 2 * MAX_ELEMENTS:
        raise TooLarge("error.dav_xml_too_large", limit=MAX_ELEMENTS, depth=MAX_DEPTH)
    try:
        root: Element = fromstring(body.strip(), forbid_dtd=True)
    except (ParseError, ValueError, LookupError):
        raise Refusal("error.dav_bad_xml") from None
    level = [root]
    for _ in range(MAX_DEPTH):
        level = [child for one in level for child in one]
    if level or sum(1 for _ in root.iter()) > MAX_ELEMENTS:
        raise TooLarge("error.dav_xml_too_large", limit=MAX_ELEMENTS, depth=MAX_DEPTH)
    return root


def element(tag: str, content: str | Iterable[Element] = (), **attributes: str) -> Element:
    made = Element(tag, attributes)
    if isinstance(content, str):
        made.text = _NOT_IN_XML.sub("", content)
    else:
        made.extend(content)
    return made


def entry(url: str, by_status: Mapping[int, list[Element]]) -> Element:
    """What a multistatus says of one resource's properties."""
    groups = {status: found for status, found in by_status.items() if found} or {200: []}
    stats = (
        element(DAV + "propstat", [element(DAV + "prop", found), _status(status)])
        for status, found in groups.items()
    )
    return element(DAV + "response", [element(DAV + "href", url), *stats])


def missing(url: str) -> Element:
    return element(DAV + "response", [element(DAV + "href", url), _status(404)])


def multistatus(children: Iterable[Element]) -> Response:
    return xml_response(207, element(DAV + "multistatus", children))


def xml_response(status: int, root: Element) -> Response:
    body = f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, "unicode")}'
    headers = {"Content-Type": "application/xml; charset=utf-8"}
    return Response(status=status, headers=headers, body=body)


def _status(code: int) -> Element:
    return element(DAV + "status", f"HTTP/1.1 {code} {HTTPStatus(code).phrase}")
