"""What a push says, and the tickets that let its buttons act without a token."""

import json

from pydantic import BaseModel

from tasktalk import languages
from tasktalk.errors import Unauthenticated
from tasktalk.protocol import Json, Reply
from tasktalk.services.push.subscriptions import Address
from tasktalk.services.vault import Unreadable, Vault

MAX_BYTES = 3_900
"""Encryption adds 103, and services take 4,096."""
DECLARATIVE = 8030
"""Marks a push that Safari shows by itself, without the service worker."""
_RINGS = ("reminder.due", "reminder.ahead", "reminder.late")


class Ticket(BaseModel):
    """Good for one task as it was when it rang, and only while the subscription lasts."""

    user_id: str
    destination_id: str
    task_id: int
    version: int

    @classmethod
    def opened(cls, vault: Vault, sealed: str) -> "Ticket":
        try:
            return cls.model_validate_json(vault.open(sealed))
        except (Unreadable, ValueError):
            raise Unauthenticated("error.token_not_valid") from None


def payload(reply: Reply, address: Address, vault: Vault, max_chars: int) -> bytes:
    """The text is cut to `max_chars`, and further if the whole would be too large."""
    tasks = [task for result in reply.results for task in result.get("tasks", ())]
    text = reply.reply if len(reply.reply) <= max_chars else f"{reply.reply[: max_chars - 1]}…"
    notification = {
        "title": "TaskTalk",
        "body": text,
        "dir": "rtl" if reply.language == "ur" else "ltr",
        "navigate": f"{address.origin}/#{_view(tasks)}",
    }
    message: Json = {"web_push": DECLARATIVE, "notification": notification}
    if len(tasks) == 1 and reply.results[0]["outcome"] in _RINGS:
        notification["tag"] = f"task-{tasks[0]['id']}"
        whose = address.model_dump(include={"user_id", "destination_id"})
        ticket = Ticket(**whose, task_id=tasks[0]["id"], version=tasks[0]["version"])
        message["ticket"] = vault.seal(ticket.model_dump_json())
        words = languages.load(reply.language, "replies")
        message["labels"] = {key: words[f"push.{key}"] for key in ("done", "snooze", "unsent")}
    data = json.dumps(message, ensure_ascii=False).encode()
    is_small = len(data) <= MAX_BYTES or max_chars < 4
    return data if is_small else payload(reply, address, vault, max_chars // 2)


def _view(tasks: list[Json]) -> str:
    homes = {task["list_id"] for task in tasks}
    if len(tasks) == 1:
        return f"task-{tasks[0]['id']}"
    return f"list-{homes.pop()}" if len(homes) == 1 else "today" if homes else "chat"
