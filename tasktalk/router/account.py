"""The names in a person's account that a brain may need in order to understand them."""

from dataclasses import dataclass

from sqlalchemy import bindparam, false
from sqlmodel import col, func, select

from tasktalk.services.tasks import members
from tasktalk.services.transaction.scope import SEES_TASK, Scope
from tasktalk.sessions.state import Focus
from tasktalk.storage.tables import AgentRow, TaskRow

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


# Built once, as every turn runs them.
_TITLE = func.substr(col(TaskRow.title), 1, MAX_TITLE_CHARS)
_NEWEST_FIRST = col(TaskRow.id).desc()
# The ids come from an index alone, so that a very large account's rows are not all read.
_NEWEST_IDS = select(TaskRow.id).where(SEES_TASK, col(TaskRow.done) == false())
_OPEN_TASKS = (
    select(TaskRow.id, _TITLE, col(TaskRow.repeat))
    .where(col(TaskRow.id).in_(_NEWEST_IDS.order_by(_NEWEST_FIRST).limit(MAX_TASKS)))
    .order_by(_NEWEST_FIRST)
)
_TITLES = select(TaskRow.id, _TITLE).where(col(TaskRow.id).in_(bindparam("ids")), SEES_TASK)
_AGENTS = (
    select(AgentRow.name)
    .where(col(AgentRow.user_id) == bindparam("user"))
    .order_by(col(AgentRow.created_at))
)


def read_account(scope: Scope, focus: Focus) -> Account:
    run, ids = scope.session.connection().execute, focus.task_ids[:MAX_IN_FOCUS]
    seen = {"lists": list(scope.lists)}
    open_tasks = run(_OPEN_TASKS, seen).all()
    titles = {key: title for key, title, _ in open_tasks}
    if others := [key for key in ids if key not in titles]:
        titles |= dict(run(_TITLES, seen | {"ids": others}).all())
    return Account(
        people=tuple(user.called for user in members.housemates(scope)),
        agents=tuple(run(_AGENTS, {"user": scope.user.id}).scalars()),
        lists=tuple(row.name for row in scope.lists.values()),
        tasks=tuple(title for _, title, repeat in open_tasks if not repeat),
        repeats=tuple(title for _, title, repeat in open_tasks if repeat),
        focus=tuple(titles[key] for key in ids if key in titles),
    )
