"""The tools that read the agenda and the history."""

from pydantic import Field

from tasktalk.mcp import timing
from tasktalk.mcp.tool import Arguments, TaskId, Tool
from tasktalk.services.dates import Period
from tasktalk.services.tasks import agenda, history
from tasktalk.services.tasks.models import Identifier, Phrase
from tasktalk.services.transaction.scope import Scope

PAGE_SIZE = 100
_NEXT = "The last page's `next`, with the same filters"


class Days(Arguments):
    when: Phrase = Field("today", description='A day (2027-03-05), or words such as "next week"')
    cursor: str | None = Field(None, pattern=agenda.CURSOR, description=_NEXT)


class Deeds(Arguments):
    when: Phrase | None = Field(None, description='A day, or words such as "last week"')
    by: Identifier | None = Field(None, description="A member's id, from list_lists")
    task_id: TaskId | None = None
    cursor: str | None = Field(None, pattern=history.CURSOR, description=_NEXT)


def get_agenda(scope: Scope, asked: Days) -> agenda.Page:
    """List all that is due in a period, with every occurrence of each repeat, and the overdue."""
    return agenda.page(scope, timing.period(asked.when, scope.now), asked.cursor, PAGE_SIZE)


def get_history(scope: Scope, asked: Deeds) -> history.Page:
    """List who completed or skipped what, and when. The newest come first."""
    period = timing.period(asked.when, scope.now) if asked.when else Period()
    task_ids = None if asked.task_id is None else (asked.task_id,)
    where = history.Filter(period.start, period.end, by=asked.by, task_ids=task_ids)
    return history.page(scope, where, asked.cursor, PAGE_SIZE)


TOOLS = (Tool(get_agenda), Tool(get_history))
