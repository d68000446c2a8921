"""Sets up a user's text agents."""

import asyncio

from fastapi import APIRouter
from pydantic import BaseModel
from sqlmodel import Session

from tasktalk.protocol import Json
from tasktalk.services.agents import client
from tasktalk.services.agents import store as agent_store
from tasktalk.services.agents.models import Agent, AgentChanges, AgentFields
from tasktalk.services.jobs.kind import GiveUp
from tasktalk.services.news import News
from tasktalk.services.outbound import outbound_guard
from tasktalk.services.transaction.rates import Rate
from tasktalk.services.transaction.scope import Scope
from tasktalk.settings import OWNER
from tasktalk.web.caller import Caller, Deletion, Write

TEST_PROMPT = "Say hello in five words or fewer."
TEST_SECS = 30
TESTS_PER_MINUTE = 10

routes = APIRouter(tags=["agents"])


class Agents(BaseModel):
    agents: list[Agent]


class NewAgent(AgentFields, Write):
    pass


class ChangedAgent(AgentChanges, Write):
    pass


class Trial(BaseModel):
    ok: bool
    message: str
    """Plain text: the start of the answer, or what went wrong."""


@routes.get("/agents")
async def read_agents(caller: Caller) -> Agents:
    return Agents(agents=[agent_store.view(row) for row in await caller.read(agent_store.all_of)])


@routes.post("/agents", status_code=201, response_model=Agent)
async def add_agent(body: NewAgent, caller: Caller) -> Json:
    await _check_address(body.endpoint, caller)
    return await caller.write(
        body,
        lambda scope: agent_store.view(agent_store.add(scope, body, caller.app.vault)),
        undoable=False,
    )


@routes.patch("/agents/{agent_id}", response_model=Agent)
async def change_agent(agent_id: str, body: ChangedAgent, caller: Caller) -> Json:
    """A new `provider` or `endpoint` must come with `key`."""

    def change(scope: Scope) -> Agent:
        row = agent_store.get(scope, agent_id)
        return agent_store.view(agent_store.change(scope, row, body, caller.app.vault))

    await _check_address(body.endpoint, caller)
    return await caller.write(body, change, undoable=False)


@routes.delete("/agents/{agent_id}", response_model=Agent)
async def delete_agent(agent_id: str, deletion: Deletion, caller: Caller) -> Json:
    def delete(scope: Scope) -> Agent:
        agent_store.delete(scope, row := agent_store.get(scope, agent_id))
        return agent_store.view(row)

    return await caller.write(deletion, delete, undoable=False)


@routes.post("/agents/{agent_id}/test")
async def try_agent(agent_id: str, caller: Caller) -> Trial:
    """Sends it a short prompt, once."""
    rate = Rate("agent tests", TESTS_PER_MINUTE if caller.app.settings.turns_per_minute else 0)

    def begin(session: Session) -> tuple[str, agent_store.Target]:
        scope = Scope(session, caller.user_id, writing=True)
        row = agent_store.get(scope, agent_id)
        rate.spend(scope)
        return row.name, agent_store.target(row, caller.app.vault)

    name, target = await caller.app.database.write(begin)
    try:
        async with asyncio.timeout(TEST_SECS):
            result = {
                "outcome": "delegate.answered",
                "answer": await client.ask(target, TEST_PROMPT),
            }
    except GiveUp as failure:
        result = {"outcome": f"delegate.failed_{failure.cause}"}
    except TimeoutError:
        result = {"outcome": "delegate.failed_timeout"}
    told = News(results=[result | {"agent": name}])
    reply = await caller.read(lambda scope: caller.app.announcer.word(scope, told, "voice"))
    return Trial(ok="answer" in result, message=reply.reply)


async def _check_address(url: str | None, caller: Caller) -> None:
    if url:
        await outbound_guard.check(url, allow_private=caller.user_id == OWNER)
