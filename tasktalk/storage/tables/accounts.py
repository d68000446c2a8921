"""Users, devices, sign-in codes and invitations."""

from sqlalchemy import JSON
from sqlmodel import Field, SQLModel

from tasktalk import clock
from tasktalk.storage.tables.columns import belongs_to


class UserRow(SQLModel, table=True):
    __tablename__ = "users"

    id: str = Field(primary_key=True)
    name: str | None = None
    in_household: bool = False
    """Only those in the household can see each other and share lists."""
    is_local: bool = True
    """Made on this server, not by their first token. An outside issuer can't speak for them."""
    signs_in: bool = True
    """False for someone, such as a child, who only has tasks assigned to them."""
    timezone: str | None = None
    language: str = "en"
    """Of their last turn, and so of their news."""
    confirm_deletes: bool = True
    hears_of_additions: bool = False
    """They are told of what others add to shared lists."""
    digest_at: str | None = None
    """The time of day of their digest, as 07:30."""
    announced: dict[str, str | None] = Field(default_factory=dict, sa_type=JSON)
    """The tasks of their latest news: the due that each had then, by id."""
    announced_at: float | None = None
    """Null once they have spoken since."""
    told_unreachable: bool = False
    tokens_revoked_at: float | None = None
    created_at: float = Field(default_factory=clock.now)

    @property
    def called(self) -> str:
        return self.name or self.id


class TombstoneRow(SQLModel, table=True):
    """All that is left of a deleted user: enough to refuse the tokens that they had."""

    __tablename__ = "tombstones"

    id_hash: str = Field(primary_key=True)
    deleted_at: float


class SignInCodeRow(SQLModel, table=True):
    __tablename__ = "sign_in_codes"

    code_hash: str = Field(primary_key=True)
    user_id: str = belongs_to("users.id")
    made_on: str | None = None
    """The device that asked for it."""
    expires_at: float = Field(index=True)


class DeviceRow(SQLModel, table=True):
    __tablename__ = "devices"

    id: str = Field(primary_key=True)
    user_id: str = belongs_to("users.id", index=True)
    name: str
    password_hash: str | None = None
    """Set for a task app, which has a password in place of a token."""
    signed_in_at: float = Field(default_factory=clock.now)
    last_used_at: float = Field(default_factory=clock.now)


class InvitationRow(SQLModel, table=True):
    __tablename__ = "invitations"

    id: str = Field(primary_key=True)
    code_hash: str = Field(unique=True)
    user_id: str = belongs_to("users.id")
    """Who invites."""
    made_on: str | None = None
    """The device that asked for it."""
    created_at: float
    expires_at: float
