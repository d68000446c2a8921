"""A worker whose jobs each leave one event. With `stuck`, it takes jobs and never ends them."""

import asyncio
import sys

from tasktalk.services.jobs.kind import JobKind
from tasktalk.services.jobs.runner import Runner
from tasktalk.services.transaction import feed
from tasktalk.settings import Settings
from tasktalk.storage.database import Database


class Tally(JobKind):
    name = "tally"
    ends_before_sticking = 20 if sys.argv[2] == "stuck" else None
    begun = 0

    async def run(self, job):
        self.begun += 1
        if self.ends_before_sticking and self.begun > self.ends_before_sticking:
            print("stuck", flush=True)
            await asyncio.Event().wait()
        await asyncio.sleep(0.02)
        return {}

    def ended(self, scope, job):
        feed.append(scope.session, [job.user_id], "account", job.payload)


async def main():
    Runner(Database(Settings(database_url=sys.argv[1])), [Tally()], lease_secs=2).start()
    await asyncio.Event().wait()


asyncio.run(main())
