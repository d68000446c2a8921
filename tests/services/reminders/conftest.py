import time
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from sqlmodel import col, select

from tasktalk.clock import using
from tasktalk.services.transaction import feed
from tasktalk.storage.tables import JobRow
from tests.support.person import NOW, ZONE
from tests.support.waiting import until


class Clock:
    """The system's clock, which runs on from wherever it is set."""

    def __init__(self):
        self._offset = NOW.timestamp() - time.monotonic()

    def time(self):
        return time.monotonic() + self._offset

    def set(self, moment, *people):
        moment = datetime.fromisoformat(moment)
        moment = moment if moment.tzinfo else moment.replace(tzinfo=ZoneInfo(ZONE))
        self._offset = moment.timestamp() - time.monotonic()
        for person in people:
            person.now = moment

    async def ring(self, moment, person):
        """Goes to that moment, and gives the news that follows."""
        earlier = len(await news_of(person))
        self.set(moment, person)

        async def fresh():
            return (await news_of(person))[earlier:]

        [reply] = await until(fresh)
        return reply

    @staticmethod
    async def alarms(person):
        """When the person's open jobs are to run, on their own clock."""
        mine = select(JobRow.run_at).where(JobRow.user_id == person.id)
        query = mine.where(col(JobRow.run_at).is_not(None)).order_by(JobRow.run_at)
        found = await person.read(lambda scope: scope.session.exec(query).all())
        return [f"{datetime.fromtimestamp(at, ZoneInfo(ZONE)):%m-%d %H:%M}" for at in found]


async def news_of(person):
    def read(scope):
        return person.app.announcer.between(scope, 0, feed.latest(scope.session, person.id), "text")

    return await person.read(read)


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = Clock()
    monkeypatch.setattr("tasktalk.services.news.FRESH_SECS", float("inf"))  # tests leap by months
    with using(clock.time):
        yield clock
