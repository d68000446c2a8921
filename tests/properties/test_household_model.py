"""Three people do anything to their tasks and lists, and the services must agree with `World`."""

import asyncio
from collections import Counter
from dataclasses import replace
from datetime import datetime
from types import SimpleNamespace

from hypothesis import HealthCheck, event, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from sqlmodel import Session, delete, select

from tasktalk.errors import Refusal
from tasktalk.services.tasks import edits, lists, offers, search, sharing, undo
from tasktalk.services.tasks.edits import PlacedFields
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import JobRow, ListRow, MemberRow, OfferRow, TaskRow, UserRow
from tests.support.effort import cases
from tests.support.household import housemate
from tests.support.world import List, RefusedError, Task, World

USERS = ("ann", "bob", "cy")
FUTURE = ("2090-01-05T09:00:00+00:00", "2090-02-05T17:30:00+00:00")

users = st.sampled_from(USERS)
names = st.sampled_from(["Home", "Work", "home", "Trip", "To-do"])
titles = st.sampled_from(["milk", "tax", "bins"])
dues = st.sampled_from([*FUTURE, None, "2090-01-05", "2020-01-05T09:00:00+00:00"])
picks = st.integers(0, 11)


def pick(number, allowed, everything):
    """Mostly an id that the user may use, and sometimes anyone's."""
    keys = sorted(allowed if allowed and number < 10 else everything, reverse=True)
    return keys[number % len(keys)] if keys else 0


def stored(session):
    def every(table):
        return [row for row in session.exec(select(table)) if not getattr(row, "deleted", False)]

    homes = {row.id: List(row.name, row.owner_id) for row in every(ListRow)}
    seen = [row for row in every(TaskRow) if row.list_id in homes]
    return World(
        homes,
        {r.id: Task(r.title, r.list_id, r.due, r.done, r.changed_by) for r in seen},
        {(row.list_id, row.user_id): "member" for row in every(MemberRow)}
        | {(row.list_id, row.user_id): "offered" for row in every(OfferRow)},
    )


def differences(old, new):
    old, new = old.facts(), new.facts()
    return {key for key in old.keys() | new.keys() if old.get(key) != new.get(key)}


