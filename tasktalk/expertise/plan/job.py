"""Drafts a plan after the turn, and brings it back as news."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import cast

from sqlmodel import Session

from tasktalk import clock
from tasktalk.errors import NotFound, Refusal
from tasktalk.expertise.plan.models import EXPERT, about, as_it_stands, proposal, said, showing
from tasktalk.llm import Endpoint
from tasktalk.protocol import Json, Language
from tasktalk.services import news
from tasktalk.services.agents import client
from tasktalk.services.agents import store as agent_store
from tasktalk.services.agents.store import Target
from tasktalk.services.jobs.kind import EXPIRED, GiveUp, JobKind
from tasktalk.services.news import News
from tasktalk.services.plans import stages
from tasktalk.services.plans import store as plan_store
from tasktalk.services.plans.models import Brief, Draft
from tasktalk.services.text.stems import stems_of
from tasktalk.services.transaction.scope import Scope
from tasktalk.services.vault import Vault
from tasktalk.sessions.conversations import Conversation, any_question_is_open
from tasktalk.sessions.state import Question
from tasktalk.storage.database import Database
from tasktalk.storage.tables import JobRow

NO_MODEL = "no_model"

_PLANNER = frozenset(stems_of("plan planner planning"))
_FAILURES = {
    cause: outcome
    for outcome, causes in {
        "needs_a_model": [NO_MODEL],
        "failed_unusable": [stages.INVALID, "empty", "declined", "unreadable"],
        "failed_refused": ["key", "credit", "address", "redirect", "rejected"],
        "failed_slow": [EXPIRED, "timeout"],
    }.items()
    for cause in causes
}


@dataclass
class Planning(JobKind):
    name = EXPERT
    max_attempts = 3

    database: Database
    vault: Vault
    brain: Endpoint | None

    async def run(self, job: JobRow) -> Json:
        target, language = await self.database.read(partial(self._model_and_language, job.user_id))
        brief = Brief.model_validate(job.payload | {"language": language})
        draft = await stages.draft_plan(brief, partial(client.ask, target))
        return draft.model_dump(mode="json")

    def ended(self, scope: Scope, job: JobRow) -> None:
        brief = Brief.model_validate(job.payload)
        if job.state == "completed":
            item = _arrival(scope, job, brief)
        else:
            failure = said(_FAILURES.get(job.result["cause"], "failed"), brief.goal)
            item = News(results=[failure.model_dump()], conversation_id=brief.conversation_id)
        news.tell(scope, item)

    def _model_and_language(self, user_id: str, session: Session) -> tuple[Target, Language]:
        scope = Scope(session, user_id)
        return self._model(scope), cast(Language, scope.user.language)

    def _model(self, scope: Scope) -> Target:
        """The cloud brain, else an agent described as a planner, else the oldest."""
        if self.brain:
            return Target(self.brain, allow_private=True)  # the server's owner chose its address
        if not (agents := agent_store.all_of(scope)):
            raise GiveUp(NO_MODEL)
        planners = [
            row for row in agents if _PLANNER & {*stems_of(f"{row.name} {row.description}")}
        ]
        try:
            return agent_store.target((planners or agents)[0], self.vault)
        except Refusal:
            raise GiveUp("key") from None


def _arrival(scope: Scope, job: JobRow, brief: Brief) -> News:
    """News is heard in every conversation, so it asks nothing while any has a question open."""
    draft = Draft.model_validate(job.result)
    call = showing(as_it_stands(plan_store.keep(scope, job.token, draft)))
    call.named = {}
    question = Question(kind="confirmation", calls=[call], said_at=clock.moment())
    asking = [proposal(scope, draft).model_dump(mode="json") | {"asks": question.kind}]
    with suppress(NotFound):
        if not any_question_is_open(scope):
            awaiting = Conversation(scope, brief.conversation_id).tell(asking, question)
            return News(
                results=asking,
                conversation_id=brief.conversation_id,
                awaiting=awaiting,
                question_id=question.id if awaiting else None,
            )
    ready = about("ready", draft, draft.items).model_dump(mode="json")
    return News(results=[ready], conversation_id=brief.conversation_id)
