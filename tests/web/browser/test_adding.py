"""The box that adds a task."""

from playwright.sync_api import expect

from tests.web.browser.visitor import day


def chips(visitor):
    return visitor.page.get_by_role("group", name="Read from the words").get_by_role("button")


def test_what_is_read_shows_as_chips_and_a_refused_one_stays_in_the_title(visitor, sam):
    sam.share("Chores", visitor)
    visitor.open_view("Chores")
    visitor.new_task.fill(f"clear the p1 bay every day +{sam.name} @outside")
    expect(chips(visitor)).to_contain_text([sam.name, "@outside", "High", "Every day"])
    chips(visitor).filter(has_text="High").click()
    expect(chips(visitor)).to_have_count(3)
    visitor.new_task.press("Enter")
    expect(visitor.toast).to_contain_text("Added")
    task = visitor.stored()["clear the p1 bay"]
    assert (task["repeat"], task["priority"]) == ("FREQ=DAILY", None)
    assert (task["assignee"], task["labels"], task["list"]) == (sam.name, ["outside"], "Chores")


def test_words_entered_at_once_are_still_read_and_offline_they_are_kept(visitor):
    visitor.open_view("To-do")
    visitor.new_task.fill("ring the vet tomorrow")
    visitor.new_task.press("Enter")
    expect(visitor.toast).to_contain_text("for Tomorrow")
    assert visitor.stored()["ring the vet"]["due"] == day(1)

    visitor.new_task.fill("pay rent tomorrow p1")
    visitor.page.reload()
    expect(visitor.new_task).to_have_value("pay rent tomorrow p1")
    expect(visitor.checkbox("ring the vet")).to_be_visible()
    visitor.go_offline()
    visitor.new_task.fill("pay rent tomorrow")
    visitor.new_task.press("Enter")
    visitor.come_back()
    expect(visitor.toast).to_contain_text("Added")
    assert visitor.stored()["pay rent tomorrow"]["due"] is None
