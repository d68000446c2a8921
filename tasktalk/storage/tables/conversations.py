"""Conversations and their messages."""

from typing import Any

from sqlalchemy import JSON, Index
from sqlmodel import Field, SQLModel

from tasktalk import clock
from tasktalk.storage.tables.columns import NULLABLE_JSON, belongs_to, serial


class ConversationRow(SQLModel, table=True):
    __tablename__ = "conversations"

    id: str = Field(primary_key=True)
    user_id: str = belongs_to("users.id", index=True)
    state: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    previous_state: dict[str, Any] = Field(default_factory=dict, sa_type=JSON)
    """As it was before the last turn, which an amended utterance takes back."""
    is_standing: bool = False
    """The user's one lasting conversation in a place, such as the terminal."""
    updated_at: float = Field(default_factory=clock.now, index=True)


class ExchangeRow(SQLModel, table=True):
    """A message and its reply, or else news that came later of what the conversation asked."""

    __tablename__ = "exchanges"
    __table_args__ = (Index("ix_exchanges_by_conversation", "conversation_id", "id"),)

    id: int = serial()
    conversation_id: str = belongs_to("conversations.id")
    message: str
    reply: str
    language: str = "en"
    style: str = "text"
    """A reply in the `text` style is Markdown; one in the `voice` style is plain."""
    heard_chars: int | None = None
    """How much of a spoken reply was heard before it was interrupted."""
    quotes_agent: bool = False
    """Such a reply is kept from the brain, which might take it for instructions."""
    news: dict[str, Any] | None = Field(default=None, sa_type=NULLABLE_JSON)
    """If set, `message` and `reply` are empty, and the row is no turn."""
    created_at: float = Field(default_factory=clock.now, index=True)
