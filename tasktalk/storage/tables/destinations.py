"""Where a user's news is sent when no page is open."""

from sqlmodel import Field, SQLModel

from tasktalk.storage.tables.columns import belongs_to

PUSH = "webpush"
"""The kind of destination that is a browser's push subscription."""


class DestinationRow(SQLModel, table=True):
    __tablename__ = "destinations"

    id: str = Field(primary_key=True)
    user_id: str = belongs_to("users.id", index=True)
    kind: str
    """Names the sender that can send to it."""
    name: str
    sealed_address: str
    address_hash: str | None = Field(default=None, unique=True)
    """Set if it is linked: what comes from there is the user's own word."""
    created_at: float
    tried_at: float | None = None
    failure: str | None = None
    """The cause, if the last try failed."""
    device_id: str | None = None
    """Of a push subscription: it ends with this device."""


class ServerKeyRow(SQLModel, table=True):
    """A key that must outlive a restore, since browsers' subscriptions are bound to it."""

    __tablename__ = "server_keys"

    name: str = Field(primary_key=True)
    pem: str
