"""A habit log for TaskTalk: "log 20 minutes of reading", "how much reading have I logged?"."""

import re
from datetime import timedelta
from typing import Literal

from pydantic import Field

from tasktalk.api import Expert, Request, Result, Turn, Words

DAYS_KEPT = 7
MAX_HABITS = 100
MAX_NAME_CHARS = 60
MINUTES_A_DAY = 24 * 60

_LENGTH = re.compile(
    r"(?:(?P<hours>\d\d?(?:\.\d+)?|an|half an) ?(?:hours?|hrs?|h|ghant[ae]|گھنٹ[ہے]) ?)?"
    r"(?:(?P<minutes>\d{1,4}) ?(?:minutes?|mins?|m|منٹ)?)?"
)
_HOURS = {"": 0, "an": 1, "half an": 0.5}


class HabitRequest(Request):
    action: Literal["log", "show", "forget"]
    habit: Words = Field(default="", description="Such as reading or yoga")
    length: Words = Field(default="", description="Such as 20 minutes")


class HabitResult(Result):
    habit: str = ""
    minutes: int = 0
    total: int = 0


class Habits(Expert[HabitRequest]):
    name = "habits"
    description = "Logs time spent on a habit, shows the last seven days of it, or forgets it."
    request_model = HabitRequest
    examples = (
        "log: log [length 20 minutes] of [habit reading]",
        "log: log [habit yoga] for [length an hour]",
        "log: I spent [length 45 minutes] on [habit piano]",
        "log: [habit parhai] ke [length 20 minute] log karo",
        "log: [habit ورزش] کے [length 20 منٹ] لاگ کرو",
        "show: how much [habit reading] have I logged",
        "show: show my [habit running] log",
        "show: mera [habit parhai] ka log dikhao",
        "show: میرا [habit ورزش] کا لاگ دکھاؤ",
        "forget: forget my [habit reading] log",
        "forget: delete my [habit yoga] log",
        "forget: mera [habit parhai] ka log mita do",
        "forget: میرا [habit ورزش] کا لاگ مٹا دو",
    )
    templates = {
        "en": {
            "habits.which": "Which habit?",
            "habits.how_long": "How many minutes of {habit}?",
            "habits.logged": "Logged {minutes} min of {habit}. That's {total} in seven days.",
            "habits.total": "You've logged {total} min of {habit} in seven days.",
            "habits.unknown": "I have no log of {habit}.",
            "habits.full": "I have no room for another habit. Please forget one first.",
            "habits.confirm": "Forget your whole {habit} log?",
            "habits.forgot": "Forgot your {habit} log.",
        },
        "roman_ur": {
            "habits.which": "Kaun si aadat?",
            "habits.how_long": "{habit} ke kitne minute?",
            "habits.logged": "{habit} ke {minutes} minute likh liye. Saat din mein {total} hue.",
            "habits.total": "Saat din mein {habit} ke {total} minute hue.",
            "habits.unknown": "{habit} ka koi log nahi hai.",
            "habits.full": "Nayi aadat ki jagah nahi hai. Pehle koi log mita dein.",
            "habits.confirm": "{habit} ka poora log mita doon?",
            "habits.forgot": "{habit} ka log mita diya.",
        },
        "ur": {
            "habits.which": "کون سی عادت؟",
            "habits.how_long": "{habit} کے کتنے منٹ؟",
            "habits.logged": "{habit} کے {minutes} منٹ لکھ لیے۔ سات دن میں {total} ہوئے۔",
            "habits.total": "سات دن میں {habit} کے {total} منٹ ہوئے۔",
            "habits.unknown": "{habit} کا کوئی لاگ نہیں ہے۔",
            "habits.full": "نئی عادت کی جگہ نہیں ہے۔ پہلے کوئی لاگ مٹا دیں۔",
            "habits.confirm": "{habit} کا پورا لاگ مٹا دوں؟",
            "habits.forgot": "{habit} کا لاگ مٹا دیا۔",
        },
    }

    def only_reads(self, request: HabitRequest) -> bool:
        return request.action == "show"

    def destroys(self, request: HabitRequest) -> bool:
        return request.action == "forget" and bool(request.habit)

    def confirmation(self, request: HabitRequest) -> Result:
        if self.destroys(request):
            return HabitResult(outcome="habits.confirm", habit=request.habit)
        return super().confirmation(request)

    def handle(self, request: HabitRequest, turn: Turn) -> None:
        habit = request.habit.casefold()
        if not 0 < len(habit) <= MAX_NAME_CHARS:
            turn.need("habit", HabitResult(outcome="habits.which"))
        if request.action == "log":
            _log(turn, habit, request.length)
        elif habit not in turn.memory:
            turn.tell(HabitResult(outcome="habits.unknown", habit=habit))
        elif request.action == "show":
            total = sum(_recent_days(turn, habit).values())
            turn.tell(HabitResult(outcome="habits.total", habit=habit, total=total))
        else:
            del turn.memory[habit]
            turn.tell(HabitResult(outcome="habits.forgot", habit=habit))


def _log(turn: Turn, habit: str, length: str) -> None:
    minutes = _minutes_in(length)
    if not 0 < minutes <= MINUTES_A_DAY:
        turn.need("length", HabitResult(outcome="habits.how_long", habit=habit))
    if habit not in turn.memory and len(turn.memory) >= MAX_HABITS:
        turn.tell(HabitResult(outcome="habits.full"))
        return
    days, today = _recent_days(turn, habit), turn.now.date().isoformat()
    days[today] = days.get(today, 0) + minutes
    turn.memory[habit] = days
    total = sum(days.values())
    turn.tell(HabitResult(outcome="habits.logged", habit=habit, minutes=minutes, total=total))


def _recent_days(turn: Turn, habit: str) -> dict[str, int]:
    """Minutes by ISO date."""
    too_old = (turn.now.date() - timedelta(days=DAYS_KEPT)).isoformat()
    return {day: spent for day, spent in turn.memory.get(habit, {}).items() if day > too_old}


def _minutes_in(length: str) -> int:
    """Of "20 minutes", "1.5 hours" or "1 hour 10"; 0 if the words are not understood."""
    if not (found := _LENGTH.fullmatch(length.casefold())):
        return 0
    hours, minutes = found.groups("")
    return round(60 * float(_HOURS.get(hours, hours))) + int(minutes or 0)
