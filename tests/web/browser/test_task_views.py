from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from playwright.sync_api import expect

from tests.web.browser.visitor import PHONE, Visitor

HTML = '<img src=x onerror="alert(1)"><a href="//a.test">b</a>'


def day(offset):
    return str(datetime.now(ZoneInfo("Asia/Karachi")).date() + timedelta(offset))


def titles(visitor):
    return visitor.tasks.locator("button.title")


def heading(visitor):
    return visitor.tasks.get_by_role("heading", level=2)


def test_today_and_upcoming_go_by_date(visitor):
    for title, due in {"later": day(40), "late": day(-2), "now": day(0), "never": None}.items():
        visitor.add_task(title, due=due)
    visitor.add_task("soon", due=f"{day(1)}T09:00+05:00", repeat="FREQ=DAILY;INTERVAL=2")
    expect(titles(visitor)).to_have_text(["late", "now"])
    expect(visitor.tasks.get_by_role("heading", level=3)).to_have_text(["Overdue", "Today"])
    visitor.open_view("Upcoming")
    expect(titles(visitor)).to_have_text(["soon", "later"])
    expect(visitor.tasks.get_by_role("listitem").first).to_contain_text("Every 2 days")

    visitor.page.get_by_role("textbox", name="Add a task").fill("added")
    visitor.page.keyboard.press("Enter")
    visitor.wait_until(lambda: "added" in visitor.stored())
    assert visitor.stored()["added"]["due"] == day(1)


def test_the_view_follows_the_conversation(visitor):
    visitor.add_task("pay rent", due=day(0))
    visitor.type("add milk to my shopping list")
    expect(heading(visitor)).to_have_text("Shopping")
    expect(visitor.checkbox("milk")).to_be_visible()
    expect(visitor.box).to_be_focused()
    visitor.type("what's due today?")
    expect(heading(visitor)).to_have_text("Today")


def test_ticking_by_keyboard_keeps_the_place_and_can_be_undone(visitor):
    _, _, last = (visitor.add_task(title) for title in ("one", "two", "three"))
    visitor.open_view("To-do")
    visitor.checkbox("one").press("ArrowDown")
    visitor.edit_task(last, due=day(0))
    expect(titles(visitor)).to_have_text(["three", "one", "two"])
    expect(visitor.checkbox("two")).to_be_focused()

    visitor.page.keyboard.press("Space")
    expect(titles(visitor)).to_have_text(["three", "one"])
    expect(visitor.checkbox("one")).to_be_focused()
    visitor.wait_until(lambda: visitor.stored()["two"]["done"])
    visitor.page.keyboard.press("Control+z")
    expect(visitor.checkbox("two")).not_to_be_checked()
    assert not visitor.stored()["two"]["done"]


def test_an_edit_keeps_what_was_changed_elsewhere_meanwhile(visitor):
    task = visitor.add_task("vet")
    pets = visitor.add_task("kibble", list="Pets")["list_id"]
    visitor.open_view("To-do")
    expect(visitor.page.get_by_role("link", name="Pets")).to_be_visible()
    visitor.button("Edit vet").click()
    form = visitor.page.get_by_role("form", name="Edit task")
    form.get_by_label("Title").fill("ring the vet")
    visitor.edit_task(task, priority="high")
    visitor.add_task("another")
    expect(visitor.checkbox("another")).to_be_visible()
    expect(form.get_by_label("Title")).to_be_focused()

    for label, value in {"Notes": "bring the lead", "Date": "2031-03-05", "Time": "16:30"}.items():
        form.get_by_label(label).fill(value)
    form.get_by_label("List").select_option("Pets")
    visitor.button("Save").click()
    visitor.wait_until(lambda: "ring the vet" in visitor.stored())
    saved = visitor.stored()["ring the vet"]
    assert (saved["notes"], saved["priority"], saved["list_id"]) == ("bring the lead", "high", pets)
    assert saved["due"] == "2031-03-05T16:30:00+05:00"


def test_the_editor_shows_changes_and_ends_an_early_reminder(visitor):
    visitor.add_task("vet", due=f"{day(3)}T16:00+05:00", lead_minutes=45)
    visitor.open_view("To-do")
    expect(visitor.tasks).to_contain_text("Reminder 45 minutes before")
    lead = visitor.page.get_by_label("Remind early")
    for shown, choice, stored in (("45", "2 days before", 2880), ("2880", "No", None)):
        visitor.button("Edit vet").click()
        expect(lead).to_have_value(shown)
        lead.select_option(label=choice)
        visitor.button("Save").click()
        visitor.wait_until(lambda wanted=stored: visitor.stored()["vet"]["lead_minutes"] == wanted)


