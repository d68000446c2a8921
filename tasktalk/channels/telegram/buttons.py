"""Buttons. Each holds what it is for in its 64 bytes, so it outlives a restart."""

import re
from typing import Any

from telegram import InlineKeyboardButton, InlineKeyboardMarkup

from tasktalk.api import Language, Reply
from tasktalk.channels.telegram.phrases import phrase

ANSWER = re.compile(r"answer (?P<question_id>\w+) (?P<words>.+)")
REMINDER = re.compile(r"(?P<choice>done|snooze) (?P<task_id>[0-9]{1,18}) (?P<version>[0-9]{1,9})")
RINGS = ("reminder.due", "reminder.ahead", "reminder.late")
MAX_ROWS = 20
MAX_TITLE_CHARS = 30

Row = list[InlineKeyboardButton]


def buttons_for(reply: Reply) -> InlineKeyboardMarkup | None:
    rows = _answers(reply) if reply.question_id else _reminders(reply)
    return InlineKeyboardMarkup(rows[:MAX_ROWS]) if rows else None


def without_row_of(data: str, buttons: InlineKeyboardMarkup) -> InlineKeyboardMarkup:
    rows = buttons.inline_keyboard
    return InlineKeyboardMarkup([row for row in rows if all(b.callback_data != data for b in row)])


def _answers(reply: Reply) -> list[Row]:
    def button(label: str, words: str) -> InlineKeyboardButton:
        return InlineKeyboardButton(label, callback_data=f"answer {reply.question_id} {words}")

    if reply.awaiting == "confirmation":
        answers = (phrase(key, reply.language) for key in ("yes", "no"))
        return [[button(words, words) for words in answers]]
    if reply.awaiting != "choice":
        return []
    tasks = (task for one in reply.results if one.get("asks") for task in one.get("tasks", ()))
    return [[button(f"{n}. {_title(task)}", str(n))] for n, task in enumerate(tasks, start=1)]


def _reminders(reply: Reply) -> list[Row]:
    rung = [task for one in reply.results if one["outcome"] in RINGS for task in one["tasks"]]
    return [_reminder(task, reply.language, is_alone=len(rung) == 1) for task in rung]


def _reminder(task: dict[str, Any], language: Language, *, is_alone: bool) -> Row:
    labels = {
        "done": phrase("done", language) if is_alone else f"✓ {_title(task)}",
        "snooze": phrase("snooze", language),
    }
    return [
        InlineKeyboardButton(label, callback_data=f"{choice} {task['id']} {task['version']}")
        for choice, label in labels.items()
    ]


def _title(task: dict[str, Any]) -> str:
    title: str = task["title"]
    return title if len(title) <= MAX_TITLE_CHARS else f"{title[: MAX_TITLE_CHARS - 1]}…"
