"""The dialog that edits a task."""

from playwright.sync_api import expect

from tests.web.browser.visitor import ZONE, day


def save(visitor, verb="Save"):
    visitor.answer(verb)
    expect(visitor.toast).to_contain_text("Saved")


def test_it_sets_a_repeat_a_rota_labels_and_steps_and_one_undo_takes_all_back(visitor, sam):
    home, me = sam.share("Chores", visitor), visitor.api("GET", "me")["id"]
    visitor.add_task("bins", list_id=home, due="2031-03-04")
    visitor.open_view("Chores")
    form = visitor.edit("bins")
    form.get_by_role("combobox", name="Repeat").select_option("Weekly")
    form.get_by_label("Weeks between").fill("2")
    form.get_by_label("Last day", exact=True).fill("2031-06-01")
    for name in ("Tue", "Fri", sam.name, me):
        form.get_by_role("checkbox", name=name).press("Space")
    expect(form).to_contain_text("Every 2 weeks on Tue and Fri, until Jun 1, 2031")
    form.get_by_label("Labels").fill("outside, @smelly")
    form.get_by_label("New step").fill("glass")
    form.get_by_label("New step").press("Enter")
    form.get_by_label("New step").fill("paper")
    save(visitor)

    bins, glass, paper = map(visitor.stored().get, ("bins", "glass", "paper"))
    assert bins["repeat"].startswith("FREQ=WEEKLY;INTERVAL=2;BYDAY=TU,FR;UNTIL=20310601")
    assert (bins["assignee"], bins["rota"]) == (sam.name, [sam.name, me])
    assert bins["labels"] == ["outside", "smelly"]
    assert glass["parent_id"] == paper["parent_id"] == bins["id"]
    expect(visitor.tasks.locator("[data-depth='1'] .title")).to_have_text(["glass", "paper"])

    visitor.button("Undo").click()
    expect(visitor.toast).to_have_text("Undone")
    assert [(one["repeat"], one["labels"]) for one in visitor.stored().values()] == [(None, [])]


def test_a_repeat_is_kept_whole_skipped_and_ended_only_with_a_warning(visitor):
    rule = "FREQ=MONTHLY;BYMONTHDAY=1,15;BYHOUR=8,20"
    visitor.add_task(
        "dose", due="2031-03-01T08:00+05:00", repeat=rule, lead_minutes=45, timezone=ZONE
    )
    visitor.open_view("To-do")
    expect(visitor.tasks).to_contain_text("Reminder 45 minutes before")
    visitor.edit("dose").get_by_label("Remind early").select_option("2 days before")
    visitor.answer("Skip this time")
    expect(visitor.toast).to_contain_text("Skipped")
    dose = visitor.stored()["dose"]
    assert (dose["repeat"], dose["due"][:13], dose["lead_minutes"]) == (rule, "2031-03-01T20", 2880)
    assert [one["what"] for one in visitor.api("GET", "history")["entries"]] == ["skipped"]

    form = visitor.edit("dose")
    form.get_by_label("Date", exact=True).fill("")
    expect(form).to_contain_text("it will no longer repeat")
    save(visitor)
    dose = visitor.stored()["dose"]
    assert dose["repeat"] is dose["due"] is dose["lead_minutes"] is None


def test_anothers_change_is_kept_and_replaced_only_after_it_has_been_shown(visitor):
    task = visitor.add_task("vet")
    pets = visitor.add_task("kibble", list="Pets")["list_id"]
    visitor.open_view("To-do")
    form = visitor.edit("vet")
    for label, value in {"Notes": "bring the lead", "Date": "2031-03-05", "Time": "16:30"}.items():
        form.get_by_label(label, exact=True).fill(value)
    form.get_by_role("combobox", name="List").select_option("Pets")
    visitor.edit_task(task, priority="high", notes="ask about fleas")
    expect(visitor.tasks).to_contain_text("fleas")

    visitor.answer("Save")
    expect(form.get_by_role("alert")).to_contain_text("ask about fleas")
    assert visitor.stored()["vet"]["notes"] == "ask about fleas"
    save(visitor, "Replace with mine")
    saved = visitor.stored()["vet"]
    assert (saved["notes"], saved["priority"], saved["list_id"]) == ("bring the lead", "high", pets)
    assert saved["due"] == "2031-03-05T16:30:00+05:00"


def test_a_task_deleted_meanwhile_is_not_called_saved_and_can_be_added_again(visitor):
    task = visitor.add_task("vet", due=day(0))
    form = visitor.edit("vet")
    form.get_by_label("Notes").fill("bring the lead")
    visitor.api("DELETE", f"tasks/{task['id']}")
    expect(visitor.rows).to_have_count(0)
    visitor.answer("Save")
    expect(form.get_by_role("alert")).to_contain_text("deleted elsewhere")
    expect(visitor.toast).to_be_empty()
    visitor.answer("Add as a new task")
    expect(visitor.toast).to_contain_text("Added")
    assert visitor.stored()["vet"]["notes"] == "bring the lead"


def test_what_was_typed_outlasts_back_and_a_reload_but_not_cancel(visitor):
    visitor.add_task("vet", due=day(0))
    form = visitor.edit("vet")
    notes = form.get_by_label("Notes")
    notes.fill("bring")
    visitor.page.go_back()
    expect(visitor.banners).to_contain_text("was not saved")
    visitor.button("Open").click()
    expect(notes).to_have_value("bring")
    notes.fill("bring the lead")
    visitor.page.reload()
    visitor.edit("vet")
    expect(notes).to_have_value("bring the lead")
    assert visitor.stored()["vet"]["notes"] is None
    visitor.answer("Cancel")
    expect(visitor.banners).to_have_count(0)
