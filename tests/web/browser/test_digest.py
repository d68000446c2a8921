from playwright.sync_api import expect


def test_the_digest_is_turned_on_by_setting_its_time_and_off_again(visitor):
    section = visitor.page.get_by_role("region", name="Morning digest")
    wanted, time = section.get_by_role("checkbox"), section.get_by_label("Each day at")
    visitor.open_settings("Notifications")
    time.fill("06:45")
    visitor.button("Set time").click()
    expect(wanted).to_be_checked()

    visitor.page.reload()
    visitor.open_settings("Notifications")
    expect(time).to_have_value("06:45")
    with visitor.page.expect_response(lambda response: response.request.method == "PATCH") as sent:
        wanted.uncheck()
    me = sent.value.json()
    assert (me["digest_at"], me["timezone"]) == (None, "Asia/Karachi")
