import uuid

from playwright.sync_api import expect

from tests.web.browser.visitor import PHONE, Visitor, centre, day

HTML = '<img src=x onerror="alert(1)"><a href="//a.test">b</a>'


def heading(visitor):
    return visitor.tasks.get_by_role("heading", level=2)


def test_today_and_upcoming_go_by_date(visitor):
    for title, due in {"later": day(40), "late": day(-2), "now": day(0), "never": None}.items():
        visitor.add_task(title, due=due)
    visitor.add_task("soon", due=f"{day(1)}T09:00+05:00", repeat="FREQ=DAILY;INTERVAL=20")
    expect(visitor.rows).to_have_text(["late", "now"])
    expect(visitor.tasks.get_by_role("heading", level=3)).to_have_text(["Overdue", "Today"])
    visitor.open_view("Upcoming")
    expect(visitor.rows).to_have_text(["soon", "soon", "later"])
    expect(visitor.tasks.get_by_role("listitem").first).to_contain_text("Every 20 days")

    visitor.new_task.fill("added")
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
    expect(visitor.rows).to_have_text(["three", "one", "two"])
    expect(visitor.checkbox("two")).to_be_focused()

    visitor.page.keyboard.press("Space")
    expect(visitor.rows).to_have_text(["three", "one"])
    expect(visitor.checkbox("one")).to_be_focused()
    visitor.wait_until(lambda: visitor.stored()["two"]["done"])
    visitor.page.keyboard.press("Control+z")
    expect(visitor.checkbox("two")).not_to_be_checked()
    assert not visitor.stored()["two"]["done"]


def test_a_deleted_task_comes_back_with_undo(visitor):
    visitor.add_task("tea", due=day(0))
    visitor.edit("tea")
    visitor.answer("Delete")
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
    expect(visitor.rows).to_have_text(["Café beans", "meet the landlord"])
    visitor.button("Show completed").click()
    visitor.tick("cafe bill")
    visitor.wait_until(lambda: "cafe bill" in visitor.titles())


def test_a_list_is_made_renamed_and_deleted_after_asking(visitor):
    name = visitor.page.get_by_role("textbox", name="Name")
    visitor.button("New list").click()
    name.fill("Trip")
    name.press("Enter")
    expect(heading(visitor)).to_have_text("Trip")
    visitor.add_task("tent", list="Trip")

    visitor.expected.append("409")
    visitor.button("Edit list").click()
    name.fill("To-do")
    name.press("Enter")
    expect(visitor.page.locator("dialog .problem")).not_to_be_empty()
    name.fill("Camping")
    name.press("Enter")
    expect(heading(visitor)).to_have_text("Camping")

    visitor.pause()
    visitor.button("Edit list").click()
    visitor.answer("Delete list")
    visitor.answer("Cancel")
    assert visitor.titles() == ["tent"]
    visitor.answer("Delete list")
    visitor.answer("Delete")
    expect(visitor.page.locator(".toast")).to_contain_text("Deleted")
    assert visitor.titles() == []
    visitor.button("Undo").click()
    visitor.wait_until(lambda: visitor.titles() == ["tent"])


def test_peoples_words_stay_text_and_urdu_runs_right_to_left(visitor):
    visitor.add_task(HTML, list=HTML, notes=HTML)
    visitor.add_task("دودھ لانا", list=HTML)
    visitor.open_view(HTML)
    expect(visitor.rows).to_have_text([HTML, "دودھ لانا"])
    expect(visitor.rows.last).to_have_css("direction", "rtl")
    visitor.tick(HTML)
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
        "FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,SA": "Every 2 weeks on Tue and Sat",
        "FREQ=MONTHLY;BYDAY=-1FR": "Every month on the last Fri",
        "FREQ=MONTHLY;BYMONTHDAY=1,22,-1": "Every month on the 1st, the 22nd, and the last day",
        "FREQ=MONTHLY;BYDAY=MO,TU,WE,TH,FR;BYSETPOS=1": "Every month on the first weekday",
        "FREQ=YEARLY;BYMONTH=11;BYDAY=4TH": "Every year on the fourth Thu in November",
        "FREQ=DAILY;BYHOUR=8,20;COUNT=10": "Every day at 8:00 AM and 8:00 PM, 10 times in all",
        "FREQ=DAILY;BYHOUR=8,20;BYMINUTE=0,30;BYSETPOS=1,4": "Every day at 8:00 AM and 8:30 PM",
        "FREQ=HOURLY;INTERVAL=6;UNTIL=20310305T200000Z": "Every 6 hours, until Mar 6, 2031",
    }
    stranger.page.goto(server.url)
    describe = """async (rules) => {
        const { describeRepeat } = await import("/static/tasks/repeats.js");
        return rules.map((repeat) => describeRepeat({ repeat }).replace(/\\s/g, " "));
    }"""
    assert stranger.page.evaluate(describe, list(wording)) == list(wording.values())


def test_a_long_list_keeps_its_order_and_focus_as_rows_come_and_go(visitor):
    names = [f"item {number}" for number in range(45)]
    tasks = [visitor.add_task(name) for name in names]
    visitor.open_view("To-do")
    visitor.checkbox("item 44").focus()
    visitor.edit_task(tasks[20], due=day(0))
    for task in tasks[:3]:
        visitor.edit_task(task, done=True)
    expect(visitor.rows).to_have_text([names[20], *names[3:20], *names[21:]])
    expect(visitor.checkbox("item 44")).to_be_focused()


