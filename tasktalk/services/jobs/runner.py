"""Runs the jobs that are due. Every worker has a runner."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from functools import partial

from sqlmodel import Session

from tasktalk import clock, metrics
from tasktalk.errors import Unauthenticated, Unavailable
from tasktalk.protocol import Json
from tasktalk.services.jobs import claims, clock_repair, queue
from tasktalk.services.jobs.kind import EXPIRED, FAULT, GiveUp, JobKind, TryAgain
from tasktalk.services.transaction import retention
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.database import Database, notify_on_commit
from tasktalk.storage.tables import JobRow

log = logging.getLogger(__name__)

LEASE_SECS = 15
POLL_SECS = 0.5
"""How soon another process's job, or a change of the system's clock, is noticed."""
HEAD_START_SECS = 2 * POLL_SECS
SHORTEST_NAP_SECS = 0.01
RECORD_FOR_SECS = 600
CLEAN_EVERY_SECS = 3600


class Runner:
    def __init__(
        self,
        database: Database,
        kinds: Iterable[JobKind],
        lease_secs: float = LEASE_SECS,
        *,
        history_days: int = 0,
    ) -> None:
        self._database = database
        self._kinds = {kind.name: kind for kind in kinds}
        self._lease_secs = lease_secs
        self._history_days = history_days
        self._last_seen_at: float | None = None
        self._loops: list[asyncio.Task[None]] = []
        self._running: dict[asyncio.Task[None], JobRow] = {}

    def start(self) -> None:
        loops = (self._take_jobs(), _repeat(self._renew), _repeat(self._clean))
        self._loops = [asyncio.create_task(lease) for lease in loops]

    def start_one(self, token: str, kind: str) -> None:
        """For a process that is no worker: it runs this job if no worker takes it, and no other."""

        async def take_it() -> float:
            await asyncio.sleep(HEAD_START_SECS)
            claim = partial(claims.claim, room={kind: 1}, lease_secs=self._lease_secs, only=token)
            if not self._running:
                self._begin(await self._database.write(claim))
            return 0

        self._loops = [asyncio.create_task(_repeat(step)) for step in (take_it, self._renew)]

    async def close(self) -> None:
        held = list(self._running.values())
        for task in (tasks := [*self._loops, *self._running]):
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        if held:
            with suppress(Unavailable):  # then their leases lapse
                await self._database.write(partial(claims.release, jobs=held))

    async def overdue_secs(self) -> dict[str, float]:
        """By kind, the longest that a job has been due without any worker taking it."""
        due_at = await self._database.read(partial(claims.next_due, kinds=self._kinds))
        now = clock.now()
        return {name: max(0, now - due_at.get(name, now)) for name in self._kinds}

    async def _take_jobs(self) -> None:
        with self._database.notifier.listen(queue.TOPIC) as waiter:
            await _repeat(self._start_due, waiter.sleep)

    async def _watch_clock(self) -> None:
        """At the start it asks the database, since the clock may have been put back meanwhile."""
        now, before = clock.now(), self._last_seen_at
        if before is None:
            went_back = await self._database.read(clock_repair.was_ahead)
        else:
            went_back = now < before - clock_repair.TOLERANCE_SECS
        if went_back:
            log.warning("The clock has gone back, so reminders are being set again")
            await clock_repair.repair(self._database, self._kinds.values())
        self._last_seen_at = now

    async def _start_due(self) -> float:
        await self._watch_clock()
        busy = Counter(job.kind for job in self._running.values())
        room = {name: kind.at_once - busy[name] for name, kind in self._kinds.items()}
        free = [name for name in room if room[name] > 0]
        due_at = await self._database.read(partial(claims.next_due, kinds=free))
        if due := {name: room[name] for name, at in due_at.items() if at <= clock.now()}:
            claim = partial(self._claim, due, list(self._running.values()))
            self._begin(await self._database.write(claim))
        waits = [max(at - clock.now(), SHORTEST_NAP_SECS) for at in due_at.values()]
        return min([POLL_SECS, *waits])

    def _begin(self, jobs: list[JobRow]) -> None:
        for job in jobs:
            self._running[task := asyncio.create_task(self._carry_out(job))] = job
            task.add_done_callback(self._free_place)

    def _claim(self, room: dict[str, int], held: list[JobRow], session: Session) -> list[JobRow]:
        if held:  # an outage may have let their leases lapse
            claims.renew(session, held, self._lease_secs)
        return claims.claim(session, room, self._lease_secs)

    def _free_place(self, task: asyncio.Task[None]) -> None:
        job = self._running.pop(task)
        self._database.notifier.notify(queue.TOPIC)
        if not task.cancelled() and (error := task.exception()):
            log.error("A %s job was not recorded, and will run again", job.kind, exc_info=error)

    async def _renew(self) -> float:
        if held := list(self._running.values()):
            renew = partial(claims.renew, jobs=held, lease_secs=self._lease_secs)
            await self._database.write(renew)
        return self._lease_secs / 3

    async def _clean(self) -> float:
        await retention.sweep(self._database, self._history_days)
        return CLEAN_EVERY_SECS

    async def _carry_out(self, job: JobRow) -> None:
        kind = self._kinds[job.kind]
        try:
            with metrics.timed(metrics.JOB_SECONDS, kind.name):
                result = await _attempt(kind, job)
        except GiveUp as failure:
            await self._keep(partial(_record_failure, kind, job, failure))
        else:
            await self._keep(partial(_record, kind, job, "completed", result))

    async def _keep(self, record: Callable[[Session], None]) -> None:
        """Waits out an outage, rather than have the job run again. Recording twice is harmless."""
        deadline = time.monotonic() + RECORD_FOR_SECS
        while time.monotonic() < deadline:
            with suppress(Unavailable):
                return await self._database.write(record)
            await asyncio.sleep(POLL_SECS)
        return await self._database.write(record)


async def _repeat(
    step: Callable[[], Awaitable[float]],
    sleep: Callable[[float], Awaitable[object]] = asyncio.sleep,
) -> None:
    """Each step gives the time until the next. No fault ends it."""
    while True:
        try:
            await sleep(await step())
        except Exception as error:
            if not isinstance(error, Unavailable):  # which is logged where it is raised
                log.exception("The job runner failed, and goes on")
            await asyncio.sleep(2 * POLL_SECS)


async def _attempt(kind: JobKind, job: JobRow) -> Json:
    if (secs_left := job.expires_at - clock.now()) <= 0:
        raise GiveUp(EXPIRED)
    if job.attempts > kind.max_attempts:  # the workers that took it never came back
        raise GiveUp(FAULT)
    try:
        async with asyncio.timeout(secs_left) as life:
            return await kind.run(job)
    except GiveUp:
        raise
    except Exception:
        if life.expired():
            raise GiveUp(EXPIRED) from None
        log.exception("A %s job failed", kind.name)
        raise TryAgain(FAULT) from None


def _record_failure(kind: JobKind, job: JobRow, failure: GiveUp, session: Session) -> None:
    if isinstance(failure, TryAgain) and job.attempts < kind.max_attempts:
        wait_secs = max(failure.after_secs, kind.first_retry_secs * 2 ** (job.attempts - 1))
        if (again_at := clock.now() + wait_secs) < job.expires_at:
            claims.postpone(session, job, again_at)
            return
    state: queue.State = "expired" if failure.cause == EXPIRED else "failed"
    _record(kind, job, state, {"cause": failure.cause}, session)


def _record(kind: JobKind, job: JobRow, state: queue.State, result: Json, session: Session) -> None:
    try:
        scope = Scope(session, job.user_id, writing=True)
    except Unauthenticated:  # the job went with the account
        return
    scope.lists  # noqa: B018 - a turn locks its lists before their jobs, so this must too
    if row := claims.still_held(session, job):
        row.state, row.result, row.run_at, row.ended_at = state, result, None, clock.now()
        kind.ended(scope, row)
        notify_on_commit(session, queue.topic(job.token))