def test_a_deleted_task_comes_back_with_undo(visitor):
    visitor.add_task("tea", due=day(0))
    visitor.button("Edit tea").click()
    visitor.button("Delete").click()
    expect(visitor.tasks).to_contain_text("Nothing is due today.")
    visitor.wait_until(lambda: not visitor.stored())
    visitor.button("Undo").click()
    expect(visitor.checkbox("tea")).to_be_visible()
    assert visitor.titles() == ["tea"]


def test_search_covers_every_list_and_on_demand_what_is_done(visitor):
    visitor.add_task("Café beans", list="Shopping")
    visitor.add_task("meet the landlord", notes="at the cafe")
    visitor.add_task("tea")
    visitor.edit_task(visitor.add_task("cafe bill"), done=True)
    visitor.page.reload()
    visitor.open_view("Search")
    visitor.page.keyboard.type("CAFE")
    expect(titles(visitor)).to_have_text(["Café beans", "meet the landlord"])
    visitor.button("Show completed").click()
    visitor.checkbox("cafe bill").uncheck()
    visitor.wait_until(lambda: "cafe bill" in visitor.titles())


def test_a_list_is_made_renamed_and_deleted_after_asking(visitor):
    name = visitor.page.get_by_role("textbox", name="Name")
    visitor.button("New list").click()
    name.fill("Trip")
    name.press("Enter")
    expect(heading(visitor)).to_have_text("Trip")
    visitor.add_task("tent", list="Trip")

    visitor.expected.append("409")
    visitor.button("Rename list").click()
    name.fill("To-do")
    name.press("Enter")
    expect(visitor.page.locator("dialog .problem")).not_to_be_empty()
    name.fill("Camping")
    name.press("Enter")
    expect(heading(visitor)).to_have_text("Camping")

    visitor.button("Delete list").click()
    visitor.button("Cancel").click()
    assert visitor.titles() == ["tent"]
    visitor.button("Delete list").click()
    visitor.button("Delete").click()
    expect(visitor.page.locator(".toast")).to_contain_text("Deleted")
    assert visitor.titles() == []
    visitor.button("Undo").click()
    expect(visitor.checkbox("tent")).to_be_visible()


def test_peoples_words_stay_text_and_urdu_runs_right_to_left(visitor):
    visitor.add_task(HTML, list=HTML, notes=HTML)
    visitor.add_task("دودھ لانا", list=HTML)
    visitor.open_view(HTML)
    expect(titles(visitor)).to_have_text([HTML, "دودھ لانا"])
    expect(titles(visitor).last).to_have_css("direction", "rtl")
    visitor.checkbox(HTML).check()
    expect(visitor.page.locator(".toast")).to_contain_text(HTML)
    expect(visitor.page.locator("img[onerror], a[href*='a.test']")).to_have_count(0)


def test_a_phone_shows_one_pane_and_a_tab_for_the_list_talked_about(browser, server):
    with Visitor(browser, server, **PHONE) as visitor:
        visitor.sign_in("phone-tabs")
        visitor.box.fill("add milk to my shopping list")
        visitor.button("Send").tap()
        expect(visitor.tasks).to_be_hidden()
        tabs = visitor.page.get_by_role("navigation", name="Tabs")
        tabs.get_by_role("link", name="Shopping").tap()
        expect(visitor.checkbox("milk")).to_be_visible()
        expect(visitor.box).to_be_hidden()
        tabs.get_by_role("link", name="Browse").tap()
        visitor.open_view("Upcoming")
        visitor.page.go_back()
        expect(visitor.button("Settings")).to_be_visible()


def test_repeats_are_put_in_words(stranger, server):
    wording = {
        "FREQ=DAILY": "Every day",
        "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR": "Every weekday",
        "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,SA": "Every 2 weeks on Tue, Sat",
        "FREQ=MONTHLY;BYDAY=-1FR": "Every month",
        "FREQ=MONTHLY;BYMONTHDAY=1,15": "Repeats",
    }
    stranger.page.goto(server.url)
    describe = "async (all) => all.map((await import('/static/tasks/repeats.js')).describeRepeat)"
    assert stranger.page.evaluate(describe, list(wording)) == list(wording.values())


def test_a_long_list_keeps_its_order_and_focus_as_rows_come_and_go(visitor):
    names = [f"item {number}" for number in range(45)]
    tasks = [visitor.add_task(name) for name in names]
    visitor.open_view("To-do")
    visitor.checkbox("item 44").focus()
    visitor.edit_task(tasks[20], due=day(0))
    for task in tasks[:3]:
        visitor.edit_task(task, done=True)
    expect(titles(visitor)).to_have_text([names[20], *names[3:20], *names[21:]])
    expect(visitor.checkbox("item 44")).to_be_focused()
