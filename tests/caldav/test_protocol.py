"""Signing in, finding calendars, syncing, and limits."""

import pytest
from sqlalchemy import event

from tasktalk.services.tasks import edits
from tests.support.api import ORIGIN, client_for
from tests.support.dav import NAMESPACES, Dav, path_of, responses, todo
from tests.support.household import housemate, share


async def test_an_app_password_opens_caldav_alone_until_it_is_signed_out(app, ann, dav):
    async with await client_for(app) as api:
        made = (await api.post("app-passwords", json={"name": "Reminders"})).json()
        dav.auth = ("ann", made["password"])
        assert (await dav.request("PROPFIND", "")).status_code == 207
        as_bearer = {"Authorization": f"Bearer {made['password']}"}
        assert (await api.get("tasks", headers=as_bearer)).status_code == 401
        await api.delete(f"devices/{made['device']['id']}")
    for credentials in (dav.auth, ("ann", ""), ("\0", "x"), None):
        refused = await dav.request("PROPFIND", "", auth=credentials)
        assert (refused.status_code, refused.headers["WWW-Authenticate"][:5]) == (401, "Basic")


async def test_another_user_reaches_nothing_even_by_uid(app, ann):
    [secret] = await ann.has("secret")
    sam = await housemate(app, "Sam")
    async with await Dav.signed_in(sam) as dav:
        own = await sam.read(lambda scope: f"list-{scope.default_list.id}/")
        theirs = f"/dav/ann/{path_of(secret)}"
        for method in ("GET", "PROPFIND", "DELETE"):
            assert (await dav.request(method, ORIGIN + theirs)).status_code == 403
            for path in (path_of(secret), f"{own}{secret.uid}.ics"):
                assert (await dav.request(method, path)).status_code == 404
        hrefs = f"<href>{theirs}</href><href>/dav/sam/{own}{secret.uid}.ics</href>"
        answer = await dav.report(
            own, "c:calendar-multiget", f"<prop><c:calendar-data/></prop>{hrefs}"
        )
        assert answer.text.count("404 Not Found") == 2
        await dav.put(f"{own}x.ics", todo(secret.uid, "SUMMARY:mine"))
        await dav.put(f"{own}y.ics", todo("y", "SUMMARY:step", f"RELATED-TO:{secret.uid}"))
    assert await ann.tasks() == {"secret": secret}
    assert await sam.open_titles() == ["mine", "step"]


async def test_a_client_finds_makes_renames_and_deletes_lists(ann, dav):
    asked = await dav.request("PROPFIND", f"{ORIGIN}/.well-known/caldav", follow_redirects=True)
    assert "<d:href>/dav/ann/</d:href>" in asked.text
    colour = '<a:calendar-color xmlns:a="http://apple.com/ns/ical/">#ff0000</a:calendar-color>'
    setting = f"<set><prop><displayname>Trip</displayname>{colour}</prop></set>"
    body = f"<mkcol {NAMESPACES}>{setting}</mkcol>"
    assert (await dav.request("MKCOL", "4711/", content=body)).status_code == 201
    assert (await dav.request("MKCOL", "4711/", content=body)).status_code == 405
    for name, status in (("Camping &amp; co", "200"), ("To-do", "403")):
        update = f"<set><prop><displayname>{name}</displayname></prop></set>"
        body = f"<propertyupdate {NAMESPACES}>{update}</propertyupdate>"
        assert f" {status} " in (await dav.request("PROPPATCH", "4711/", content=body)).text
    assert await ann.lists() == ["To-do", "Camping & co"]
    listed = responses(await dav.request("PROPFIND", "", headers={"Depth": "1"}))
    assert listed["/dav/ann/4711/"].findtext(".//{*}calendar-color") == "#ff0000"
    assert (await dav.delete("4711/")).status_code == 204
    assert await ann.lists() == ["To-do"]


async def test_a_sync_tells_of_additions_changes_moves_and_deletions(any_app):
    ann, sam = await housemate(any_app, "Ann"), await housemate(any_app, "Sam")
    edit, move, delete, _ = await ann.has("edit", "move", "delete", "same", on="House")
    await share(ann, "House", sam)
    home = f"list-{edit.list_id}/"
    async with await Dav.signed_in(sam) as dav:
        token, told = await dav.sync(home)
        assert len(told) == 4
        await dav.put(f"{home}new.ics", todo("n", "SUMMARY:new", "X-APPLE-SORT-ORDER:900000"))
        await dav.change(path_of(edit), location="Shed")
        to_private = edits.PlacedFields(list="Private")
        await ann.write(lambda scope: edits.edit_task(scope, move.id, to_private))
        await ann.write(lambda scope: edits.delete_task(scope, delete.id))
        await sam.has("elsewhere")
        token, told = await dav.sync(home, token)
        gone = {f"{one.uid}.ics": False for one in (move, delete)}
        assert told == {"new.ics": True, f"{edit.uid}.ics": True} | gone
        assert await dav.sync(home, token) == (token, {})
        stale = await dav.report(home, "sync-collection", f"<sync-token>{token}9</sync-token>")
        assert (stale.status_code, "valid-sync-token" in stale.text) == (403, True)


async def test_a_sync_with_nothing_new_reads_no_task(app, ann, dav, home):
    await ann.has("milk")
    token, statements = (await dav.sync(home))[0], []
    event.listen(app.database.engine, "before_cursor_execute", lambda *of: statements.append(of[2]))
    await dav.sync(home, token)
    await dav.request("PROPFIND", "", headers={"Depth": "1"})
    assert statements and not [one for one in statements if "tasks" in one]


@pytest.mark.parametrize(
    ("test", "titles"),
    [
        ('<c:prop-filter name="COMPLETED"><c:is-not-defined/></c:prop-filter>', "bins rent"),
        ('<c:prop-filter name="summary"><c:text-match>REN</c:text-match></c:prop-filter>', "rent"),
        ('<c:time-range start="20900201T000000Z" end="20900210T000000Z"/>', "bins milk"),
        ('<c:comp-filter name="VALARM"/>', "rent"),
    ],
)
async def test_a_query_filters(ann, dav, home, test, titles):
    await ann.has("bins", due="2090-01-02", repeat="FREQ=WEEKLY")
    await ann.has("milk", done=True)
    await ann.has("rent", due="2090-01-05T09:00")
    inner = f'<c:comp-filter name="VTODO">{test}</c:comp-filter>'
    query = f'<c:filter><c:comp-filter name="VCALENDAR">{inner}</c:comp-filter></c:filter>'
    found = responses(await dav.report(home, "c:calendar-query", query))
    tasks = await ann.tasks()
    assert set(found) == {f"/dav/ann/{path_of(tasks[title])}" for title in titles.split()}


async def test_bad_and_large_bodies_are_refused_and_store_nothing(ann, dav, home):
    entities = '<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>'
    for method, body, status in (
        ("PROPFIND", entities, 400),
        ("PROPFIND", "<a>" * 30 + "</a>" * 30, 413),
        ("PUT", "x" * (2**20 + 1), 413),
        ("PUT", "not a calendar", 403),
        ("PUT", todo("a").replace("VTODO", "VEVENT"), 403),
        ("PUT", todo("a", "DUE:soon"), 403),
        ("PUT", todo("a", "SUMMARY:a\0"), 403),
        ("PUT", todo("a", f"SUMMARY:{'a' * 4001}"), 422),
        ("PUT", todo("a", f"ATTACH:{'a' * 300_000}"), 413),
    ):
        assert (await dav.request(method, f"{home}a.ics", content=body)).status_code == status
    assert await ann.tasks() == {}
