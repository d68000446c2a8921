"""What the rules of interpretation may look at. Nothing here can write."""

from dataclasses import dataclass
from datetime import datetime

from tasktalk.expertise.registry import Experts
from tasktalk.services.tasks import search
from tasktalk.services.transaction.scope import Scope
from tasktalk.sessions.state import Focus, Question, State
from tasktalk.storage.tables import TaskRow


@dataclass(frozen=True)
class Situation:
    scope: Scope
    experts: Experts
    message: str
    said_at: datetime
    before: State
    page_size: int

    @property
    def question(self) -> Question | None:
        return self.before.open_question

    @property
    def focus(self) -> Focus:
        return self.before.focus

    @property
    def tasks_in_focus(self) -> list[TaskRow]:
        return search.by_ids(self.scope, self.focus.task_ids)