def test_the_agenda_has_every_occurrence_with_whose_turn_it_is_also_offline(visitor, sam):
    home = sam.share("Chores", visitor)
    rota = [visitor.api("GET", "me")["id"], sam.name]
    sam.api(
        "POST",
        "tasks",
        title="bins",
        list_id=home,
        due=day(1),
        repeat="FREQ=DAILY;INTERVAL=12",
        rota=rota,
    )
    visitor.add_task("dentist", due=day(14))
    visitor.open_view("Upcoming")
    items = visitor.tasks.get_by_role("listitem")
    expect(items).to_contain_text(["You", sam.name, "dentist", "You"])
    expect(visitor.checkbox("bins")).to_have_count(1)  # only the one that is due

    visitor.page.get_by_role("button", name="Show repeats after").click()
    expect(visitor.rows).to_have_count(6)
    visitor.go_offline()
    visitor.button("Mine").click()
    expect(visitor.rows).to_have_text(["bins", "dentist", "bins", "bins"])
    expect(visitor.tasks).not_to_contain_text(sam.name)


def test_notes_open_out_whole_and_only_web_addresses_are_links(visitor):
    link = "https://a.test/wiki/Tent_(camping)"
    notes = f"{'word ' * 60}\nSee {link}. Not javascript:alert(1)"
    visitor.add_task("tent", due=day(0), notes=notes)
    visitor.tasks.get_by_role("button", name="word word").click()
    expect(visitor.tasks).to_contain_text("Not javascript:alert(1)")
    expect(visitor.tasks.get_by_role("link")).to_have_attribute("href", link)


def test_tasks_are_reordered_by_drag_and_by_keyboard_offline_too(visitor):
    for title in "abcd":
        visitor.add_task(title)
    visitor.open_view("To-do")
    visitor.button("Move d").drag_to(visitor.button("Move b"))
    expect(visitor.rows).to_have_text(list("adbc"))
    visitor.wait_until(lambda: visitor.titles() == list("adbc"))

    visitor.go_offline()
    visitor.new_task.fill("e")
    visitor.new_task.press("Enter")
    visitor.button("Move e").press("ArrowUp")
    visitor.checkbox("a").focus()
    for _ in range(3):
        visitor.page.keyboard.press("Alt+ArrowDown")
    expect(visitor.rows).to_have_text(list("dbeac"))
    expect(visitor.checkbox("a")).to_be_focused()
    visitor.come_back()
    visitor.wait_until(lambda: visitor.titles() == list("dbeac"))


def test_history_names_who_did_what_and_the_deleted_can_be_restored(visitor, sam):
    home = sam.share("Chores", visitor)
    cat, bins = (sam.api("POST", "tasks", title=title, list_id=home) for title in ("cat", "bins"))
    sam.api("PATCH", f"tasks/{cat['id']}", done=True)
    visitor.edit_task(visitor.add_task("post"), done=True)
    sam.api("DELETE", f"tasks/{bins['id']}")
    visitor.api("DELETE", f"lists/{visitor.add_task('tent', list='Trip')['list_id']}")

    expect(visitor.page.get_by_role("link", name="Chores")).to_be_visible()
    visitor.button("History").click()
    entries = visitor.dialog.get_by_role("listitem")
    expect(entries).to_contain_text(["post", f"catDone by {sam.name}"])
    visitor.dialog.get_by_label("Done by").select_option(sam.name)
    expect(entries).to_have_count(1)
    visitor.answer("Close")

    visitor.button("Recently deleted").click()
    visitor.answer("Restore Trip")
    visitor.answer("Restore bins")
    expect(visitor.button("Restore bins")).to_have_text("Restored")
    assert visitor.titles() == ["bins", "tent"]
    visitor.answer("Undo")
    expect(visitor.button("Restore bins")).to_have_text("Restore")
    assert visitor.titles() == ["tent"]


def test_a_shopping_list_goes_by_aisle_offers_recent_items_and_reopens_in_place(browser, server):
    with Visitor(browser, server, **PHONE) as visitor:
        visitor.sign_in(uuid.uuid4().hex)
        visitor.edit_task(visitor.add_task("coffee", list="Shopping"), done=True)
        for title in (
            "2 litres of milk",
            "bananas",
            *(f"thing {letter}" for letter in "abcdefghij"),
        ):
            item = visitor.add_task(
                title, list="Shopping", aisle="pet" if "thing" in title else None
            )
        visitor.go(f"list-{item['list_id']}")
        aisles = visitor.tasks.get_by_role("heading", level=3)
        expect(aisles).to_have_text(["Fruit and vegetables", "Dairy and eggs", "Pets"])
        expect(visitor.tasks.locator(".title b")).to_have_text("2")

        visitor.pause()
        visitor.page.touchscreen.tap(*centre(visitor.rows.first))  # anywhere on its line
        visitor.wait_until(lambda: visitor.stored()["bananas"]["done"])
        visitor.button("Add coffee again").tap()
        expect(visitor.button("Add coffee again")).to_be_disabled()
        visitor.wait_until(lambda: "coffee" in visitor.titles())

        visitor.tasks.evaluate("panel => { panel.scrollTop = 300 }")
        visitor.pause()
        visitor.page.goto("about:blank")
        visitor.page.goto(server.url)
        expect(heading(visitor)).to_have_text("Shopping")
        expect(visitor.tasks).to_have_js_property("scrollTop", 300)
