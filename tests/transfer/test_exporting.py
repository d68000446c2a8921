import asyncio
import csv
import io
from datetime import datetime

import pytest
from dateutil.tz import tzical
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tasktalk.services.tasks import lists
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import TaskFields, parse_due
from tasktalk.services.transaction.scope import Scope
from tasktalk.transfer.writers import WRITERS
from tests.support.moving import archive_of, bring_in, take_out
from tests.support.person import NOW, Person

CARRIED = {
    "ical": "title list done done_at notes priority due repeat lead_minutes",
    "csv": "title list done done_at notes priority due repeat",
    "todotxt": "title list done priority due repeat",
}

ANYTHING = st.text(st.characters(codec="utf-8", exclude_characters="\x00"), min_size=1)
PIECES = [
    "milk",
    "دودھ",
    "é",
    "😀",
    "x",
    "(A)",
    "2030-01-05",
    "a,b;c",
    '"q"',
    "\\n",
    "'",
    "-5",
    "=1",
]
LINES = st.lists(st.sampled_from(PIECES), min_size=1, max_size=25).map(" ".join)
PARAGRAPHS = st.lists(LINES, min_size=1, max_size=3).map("\n".join)
MOMENTS = st.datetimes(datetime(2020, 1, 1), datetime(2040, 1, 1))
DUES = MOMENTS.map(lambda at: f"{at:%Y-%m-%d}") | MOMENTS.map(lambda at: f"{at:%Y-%m-%dT%H:%M}")
REPEATS = ["FREQ=DAILY", "FREQ=WEEKLY;INTERVAL=2", "FREQ=MONTHLY;BYDAY=-1FR", "FREQ=YEARLY"]
ZONES = st.sampled_from(["Europe/London", "Asia/Karachi", "America/New_York", "UTC"])
LISTS = st.sampled_from(["To-do", "Work", "Back garden", "گھر"])


@st.composite
def fields(draw, titles, notes):
    due = draw(st.none() | DUES)
    return TaskFields(
        title=draw(titles),
        notes=draw(st.none() | notes),
        priority=draw(st.sampled_from([None, "high", "medium", "low"])),
        done=draw(st.booleans()),
        due=due,
        repeat=due and draw(st.sampled_from([None, None, *REPEATS])),
        lead_minutes=due and draw(st.none() | st.integers(1, 20_000)),
    )


async def person_with(app, drawn):
    person = await Person.join(app)

    def add(session):
        for name, zone, task, is_ticked in drawn:
            scope = Scope(session, person.id, writing=True, timezone=zone, now=NOW)
            home = lists.named_exactly(scope, name) or lists.create(scope, name)
            [row] = task_writes.add(scope, [(home, task)])
            if is_ticked:  # which parts a repeat from its anchor
                task_writes.complete(scope, row)
        lists.create(scope, "Empty")
        scope.user.timezone = NOW.tzinfo.key

    await app.database.write(add)
    return person


def comparable(task, names):
    moments = {name: parse_due(task[name]) for name in ("due", "done_at") if task[name]}
    return {name: moments.get(name, task[name]) for name in names.split()}


@pytest.mark.parametrize("to", WRITERS)
async def test_export_then_import_gives_the_same_tasks(app, to):
    loop = asyncio.get_running_loop()
    texts = (ANYTHING.filter(str.strip), ANYTHING) if to == "json" else (LINES, PARAGRAPHS)

    async def there_and_back(drawn):
        old, new = await person_with(app, drawn), await Person.join(app)
        await bring_in(new, await take_out(old, to), filename=WRITERS[to].filename)
        return await archive_of(old), await archive_of(new)

    @settings(max_examples=15, suppress_health_check=list(HealthCheck))
    @given(st.lists(st.tuples(LISTS, ZONES, fields(*texts), st.booleans()), min_size=1, max_size=6))
    def check(drawn):
        sent, came = asyncio.run_coroutine_threadsafe(there_and_back(drawn), loop).result()
        if to == "json":
            for task in sent["tasks"] + came["tasks"]:
                del task["id"]
            assert came == sent
        else:
            expected = [comparable(task, CARRIED[to]) for task in sent["tasks"]]
            assert [comparable(task, CARRIED[to]) for task in came["tasks"]] == expected

    await asyncio.to_thread(check)


async def test_no_cell_can_be_a_formula_and_excel_is_told_of_utf8(person):
    await person.has("=1+1", "+92 300", "-x", "@home", "دودھ", on="=List", notes="\t=2")
    data = await take_out(person, "csv")
    rows = list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))
    assert data.startswith(b"\xef\xbb\xbf")
    assert [row["Title"] for row in rows] == ["'=1+1", "'+92 300", "'-x", "'@home", "دودھ"]
    assert {(row["List"], row["Notes"]) for row in rows} == {("'=List", "'\t=2")}


async def test_calendar_lines_are_short_and_text_cannot_add_any(person):
    await person.has("دودھ " * 40, notes="a\r\nEND:VTODO\rBEGIN:VTODO")
    lines = (await take_out(person, "ical")).split(b"\r\n")
    assert max(map(len, lines)) <= 75
    assert [line.decode() for line in lines].count("BEGIN:VTODO") == 1


async def test_another_calendar_program_can_follow_a_repeats_zone(person):
    await person.has("pills", due="2030-01-05T09:00", repeat="FREQ=DAILY")
    text = (await take_out(person, "ical")).decode()
    assert "DUE;TZID=Europe/London:20300105T090000" in text
    described = tzical(io.StringIO(text)).get("Europe/London")
    either_side = (datetime(2030, 3, day, 9, tzinfo=described) for day in (30, 31))
    assert [f"{moment:%z}" for moment in either_side] == ["+0000", "+0100"]


@pytest.mark.parametrize(
    ("due", "until", "written"),
    [
        ("2030-07-05T09:00", "20300709", ";UNTIL=20300709T225959Z"),
        ("2030-07-05T09:00", "20300709T090000", ";UNTIL=20300709T080000Z"),
        ("2030-07-05", "20300709T230000Z", ";UNTIL=20300710"),
        ("2030-07-05", "20300709", ";UNTIL=20300709"),
        ("2030-07-05T09:00", "99991231", ""),
    ],
)
async def test_a_calendars_repeat_ends_in_the_form_of_its_start(person, due, until, written):
    await person.has("pills", due=due, repeat=f"FREQ=DAILY;UNTIL={until}")
    assert f"RRULE:FREQ=DAILY{written}" in (await take_out(person, "ical")).decode().splitlines()


async def test_json_keeps_the_rule_of_a_series_whose_last_task_is_overdue(app, person):
    await person.has("dose", due="2028-06-08", repeat="FREQ=DAILY;COUNT=2")
    later = await Person.join(app)
    later.now = NOW.replace(year=2029)
    await bring_in(later, await take_out(person))
    assert (await later.tasks())["dose"].repeat == "FREQ=DAILY;COUNT=2"
