"""The names in a person's account that a brain may need in order to understand them."""

from dataclasses import dataclass

from sqlmodel import col, func, select

from tasktalk.services.agents import store as agent_store
from tasktalk.services.tasks import members, search
from tasktalk.services.transaction.scope import Scope
from tasktalk.sessions.state import Focus
from tasktalk.storage.tables import TaskRow

MAX_TASKS = 500
"""The newest open ones. An older task is still found by name, but the brain gets no hint of it."""
MAX_IN_FOCUS = 20
MAX_TITLE_CHARS = 120


@dataclass(frozen=True)
class Account:
    people: tuple[str, ...] = ()
    """The household's other members."""
    agents: tuple[str, ...] = ()
    lists: tuple[str, ...] = ()
    tasks: tuple[str, ...] = ()
    """Open ones that don't repeat."""
    repeats: tuple[str, ...] = ()
    focus: tuple[str, ...] = ()
    """The tasks that the last message was about."""


def read_account(scope: Scope, focus: Focus) -> Account:
    # The ids come from an index alone, so that a very large account's rows are not all read.
    newest = select(TaskRow.id).where(*search.conditions(scope, search.Filter()))
    newest = newest.order_by(col(TaskRow.id).desc()).limit(MAX_TASKS)
    title = func.substr(col(TaskRow.title), 1, MAX_TITLE_CHARS)
    query = select(title, col(TaskRow.repeat)).where(col(TaskRow.id).in_(newest))
    open_tasks = scope.session.exec(query.order_by(col(TaskRow.id).desc())).all()
    in_focus = search.by_ids(scope, focus.task_ids[:MAX_IN_FOCUS])
    return Account(
        people=tuple(user.called for user in members.housemates(scope)),
        agents=tuple(row.name for row in agent_store.all_of(scope)),
        lists=tuple(row.name for row in scope.lists.values()),
        tasks=tuple(title for title, repeat in open_tasks if not repeat),
        repeats=tuple(title for title, repeat in open_tasks if repeat),
        focus=tuple(row.title[:MAX_TITLE_CHARS] for row in in_focus),
    )
