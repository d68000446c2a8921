"""Sets up a dialogue's tasks, and reads back all that its user has."""

from dataclasses import dataclass

from sqlmodel import Session

from tasktalk.evaluation.dialogues import ME, Dialogue
from tasktalk.evaluation.values import local_due
from tasktalk.protocol import Json
from tasktalk.services.accounts import users
from tasktalk.services.tasks import lists, presenting, search, sharing
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import Task, TaskFields
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ListRow

OWN_NAME = "Speaker"
_IGNORED = {"version": 0, "position": 0, "aisle": None}


@dataclass(frozen=True)
class Snapshot:
    tasks: dict[int, Task]
    """By id, with local due dates, names for ids and no versions, so that equal means unchanged."""
    lists: list[str]


def set_up(dialogue: Dialogue, scope: Scope, ids: dict[str, str]) -> None:
    """Outside the undo journal: these were there before the conversation. `ids` is by name."""
    for entry in dialogue.lists:
        row = _list(scope, entry.name)
        if entry.kind:
            lists.set_kind(scope, row, entry.kind)
        for name in dialogue.people if entry.shared else ():
            sharing.share(scope, row, ids[name])
    for given in dialogue.tasks:
        people: Json = {"assignee": ids[given.assignee]} if given.assignee else {}
        people |= {"rota": [ids[name] for name in given.rota]} if given.rota else {}
        fields = TaskFields(**given.model_dump(exclude={"list", "assignee", "rota"}) | people)
        task_writes.add(scope, [(_list(scope, given.list), fields)])


def set_household(session: Session, ids: dict[str, str], *, is_present: bool) -> None:
    """A server has one household, so each dialogue's people are in it only while it is played."""
    for name, user_id in ids.items():
        user = users.ensure(session, user_id)
        user.name, user.in_household = OWN_NAME if name == ME else name, is_present


def snapshot(scope: Scope, ids: dict[str, str]) -> Snapshot:
    names = {user_id: name for name, user_id in ids.items()}

    def comparable(task: Task) -> Task:
        people = {
            "assignee": names.get(task.assignee or ""),
            "rota": [names[one] for one in task.rota],
        }
        return task.model_copy(update=people | {"due": local_due(task.due, scope.zone)} | _IGNORED)

    stored = presenting.views(scope, search.find_rows(scope, search.Filter(done=None)))
    tasks = {task.id: comparable(task) for task in stored}
    return Snapshot(tasks, [row.name for row in scope.lists.values()])


def _list(scope: Scope, name: str) -> ListRow:
    return lists.named_exactly(scope, name) or lists.create(scope, name)
