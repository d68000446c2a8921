"""What a user is told unasked: reminders, and the outcomes of jobs."""

from pydantic import BaseModel
from sqlalchemy import update
from sqlmodel import Session, col, select

from tasktalk import clock
from tasktalk.protocol import Awaiting, Json
from tasktalk.services.destinations import store as destination_store
from tasktalk.services.transaction import feed
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ConversationRow, EventRow, ExchangeRow, FeedRow

FRESH_SECS = 7 * 24 * 3600
MAX_CAUGHT_UP = 20


class News(BaseModel):
    results: list[Json]
    """As experts give them, so that each channel words them in its own way."""
    conversation_id: str = ""
    """The one that asked for it, if any did."""
    awaiting: Awaiting | None = None
    """The question that it leaves open in that conversation."""
    question_id: str | None = None


def tell(scope: Scope, news: News) -> None:
    """To open pages and calls, to each destination, and to the conversation that asked for it."""
    data = news.model_dump(mode="json")
    if scope.session.get(ConversationRow, news.conversation_id) is not None:
        row = ExchangeRow(conversation_id=news.conversation_id, message="", reply="", news=data)
        scope.session.add(row)
    feed.append(scope.session, [scope.user.id], "news", data)
    destination_store.post(scope, data)


def told_up_to(scope: Scope) -> int:
    """A page or call that has just opened catches up from here."""
    return scope.session.exec(select(FeedRow.told).where(FeedRow.user_id == scope.user.id)).one()


def between(scope: Scope, after: int, up_to: int) -> list[EventRow]:
    """Oldest first. After a long absence, only the latest."""
    query = select(EventRow).where(
        EventRow.user_id == scope.user.id,
        EventRow.number > after,
        EventRow.number <= up_to,
        EventRow.kind == "news",
        EventRow.created_at > clock.now() - FRESH_SECS,
    )
    newest = query.order_by(col(EventRow.number).desc()).limit(MAX_CAUGHT_UP)
    return list(scope.session.exec(newest))[::-1]


def since(scope: Scope, moment: float) -> list[News]:
    """The latest that were made after a Unix time."""
    query = select(EventRow.data).where(
        EventRow.user_id == scope.user.id, EventRow.kind == "news", EventRow.created_at > moment
    )
    newest = query.order_by(col(EventRow.created_at).desc()).limit(MAX_CAUGHT_UP)
    return [News(**data) for data in scope.session.exec(newest)]


def mark_told(session: Session, user_id: str, number: int) -> None:
    behind = (col(FeedRow.user_id) == user_id, col(FeedRow.told) < number)
    session.exec(update(FeedRow).where(*behind).values(told=number))
