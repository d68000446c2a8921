"""Where an imported task came from, in the form that is stored with it."""

import hashlib
from datetime import UTC, datetime
from typing import NamedTuple, Self

from tasktalk.transfer.records import Item

_UNIQUE_ID_CHARS = 20
_OWN_UID = "@tasktalk"


class Origin(NamedTuple):
    """Hashes, so that later edits here don't hide what the task was when it came."""

    name: str
    """Of its id and title, or of its file and its place there."""
    content: str = ""
    file: str = ""
    proof: str = ""
    """Of what tells it from another task of that name. Empty if the file has no such thing."""

    @classmethod
    def of(cls, item: Item, place: int, digest: str, chosen_list: str | None) -> Self:
        if not item.source_id:
            return cls(_hash((chosen_list, (digest, place)), 12))
        name = _hash((chosen_list, (item.source_id, item.title)), 12)
        due = item.due.astimezone(UTC) if isinstance(item.due, datetime) else item.due
        state = (item.list_name, item.done, item.notes, item.priority)
        content = _hash((*state, str(due), item.repeat, item.lead_minutes))
        # A short id, like TaskTalk's own, is a row number that any other account may have too.
        is_unique = len(item.source_id) >= _UNIQUE_ID_CHARS and _OWN_UID not in item.source_id
        proof = _hash(item.source_created) if item.source_created or is_unique else ""
        return cls(name, content, digest[:12], proof)

    @classmethod
    def parse(cls, stored: str | None) -> Self:
        return cls(*(stored or "").split("."))

    def __str__(self) -> str:
        return ".".join(self).rstrip(".")


def _hash(value: object, size: int = 6) -> str:
    return hashlib.blake2b(ascii(value).encode(), digest_size=size).hexdigest()
