"""Three people assign, nest, label, order, tick and undo at random, and the store stays sound."""

import asyncio
from collections import Counter
from contextlib import suppress

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)
from sqlmodel import Session, delete, select

from tasktalk.errors import Refusal
from tasktalk.services.tasks import (
    deleted,
    edits,
    history,
    lists,
    presenting,
    search,
    sharing,
    undo,
)
from tasktalk.services.tasks.edits import PlacedFields
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import JobRow, TaskRow, UserRow
from tests.support.effort import cases
from tests.support.household import housemate, share

USERS = ("ann", "bob", "cy")
users, picks, flips = st.sampled_from(USERS), st.integers(0, 30), st.booleans()
changes = st.fixed_dictionaries(
    {},
    optional={
        "assignee": st.none() | users,
        "rota": st.lists(users, max_size=3, unique=True),
        "labels": st.lists(st.sampled_from(["a", "A", "b"]), max_size=3),
        "repeat_from": st.sampled_from(["due", "done"]),
        "title": st.sampled_from(["2 limes", "3 limes", "bins"]),
    },
)


def view(scope):
    tasks = presenting.views(scope, search.find_rows(scope, search.Filter(done=None)))
    return {
        "tasks": {task.id: task.model_dump(exclude={"version"}) for task in tasks},
        "history": history.page(scope, history.Filter(), size=999).entries,
        "members": {one.id: {member.id for member in one.members} for one in lists.details(scope)},
    }


