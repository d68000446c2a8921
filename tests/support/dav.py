"""A bare CalDAV client of an App in this process."""

from xml.etree import ElementTree

import httpx
from icalendar import Calendar

from tasktalk.web.server import create_api
from tests.support.api import ORIGIN

NAMESPACES = 'xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"'


def todo(uid, *lines, more=()):
    inner = ["BEGIN:VTODO", f"UID:{uid}", *lines, "END:VTODO", *more]
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *inner, "END:VCALENDAR", ""])


def edited(text, **changes):
    """As a client that keeps what it doesn't know would send it. None removes a property."""
    calendar = Calendar.from_ical(text)
    entry = calendar.walk("VTODO")[0]
    for name, value in changes.items():
        entry.pop(name := name.replace("_", "-"), None)
        if value is not None:
            entry.add(name, value)
    return calendar.to_ical().decode()


def responses(answer):
    """By href."""
    assert answer.status_code == 207, answer.text
    found = ElementTree.fromstring(answer.content).findall("{DAV:}response")
    return {one.findtext("{DAV:}href"): one for one in found}


class Dav(httpx.AsyncClient):
    """Its paths are relative to the user's home."""

    @classmethod
    async def signed_in(cls, person, agent="an app"):
        app = person.app
        app.test_api = getattr(app, "test_api", None) or create_api(app)
        return cls(
            transport=httpx.ASGITransport(app.test_api),
            base_url=f"{ORIGIN}/dav/{person.id}/",
            auth=(person.id, await app.accounts.issue_token(person.id)),
            headers={"User-Agent": agent},
        )

    async def put(self, path, text, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        return await self.request("PUT", path, content=text.encode(), headers=headers)

    async def change(self, path, **changes):
        read = await self.get(path)
        answer = await self.put(path, edited(read.text, **changes), if_match=read.headers["ETag"])
        assert answer.status_code == 204, answer.text
        return answer

    async def entry(self, path):
        return Calendar.from_ical((await self.get(path)).raise_for_status().text).walk("VTODO")[0]

    async def report(self, path, tag, inner):
        return await self.request("REPORT", path, content=f"<{tag} {NAMESPACES}>{inner}</{tag}>")

    async def sync(self, path, token=""):
        """Gives the new token, and by each name whether it is there."""
        inner = f"<sync-token>{token}</sync-token><prop><getetag/></prop>"
        answer = await self.report(path, "sync-collection", inner)
        told = {
            url.rpartition("/")[2]: one.find("{DAV:}status") is None
            for url, one in responses(answer).items()
        }
        return ElementTree.fromstring(answer.content).findtext("{DAV:}sync-token"), told


def path_of(task):
    return f"list-{task.list_id}/{task.uid}.ics"
