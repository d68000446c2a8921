"""The task expert."""

from tasktalk.expertise.requests import TaskRequest
from tasktalk.expertise.task import (
    adding,
    changing,
    history,
    reading,
    reminding,
    repeats,
    timers,
    updating,
)
from tasktalk.expertise.turn import ActingTurn, Expert

_READS = {
    "read": reading.read,
    "count": reading.count,
    "progress": reading.progress,
    "history": history.read,
    "time_left": timers.time_left,
}
_WRITES = {
    "add": adding.add,
    "offer": adding.add,
    "complete": changing.complete,
    "reopen": changing.reopen,
    "update": updating.update,
    "move": updating.update,
    "delete": changing.delete,
    "snooze": reminding.snooze,
    "skip": repeats.skip,
    "pause": repeats.pause,
    "timer": timers.start,
}


class TaskExpert(Expert[TaskRequest]):
    name = "task"
    description = (
        "Adds, reads, completes, changes and deletes tasks, reminders, timers and list items."
    )
    request_model = TaskRequest

    def act(self, request: TaskRequest, turn: ActingTurn) -> None:
        turn.begin_request()
        if self.only_reads(request):
            turn.focus.next_page = None
        unmatched, turn.focus.unmatched = turn.focus.unmatched, []
        if request.action == "add" and not request.titles:
            request.titles = unmatched
        (_READS | _WRITES)[request.action](request, turn)
        if request.when or request.lead:
            reminding.warn_if_unreachable(turn)

    def only_reads(self, request: TaskRequest) -> bool:
        return request.action in _READS

    def is_whole(self, request: TaskRequest) -> bool:
        match request.action:
            case "add":
                return bool(request.titles)
            case "timer" | "pause":
                return bool(request.when or request.until)
            case "offer":
                return False
            case "update" | "move":
                return request.changes_something
            case "complete" | "reopen" | "delete":
                return bool(request.targets or request.due or request.state)
        return True
