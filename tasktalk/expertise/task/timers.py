"""Sets timers, and says how long they have left."""

from datetime import datetime

from sqlmodel import col

from tasktalk.expertise.requests import TaskRequest
from tasktalk.expertise.task import timing
from tasktalk.expertise.task.adding import check_room
from tasktalk.expertise.task.models import about, plain
from tasktalk.expertise.task.selection import among
from tasktalk.expertise.turn import ActingTurn
from tasktalk.services import dates
from tasktalk.services.dates import Period
from tasktalk.services.tasks import search
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import MAX_TITLE_CHARS, TaskFields
from tasktalk.services.text.stems import vocabulary, words_of
from tasktalk.storage.tables import TaskRow

_TIMER = vocabulary("timers.timer")


def start(request: TaskRequest, turn: ActingTurn) -> None:
    if dates.number(request.when):  # "a timer for five"
        turn.revise(request, when=f"{request.when} minutes")
    due = timing.schedule(request, turn).due
    if not isinstance(due, datetime) or due <= turn.now:
        turn.need("when", plain("ask_timer"))
    if turn.call.unsure:
        turn.confirm(plain("confirm_timer", request.when))
    check_room(turn, 1)
    name = " ".join(request.titles)
    title = (f"{name} timer" if _TIMER.isdisjoint(words_of(name)) else name)[:MAX_TITLE_CHARS]
    fields = TaskFields(title=title, due=due.isoformat())
    rows = task_writes.add(turn.scope, [(turn.scope.default_list, fields)])
    turn.scope.journal.update(rows[0], is_timer=True)
    turn.talk_about(rows)
    turn.tell(about(turn.scope, "timer_set", rows))


def time_left(request: TaskRequest, turn: ActingTurn) -> None:
    ahead = search.Filter(period=Period(start=turn.now))
    rows = search.find_rows(
        turn.scope, ahead, col(TaskRow.is_timer).is_(True), limit=turn.page_size
    )
    rows = [row for words in request.targets for row in among(turn.scope, rows, words)] or rows
    turn.talk_about(rows, shown=True)
    for row in rows:
        turn.tell(about(turn.scope, "time_left", [row]))
    if not rows:
        turn.tell(plain("no_timer"))
