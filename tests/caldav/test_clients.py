"""Two real clients, against the real server."""

import subprocess
import sys
from datetime import UTC, date, datetime
from pathlib import Path

import caldav
import pytest
from caldav.lib.error import AuthorizationError, DAVError
from icalendar import Calendar

from tests.support.dav import edited, todo
from tests.web.browser.visitor import Member

CONFIG = """
[general]
status_path = "{folder}/status"
[pair tasks]
a = "here"
b = "there"
collections = ["from b"]
{resolution}
[storage here]
type = "filesystem"
path = "{folder}/lists"
fileext = ".ics"
[storage there]
type = "caldav"
url = "{url}"
username = "{user}"
password = "{password}"
"""


class Owner(Member):
    def __init__(self, server):
        super().__init__(server)
        self.password = self.api("POST", "app-passwords", name="An app")["password"]
        self.trip = self.api("POST", "lists", name="Trip")["id"]
        for title in ("edit here", "edit there", "move here", "move there", "clash"):
            self.api("POST", "tasks", title=title, labels=["kept"])
        for title in ("delete here", "delete there"):
            self.api("POST", "tasks", title=title)
        for title in ("tick here", "tick there"):
            self.api("POST", "tasks", title=title, due="2090-01-02", repeat="FREQ=WEEKLY")
        self.before = self.tasks()

    def tasks(self):
        found = self.api("GET", "tasks?status=all")["tasks"]
        assert len({task["title"] for task in found}) == len(found)
        return {task["title"]: task for task in found}

    def edit(self, old_title, **fields):
        self.api("PATCH", f"tasks/{self.before[old_title]['id']}", **fields)

    def changes_things(self):
        self.api("POST", "tasks", title="added there")
        self.edit("edit there", title="edited there")
        self.edit("move there", list_id=self.trip)
        self.edit("tick there", done=True)
        self.api("DELETE", f"tasks/{self.before['delete there']['id']}")

    def agrees_with(self, shown):
        """Takes the client's lists' ids and VTODOs."""
        tasks = self.tasks()
        theirs = [
            (str(one["SUMMARY"]), key, one.get("DUE") and str(one["DUE"].dt)) for key, one in shown
        ]
        assert sorted(theirs) == sorted(
            (t["title"], t["list_id"], t["due"]) for t in tasks.values()
        )
        kinds = ("added", "edited", "move", "tick")
        assert set(tasks) == {f"{a} {b}" for a in kinds for b in ("here", "there")} | {"clash won"}
        for side in ("here", "there"):
            moved, was = tasks[f"move {side}"], self.before[f"move {side}"]
            assert (moved["id"], moved["list"], moved["labels"]) == (was["id"], "Trip", ["kept"])
            assert (tasks[f"tick {side}"]["due"], tasks[f"tick {side}"]["done"]) == (
                "2090-01-09",
                False,
            )


@pytest.fixture
def owner(server):
    with Owner(server) as member:
        yield member


def test_the_caldav_library(server, owner):
    with caldav.DAVClient(
        f"{server.url}/dav/", username=owner.name, password=owner.password
    ) as client:
        home, trip = client.principal().calendars()

        def find(title):
            return home.get_todo_by_uid(owner.before[title]["uid"])

        home.add_todo(summary="added here", due=date(2090, 5, 1))
        task = find("edit here")
        task.icalendar_component["SUMMARY"] = "edited here"
        task.save()
        trip.add_todo((task := find("move here")).data)
        task.delete()
        find("delete here").delete()
        find("tick here").complete()
        synced = home.objects_by_sync_token(load_objects=True)
        etag = client.request(str((task := find("clash")).url)).headers["ETag"]
        owner.edit("clash", title="clash won")
        assert client.put(str(task.url), task.data, {"If-Match": etag}).status == 412

        owner.changes_things()
        changed, deleted = synced.sync()
        assert (len(changed), len(deleted)) == (4, 2)
        ids = (owner.before["clash"]["list_id"], owner.trip)
        lists = zip(ids, (synced, trip.get_todos()), strict=True)
        owner.agrees_with((key, one.icalendar_component) for key, found in lists for one in found)

    with Owner(server) as other:
        client = caldav.DAVClient(server.url, username=other.name, password=other.password)
        with client, pytest.raises((AuthorizationError, DAVError)):
            client.calendar(url=home.url).get_todos()


def test_vdirsyncer(server, owner, tmp_path):
    def run(command, resolution=""):
        account = {"url": server.url, "user": owner.name, "password": owner.password}
        config = tmp_path / "config"
        config.write_text(CONFIG.format(folder=tmp_path, resolution=resolution, **account))
        program = [Path(sys.executable).with_name("vdirsyncer"), "-c", config, command]
        return subprocess.run(program, input="y\n" * 9, capture_output=True, text=True)

    def file(title):
        return next(tmp_path.glob(f"lists/*/{owner.before[title]['uid']}.ics"))

    def change(title, **changes):
        file(title).write_text(edited(file(title).read_text(), **changes))

    for command in ("discover", "sync"):
        assert (done := run(command)).returncode == 0, done.stderr
    (file("clash").parent / "new.ics").write_text(todo("new", "SUMMARY:added here"))
    change("edit here", summary="edited here")
    change("tick here", status="COMPLETED", completed=datetime.now(UTC))
    file("move here").rename(tmp_path / f"lists/list-{owner.trip}" / file("move here").name)
    file("delete here").unlink()
    change("clash", summary="clash lost")
    owner.edit("clash", title="clash won")
    owner.changes_things()
    assert "changed on both sides" in run("sync").stderr
    for _ in range(2):
        assert (done := run("sync", 'conflict_resolution = "b wins"')).returncode == 0, done.stderr
    assert "Copying" not in done.stderr
    owner.agrees_with(
        (int(path.parent.name[5:]), Calendar.from_ical(path.read_text()).walk("VTODO")[0])
        for path in tmp_path.glob("lists/*/*.ics")
    )
