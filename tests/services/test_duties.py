import asyncio
import time

from tasktalk.services.leases import Lease
from tasktalk.storage.tables import DutyRow
from tests.support.waiting import until


async def hold_as_another(database, secs):
    row = DutyRow(name="poll", holder="another", expires_at=time.time() + secs)
    await database.write(lambda session: session.merge(row))


async def test_workers_take_turns(any_app):
    steps = []

    async def work():
        steps.append("begin")
        await asyncio.sleep(0.05)
        steps.append("end")

    await asyncio.gather(*(Lease(any_app.database, "poll", 5).do(work) for _ in range(2)))
    assert steps == ["begin", "end"] * 2


async def test_work_stops_when_the_lease_is_lost_and_resumes_when_that_runs_out(app):
    working = []

    async def work():
        working.append(True)
        try:
            await asyncio.Event().wait()
        finally:
            working.clear()

    lease = asyncio.create_task(Lease(app.database, "poll", 0.6).do(work))
    await until(lambda: working)
    await hold_as_another(app.database, 3600)
    await until(lambda: not working)
    await hold_as_another(app.database, 0)
    await until(lambda: working)
    lease.cancel()
    await asyncio.wait([lease])
    assert await app.database.read(lambda session: session.get(DutyRow, "poll")) is None
