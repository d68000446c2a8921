"""The page's store on its own, against the real server."""

import uuid

import pytest

OPEN_STORE = """async () => {
    const { Store } = await import("/static/store/store.js");
    window.store = new Store(JSON.parse(localStorage["tasktalk.session"]));
    window.idOf = (title) => [...store.tasks.values()].find((task) => task.title === title)?.id;
    window.named = (title) => store.task(idOf(title));
    window.problems = () => store.held.map((write) => write.held);
    await store.start();
}"""
SIGN_IN = """async (code) => {
    location.hash = code;
    await (await import("/static/signing-in/links.js")).followLink();
}"""


class Tab:
    def __init__(self, visitor, page):
        self.visitor = visitor
        self.page = page
        self.run = page.evaluate
        page.goto(f"{visitor.server.url}/healthz")  # any document of the origin will do

    def open(self):
        self.run(OPEN_STORE)
        self.until("store.loaded")
        return self

    def until(self, condition):
        self.visitor.wait_until(lambda: self.run(condition))

    def leave_with(self, title, **fields):
        task = self.visitor.add_task(title, **fields)
        self.until(f"store.tasks.has({task['id']})")
        self.page.context.set_offline(True)
        self.until("store.status === 'offline'")
        return task

    def come_back(self):
        self.page.context.set_offline(False)
        self.until("store.status === 'live' && store.waiting === 0")

    def lose_first_answer(self, pattern):
        def lose(route):
            route.fetch()
            route.abort()

        self.page.route(pattern, lose, times=1)


@pytest.fixture
def tab(stranger, server):
    stranger.expected += ["net::ERR_", "status of 409", "status of 404"]
    tab = Tab(stranger, stranger.page)
    tab.run(SIGN_IN, server.quick_link(uuid.uuid4().hex).partition("#")[2])
    return tab.open()


def test_two_tabs_share_one_queue_and_send_it_once(tab, stranger):
    other = Tab(stranger, tab.page.context.new_page()).open()
    tab.leave_with("rice")
    tab.run("store.add({title: 'tea'}), store.add({title: 'eggs'})")
    other.until("idOf('tea') < 0")
    other.run("store.edit(named('tea'), {done: true})")
    tab.until("store.waiting === 3")
    tab.come_back()
    other.until("store.waiting === 0 && store.tasks.size === 3 && idOf('eggs') > 0")
    assert stranger.titles() == ["rice", "eggs"]
    assert stranger.stored()["tea"]["done"]
    assert tab.run("problems()") == other.run("problems()") == []


def test_lost_answers_neither_add_nor_advance_twice(tab, stranger):
    tab.leave_with("pills", due="2099-01-01", repeat="FREQ=DAILY")
    tab.lose_first_answer("**/tasks")
    tab.lose_first_answer("**/tasks/*")
    tab.run("store.add({title: 'tea'}), store.edit(named('pills'), {done: true})")
    tab.come_back()
    assert stranger.titles() == ["pills", "tea"]
    assert stranger.stored()["pills"]["due"] == "2099-01-02"
    assert tab.run("[store.tasks.size, problems()]") == [2, []]


def test_an_occurrence_that_was_ticked_elsewhere_is_not_ticked_again(tab, stranger):
    pills = tab.leave_with("pills", due="2099-01-01", repeat="FREQ=DAILY")
    tab.run("store.edit(named('pills'), {done: true})")
    stranger.edit_task(pills, done=True)
    tab.come_back()
    assert stranger.stored()["pills"]["due"] == "2099-01-02"
    assert "changed elsewhere" in tab.run("problems()[0]")


def test_a_change_made_elsewhere_is_merged_or_reported_but_never_overwritten(tab, stranger):
    milk = tab.leave_with("milk")
    tab.run("store.edit(named('milk'), {title: 'cream'}), store.edit(named('cream'), {done: true})")
    stranger.edit_task(milk, title="oat milk")
    tab.come_back()
    assert stranger.stored()["oat milk"]["done"]
    [problem] = tab.run("problems()")
    assert "changed elsewhere" in problem


def test_undo_withdraws_an_unsent_addition_and_reverses_a_sent_one(tab, stranger):
    tab.leave_with("rice")
    assert tab.run("store.undo(store.add({title: 'tea'}))")["removed"] == ["tea"]
    sent = tab.run("store.add({title: 'eggs'})")
    tab.come_back()
    assert tab.run("id => store.undo(id)", sent)["removed"] == ["eggs"]
    tab.until("store.tasks.size === 1")
    assert list(stranger.stored()) == ["rice"]


def test_a_refused_write_is_told_and_does_not_hold_up_the_rest(tab, stranger):
    tab.leave_with("rice")
    tab.run("store.add({title: 'tea', list_id: 999999}), store.add({title: 'eggs'})")
    tab.come_back()
    assert stranger.titles() == ["rice", "eggs"]
    assert tab.run("store.held.map((write) => write.title)") == ["tea"]


def test_a_silent_stream_is_replaced_from_its_cursor(tab, stranger):
    tab.page.clock.install()
    stranger.add_task("rice")
    tab.until("idOf('rice')")
    with tab.page.expect_request("**/events?cursor=*"):
        tab.page.clock.fast_forward(41_000)
    stranger.add_task("tea")
    tab.until("idOf('tea')")
    assert tab.run("store.status") == "live"
