import asyncio
import sys
from pathlib import Path

from sqlmodel import select

from tasktalk.app import App
from tasktalk.services.jobs import lookup, queue
from tasktalk.services.transaction import feed
from tasktalk.settings import Settings
from tasktalk.storage.tables import JobRow
from tests.support.person import Person
from tests.support.waiting import until

WORKER = Path(__file__).with_name("worker.py")


async def test_with_one_of_two_workers_killed_every_job_is_recorded_once(postgres, tmp_path):
    url = postgres.new_database()
    async with App(Settings(data_dir=tmp_path, database_url=url)) as app:
        person = await Person.join(app)

        async def add(numbers):
            await person.write(
                lambda scope: [
                    queue.add(scope.session, person.id, "tally", {"n": n}, life_secs=600)
                    for n in numbers
                ]
            )

        async def all_ended():
            return not await person.read(lambda scope: lookup.count_open(scope, ["tally"]))

        def start(mode):
            command = (sys.executable, WORKER, url, mode)
            return asyncio.create_subprocess_exec(*command, stdout=asyncio.subprocess.PIPE)

        await add(range(200))
        workers = [doomed := await start("stuck")]
        try:
            assert await doomed.stdout.readline() == b"stuck\n"
            workers.append(await start("sound"))
            await until(lambda: person.read(lambda s: feed.latest(s.session, person.id) > 60))
            doomed.kill()
            await until(all_ended)
        finally:
            for worker in workers:
                if worker.returncode is None:
                    worker.kill()
                await worker.wait()
        jobs = await person.read(lambda scope: list(scope.session.exec(select(JobRow))))
        events = await person.read(lambda scope: feed.read(scope.session, person.id, 0, 1_000))
    assert {job.state for job in jobs} == {"completed"}
    assert any(job.attempts > 1 for job in jobs)
    assert sorted(event.data["n"] for event in events) == list(range(200))
