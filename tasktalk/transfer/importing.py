"""The quick half of an import, which runs in one transaction."""

from collections import Counter
from collections.abc import Iterator

from tasktalk.protocol import Json
from tasktalk.services import list_names, lists, members, tasks
from tasktalk.services.models import MAX_LISTS
from tasktalk.services.scope import Scope
from tasktalk.transfer.duplicates import Matches, match
from tasktalk.transfer.preparing import Prepared
from tasktalk.transfer.report import MAX_REMARK_CHARS, ExistingList, Report, Some, brief

_TITLES_NAMED = 5
_REVISED = "Changed in the other app since it was imported, and left as it is here"
_NAMESAKE = "Added, since it differs from the task imported before with its id and title"


def apply(scope: Scope, prepared: Prepared) -> Report:
    """In a scope that only reads, it is a dry run."""
    arrivals = prepared.arrivals
    list_ids = {name: _list_id(scope, name) for name in [None, *prepared.lists]}
    rows: list[Json] = [columns | {"list_id": list_ids[name]} for name, columns in arrivals]
    matches = match(scope, rows)
    held = matches.held
    new = [(arrivals[place].list_name, row) for place, row in enumerate(rows) if place not in held]

    # If all of a list's tasks are here already, it has been renamed or they have been moved.
    spent = {name for name, _ in arrivals} - {name for name, _ in new}
    missing = [name for name in prepared.lists if list_ids[name] is None and name not in spent]
    new_lists = list({list_names.key(name): name for name in reversed(missing)}.values())[::-1]
    if len(scope.lists) + len(new_lists) > MAX_LISTS:
        raise lists.TooManyLists
    tasks.check_room(scope, len(new))
    tasks.check_others_room(scope, (row["list_id"] for _, row in new if row["list_id"]))

    existing_lists = _existing_lists(scope, Counter(row["list_id"] for _, row in new))

    if scope.writing:
        for name in missing:
            list_ids[name] = _list_id(scope, name) or lists.create(scope, name).id
        me = dict.fromkeys(("added_by", "changed_by", "rings_for"), scope.user.id)
        scope.journal.insert_batch([{**row, **me, "list_id": list_ids[name]} for name, row in new])
    return Report(
        format=prepared.format,
        dry_run=not scope.writing,
        added=Some.of([row["title"] for _, row in new]),
        skipped=Some.of([rows[place]["title"] for place in sorted(held)]),
        new_lists=Some.of(new_lists),
        existing_lists=existing_lists,
        left_out=Some.of([*_remarks(matches, rows), *prepared.left_out], MAX_REMARK_CHARS),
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


def _remarks(matches: Matches, rows: list[Json]) -> Iterator[str]:
    for what, places in ((_REVISED, matches.revised), (_NAMESAKE, matches.namesakes)):
        if titles := [f"“{brief(rows[place]['title'], 60)}”" for place in places[:_TITLES_NAMED]]:
            more = len(places) - len(titles)
            yield f"{what}: {', '.join(titles)}{f' and {more:,} more' if more else ''}."


def _list_id(scope: Scope, name: str | None) -> int | None:
    row = lists.named_exactly(scope, name) if name else scope.default_list
    return row.id if row else None
