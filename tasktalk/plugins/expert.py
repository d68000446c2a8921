"""An expert from another package, and the little of a turn that it sees."""

from abc import abstractmethod
from collections.abc import Sequence
from datetime import date, datetime, timedelta
from typing import NoReturn, final

from pydantic import TypeAdapter

from tasktalk.expertise import which_list
from tasktalk.expertise.base import Result
from tasktalk.expertise.guard import confirm_as_worded
from tasktalk.expertise.task.adding import check_room
from tasktalk.expertise.task.changing import question_before_completing
from tasktalk.expertise.task.models import about, plain
from tasktalk.expertise.turn import MAX_ITEMS, ActingTurn, R
from tasktalk.expertise.turn import Expert as BaseExpert
from tasktalk.protocol import Json
from tasktalk.services import dates
from tasktalk.services.tasks import lists, presenting, search, steps
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import ListName, Task, TaskFields
from tasktalk.storage.tables import ListRow, TaskRow

_LIST_NAME = TypeAdapter[str](ListName)


class _NewTask(TaskFields):
    list_name: ListName | None


class Turn:
    """One user's turn. All that it writes is kept together, or not at all."""

    def __init__(self, whole: ActingTurn) -> None:
        self._whole = whole
        self._scope = whole.scope

    @property
    def user_id(self) -> str:
        return self._scope.user.id

    @property
    def now(self) -> datetime:
        """When the request was made, in the user's time zone."""
        return self._whole.now

    @property
    def memory(self) -> Json:
        """A little JSON that this expert keeps for this user. Change it in place."""
        return self._whole.memory

    def tell(self, result: Result) -> None:
        """Adds a sentence to the reply."""
        self._whole.tell(result)

    def confirm(self, prompt: Result) -> None:
        """Asks, and ends the call. After a yes it runs again, and the same prompt returns."""
        confirm_as_worded(self._whole, prompt)

    def need(self, field: str, prompt: Result) -> NoReturn:
        """Asks, and ends the call. It runs again with the answer in the request's `field`."""
        self._whole.need(field, prompt)

    def tasks(self, list_name: str | None = None, *, done: bool = False) -> list[Task]:
        """The first 500 by due date, from the named list or from all."""
        home = lists.named(self._scope, list_name) if list_name else None
        if list_name and home is None:
            return []
        where = search.Filter(list_id=home.id if home else None, done=done)
        return presenting.views(self._scope, search.find_rows(self._scope, where, limit=MAX_ITEMS))

    def add_task(
        self,
        title: str,
        list_name: str | None = None,
        *,
        due: date | datetime | None = None,
        notes: str | None = None,
    ) -> Task:
        """Makes the list if there is none. The person can undo it like any other task."""
        scope = self._scope
        new = _NewTask(
            title=title, list_name=list_name, due=due.isoformat() if due else None, notes=notes
        )
        check_room(self._whole, 1)
        home = self._home(new.list_name, [new.title]) if new.list_name else scope.default_list
        added = task_writes.add(scope, [(home, new)])
        self._whole.talk_about(added)
        return presenting.view(scope, added[0])

    def complete_tasks(self, *tasks: Task) -> list[Task]:
        """Asks first about open steps, and about a repeat that is not due."""
        rows = self._rows(tasks)
        waiting = [row for row in rows if not row.done]
        open_steps = [row for row in steps.below(self._scope, waiting) if not row.done]
        if question := question_before_completing(self._whole, waiting, open_steps):
            self.confirm(question)
        for row in steps.topmost(self._scope, waiting):
            task_writes.complete(self._scope, row)
        return presenting.views(self._scope, rows)

    def change_task(self, task: Task, **fields: object) -> Task:
        """Takes the fields of `PATCH tasks/{id}`, but for `done` and the list."""
        if unknown := fields.keys() - (TaskFields.model_fields.keys() - {"done"}):
            raise TypeError(f"change_task can't set {min(unknown)}.")
        [row] = self._rows([task])
        given = {
            key: one.isoformat() if isinstance(one, date) else one for key, one in fields.items()
        }
        task_writes.update(self._scope, row, TaskFields.model_validate(given))
        return presenting.view(self._scope, row)

    def move_tasks(self, list_name: str, *tasks: Task) -> list[Task]:
        """With their steps. Makes the list if there is none."""
        rows = self._rows(tasks)
        home = self._home(_LIST_NAME.validate_python(list_name), [row.title for row in rows])
        for row in steps.topmost(self._scope, rows):
            task_writes.update(self._scope, row, TaskFields(), home)
        return presenting.views(self._scope, rows)

    def delete_tasks(self, *tasks: Task) -> None:
        """With their steps. It always asks first, and names them all."""
        rows = self._rows(tasks)
        if rows := rows + steps.below(self._scope, rows):
            self.confirm(about(self._scope, "confirm_delete", rows))
            task_writes.delete(self._scope, *rows)

    def read_number(self, words: str) -> float | None:
        """From "3", "two and a half" or "teen". None if the words are no number."""
        return dates.number(words)

    def read_duration(self, words: str) -> timedelta | None:
        """From "90 minutes" or "dedh ghanta"."""
        try:
            return dates.lead_time(words)
        except dates.UnreadableDate:
            return None

    def read_date(self, words: str) -> date | datetime | None:
        """From "Friday at 5" or "kal shaam", counted from `now`. A repeat gives its first."""
        try:
            return dates.resolve(words, self.now).due
        except dates.UnreadableDate:
            return None

    def _rows(self, tasks: Sequence[Task]) -> list[TaskRow]:
        """Ends the call if any has gone, or the turn has changed too many."""
        ids = dict.fromkeys(task.id for task in tasks)
        if len(ids) > self._whole.items_left:
            self._whole.stop(plain("too_many_changes", count=MAX_ITEMS))
        if len(rows := search.by_ids(self._scope, ids)) < len(ids):
            self._whole.stop(plain("gone"))
        self._whole.items_left -= len(rows)
        self._whole.talk_about(rows)
        return rows

    def _home(self, name: str, titles: list[str]) -> ListRow:
        if question := which_list.shared_guess(self._whole, name):
            self.confirm(question.model_copy(update={"titles": titles}))
        return lists.named(self._scope, name) or lists.create(self._scope, name)


class Expert(BaseExpert[R]):
    """Give it a `name`, `description`, `request_model`, `templates` and `examples`."""

    @abstractmethod
    def handle(self, request: R, turn: Turn) -> None:
        """Runs in the turn's transaction, so it must be quick. Ask before writing anything."""

    @final
    def act(self, request: R, turn: ActingTurn) -> None:
        self.handle(request, Turn(turn))
