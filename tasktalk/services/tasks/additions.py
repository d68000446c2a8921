"""Tells those who have asked for it what others have added to shared lists, a few at a time."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import bindparam
from sqlmodel import col, select

from tasktalk import clock
from tasktalk.services import news
from tasktalk.services.jobs import lookup, queue
from tasktalk.services.jobs.kind import JobKind
from tasktalk.services.reminders import announced
from tasktalk.services.tasks import presenting, search
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import JobRow, MemberRow, TaskRow, UserRow

GATHER_SECS = 5 * 60
LIFE_SECS = 12 * 3600
MAX_TASKS = 500

_LISTENERS = (
    select(UserRow.id)
    .join(MemberRow)
    .where(col(MemberRow.list_id).in_(bindparam("lists")), col(UserRow.hears_of_additions))
)


def tell_later(scope: Scope, new: Sequence[TaskRow]) -> None:
    """The first addition starts the wait, and all that follow within it are told with it."""
    listeners = scope.session.exec(_LISTENERS, params={"lists": [row.list_id for row in new]})
    for user_id in set(listeners) - {scope.user.id}:
        if not lookup.count_open(Scope(scope.session, user_id), [Additions.name]):
            payload, at = {"first_id": new[0].id}, clock.now() + GATHER_SECS
            queue.add(scope.session, user_id, Additions.name, payload, life_secs=LIFE_SECS, at=at)


class Additions(JobKind):
    name = "additions"

    def ended(self, scope: Scope, job: JobRow) -> None:
        """Leaves out what is done by now, and what they were told of as its assignee."""
        user = scope.user
        is_new = col(TaskRow.id) >= job.payload["first_id"], col(TaskRow.added_by) != user.id
        groups: defaultdict[tuple[int, str], list[TaskRow]] = defaultdict(list)
        for row in search.find_rows(scope, search.Filter(), *is_new, limit=MAX_TASKS):
            if row.assignee != user.id:
                groups[row.list_id, row.added_by].append(row)
        results = [
            announced.result(scope, "task.others_added", rows) | {"giver": giver.model_dump()}
            for (_, added_by), rows in groups.items()
            for giver in presenting.others_among(scope, [added_by])
        ]
        if results and user.hears_of_additions:
            news.tell(scope, news.News(results=results))
