import pytest

from tasktalk.services.agents import queries
from tasktalk.services.transaction import feed
from tasktalk.settings import OWNER
from tests.support.api import client_for
from tests.support.fake_llms import FakeOpenAI
from tests.support.person import Person
from tests.support.waiting import until


class Asker(Person):
    """The owner, who has an agent called Researcher."""

    api = None
    agent = None

    async def type(self, message, **fields):
        body = {"message": message, "conversation_id": self.conversation_id, **fields}
        reply = (await self.api.post("chat", json=body)).raise_for_status().json()
        self.conversation_id = reply["conversation_id"]
        return reply

    async def news(self, style="text"):
        def so_far(scope):
            return self.app.announcer.between(scope, 0, feed.latest(scope.session, OWNER), style)

        return await self.read(so_far)

    async def ended(self, token):
        async def job_if_over():
            job = (await self.api.get(f"jobs/{token}")).json()
            return job["state"] not in ("pending", "running") and job

        return await until(job_if_over)


@pytest.fixture
def llm(request):
    with getattr(request, "param", FakeOpenAI)() as fake:
        yield fake


@pytest.fixture
async def owner(app, llm, monkeypatch):
    monkeypatch.setattr(queries.Query, "first_retry_secs", 0.001)
    asker = await Asker.join(app, OWNER)
    async with await client_for(app, OWNER) as asker.api:
        added = await asker.api.post("agents", json={"name": "Researcher", **llm.agent})
        asker.agent = f"agents/{added.raise_for_status().json()['id']}"
        yield asker
