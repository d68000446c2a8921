"""Reads a user's earlier conversations, a page at a time."""

from dataclasses import dataclass

from sqlalchemy import func, tuple_
from sqlmodel import col, select

from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ConversationRow, ExchangeRow

TITLE_CHARS = 100


@dataclass(frozen=True)
class Heading:
    id: str
    title: str
    """The start of its first message."""
    updated_at: float


def headings(scope: Scope, before: tuple[float, str] | None, limit: int) -> list[Heading]:
    """The latest first, from before a time and id. One in which nothing was said is left out."""
    said = select(func.substr(ExchangeRow.message, 1, TITLE_CHARS)).where(
        ExchangeRow.conversation_id == ConversationRow.id, col(ExchangeRow.news).is_(None)
    )
    title = said.order_by(col(ExchangeRow.id)).limit(1).scalar_subquery()
    when, key = col(ConversationRow.updated_at), col(ConversationRow.id)
    query = select(key, title, when).where(ConversationRow.user_id == scope.user.id, said.exists())
    if before:
        query = query.where(tuple_(when, key) < before)
    rows = scope.session.exec(query.order_by(when.desc(), key.desc()).limit(limit))
    return [Heading(*row) for row in rows]


def last_spoke_at(scope: Scope) -> float:
    latest = select(func.max(ConversationRow.updated_at))
    return scope.session.exec(latest.where(ConversationRow.user_id == scope.user.id)).one() or 0
