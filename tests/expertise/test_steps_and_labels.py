import pytest

from tests.support.scripted import (
    UNDO,
    YES,
    add,
    answer,
    complete,
    delete,
    outcomes,
    task,
    titles,
    update,
)


@pytest.fixture
async def party(ann):
    await ann.has("party", on="Events")
    await ann.means(add("invitations", "balloons", parent="the party"))
    return ann


async def test_steps_are_on_their_parents_list_and_are_read_under_it(party):
    await party.has("concert", on="Events")
    await party.means(add("stamps", parent="invitations"))
    reply = await party.means(task("read", list_name="events"))
    assert (
        "- [ ] party\n  - [ ] invitations\n    - [ ] stamps\n  - [ ] balloons\n- [ ] concert"
        in reply.reply
    )
    assert "task.steps" in outcomes(await party.means(task("read", targets=["party"])))


@pytest.mark.parametrize("call", [complete("party"), delete("party")])
async def test_a_parent_asks_about_its_open_steps_and_takes_them_along(party, call):
    await party.means(answer("dont_ask"))
    asked = await party.means(call)
    assert asked.awaiting == "confirmation"
    assert "balloons" in asked.reply
    await party.means(YES)
    assert await party.open_titles() == []
    await party.means(UNDO)
    assert await party.open_titles() == ["party", "invitations", "balloons"]


@pytest.mark.parametrize("call", [complete("party"), delete("party")])
async def test_a_step_that_is_to_be_kept_does_not_go_with_its_parent(party, call):
    await party.means(call)
    await party.means(answer("yes", keep=["balloons"]))
    assert await party.open_titles() == ["balloons"]


async def test_clearing_the_ticked_ones_spares_an_open_step(party):
    for call in (
        complete("party"),
        YES,
        task("reopen", targets=["balloons"]),
        delete(state="done"),
        YES,
    ):
        await party.means(call)
    assert [(one.title, one.parent_id) for one in (await party.tasks()).values()] == [
        ("balloons", None)
    ]


async def test_steps_move_with_their_parent_and_a_step_moved_alone_is_detached(party):
    assert "balloons" in (await party.means(task("move", targets=["party"], to_list="June"))).reply
    assert {one.list for one in (await party.tasks()).values()} == {"June"}
    await party.means(task("move", targets=["balloons"], to_list="Shopping"))
    assert (await party.tasks())["balloons"].parent_id is None
    await party.means(update("balloons", parent="party"))
    assert (await party.tasks())["balloons"].list == "June"


async def test_a_repeating_parent_reopens_its_steps(ann):
    await ann.has("school bag", due="2028-06-07", repeat="FREQ=DAILY")
    await ann.means(add("lunch", "reader", parent="school bag"))
    await ann.means(complete("lunch"))
    await ann.means(complete("school bag"))
    await ann.means(YES)
    assert await ann.open_titles() == ["school bag", "lunch", "reader"]
    assert (await ann.tasks())["school bag"].due == "2028-06-08"


async def test_a_circle_is_refused_in_words_and_nothing_changes(party):
    reply = await party.means(update("party", parent="balloons"), add("cake"))
    assert "step of itself" in reply.reply
    assert (await party.tasks())["party"].parent_id is None
    assert "cake" in await party.tasks()


async def test_labels_are_put_on_read_and_taken_off_without_case(ann):
    await ann.means(add("stamps @Errands p1"), add("print p2 of the @work form"))
    await ann.means(update("form", labels=["errands", "desk"]))
    stamps, form = (await ann.tasks()).values()
    assert (stamps.title, stamps.labels, stamps.priority) == ("stamps", ["Errands"], "high")
    assert (form.title, form.priority) == ("print p2 of the @work form", None)
    assert len(titles(await ann.means(task("read", labels=["ERRANDS"])))) == 2
    await ann.means(update("form", labels=["Errands"], unset="labels"))
    assert (await ann.tasks())[form.title].labels == ["desk"]
    many = update("form", labels=[f"label {n}" for n in range(20)])
    assert outcomes(await ann.means(many)) == ["task.too_many_labels"]
