import asyncio
import time
from contextlib import AsyncExitStack

import pytest
from sqlmodel import select

from tasktalk.services.call_limit import MAX_CALLS_PER_USER, CallLimit, TooManyCalls
from tasktalk.storage.tables import SeatRow
from tests.support.waiting import until


def expiries(app):
    return app.database.read(lambda session: list(session.exec(select(SeatRow.expires_at))))


async def test_calls_that_race_get_no_more_seats_than_there_are(any_app, any_person):
    seats = CallLimit(any_app.database)
    async with AsyncExitStack() as held:
        calls = (held.enter_async_context(seats.hold(any_person.id)) for _ in range(10))
        outcomes = await asyncio.gather(*calls, return_exceptions=True)
        assert [type(one) for one in outcomes if one] == [TooManyCalls] * 2
    assert await expiries(any_app) == []


async def test_a_dead_workers_seats_lapse(app, person):
    async def leave_behind(expires_at):
        for number in range(MAX_CALLS_PER_USER):
            row = SeatRow(id=str(number), user_id=person.id, expires_at=expires_at)
            await app.database.write(lambda session, row=row: session.merge(row))

    await leave_behind(time.time() + 3600)
    with pytest.raises(TooManyCalls):
        await CallLimit(app.database).hold(person.id).__aenter__()
    await leave_behind(time.time() - 1)
    async with CallLimit(app.database).hold(person.id):
        assert len(await expiries(app)) == 1


async def test_an_open_call_renews_its_seat(app, person):
    async with CallLimit(app.database, lease_secs=0.1).hold(person.id):
        [first] = await expiries(app)

        async def renewed():
            return await expiries(app) > [first]

        assert await until(renewed)
