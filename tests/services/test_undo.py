import asyncio

from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st
from sqlalchemy import update

from tasktalk.services.tasks import lists, search, undo
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import TaskFields
from tasktalk.services.text.stems import title_hash
from tasktalk.storage.tables import ChangeRow
from tests.support.person import Person


async def test_undo_goes_back_a_change_at_a_time_with_the_list_that_it_made(any_person):
    await any_person.has("tax")
    await any_person.has("milk", "eggs", on="Shopping")
    assert (await any_person.write(undo.undo_last)).removed == ["milk", "eggs", "Shopping"]
    assert (await any_person.open_titles(), await any_person.lists()) == (["tax"], ["To-do"])
    assert (await any_person.write(undo.undo_last)).removed == ["tax"]
    assert await any_person.write(undo.undo_last) is None


async def test_what_has_changed_since_is_left_alone_and_so_is_its_list(any_person):
    def add(scope):
        home = lists.create(scope, "Shopping")
        rows = task_writes.add(
            scope, [(home, TaskFields(title=title)) for title in ("milk", "eggs")]
        )
        return rows[0].id, scope.journal.seal()

    milk, change = await any_person.write(add)
    await any_person.write(lambda scope: task_writes.complete(scope, search.get(scope, milk)))
    undone = await any_person.write(lambda scope: undo.undo(scope, change))
    assert (undone.removed, undone.left_alone) == (["eggs"], ["milk", "Shopping"])
    assert list(await any_person.tasks()) == ["milk"]


async def test_undo_reaches_back_thirty_days_and_only_for_the_user(any_app, any_person):
    def age(days):
        older = update(ChangeRow).values(created_at=ChangeRow.created_at - days * 86400)
        return any_app.database.write(lambda session: session.exec(older))

    await any_person.has("old")
    await age(2)
    await any_person.has("newer")
    await age(29)
    assert await (await Person.join(any_app)).write(undo.undo_last) is None
    assert (await any_person.write(undo.undo_last)).removed == ["newer"]
    assert await any_person.write(undo.undo_last) is None


NAMES = st.sampled_from(["To-do", "Work", "Home"])
FIELDS = st.fixed_dictionaries(
    {},
    optional={
        "done": st.booleans(),
        "priority": st.sampled_from([None, "high"]),
        "due": st.sampled_from([None, "2028-06-09", "2028-06-09T08:00:00Z"]),
        "repeat": st.sampled_from([None, "FREQ=DAILY"]),
    },
)
KINDS = st.sampled_from(["add", "edit", "delete", "delete list", "rename list"])
CHANGES = st.lists(st.lists(st.tuples(KINDS, NAMES, FIELDS), min_size=1, max_size=3), max_size=3)


def take_step(scope, kind, name, fields):
    home = lists.named_exactly(scope, name) or lists.create(scope, name)
    rows = search.find_rows(scope, search.Filter(done=None))
    if kind == "add" or not rows:
        task_writes.add(scope, [(home, TaskFields(title=f"task {len(rows)}", **fields))])
    elif kind == "edit":
        task_writes.update(scope, rows[0], TaskFields(**fields), home)
    elif kind == "delete" or home.is_default:
        task_writes.delete(scope, rows[-1])
    elif kind == "delete list":
        lists.delete(scope, home)
    else:
        lists.rename(scope, home, f"{name} {home.id}")


def everything(scope):
    rows = search.find_rows(scope, search.Filter(done=None))
    names = {key: row.name for key, row in scope.lists.items()}
    return names, [row.model_dump(exclude={"version"}) for row in rows]


@settings(max_examples=25, suppress_health_check=list(HealthCheck))
@given(changes=CHANGES)
@example(changes=[[("delete list", "Work", {}), ("add", "Work", {})]])
@example(changes=[[("edit", "Home", {}), ("delete list", "Home", {})]])
@example(changes=[[("rename list", "Work", {}), ("add", "Work", {})]])
def test_undo_restores_every_earlier_state(app, changes):
    async def there_and_back():
        person = await Person.join(app)
        await person.has("report", on="Work")
        states = []
        for steps in changes:
            before = await person.read(everything)
            if await person.write(lambda scope, steps=steps: wrote(scope, steps)):
                states.append(before)
        for before in reversed(states):
            assert (await person.write(undo.undo_last)).left_alone == []
            assert await person.read(everything) == before

    def wrote(scope, steps):
        for step in steps:
            take_step(scope, *step)
        return scope.journal.wrote

    asyncio.run(there_and_back())


@settings(max_examples=50)
@given(st.lists(st.text("abcxyzé", min_size=2), min_size=1, max_size=4))
def test_case_articles_and_punctuation_do_not_make_another_title(words):
    assert title_hash(f"The {', '.join(words).upper()}!") == title_hash(" ".join(words))
