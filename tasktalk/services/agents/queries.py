"""A question to an agent, as a job whose outcome is told once.

While a turn waits for the outcome, the job is *held* and makes no news. The turn then either takes
the outcome or lets go. If its worker dies, a second job lets go for it.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Literal

from sqlmodel import Session

from tasktalk import clock
from tasktalk.errors import NotFound, Unauthenticated
from tasktalk.protocol import Json
from tasktalk.services import news
from tasktalk.services.agents import client
from tasktalk.services.agents import store as agent_store
from tasktalk.services.agents.progress import Progress
from tasktalk.services.jobs import lookup, queue
from tasktalk.services.jobs.kind import GiveUp, JobKind
from tasktalk.services.transaction.scope import Scope
from tasktalk.services.vault import Unreadable, Vault
from tasktalk.storage.database import Database
from tasktalk.storage.tables import AgentRow, JobRow

Mode = Literal["instant", "long", "ultra_long"]

KIND = "agent"
ASKED = "delegate.asked"
LIFE_SECS: dict[Mode, float] = {"instant": 600, "long": 600, "ultra_long": 3600}
MAX_OPEN = 10
WAIT_SECS = 25.0
HOLD_SECS = 30.0

_HOLD_ENDING = "agent_hold"


def add(
    scope: Scope, agent: AgentRow, prompt: str, mode: Mode, conversation_id: str = ""
) -> JobRow:
    payload = {"agent_id": agent.id, "agent": agent.name, "prompt": prompt, "mode": mode}
    payload["conversation_id"] = conversation_id
    urgency = int(mode == "instant")
    job = queue.add(
        scope.session, scope.user.id, KIND, payload, life_secs=LIFE_SECS[mode], priority=urgency
    )
    job.subject = job.token
    return job


def withdraw(scope: Scope, results: list[Json]) -> None:
    """The questions of a turn that is taken back."""
    queue.cancel(scope.session, [one["token"] for one in results if one["outcome"] == ASKED])


def outcome_of(job: JobRow) -> Json:
    about = {"agent": job.payload["agent"], "token": job.token}
    if job.state == "completed":
        return {"outcome": "delegate.answered", "answer": job.result["answer"], **about}
    outcome = f"delegate.failed_{job.result['cause']}" if job.ended_at else "delegate.working"
    return {"outcome": outcome, **about}


def hold(scope: Scope, token: str) -> None:
    job = lookup.get(scope, token)
    job.payload = job.payload | {"held": True}
    at = clock.now() + HOLD_SECS
    queue.add(
        scope.session,
        scope.user.id,
        _HOLD_ENDING,
        {"token": token},
        at=at,
        life_secs=HOLD_SECS,
        subject=token,
    )


def is_held(job: JobRow) -> bool:
    return bool(job.payload.get("held"))


def take(job: JobRow) -> Json | None:
    """Ends the hold. Gives the outcome if there is one, which the caller must then tell."""
    was_held = is_held(job)
    job.payload = job.payload | {"held": False}
    return outcome_of(job) if was_held and job.ended_at else None


def let_go(scope: Scope, token: str) -> None:
    with suppress(NotFound):  # it was withdrawn
        if take(job := lookup.get(scope, token)):
            _tell(scope, job)


def _tell(scope: Scope, job: JobRow) -> None:
    asked_in = job.payload.get("conversation_id", "")
    news.tell(scope, news.News(results=[outcome_of(job)], conversation_id=asked_in))


class HoldEnding(JobKind):
    name = _HOLD_ENDING

    def ended(self, scope: Scope, job: JobRow) -> None:
        let_go(scope, job.payload["token"])


@dataclass(frozen=True)
class Query(JobKind):
    name = KIND
    at_once = 32
    max_attempts = 4

    database: Database
    vault: Vault

    async def run(self, job: JobRow) -> Json:
        target = await self.database.read(partial(self._target, job))
        is_instant = job.payload["mode"] == "instant"
        silence_secs = client.SILENCE_SECS if is_instant else LIFE_SECS["ultra_long"]
        async with Progress(self.database, job, is_wanted=is_held) as progress:
            answer = await client.ask(
                target, job.payload["prompt"], on_text=progress.note, silence_secs=silence_secs
            )
        return {"answer": answer}

    def ended(self, scope: Scope, job: JobRow) -> None:
        if not is_held(job):
            _tell(scope, job)

    def _target(self, job: JobRow, session: Session) -> agent_store.Target:
        try:
            agent = agent_store.get(Scope(session, job.user_id), job.payload["agent_id"])
            return agent_store.target(agent, self.vault)
        except (NotFound, Unauthenticated):
            raise GiveUp("deleted") from None
        except Unreadable:
            raise GiveUp("key") from None
