"""Reads earlier conversations."""

from datetime import UTC, datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from tasktalk.protocol import Awaiting, Json, Language, Reply, Style
from tasktalk.services.news import News
from tasktalk.services.tasks.models import Identifier
from tasktalk.services.transaction import feed
from tasktalk.services.transaction.scope import Scope
from tasktalk.sessions import history
from tasktalk.sessions.conversations import Conversation
from tasktalk.storage.tables import ExchangeRow
from tasktalk.web.caller import Caller
from tasktalk.web.tasks import MAX_ID_DIGITS

PAGE_SIZE = 50
TIME_AND_ID = r"^([0-9]{1,12}\.[0-9]{1,17}_[0-9a-f]{32})?$"

routes = APIRouter(tags=["chat"])


class Summary(BaseModel):
    id: str
    title: str
    updated_at: datetime


class ConversationPage(BaseModel):
    conversations: list[Summary]
    next: str | None


class Exchange(BaseModel):
    message: str
    reply: str
    language: Language
    style: Style
    created_at: datetime


class LaterNews(BaseModel):
    reply: str
    language: Language
    question_id: str | None = None
    created_at: datetime


class UnansweredNews(BaseModel):
    news: list[Reply]


class ExchangePage(BaseModel):
    exchanges: list[Exchange]
    news: list[LaterNews] = Field(description="Plans and agents' answers that came in between")
    cursor: int = Field(description="The feed's. News up to here is in the conversation.")
    next: str | None
    awaiting: Awaiting | None
    question_id: str | None
    results: list[Json]


@routes.get("/conversations")
async def read_conversations(
    caller: Caller, cursor: Annotated[str, Query(pattern=TIME_AND_ID)] = ""
) -> ConversationPage:
    """The latest first. Pass `next` as the `cursor` until it is null."""
    when, _, key = cursor.partition("_")
    before = (float(when), key) if cursor else None
    found = await caller.read(lambda scope: history.headings(scope, before, PAGE_SIZE + 1))
    page = found[:PAGE_SIZE]
    return ConversationPage(
        conversations=[
            Summary(id=one.id, title=one.title, updated_at=_moment(one.updated_at)) for one in page
        ],
        next=f"{page[-1].updated_at}_{page[-1].id}" if found[PAGE_SIZE:] else None,
    )


@routes.get("/conversations/{conversation_id}")
async def read_conversation(
    conversation_id: Identifier,
    caller: Caller,
    cursor: Annotated[str, Query(pattern=f"^[0-9]{{0,{MAX_ID_DIGITS}}}$")] = "",
) -> ExchangePage:
    """Its last exchanges, in the order said, and any open question. `next` leads further back."""

    def later(scope: Scope, row: ExchangeRow, item: News) -> LaterNews:
        reply = caller.app.announcer.word(scope, item, "text")
        return LaterNews(**reply.model_dump(), created_at=_moment(row.created_at))

    def page(scope: Scope) -> ExchangePage:
        conversation = Conversation(scope, conversation_id)
        found = conversation.page(PAGE_SIZE + 1, int(cursor) if cursor else None)
        rows, state = found[-PAGE_SIZE:], conversation.state
        return ExchangePage(
            exchanges=[
                Exchange.model_validate(row.model_dump() | {"created_at": _moment(row.created_at)})
                for row in rows
                if not row.news
            ],
            news=[later(scope, row, News(**row.news)) for row in rows if row.news],
            cursor=feed.latest(scope.session, scope.user.id),
            next=str(rows[0].id) if found[PAGE_SIZE:] else None,
            awaiting=state.awaiting,
            question_id=state.question_id,
            results=state.results if state.awaiting else [],
        )

    return await caller.read(page)


@routes.get("/news")
async def read_news(caller: Caller) -> UnansweredNews:
    """Reminders that are still due, and other news since the user last spoke. Oldest first."""
    return UnansweredNews(news=await caller.read(caller.app.announcer.unanswered))


def _moment(epoch_secs: float) -> datetime:
    return datetime.fromtimestamp(epoch_secs, UTC)
