"""What the page keeps, and says, when the server is out of reach or refuses."""

from playwright.sync_api import expect

from tests.web.browser.visitor import day


def add(visitor, title):
    visitor.new_task.fill(title)
    visitor.new_task.press("Enter")


def test_every_refused_change_stays_in_sight_until_it_is_dealt_with(visitor, sam):
    visitor.expected += ["404", "409"]
    home = sam.share("Trip", visitor)
    vet = visitor.add_task("vet", due=day(0))
    visitor.edit("vet").get_by_label("Title").fill("ring the vet")
    visitor.go_offline()
    visitor.answer("Save")
    visitor.open_view("Trip")
    for title in ("tent", "pegs"):
        add(visitor, title)
    sam.api("DELETE", f"lists/{home}")
    visitor.edit_task(vet, title="pay the vet")
    visitor.come_back()

    refusals = visitor.banners.get_by_role("alert")
    expect(refusals).to_contain_text(["vet", "tent", "pegs"])
    expect(visitor.replies.last).to_contain_text(f"{sam.name} has deleted Trip")
    visitor.page.reload()
    expect(refusals).to_have_count(3)
    for left in (2, 1):
        visitor.pause()
        visitor.button("Add to To-do").first.click()
        expect(refusals).to_have_count(left)
    visitor.pause()
    visitor.button("Open").click()
    visitor.answer("Save")
    expect(visitor.dialog).to_contain_text("pay the vet")
    visitor.answer("Replace with mine")
    expect(visitor.toast).to_contain_text("Saved")
    expect(refusals).to_have_count(0)
    assert visitor.titles() == ["ring the vet", "tent", "pegs"]


def test_nothing_is_called_added_or_merged_while_the_server_refuses_writes(visitor, sam):
    visitor.expected.append("503")
    visitor.add_task("socks", list="Gifts")
    sam.share("Gifts", visitor)
    visitor.open_view("Gifts")
    visitor.page.route("**/tasks", lambda route: route.fulfill(status=503, json={"detail": "Away"}))
    add(visitor, "a ring")
    expect(visitor.toast).to_contain_text("waiting to be sent")
    expect(visitor.page.locator(".connection")).to_contain_text("not taking changes")
    visitor.button("Merge").click()
    expect(visitor.notice).to_contain_text("have not been sent")

    visitor.page.unroute("**/tasks")
    expect(visitor.toast).to_contain_text("Added")
    expect(visitor.page.locator(".connection")).to_be_empty()
    assert sam.api("GET", "tasks")["tasks"] == []


def test_each_unsent_message_can_be_sent_again_after_a_reload(visitor):
    visitor.go_offline()
    for message in ("add milk", "add tea", "add a mistake"):
        expect(visitor.type(message)).to_contain_text("can’t be reached")
    expect(visitor.button("Try again")).to_have_count(3)
    visitor.come_back()
    expect(visitor.replies.filter(has_text="can’t be reached")).to_have_count(0)

    visitor.page.reload()
    visitor.button("Discard").last.press("Enter")
    for _ in range(2):
        visitor.button("Try again").first.press("Enter")
    expect(visitor.replies).to_contain_text(["Added", "Added"])
    assert visitor.titles() == ["milk", "tea"]
    visitor.page.reload()
    expect(visitor.said).to_have_text(["add milk", "add tea"])


def test_a_message_queued_behind_a_slow_one_outlasts_a_reload(visitor):
    visitor.expected.append("net::ERR_")
    visitor.page.route("**/chat", lambda route: None, times=1)
    for message in ("add milk", "add tea"):
        visitor.box.fill(message)
        visitor.box.press("Enter")
    visitor.box.fill("half typed")
    visitor.page.reload()
    expect(visitor.said).to_have_text(["add milk", "add tea"])
    expect(visitor.button("Try again")).to_have_count(2)
    expect(visitor.box).to_have_value("half typed")


def test_safari_is_steered_to_installing_and_storage_is_asked_to_persist(stranger):
    stranger.page.add_init_script("""
        Object.defineProperty(navigator, "vendor", { value: "Apple Computer, Inc." });
        navigator.storage.persist = async () => (window.wasAsked = true);""")
    stranger.sign_in("safari")
    expect(stranger.banners).to_contain_text("Add to Home Screen")
    stranger.button("Got it").click()
    add(stranger, "tea")
    stranger.wait_until(lambda: stranger.page.evaluate("window.wasAsked"))
    stranger.page.reload()
    expect(stranger.checkbox("tea")).to_be_visible()
    expect(stranger.banners).to_have_count(0)
