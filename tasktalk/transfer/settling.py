"""Settles what in an import depends on what is stored: uids, members, parents and aisles."""

from collections.abc import Mapping
from functools import cache
from itertools import islice

from tasktalk.protocol import Json
from tasktalk.services.shopping import aisles
from tasktalk.services.tasks import members
from tasktalk.services.tasks.models import MAX_NOTES_CHARS
from tasktalk.services.transaction import batches
from tasktalk.services.transaction.batches import NewTask
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables.tasks import new_uid
from tasktalk.transfer.duplicates import Matches
from tasktalk.transfer.preparing import Prepared
from tasktalk.transfer.records import ME
from tasktalk.transfer.report import brief

MAX_AISLES = 1_000
_NOT_MEMBERS = "Tasks of people who are not on their lists name those people in their notes."


def new_tasks(
    scope: Scope, prepared: Prepared, matches: Matches, list_ids: Mapping[str | None, int | None]
) -> tuple[list[NewTask], list[str]]:
    """Those that the user lacks, ready to be stored, and any remarks on them."""

    @cache
    def ids_by_name(list_id: int | None) -> dict[str, str]:
        others = members.others_on(scope, scope.lists[list_id]) if list_id else []
        return {user.called: user.id for user in others} | {ME: scope.user.id}

    if not (matches.uids or prepared.with_names or prepared.has_repeated_uids):
        return prepared.arrivals, []
    new, remarks, uids = [], set(), set(matches.uids)
    for task in (one for one in prepared.arrivals if one.place not in matches.held):
        changes: Json = {"uid": new_uid()} if task.columns["uid"] in uids else {}
        uids.add(task.columns["uid"])
        notes = []
        if item := prepared.with_names.get(task.place):
            ids = ids_by_name(list_ids[task.list_name])
            names = dict.fromkeys(filter(None, [item.assignee, *(item.rota or ())]))
            if names.keys() <= ids.keys():
                changes["assignee"] = ids.get(item.assignee or "")
                changes["rota"] = [ids[name] for name in item.rota or () if name]
            else:
                notes.append(f"Assigned to: {', '.join(names)}")
                remarks.add(_NOT_MEMBERS)
        if task.parent_place in matches.held:
            parent = prepared.arrivals[task.parent_place]
            notes.append(f"Parent task: {brief(parent.columns['title'])}")
            task = task._replace(parent_place=None)
        new.append(_changed(task, changes, notes) if changes or notes else task)
    return new, list(remarks)


def _changed(task: NewTask, changes: Json, notes: list[str]) -> NewTask:
    columns = task.columns | changes
    added = "\n".join(notes).encode(errors="replace").decode().replace("\0", "")
    if added:
        kept = (columns["notes"] or "")[: MAX_NOTES_CHARS - len(added) - 1]
        columns["notes"] = f"{kept}\n{added}" if kept else added
    return task._replace(columns=columns, digest=batches.digest_of(columns))


def settle_aisles(scope: Scope, prepared: Prepared, new: list[NewTask], homes: list[int]) -> None:
    """Keeps the aisles that members had chosen, and has the unknown ones guessed."""
    shopping = {key for key in set(homes) if aisles.is_shopping(scope, key)}
    titles: dict[int, list[str]] = {key: [] for key in shopping}
    chosen = []
    for task, home in zip(new, homes, strict=True) if shopping else ():
        if home in shopping:
            titles[home].append(task.columns["title"])
            item = prepared.with_names.get(task.place)
            chosen += [(home, item.title, item.aisle)] if item and item.aisle else []
    for home, title, aisle in islice(chosen, MAX_AISLES):
        aisles.choose(scope, home, title, aisle)
    for home, on_it in titles.items():
        aisles.guess_later(scope, home, on_it)
