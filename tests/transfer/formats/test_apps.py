"""What each app's export is read as."""

import json
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from tasktalk.errors import Invalid
from tasktalk.transfer.records import Item
from tasktalk.transfer.writers import WRITERS
from tests.support import files
from tests.support.files import KARACHI, NOW, calendar, only, read, titles

BERLIN = ZoneInfo("Europe/Berlin")
FINISHED = datetime(2027, 2, 28, 10, tzinfo=UTC)


def test_icalendar():
    cafe, tip = read(files.CALENDAR).items
    assert (cafe.title, cafe.notes, cafe.priority) == ("Café, then home", "One\nTwo", "medium")
    assert (cafe.due, cafe.timezone) == (datetime(2027, 3, 5, 9, tzinfo=BERLIN), "Europe/Berlin")
    assert (cafe.repeat, cafe.lead_minutes, cafe.done) == ("FREQ=WEEKLY", 90, False)
    assert (tip.due, tip.done, tip.done_at) == (date(2027, 3, 6), True, FINISHED)
    assert (tip.parent, tip.labels, tip.notes) == (cafe, ["cash"], None)


@pytest.mark.parametrize(
    ("lines", "field", "value"),
    [
        ("PRIORITY:0", "priority", None),
        ("PRIORITY:4", "priority", "high"),
        ("PRIORITY:6", "priority", "low"),
        ("PERCENT-COMPLETE:100", "done", True),
        ("DUE:20270305T090000", "due", datetime(2027, 3, 5, 9, tzinfo=KARACHI)),
        ('DUE;TZID="W. Europe Standard Time":20270305T090000', "timezone", "Europe/Berlin"),
        ("DUE;TZID=/example.org/1/Europe/Berlin:20270305T090000", "timezone", "Europe/Berlin"),
        ("DTSTART:20270305\nDURATION:P2D", "due", date(2027, 3, 7)),
        ("DTSTART:20270305\nRRULE:FREQ=DAILY", "due", date(2027, 3, 5)),
        ("DTSTART:20270305", "notes", "Starts: 2027-03-05"),
        ("BEGIN:VALARM\nTRIGGER:20270228T100000Z\nEND:VALARM", "due", FINISHED),
        (
            "DUE:20270228T110000Z\nBEGIN:VALARM\nTRIGGER:20270228T100000Z\nEND:VALARM",
            "lead_minutes",
            60,
        ),
    ],
)
def test_an_icalendar_property(lines, field, value):
    assert getattr(only(calendar(f"SUMMARY:A\n{lines}")), field) == value


@pytest.mark.parametrize(
    ("lines", "remark"),
    [
        ("DUE:20270230", "Date not understood"),
        ("DUE;TZID=__init__/Mars:20270305T090000", "Unknown time zone"),
        ("DUE:20270305\nRRULE:FREQ=SECONDLY", "can't follow"),
        ("DUE:20270305\nRRULE:FREQ=DAILY\nEXDATE:soon", "Exceptions"),
        ("BEGIN:VALARM\nTRIGGER:19760401T005545Z\nX-APPLE-PROXIMITY:ARRIVE\nEND:VALARM", "place"),
        ("STATUS:CANCELLED", "cancelled"),
        ("ATTACH;ENCODING=BASE64:AAAA", "attached file"),
    ],
)
def test_what_icalendar_loses_is_named(lines, remark):
    (said,) = read(calendar(f"SUMMARY:A\n{lines}", "SUMMARY:B")).left_out
    assert remark in said
    assert "task 1" in said


def test_a_calendar_names_the_list_and_its_events_are_reported():
    event = "X-WR-CALNAME:Home\nBEGIN:VEVENT\nSUMMARY:Party\nEND:VEVENT\nEND:VCALENDAR"
    reading = read(calendar("SUMMARY:A").replace("END:VCALENDAR", event))
    assert [(item.title, item.list_name) for item in reading.items] == [("A", "Home")]
    assert "Party" in reading.left_out[0]


def test_a_line_folded_inside_a_letter():
    assert only(calendar("SUMMARY:é").encode().replace(b"\xa9", b"\r\n \xa9")).title == "é"


def test_todoist():
    reading = read(files.TODOIST, "Garden [123].csv")
    mow, edges = reading.items
    assert (reading.lists, reading.left_out) == (["Garden"], [])
    assert (mow.title, mow.priority) == ("Mow the lawn", "high")
    assert (mow.due, mow.repeat) == (datetime(2027, 3, 6, 9, tzinfo=BERLIN), "FREQ=WEEKLY;BYDAY=SA")
    assert mow.labels == ["garden"]
    assert mow.notes.splitlines() == [
        "Front too",
        "Section: Outside",
        "Duration: 30 minute",
        "Responsible: Ali (2)",
        "Comment: Fuel first",
        "File: a.png https://x.example/a",
    ]
    assert (edges.title, edges.priority, edges.due) == ("Edges", None, date(2027, 4, 2))
    assert edges.parent is mow


