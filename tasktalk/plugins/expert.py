"""An expert from another package, and the little of a turn that it sees."""

from abc import abstractmethod
from datetime import date, datetime
from typing import NoReturn, final

from tasktalk.expertise import which_list
from tasktalk.expertise.base import Result
from tasktalk.expertise.guard import confirm_as_worded
from tasktalk.expertise.task.models import plain
from tasktalk.expertise.turn import MAX_ITEMS, ActingTurn, R
from tasktalk.expertise.turn import Expert as BaseExpert
from tasktalk.protocol import Json
from tasktalk.services.tasks import lists, search
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import MAX_TASKS, ListName, Task, TaskFields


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
        return search.views(self._scope, search.find_rows(self._scope, where, limit=MAX_ITEMS))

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
        name = new.list_name
        if question := which_list.shared_guess(self._whole, name or ""):
            self.confirm(question.model_copy(update={"titles": [new.title]}))
        self._take_room()
        home = lists.named(scope, name) or lists.create(scope, name) if name else scope.default_list
        added = task_writes.add(scope, [(home, new)])
        self._whole.talk_about(added)
        return search.view(scope, added[0])

    def _take_room(self) -> None:
        if self._whole.items_left < 1:
            self._whole.stop(plain("too_many_items", count=MAX_ITEMS))
        try:
            task_writes.check_room(self._scope, 1)
        except task_writes.TooManyTasks:
            self._whole.stop(plain("too_many", count=MAX_TASKS))
        self._whole.items_left -= 1


class Expert(BaseExpert[R]):
    """Give it a `name`, `description`, `request_model`, `templates` and `examples`."""

    @abstractmethod
    def handle(self, request: R, turn: Turn) -> None:
        """Runs in the turn's transaction, so it must be quick. Ask before writing anything."""

    @final
    def act(self, request: R, turn: ActingTurn) -> None:
        self.handle(request, Turn(turn))
