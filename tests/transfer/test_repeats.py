"""Google's repeats, and iCalendar's exceptions to a repeat."""

import json
import re
from datetime import datetime

import pytest
from dateutil.rrule import rrulestr

from tests.support.files import calendar
from tests.support.moving import archive_of, bring_in, take_out
from tests.support.person import Person

DAILY = {"daily": {}}


def takeout(interval, *tasks, stopped=False, **more):
    schedule = {"first_instance_date": "2090-01-02T00:00:00Z", "time_zone": "Europe/Berlin"}
    schedule |= {"interval": interval, **more}
    rule = {"id": "r" * 22, "title": "bins", "schedule": schedule, "stopped": stopped}
    return json.dumps({"kind": "tasks#tasks", "recurrences": [rule], "items": tasks})


def on(day, status="needsAction", clock="06:00", **more):
    slot = {"current": True, "start": f"2090-01-{day:02}T{clock}:00Z"}
    task = {"id": f"{day:022}", "title": "bins", "status": status, "scheduled_time": [slot]}
    return task | {"task_recurrence_id": "r" * 22, **more}


async def imported(person, data):
    report = await bring_in(person, data)
    assert (await bring_in(person, data)).added.count == 0
    return (await archive_of(person))["tasks"], " ".join(report.left_out.first)


@pytest.mark.parametrize(
    ("interval", "end", "rule"),
    [
        (DAILY, {"instance_number_limit": 30}, "FREQ=DAILY;COUNT=30"),
        (DAILY, {"date_boundary": "2090-03-01T00:00:00Z"}, "FREQ=DAILY;UNTIL=20900301"),
        (
            {"weekly": {"day_of_week": ["MONDAY", "THURSDAY"]}, "interval_multiplier": 2},
            {},
            "FREQ=WEEKLY;INTERVAL=2;BYDAY=MO,TH",
        ),
        ({"monthly": {"day_of_month": [5]}}, {}, "FREQ=MONTHLY;BYMONTHDAY=5"),
        ({"yearly": {}}, {}, "FREQ=YEARLY"),
    ],
)
async def test_googles_last_open_occurrence_carries_the_repeat(person, interval, end, rule):
    (last, first), said = await imported(person, takeout(interval, on(5), on(2), end_condition=end))
    assert (first["repeat"], last["repeat"], said) == (None, rule, "")
    assert (last["due"], last["timezone"]) == ("2090-01-05T07:00:00+01:00", "Europe/Berlin")
    assert last["repeat_anchor"] == "2090-01-02T07:00:00+01:00"


async def test_a_google_repeat_with_nothing_open_goes_on_after_the_last(person):
    tasks = on(2, "completed", "23:00"), on(3, clock="23:00", deleted=True)
    (done, new), said = await imported(person, takeout(DAILY, *tasks))
    assert (done["due"], new["due"], new["repeat"]) == ("2090-01-03", "2090-01-05", "FREQ=DAILY")
    assert "no open task" in said


async def test_a_later_takeout_starts_no_second_series(person):
    await bring_in(person, takeout(DAILY, on(2)))
    tasks, _ = await imported(person, takeout(DAILY, on(2, "completed"), on(3)))
    assert [task["repeat"] for task in tasks if not task["done"]] == ["FREQ=DAILY"]


@pytest.mark.parametrize(
    ("data", "note", "remark"),
    [
        (takeout({"monthly": {"week": 2}}, on(2)), '"week": 2', "can't follow"),
        (takeout({"weekly": 7}), '"weekly": 7', "can't follow"),
        (takeout(None, on(2)), "Repeat:", "can't follow"),
        (takeout(DAILY, on(2), stopped=True), "daily", "ended"),
        (
            takeout(DAILY, on(2, "completed"), end_condition={"instance_number_limit": 1}),
            "daily",
            "ended",
        ),
        (json.dumps({"kind": "tasks#tasks", "items": [on(2)]}), "repeated", "no rule"),
    ],
)
async def test_any_other_google_repeat_reaches_the_notes_and_the_report(person, data, note, remark):
    [task], said = await imported(person, data)
    assert task["repeat"] is None
    assert note in task["notes"]
    assert remark in said
    assert "“bins”" in said


@pytest.mark.parametrize(
    ("lines", "due", "is_named"),
    [
        ("DUE:20900102\nEXDATE:20900102,20900103\nEXDATE:20900104", "2090-01-05", False),
        ("DTSTART:20900102\nDUE:20900104\nEXDATE:20900102", "2090-01-05", False),
        (
            "DUE;TZID=Europe/Berlin:20900102T070000\nEXDATE:20900102T060000Z",
            "2090-01-03T07:00:00+01:00",
            False,
        ),
        ("DUE:20900102\nEXDATE:20900101", "2090-01-02", False),
        ("DUE:20900102\nEXDATE:20900102,20900109", "2090-01-03", False),
        ("DUE:20900102\nEXDATE:soon", "2090-01-02", True),
    ],
)
async def test_a_series_begins_after_its_exceptions_and_unread_ones_are_named(
    person, lines, due, is_named
):
    [task], said = await imported(person, calendar(f"SUMMARY:gym\nRRULE:FREQ=DAILY\n{lines}"))
    assert (task["due"], task["repeat"]) == (due, "FREQ=DAILY")
    assert ("Except: " in (task["notes"] or "")) is is_named
    assert ("still falls due" in said and "“gym”" in said) is is_named


@pytest.mark.parametrize("through", ["json", "ical"])
async def test_a_later_exception_is_passed_over_even_after_an_export(app, person, through):
    series = "SUMMARY:gym\nDUE:20900102\nRRULE:FREQ=DAILY\nEXDATE:20900103"
    await bring_in(person, calendar(series))
    other = await Person.join(app)
    await bring_in(other, await take_out(person, through))
    await other.say("mark gym as done")
    assert (await other.tasks())["gym"].due == "2090-01-04"


async def test_a_finished_occurrence_moves_its_series_on(person):
    series = "UID:g\nSUMMARY:gym\nDTSTART:20900102\nDUE:20900104\nRRULE:FREQ=WEEKLY;BYDAY=MO"
    first = "UID:g\nSUMMARY:gym\nRECURRENCE-ID:20900102\nSTATUS:COMPLETED"
    await bring_in(person, calendar(first, series))
    tasks = (await archive_of(person))["tasks"]
    assert [task["due"] for task in tasks if not task["done"]] == ["2090-01-11"]


async def test_a_repeat_on_the_31st_is_exported_for_short_months_too(person):
    await person.has("rent", due="2090-01-31", repeat="FREQ=MONTHLY")
    [rule] = re.findall(r"RRULE:(\S+)", (await take_out(person, "ical")).decode())
    assert [one.day for one in rrulestr(rule, dtstart=datetime(2090, 1, 31))[:3]] == [31, 28, 31]


async def test_an_all_day_alarm_counts_from_midnight_both_ways(app, person):
    await person.has("rent", due="2090-01-31", lead_minutes=24 * 60)
    exported, other = await take_out(person, "ical"), await Person.join(app)
    await bring_in(other, exported)
    assert b"-PT15H" in exported
    assert (await other.tasks())["rent"].lead_minutes == 24 * 60
