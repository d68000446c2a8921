"""Changes a plan that is not yet applied."""

from dataclasses import dataclass

from tasktalk.expertise.base import Result
from tasktalk.expertise.plan.models import Change, Shown, about, said
from tasktalk.expertise.references import read_reference
from tasktalk.expertise.turn import ActingTurn
from tasktalk.services import dates
from tasktalk.services.dates.values import day_of
from tasktalk.services.plans.models import MAX_PLAN_ITEMS, Item
from tasktalk.services.tasks.matching import MAX_STEMS
from tasktalk.services.tasks.models import MAX_LIST_NAME_CHARS, MAX_TITLE_CHARS, parse_due
from tasktalk.services.text import list_names
from tasktalk.services.text.fuzzy import Fit, fit
from tasktalk.services.text.stems import stems_of, title_hash


class _Unmade(Exception):  # noqa: N818
    def __init__(self, why: Result) -> None:
        self.why = why


def best_fitting(items: list[Item], words: str) -> tuple[Fit, list[Item]]:
    if same := [item for item in items if title_hash(item.title) == title_hash(words)]:
        return Fit.WORDS, same
    stems = stems_of(words)[:MAX_STEMS]
    grades = [fit(stems, stems_of(item.title)) if stems else Fit.NONE for item in items]
    best = max(grades, default=Fit.NONE)
    return best, [item for item, grade in zip(items, grades, strict=True) if best and grade == best]


@dataclass
class Amender:
    turn: ActingTurn
    shown: Shown
    """Changed in place."""

    def make(self, changes: list[Change]) -> bool:
        """Tells what came of each, and gives whether all were made."""
        before = self.shown.draft.model_copy(deep=True)
        self._as_counted = list(self.shown.draft.items)
        made = [self._try(change) for change in changes]
        if self.shown.draft != before:
            self.shown.earlier, self.shown.start = before, 0
        return all(made)

    def _try(self, change: Change) -> bool:
        ways = {
            "add": self._add,
            "remove": self._remove,
            "edit": self._edit,
            "rename": self._rename,
            "undo": self._undo,
        }
        try:
            if change.kind not in ways:
                raise _Unmade(said("not_followed"))
            self.turn.tell(ways[change.kind](change))
        except _Unmade as unmade:
            self.turn.tell(unmade.why)
            return False
        return True

    def _add(self, change: Change) -> Result:
        draft = self.shown.draft
        twins = (one for one in draft.items if title_hash(one.title) == title_hash(change.words))
        twin = next(twins, None)
        if twin is None and len(draft.items) >= MAX_PLAN_ITEMS:
            raise _Unmade(said("too_many_items", count=MAX_PLAN_ITEMS))
        item = twin or Item(title=change.words[:MAX_TITLE_CHARS])
        self._set(item, change)
        draft.items += [] if twin else [item]
        self.shown.latest_title = item.title
        return about("item_added", draft, [item])

    def _remove(self, change: Change) -> Result:
        draft, gone = self.shown.draft, self._meant(change.words)
        draft.items = [item for item in draft.items if item not in gone]
        self.shown.latest_title = ""
        return about("item_removed", draft, gone)

    def _edit(self, change: Change) -> Result:
        draft = self.shown.draft
        if not (change.when or change.priority or change.notes or change.new_title or change.unset):
            raise _Unmade(said("not_followed"))
        items = self._meant(change.words)
        is_whole_plan = items is draft.items
        if change.new_title and len(items) > 1:
            raise _Unmade(about("which", draft, items))
        if is_whole_plan and change.when and read_reference(change.words).kind != "all":
            change = self._postpone(change)
        for item in items:
            self._set(item, change)
        self.shown.latest_title = "" if is_whole_plan else items[0].title
        return about("item_changed", draft, items)

    def _rename(self, change: Change) -> Result:
        if len(change.words) > MAX_LIST_NAME_CHARS:
            raise _Unmade(said("name_too_long", count=MAX_LIST_NAME_CHARS))
        self.shown.draft.name, self.shown.latest_title = tidy_name(change.words), ""
        return about("renamed", self.shown.draft, [])

    def _undo(self, _: Change) -> Result:
        self.shown.draft = self.shown.earlier or self.shown.draft
        return said("change_undone")

    def _postpone(self, change: Change) -> Change:
        """Moving the plan's day keeps each item's distance from it. Gives what is left to do."""
        draft = self.shown.draft
        try:
            day = dates.resolve_near(change.when, self.turn.now, draft.day).due
        except dates.UnreadableDate:
            raise _Unmade(said("unreadable_date", change.when)) from None
        if day is None or draft.day is None:
            draft.day = day_of(day) if day else None
            return change
        shift, draft.day = day_of(day) - draft.day, day_of(day)
        for item in draft.items:
            if item.due:
                due = parse_due(item.due, self.turn.scope.zone) + shift
                is_past = day_of(due) < self.turn.now.date()
                item.due = (self.turn.now.date() if is_past else due).isoformat()
        return change.model_copy(update={"when": ""})

    def _set(self, item: Item, change: Change) -> None:
        due = parse_due(item.due, self.turn.scope.zone) if item.due else None
        if change.when:
            schedule = self._schedule(change.when, due)
            item.due = schedule.due.isoformat() if schedule.due else None
            item.repeat = schedule.repeat
        item.title = change.new_title[:MAX_TITLE_CHARS] or item.title
        item.priority = change.priority or item.priority
        item.notes = change.notes or item.notes
        if change.unset == "time":
            item.due = day_of(due).isoformat() if due else None
        elif change.unset:
            setattr(item, change.unset, None)
        item.repeat = item.repeat if item.due else None

    def _schedule(self, phrase: str, current: dates.Due | None) -> dates.Schedule:
        try:
            return dates.resolve(phrase, self.turn.now, current)
        except dates.UnreadableDate:
            raise _Unmade(said("unreadable_date", phrase)) from None

    def _meant(self, words: str) -> list[Item]:
        draft, reference = self.shown.draft, read_reference(words)
        if reference.kind == "places":
            count = len(self._as_counted)
            found = [self._as_counted[at] for at in reference.places if -count <= at < count]
        elif reference.kind == "one" and self.shown.latest_title:
            found = best_fitting(draft.items, self.shown.latest_title)[1]
        elif not words or reference.kind in ("one", "many", "all"):
            found = draft.items
        else:
            found = best_fitting(draft.items, reference.words)[1]
            if len(found) > 1 and not reference.every:
                raise _Unmade(about("which", draft, found))
        if not found:
            raise _Unmade(said("no_item", words))
        return found


def tidy_name(words: str) -> str:
    name = list_names.bare(words)
    return name.capitalize() if name.islower() else name
