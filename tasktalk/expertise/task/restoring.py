"""Brings back deleted tasks and lists by name."""

from tasktalk.expertise.references import read_reference
from tasktalk.expertise.requests import TaskRequest
from tasktalk.expertise.task.models import about, plain
from tasktalk.expertise.turn import ActingTurn
from tasktalk.expertise.which_list import ListResult
from tasktalk.services.tasks import deleted, lists, matching
from tasktalk.services.tasks.search import Filter
from tasktalk.services.text import list_names
from tasktalk.storage.tables import ListRow, TaskRow


def restore_named(request: TaskRequest, turn: ActingTurn) -> list[str]:
    """Restores what the request names that exists only among the deleted. Gives those names."""
    names = request.targets or [request.list_name]
    missing = (words for words in names if words and not _exists(turn, words))
    found = {words: row for words in missing if (row := _deleted(turn, words))}
    if found and turn.call.unsure:
        turn.confirm(plain("confirm_restore", *found))
    for row in {(type(row), row.id): row for row in found.values()}.values():
        if isinstance(row, ListRow):
            turn.focus.list_id = deleted.restore_list(turn.scope, row.id).id
            turn.tell(ListResult(outcome="list.restored", list_name=row.name))
        else:
            turn.talk_about([deleted.restore_task(turn.scope, row.id)])
            turn.tell(about(turn.scope, "restored", [row]))
    return list(found)


def _exists(turn: ActingTurn, words: str) -> bool:
    if read_reference(words).kind != "words" or lists.named_as_spoken(turn.scope, words):
        return True
    found = matching.match(turn.scope, words, Filter(done=None))
    return bool(found.rows) and not found.weak


def _deleted(turn: ActingTurn, words: str) -> ListRow | TaskRow | None:
    theirs = (row for row in deleted.list_rows(turn.scope) if row.owner_id == turn.scope.user.id)
    wanted = list_names.spoken_key(words)
    named = (row for row in theirs if list_names.spoken_key(row.name) == wanted)
    return next(named, None) or deleted.task_named(turn.scope, words)
