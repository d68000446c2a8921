from playwright.sync_api import expect


def test_an_open_page_follows_a_restore(server, visitor, tmp_path):
    visitor.open_view("To-do")
    visitor.add_task("early")
    server.command("backup", tmp_path / "backup.db")
    visitor.add_task("late")
    expect(visitor.checkbox("late")).to_be_visible()

    server.command("restore", tmp_path / "backup.db", "--yes")
    expect(visitor.checkbox("late")).to_have_count(0)
    visitor.add_task("new")
    expect(visitor.checkbox("new")).to_be_visible()
    expect(visitor.checkbox("early")).to_be_visible()