class Work(RuleBasedStateMachine):
    def __init__(self, app, run):
        super().__init__()
        self.app, self.run = app, run
        self.people = {user: run(housemate(app, user)) for user in USERS}
        self.uids = {}

    def teardown(self):
        self.run(self.app.database.write(lambda session: session.exec(delete(UserRow))))

    def read(self, work):
        with Session(self.app.database.engine) as session:
            return work(session)

    def views(self):
        return self.read(lambda session: {user: view(Scope(session, user)) for user in USERS})

    def pick(self, user, number, kind="tasks"):
        keys = sorted(self.views()[user][kind])
        return keys[number % len(keys)] if keys else 0

    def write(self, user, work, *, then_undo):
        """A refusal changes nothing, and an undo straight after puts back all that anyone saw."""
        before = self.views()
        try:
            self.run(self.people[user].write(work))
        except Refusal:
            assert self.views() == before
            return None
        after = self.views()
        if then_undo and after != before:
            self.run(self.people[user].write(undo.undo_last))
            assert self.views() == before
        return before[user], after[user]

    @initialize()
    def begin_with_two_shared_lists(self):
        ann, bob, cy = self.people.values()
        daily = {"due": "2090-01-05T09:00:00+00:00", "repeat": "FREQ=DAILY;COUNT=4"}
        self.run(ann.has("dishes", "cat", on="Home", **daily))
        self.run(ann.has("paint", "sand", "prime", on="Home"))
        self.run(bob.has("limes", "rice", on="Shopping"))
        self.run(share(ann, "Home", bob, cy))
        self.run(share(bob, "Shopping", ann))

    @rule(user=users, number=picks, fields=changes, then_undo=flips)
    def edit(self, user, number, fields, then_undo):
        key = self.pick(user, number)
        self.write(
            user, lambda s: edits.edit_task(s, key, PlacedFields(**fields)), then_undo=then_undo
        )

    @rule(
        user=users,
        number=picks,
        other=picks,
        field=st.sampled_from(["parent_id", "after_id", "list_id"]),
        then_undo=flips,
    )
    def place(self, user, number, other, field, then_undo):
        key, target = (
            self.pick(user, number),
            self.pick(user, other, "members" if field == "list_id" else "tasks"),
        )
        fields = PlacedFields(**{field: target})
        seen = self.write(user, lambda s: edits.edit_task(s, key, fields), then_undo=then_undo)
        if seen and field == "after_id" and key != target:
            tasks = seen[1]["tasks"]
            beside = [one for one in tasks if tasks[one]["list_id"] == tasks[key]["list_id"]]
            order = sorted(beside, key=lambda one: (tasks[one]["position"], one))
            assert order.index(key) == order.index(target) + 1

    @rule(user=users, parent=picks, then_undo=flips)
    def add_step(self, user, parent, then_undo):
        fields = PlacedFields(title="step", parent_id=self.pick(user, parent))
        self.write(user, lambda s: edits.add_task(s, fields), then_undo=then_undo)

    @rule(user=users, number=picks, then_undo=flips)
    def complete(self, user, number, then_undo):
        key = self.pick(user, number)
        seen = self.write(
            user, lambda s: edits.edit_task(s, key, PlacedFields(done=True)), then_undo=then_undo
        )
        if not seen or (was := seen[0]["tasks"][key])["done"]:
            return
        now, entries = (
            seen[1]["tasks"][key],
            [[e for e in one["history"] if e.task_id == key] for one in seen],
        )
        assert entries[1][1:] == entries[0]
        assert (entries[1][0].by, entries[1][0].what) == (user, "done")
        if was["assignee"] in was["rota"] and not now["done"]:
            assert now["assignee"] == (was["rota"] * 2)[was["rota"].index(was["assignee"]) + 1]

    @rule(
        user=users,
        number=picks,
        action=st.sampled_from(["reopen", "skip", "delete", "aisle"]),
        then_undo=flips,
    )
    def act(self, user, number, action, then_undo):
        key = self.pick(user, number)
        work = {
            "reopen": lambda s: edits.edit_task(s, key, PlacedFields(done=False)),
            "aisle": lambda s: edits.edit_task(s, key, PlacedFields(aisle="pet")),
            "skip": lambda s: edits.skip_task(s, key),
            "delete": lambda s: edits.delete_task(s, key),
        }
        self.write(user, work[action], then_undo=then_undo)

    @rule(user=users, then_undo=flips)
    def restore(self, user, then_undo):
        for gone in self.read(lambda session: deleted.page(Scope(session, user))).tasks[:1]:
            self.write(
                user, lambda s, key=gone.id: deleted.restore_task(s, key), then_undo=then_undo
            )

    @rule(user=users, number=picks, other=users, joins=flips, then_undo=flips)
    def change_members(self, user, number, other, joins, then_undo):
        home, change = (
            self.pick(user, number, "members"),
            sharing.share if joins else sharing.unshare,
        )
        self.write(user, lambda s: change(s, lists.get(s, home), other), then_undo=then_undo)

    @rule(user=users)
    def undo(self, user):
        with suppress(Refusal):
            self.run(self.people[user].write(undo.undo_last))

    @invariant()
    def the_store_is_sound(self):
        for seen in self.views().values():
            tasks = seen["tasks"]
            for key, task in tasks.items():
                assert self.uids.setdefault(key, task["uid"]) == task["uid"]
                assert {*filter(None, [task["assignee"], *task["rota"]])} <= seen["members"][
                    task["list_id"]
                ]
                line = [task]
                while line[-1]["parent_id"]:
                    line.append(tasks[line[-1]["parent_id"]])
                    assert len(line) <= 4
                assert {one["list_id"] for one in line} == {task["list_id"]}
            ticks = Counter(entry.task_id for entry in seen["history"])
            assert all(ticks[key] for key, task in tasks.items() if task["done"])

    @invariant()
    def a_reminder_rings_the_assignee(self):
        waiting = select(JobRow.subject, JobRow.user_id).where(JobRow.kind == "reminder")
        rings = dict(self.read(lambda session: session.exec(waiting).all()))
        for task in self.read(lambda session: session.exec(select(TaskRow)).all()):
            if task.assignee and task.due and not (task.done or task.deleted):
                assert rings.get(f"task/{task.id}", task.assignee) == task.assignee


def test_the_store_stays_sound_and_each_write_is_one_undo(app):
    effort = settings(
        max_examples=cases(5), stateful_step_count=40, suppress_health_check=list(HealthCheck)
    )
    with asyncio.Runner() as runner:
        run_state_machine_as_test(lambda: Work(app, runner.run), settings=effort)
