"""The quick half of an import, which runs in one transaction."""

from collections import Counter
from collections.abc import Iterator

from tasktalk.services.tasks import lists, members
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import MAX_LISTS
from tasktalk.services.text import list_names
from tasktalk.services.transaction.scope import Scope
from tasktalk.transfer import settling
from tasktalk.transfer.duplicates import Matches, match
from tasktalk.transfer.preparing import Prepared
from tasktalk.transfer.report import (
    MAX_NAMED,
    MAX_REMARK_CHARS,
    ExistingList,
    Report,
    Some,
    Timing,
    brief,
)

_TITLES_NAMED = 5
_REVISED = "Changed in the other app since it was imported, and left as it is here"
_NAMESAKE = "Added, since it differs from the task imported before with its id and title"


def apply(scope: Scope, prepared: Prepared) -> Report:
    """In a scope that only reads, it is a dry run."""
    arrivals = prepared.arrivals
    list_ids = {name: _list_id(scope, name) for name in [None, *prepared.lists]}
    matches = match(scope, arrivals, list_ids)
    held = matches.held
    new, remarks = settling.new_tasks(scope, prepared, matches, list_ids)
    homes = Counter(list_ids[arrival.list_name] for arrival in new)

    # If all of a list's tasks are here already, it has been renamed or they have been moved.
    spent = {one.list_name for one in arrivals} - {one.list_name for one in new}
    missing = [name for name in prepared.lists if list_ids[name] is None and name not in spent]
    new_lists = list({list_names.key(name): name for name in reversed(missing)}.values())[::-1]
    if len(scope.lists) + len(new_lists) > MAX_LISTS:
        raise lists.TooManyLists
    task_writes.check_room(scope, len(new))
    task_writes.check_others_room(scope, filter(None, homes.elements()))
    existing_lists = _existing_lists(scope, homes)

    if scope.writing:
        ids = {name: key for name, key in list_ids.items() if key}
        for name in missing:
            kind = prepared.kinds.get(name)
            ids[name] = _list_id(scope, name) or lists.create(scope, name, kind).id
        new_homes = [ids[one.list_name] for one in new]
        scope.journal.insert_batch(new_homes, new)
        settling.settle_aisles(scope, prepared, new, new_homes)
    titles = [arrival.columns["title"] for arrival in arrivals]
    return Report(
        format=prepared.format,
        dry_run=not scope.writing,
        added=Some.of([arrival.columns["title"] for arrival in new]),
        timings=[Timing.model_validate(arrival.columns) for arrival in new[:MAX_NAMED]],
        skipped=Some.of([titles[place] for place in sorted(held)]),
        new_lists=Some.of(new_lists),
        existing_lists=existing_lists,
        left_out=Some.of(
            [*_remarks(matches, titles), *remarks, *prepared.left_out], MAX_REMARK_CHARS
        ),
    )


def _existing_lists(scope: Scope, added_by_list: Counter[int | None]) -> list[ExistingList]:
    return [
        ExistingList(
            name=row.name,
            added=added_by_list[row.id],
            shared_with=[user.called for user in members.audience(scope, row)],
        )
        for row in scope.lists.values()
        if row.id in added_by_list
    ]


def _remarks(matches: Matches, every_title: list[str]) -> Iterator[str]:
    for what, places in ((_REVISED, matches.revised), (_NAMESAKE, matches.namesakes)):
        if titles := [f"“{brief(every_title[place], 60)}”" for place in places[:_TITLES_NAMED]]:
            more = len(places) - len(titles)
            yield f"{what}: {', '.join(titles)}{f' and {more:,} more' if more else ''}."


def _list_id(scope: Scope, name: str | None) -> int | None:
    row = lists.named_exactly(scope, name) if name else scope.default_list
    return row.id if row else None
