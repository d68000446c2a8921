"""Sets up a dialogue's tasks, and reads back all that its user has."""

from dataclasses import dataclass

from tasktalk.evaluation.dialogues import Dialogue
from tasktalk.evaluation.values import local_due
from tasktalk.services.tasks import lists, search
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import Task, TaskFields
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ListRow


@dataclass(frozen=True)
class Snapshot:
    tasks: dict[int, Task]
    """By id, with local due dates and no versions, so that equal means unchanged."""
    lists: list[str]


def set_up(dialogue: Dialogue, scope: Scope) -> None:
    """Outside the undo journal: these were there before the conversation."""
    for name in dialogue.lists:
        _list(scope, name)
    for given in dialogue.tasks:
        fields = TaskFields(**given.model_dump(exclude={"list"}))
        task_writes.add(scope, [(_list(scope, given.list), fields)])


def snapshot(scope: Scope) -> Snapshot:
    stored = search.views(scope, search.find_rows(scope, search.Filter(done=None)))
    comparable = {
        task.id: task.model_copy(update={"due": local_due(task.due, scope.zone), "version": 0})
        for task in stored
    }
    return Snapshot(comparable, [row.name for row in scope.lists.values()])


def _list(scope: Scope, name: str) -> ListRow:
    return lists.named_exactly(scope, name) or lists.create(scope, name)
