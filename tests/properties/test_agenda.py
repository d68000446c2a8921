"""The agenda lists exactly the dues that completing each repeat on time would go through."""

import asyncio
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tasktalk.services.dates import Period
from tasktalk.services.tasks import agenda, search
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import parse_due
from tests.support.effort import cases
from tests.support.person import ZONE, Person

LONDON = ZoneInfo(ZONE)
FIRST = date(2028, 10, 16)  # the clocks change within the month after it
RULES = (
    "FREQ=HOURLY;INTERVAL=17",
    "FREQ=DAILY",
    "FREQ=DAILY;INTERVAL=3",
    "FREQ=DAILY;BYHOUR=1,20;BYMINUTE=5,30;BYSETPOS=2,3",
    "FREQ=WEEKLY;BYDAY=MO,SU",
    "FREQ=WEEKLY;INTERVAL=2",
    "FREQ=MONTHLY;BYMONTHDAY=31",
    "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=1,-1",
)
repeats = st.builds(
    lambda rule, end, days, clock, counts_from: {
        "repeat": rule + end,
        "due": f"{FIRST + timedelta(days)}{clock}",
        "repeat_from": counts_from,
    },
    st.sampled_from(RULES),
    st.sampled_from(["", ";COUNT=4", ";UNTIL=20281105"]),
    st.integers(0, 15),
    st.sampled_from(["", "T01:30", "T18:00"]),
    st.sampled_from(["due", "due", "done"]),
)


def moment(due):
    when = parse_due(due, LONDON)
    return when if isinstance(when, datetime) else datetime.combine(when, time(), LONDON)


def by_completing(scope, task_id, end):
    row, dues = search.get(scope, task_id), []
    while not row.done and moment(row.due) < end:
        dues.append(row.due)
        scope.now = moment(row.due)
        task_writes.complete(scope, row)
    return dues


async def check(app, tasks, skipped_days, length, page_size):
    person = await Person.join(app)
    ids = [(await person.has("chore", **fields))[0].id for fields in tasks]
    start = moment(str(FIRST + timedelta(skipped_days)))
    period, listed, cursor = Period(start, start + timedelta(length), zone=LONDON), [], ""
    while cursor is not None:
        page = await person.read(lambda s, at=cursor: agenda.page(s, period, at, page_size))
        listed, cursor = listed + [(one.task.id, one.at) for one in page.occurrences], page.next

    done = await person.write(
        lambda s: [(key, due) for key in ids for due in by_completing(s, key, period.end)]
    )
    expected = [(key, due) for key, due in done if moment(due) >= start]
    assert listed == sorted(expected, key=lambda one: (moment(one[1]).timestamp(), one[0]))


def test_the_agenda_agrees_with_repeated_completion(app):
    @settings(max_examples=cases(25), suppress_health_check=list(HealthCheck))
    @given(
        st.lists(repeats, min_size=1, max_size=3),
        st.integers(0, 20),
        st.integers(1, 20),
        st.sampled_from([7, 500]),
    )
    def agrees(tasks, skipped_days, length, page_size):
        runner.run(check(app, tasks, skipped_days, length, page_size))

    with asyncio.Runner() as runner:
        agrees()
