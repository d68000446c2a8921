"""Accounts as clients see them."""

import unicodedata
from dataclasses import dataclass
from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, BaseModel, Field

from tasktalk.errors import BadValue
from tasktalk.services.tasks.models import Storable, Trimmed

MAX_NAME_CHARS = 60
_JOINERS = "\u200c\u200d"
"""Invisible, but part of how Urdu and emoji are spelled."""


def _legible(name: str) -> str:
    name = " ".join(name.split())
    if any(unicodedata.category(one) in ("Cc", "Cf") and one not in _JOINERS for one in name):
        raise BadValue("error.has_control_characters")
    if not any(one.isalnum() for one in name):
        raise BadValue("error.needs_letter_or_digit")
    return name


Name = Annotated[str, Trimmed, Field(max_length=MAX_NAME_CHARS), Storable, AfterValidator(_legible)]


@dataclass(frozen=True, repr=False)
class SignedIn:
    user_id: str
    token: str
    device_id: str
    account: str
    """Tells this account from a deleted one that had its `user_id`."""


class Profile(BaseModel):
    id: str
    name: str
    is_owner: bool
    in_household: bool
    timezone: str
    confirm_deletes: bool
    hears_of_additions: bool
    digest_at: str | None


class Device(BaseModel):
    id: str
    name: str
    signed_in_at: datetime
    last_used_at: datetime
    is_current: bool


class Ticket(BaseModel):
    """A single-use link without its code, so it is safe to store and to list."""

    id: str
    created_at: datetime
    expires_at: datetime


class Link(Ticket):
    code: str = Field(repr=False)
    path: str = Field(repr=False, description="Follows the server's address")