@pytest.mark.parametrize(
    ("written", "due", "repeat", "remark"),
    [
        ("in 5 days,en", date(2027, 3, 6), None, "counted from today"),
        ("ev! 3 days,en", date(2027, 3, 1), "FREQ=DAILY;INTERVAL=3", None),
        ("after 2 weeks,en", date(2027, 3, 1), "FREQ=WEEKLY;INTERVAL=2", None),
        ("jeden Montag,de", None, None, "jeden Montag"),
    ],
)
def test_older_todoist_dates(written, due, repeat, remark):
    reading = read(f"TYPE,CONTENT,PRIORITY,DATE,DATE_LANG\ntask,A,3,{written}")
    (item,) = reading.items
    assert (item.due, item.repeat, item.priority) == (due, repeat, "low")
    assert remark in reading.left_out[0] if remark else item.repeat_from == "done"


def test_todo_txt():
    ask, post = read(files.TODO_TXT).items
    assert (ask.title, ask.list_name) == ("Ask @sam about the café", "Side jobs")
    assert (ask.labels, ask.priority, ask.repeat) == (
        ["phone"],
        "high",
        "FREQ=WEEKLY;INTERVAL=2",
    )
    assert ask.due == datetime(2027, 3, 5, 14, 30, tzinfo=KARACHI)
    assert (post.title, post.done, post.priority) == ("Post the form", True, "medium")
    assert post.done_at.date() == date(2027, 2, 3)


def test_a_markdown_list():
    reading = read(files.MARKDOWN)
    assert reading.lists == ["Home", "Someday", "Work"]
    assert [(item.title, item.list_name, item.done, item.notes) for item in reading.items] == [
        ("Loose end", None, False, None),
        ("Paint the café", "Home", False, "Two coats"),
        ("Buy brushes", "Home", True, None),
        ("Send [the report](https://x.example)", "Work", False, None),
    ]
    assert reading.items[2].parent is reading.items[1]


@pytest.mark.parametrize(
    "lines",
    [
        ["eggs, large", "milk, whole"],
        ["Fill in the form", "name, address", "Post it"],
        ["x ray", "Call +92 300 1234567", "2.5 kg flour"],
        ["[[Wiki]] page", "{braces}"],
        ["دودھ لانا", "انڈے"],
    ],
)
def test_a_pasted_list_is_not_taken_for_another_format(lines):
    assert titles("\n".join(lines)) == lines


def test_taskwarrior():
    reading = read(files.TASKWARRIOR)
    cafe, cash, bins, last_bins = reading.items
    assert (cafe.list_name, cafe.priority) == ("Home", "high")
    assert cafe.due == datetime(2027, 3, 5, 9, tzinfo=UTC)
    assert (cafe.labels, cafe.notes) == (["out"], "Comment: Book\nDepends on: Cash")
    assert (cash.done, cash.done_at, cash.notes) == (True, FINISHED, "Size: 3")
    assert (bins.due, bins.repeat) == (date(2027, 2, 15), "FREQ=WEEKLY;INTERVAL=2")
    assert (last_bins.done, last_bins.repeat) == (True, None)
    assert reading.left_out == ["Left out for being deleted: task 3 “Gone”."]
    assert read("\n".join(map(json.dumps, json.loads(files.TASKWARRIOR)))) == reading


@pytest.mark.parametrize(("status", "repeat"), [("recurring", "FREQ=DAILY"), ("deleted", None)])
def test_only_the_last_open_occurrence_repeats(status, repeat):
    shared = {"description": "Bins", "recur": "daily"}
    template = {**shared, "uuid": "p", "status": status, "due": "20270201T090000Z"}
    children = [{**shared, "parent": "p", "due": f"2027020{day}T090000Z"} for day in (2, 1)]
    items = read([template, *children]).items
    assert [(item.due.day, item.repeat) for item in items] == [(2, repeat), (1, None)]


def test_google_tasks():
    reading = read(files.GOOGLE)
    tip, cafe = reading.items
    assert reading.lists == ["Empty", "Home"]
    assert (tip.done, tip.done_at, tip.parent) == (True, FINISHED, cafe)
    assert (cafe.due, cafe.notes, cafe.list_name) == (date(2027, 3, 5), "Book", "Home")
    assert "Gone" in reading.left_out[0]


@pytest.mark.parametrize(
    ("start", "due"),
    [
        ("2027-03-04T19:00:00Z", date(2027, 3, 5)),
        ("2027-03-05T04:00:00Z", datetime(2027, 3, 5, 9, tzinfo=KARACHI)),
    ],
)
def test_googles_scheduled_time_is_a_day_at_the_persons_midnight(start, due):
    slots = [{"start": "2027-01-01T04:00:00Z"}, {"current": True, "start": start}]
    assert only({"kind": "tasks#task", "title": "Tip", "scheduled_time": slots}).due == due


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize("title", ["=1+1", "'-x", "x (A) دودھ", "- [ ] a;b", '{"a', "# Title,Done"])
def test_own_exports(name, title):
    due = datetime(2027, 3, 5, tzinfo=KARACHI)
    item = Item(title, "Side jobs", due=due, timezone="Asia/Karachi")
    item.repeat = "FREQ=WEEKLY;BYDAY=FR"
    writer = WRITERS[name]
    back = only(writer.write([item], {"Side jobs": "tasks"}, NOW), writer.filename)
    for field in ("title", "list_name", "done", "notes", "priority", "due", "repeat"):
        assert getattr(back, field) == getattr(item, field)


def test_a_later_release_is_not_guessed_at():
    with pytest.raises(Invalid, match="another release"):
        read({"format": "tasktalk", "version": 2})
