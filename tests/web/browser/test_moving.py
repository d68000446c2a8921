from playwright.sync_api import expect

SHEET = b"Title,Due\n<b>rent</b>,03/04/2030\ntax,\n"


def test_a_file_is_previewed_imported_exported_and_undone_and_a_list_pasted(visitor):
    visitor.expected.append("status of 422")
    section = visitor.page.get_by_role("region", name="Import and export")
    outcome = section.locator(".outcome")
    visitor.open_settings("Import and export")
    file = {"name": "tasks.csv", "mimeType": "text/csv", "buffer": SHEET}
    section.get_by_label("Import a file").set_input_files(file)
    visitor.answer("03/04 is 3 April")
    expect(outcome).to_contain_text("2 tasks to add")
    expect(outcome).to_contain_text("<b>rent</b> Apr 3, 2030")
    assert visitor.titles() == []

    visitor.lose_answer("**/import?*")
    visitor.answer("Import")
    expect(section.get_by_role("alert")).to_contain_text("may or may not have been imported")
    visitor.answer("Import")
    expect(outcome).to_contain_text("Added 2 tasks")
    section.get_by_label("Export every task as").select_option("todotxt")
    with visitor.page.expect_download() as saved:
        visitor.answer("Export")
    assert saved.value.path().read_text() == "<b>rent</b> +To-do due:2030-04-03\ntax +To-do\n"
    visitor.page.reload()
    visitor.open_settings("Import and export")
    visitor.answer("Undo the import")
    expect(outcome).to_have_text("Undone")

    for text in ("- tea", "- milk"):
        section.get_by_label("Or paste a list").fill(text)
        expect(visitor.button("Import")).to_have_count(0)
        visitor.answer("Preview")
        expect(visitor.button("Import")).to_be_visible()
    visitor.answer("Import")
    expect(outcome).to_contain_text("Added 1 task.")
    for _ in range(2):
        visitor.page.go_back()
    expect(visitor.page.get_by_role("dialog")).to_have_count(0)
    expect(visitor.button("Undo")).to_be_visible()
    visitor.open_view("To-do")
    expect(visitor.checkbox("milk")).to_be_visible()
    assert visitor.titles() == ["milk"]
