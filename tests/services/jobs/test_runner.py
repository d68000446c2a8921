import asyncio
import time
from contextlib import asynccontextmanager

import pytest
from sqlmodel import select

from tasktalk.services.jobs import lookup, queue
from tasktalk.services.jobs.kind import GiveUp, JobKind, TryAgain
from tasktalk.services.jobs.runner import Runner
from tasktalk.services.transaction import retention
from tasktalk.storage.tables import JobRow
from tests.support.waiting import until


class Errand(JobKind):
    name = "errand"
    at_once = 1
    max_attempts = 3
    first_retry_secs = 0.01

    def __init__(self, *faults):
        self.faults = list(faults)
        self.gate = asyncio.Event()
        self.gate.set()
        self.began = []
        self.recorded = []

    async def run(self, job):
        self.began.append(job.payload["name"])
        await self.gate.wait()
        if self.faults:
            raise self.faults.pop(0)
        return {"did": job.payload["name"]}

    def ended(self, scope, job):
        self.recorded.append((job.state, job.result))


@asynccontextmanager
async def running(person, kind, **options):
    runner = Runner(person.app.database, [kind], **options)
    runner.start()
    yield
    await runner.close()


async def ask(person, name, life_secs=600, **options):
    def add(scope):
        payload = {"name": name}
        return queue.add(
            scope.session, person.id, "errand", payload, life_secs=life_secs, **options
        )

    return await person.write(add)


async def stored(person):
    return await person.read(lambda scope: list(scope.session.exec(select(JobRow))))


async def test_due_jobs_run_by_priority_and_later_ones_wait(any_person):
    await ask(any_person, "next year", at=time.time() + 3e7, priority=9)
    for name, priority in (("low", 0), ("high", 2), ("middle", 1)):
        await ask(any_person, name, priority=priority)
    async with running(any_person, job := Errand()):
        await until(lambda: len(job.recorded) == 3)
    assert job.began == ["high", "middle", "low"]


@pytest.mark.parametrize(
    ("faults", "attempts", "outcome"),
    [
        ([TryAgain("busy"), RuntimeError()], 3, ("completed", {"did": "it"})),
        ([TryAgain("busy")] * 3, 3, ("failed", {"cause": "busy"})),
        ([TryAgain("busy", after_secs=9_000)], 1, ("failed", {"cause": "busy"})),
        ([GiveUp("refused")], 1, ("failed", {"cause": "refused"})),
    ],
)
async def test_a_fault_is_retried_while_that_can_help(person, faults, attempts, outcome):
    async with running(person, job := Errand(*faults)):
        await ask(person, "it")
        await until(lambda: job.recorded)
    assert (len(job.began), job.recorded) == (attempts, [outcome])


async def test_a_job_expires_whether_it_waits_or_runs_and_is_later_forgotten(person, monkeypatch):
    job = Errand()
    job.gate.clear()
    await ask(person, "stale", at=time.time() - 700)
    await ask(person, "stuck", life_secs=0.5)
    async with running(person, job):
        await until(lambda: len(job.recorded) == 2)
    assert [job.state for job in await stored(person)] == ["expired"] * 2
    assert "stale" not in job.began
    monkeypatch.setattr(retention, "KEEP_SECS", 0)
    await retention.sweep(person.app.database, history_days=0)
    assert await stored(person) == []


async def test_a_clean_stop_hands_the_job_on(any_person):
    first = Errand()
    first.gate.clear()
    await ask(any_person, "it")
    async with running(any_person, first):
        await until(lambda: first.began)
    assert [(job.state, job.attempts) for job in await stored(any_person)] == [("pending", 0)]


async def test_a_worker_that_lost_its_lease_or_its_job_records_nothing(any_person):
    slow, quick = Errand(), Errand()
    slow.gate.clear()
    job = await ask(any_person, "taken over")
    async with running(any_person, slow, lease_secs=600):
        await until(lambda: slow.began)
        await any_person.write(lambda scope: setattr(lookup.get(scope, job.token), "run_at", 0))
        async with running(any_person, quick):
            await until(lambda: quick.recorded)
        await ask(any_person, "cancelled", subject="task/1")
        slow.gate.set()
        slow.gate.clear()
        await until(lambda: len(slow.began) == 2)
        await any_person.write(lambda scope: queue.cancel(scope.session, ["task/1"]))
        await ask(any_person, "last")
        slow.gate.set()
        await until(lambda: slow.recorded)
    assert slow.recorded == [("completed", {"did": "last"})]
