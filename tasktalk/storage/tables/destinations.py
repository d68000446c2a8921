"""Where a user's news is sent when no page is open."""

from sqlmodel import Field, SQLModel

from tasktalk.storage.tables.columns import belongs_to


class DestinationRow(SQLModel, table=True):
    __tablename__ = "destinations"

    id: str = Field(primary_key=True)
    user_id: str = belongs_to("users.id", index=True)
    kind: str
    """Names the courier that can send to it."""
    name: str
    sealed_address: str
    address_hash: str | None = Field(None, unique=True)
    """Set if it is linked: what comes from there is the user's own word."""
    created_at: float
    tried_at: float | None = None
    failure: str | None = None
    """The cause, if the last try failed."""