class Household(RuleBasedStateMachine):
    def __init__(self, app, run):
        super().__init__()
        self.app, self.run = app, run
        self.people = {user: run(housemate(app, user)) for user in USERS}
        self.world = self.read(stored)
        self.changes = {user: [] for user in USERS}

    def teardown(self):
        self.run(self.app.database.write(lambda session: session.exec(delete(UserRow))))

    def read(self, work):
        with Session(self.app.database.engine) as session:
            return work(session)

    def attempt(self, user, work, expect):
        """The services and the model must both refuse, or both come to the same state."""
        before, after = self.world, self.world.copy()
        try:
            answer, was_refused = self.run(self.people[user].write(work)), False
        except Refusal:
            answer, was_refused = SimpleNamespace(id=0), True
        try:
            expect(after, answer)
        except RefusedError:
            assert was_refused
            return
        assert not was_refused
        self.world = after
        if differences(before, after):
            self.changes[user].append((before, after))

    def a_list(self, user, number, *, to_do=True):
        theirs = self.world.lists_of(user).items()
        allowed = [key for key, one in theirs if to_do or one.name != "To-do"]
        return pick(number, allowed, self.world.lists)

    def a_task(self, user, number):
        return pick(number, self.world.tasks_of(user), self.world.tasks)

    @initialize()
    def begin_with_a_shared_list_and_an_offer(self):
        for user in ("bob", "ann"):
            self.add_list(user, "Home")
            self.add_task(user, 0, "milk", FUTURE[0])
        self.share("ann", 0, "bob")
        self.share("ann", 0, "cy")

    @rule(user=users, number=picks, title=titles, due=dues)
    def add_task(self, user, number, title, due):
        home = self.a_list(user, number)
        self.attempt(
            user,
            lambda s: edits.add_task(s, PlacedFields(title=title, due=due, list_id=home)),
            lambda world, task: world.add_task(user, task.id, title, home, due),
        )

    @rule(
        user=users,
        number=picks,
        fields=st.fixed_dictionaries(
            {}, optional={"title": titles, "due": dues, "done": st.booleans()}
        ),
    )
    def edit_task(self, user, number, fields):
        key = self.a_task(user, number)
        self.attempt(
            user,
            lambda s: edits.edit_task(s, key, PlacedFields(**fields)),
            lambda world, _: world.edit_task(user, key, **fields),
        )

    @rule(user=users, number=picks, to=picks)
    def move_task(self, user, number, to):
        key, home = self.a_task(user, number), self.a_list(user, to)
        self.attempt(
            user,
            lambda s: edits.edit_task(s, key, PlacedFields(list_id=home)),
            lambda world, _: world.edit_task(user, key, home=home),
        )

    @rule(user=users, number=picks)
    def delete_task(self, user, number):
        key = self.a_task(user, number)
        self.attempt(
            user, lambda s: edits.delete_task(s, key), lambda world, _: world.delete_task(user, key)
        )

    @rule(user=users, name=names)
    def add_list(self, user, name):
        self.attempt(
            user,
            lambda s: edits.add_list(s, name),
            lambda world, made: world.add_list(user, made.id, name),
        )

    @rule(user=users, number=picks, name=names)
    def rename_list(self, user, number, name):
        home = self.a_list(user, number, to_do=False)
        self.attempt(
            user,
            lambda s: edits.edit_list(s, home, name),
            lambda world, _: world.rename_list(user, home, name),
        )

    @rule(user=users, number=picks)
    def delete_list(self, user, number):
        home = self.a_list(user, number, to_do=False)
        self.attempt(
            user,
            lambda s: edits.delete_list(s, home),
            lambda world, _: world.delete_list(user, home),
        )

    @rule(user=users, number=picks, other=users)
    def share(self, user, number, other):
        home = self.a_list(user, number, to_do=False)
        self.attempt(
            user,
            lambda s: sharing.share(s, lists.get(s, home), other),
            lambda world, _: world.share(user, home, other),
        )

    @rule(user=users, number=picks, other=users)
    def unshare_or_leave(self, user, number, other):
        home = self.a_list(user, number, to_do=False)
        self.attempt(
            user,
            lambda s: sharing.unshare(s, lists.get(s, home), other),
            lambda world, _: world.unshare(user, home, other),
        )

    @precondition(lambda self: "offered" in self.world.places.values())
    @rule(number=picks, choice=st.sampled_from(["merge", "keep_both", "decline"]))
    def answer_offer(self, number, choice):
        waiting = [key for key, place in self.world.places.items() if place == "offered"]
        home, user = pick(number, waiting, self.world.places)
        self.attempt(
            user,
            lambda s: offers.answer(s, home, choice),
            lambda world, _: world.answer(user, home, choice),
        )

    @rule(user=users, times=st.integers(1, 3))
    def undo(self, user, times):
        for _ in range(times):
            undone = self.run(self.people[user].write(undo.undo_last))
            assert (undone is None) == (not self.changes[user])
            if undone:
                was, self.world = self.world, self.read(stored)
                self.check_undo(user, *self.changes[user].pop(), was, self.world)
                self.lists_are_sound()

    def check_undo(self, user, before, after, was, now):
        if not differences(after, was):
            event("an undo with nothing in its way")
            assert now.facts() == before.facts()
            return
        event("an undo after other changes")
        own, changed_since = differences(before, after), differences(after, was)
        came_or_went = was.lists.keys() ^ now.lists.keys()
        for fact in differences(was, now):
            kind, key = fact
            if kind == "place" and key[0] in came_or_went:
                continue
            assert fact in own - changed_since, "undo overwrote a later change"
            is_now, was_before = now.facts().get(fact), before.facts().get(fact)
            if kind == "list" and is_now and is_now.name != was_before.name:
                assert is_now.name.startswith(f"{was_before.name} (restored")
            elif kind == "task" and was_before and was_before.home not in now.lists:
                assert is_now == replace(was_before, home=now.named(user, "To-do"))
            else:  # Coming back to a list whose name is now taken is only offered.
                assert is_now in (was_before, "offered")
        reachable = was.lists_of(user).keys() & now.lists_of(user).keys()
        for kind, key in own - changed_since:
            versions = [world.tasks[key] for world in (before, after) if key in world.tasks]
            if kind == "task" and all(task.home in reachable for task in versions):
                assert now.tasks.get(key) == before.tasks.get(key)

    @invariant()
    def the_store_is_the_model(self):
        assert self.read(stored) == self.world

    @invariant()
    def each_sees_their_own_and_no_more(self):
        def seen_by(scope):
            return (
                {one.id: {member.id for member in one.members} for one in lists.details(scope)},
                {row.id for row in search.find_rows(scope, search.Filter(done=None))},
                {offer.list.id for offer in offers.pending(scope)},
            )

        seen = self.read(lambda session: {user: seen_by(Scope(session, user)) for user in USERS})
        for user in USERS:
            assert seen[user] == (
                {key: self.world.members(key) for key in self.world.lists_of(user)},
                self.world.tasks_of(user).keys(),
                self.world.lists_of(user, "offered").keys(),
            )

    @invariant()
    def lists_are_sound(self):
        for user in USERS:
            theirs = Counter(one.name.lower() for one in self.world.lists_of(user).values())
            assert max(theirs.values()) == theirs["to-do"] == 1
        assert all(one.owner in self.world.members(key) for key, one in self.world.lists.items())
        assert all(task.home in self.world.lists for task in self.world.tasks.values())

    @invariant()
    def one_reminder_waits_for_each_open_task_with_a_time_ahead(self):
        waiting = select(JobRow.subject, JobRow.run_at).where(JobRow.state == "pending")
        hidden = select(TaskRow.id).join(ListRow).where(ListRow.deleted, ~TaskRow.deleted)
        silent = {f"task/{key}" for key in self.read(lambda session: session.exec(hidden).all())}
        jobs = self.read(lambda session: session.exec(waiting).all())
        assert sorted(tuple(job) for job in jobs if job[0] not in silent) == sorted(
            (f"task/{key}", datetime.fromisoformat(task.due).timestamp())
            for key, task in self.world.tasks.items()
            if task.due in FUTURE and not task.done
        )


def test_the_services_agree_with_the_model(app):
    effort = settings(
        max_examples=cases(5), stateful_step_count=40, suppress_health_check=list(HealthCheck)
    )
    with asyncio.Runner() as runner:
        run_state_machine_as_test(lambda: Household(app, runner.run), settings=effort)


def test_naming_the_list_that_a_task_is_on_does_not_take_over_its_reminder(app):
    with asyncio.Runner() as runner:
        household = Household(app, runner.run)
        household.begin_with_a_shared_list_and_an_offer()
        household.add_task("cy", 0, "bins", FUTURE[0])
        household.unshare_or_leave("ann", 0, "cy")
        household.move_task("ann", 0, to=0)
        household.the_store_is_the_model()
