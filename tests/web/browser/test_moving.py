from playwright.sync_api import expect

SHEET = b"Title,Due\n<b>rent</b>,03/04/2030\ntax,\n"


def test_a_file_is_previewed_imported_exported_and_undone_and_a_list_pasted(visitor):
    visitor.expected.append("status of 422")
    section = visitor.page.get_by_role("region", name="Import and export")
    outcome = section.get_by_role("status")
    visitor.button("Settings").click()
    file = {"name": "tasks.csv", "mimeType": "text/csv", "buffer": SHEET}
    section.get_by_label("Import a file").set_input_files(file)
    visitor.button("03/04 is 3 April").click()
    expect(outcome).to_contain_text("2 tasks to add")
    expect(outcome).to_contain_text("<b>rent</b>")
    assert visitor.titles() == []

    visitor.button("Import").click()
    expect(outcome).to_contain_text("Added 2 tasks")
    section.get_by_label("Export every task as").select_option("todotxt")
    with visitor.page.expect_download() as saved:
        visitor.button("Export").click()
    assert saved.value.path().read_text() == "<b>rent</b> +To-do due:2030-04-03\ntax +To-do\n"
    section.get_by_role("button", name="Undo").click()
    expect(outcome).to_have_text("The import was undone.")

    section.get_by_label("Or paste a list").fill("- milk")
    visitor.button("Preview").click()
    visitor.button("Import").click()
    expect(outcome).to_contain_text("Added 1 task.")
    visitor.page.keyboard.press("Escape")
    visitor.open_view("To-do")
    expect(visitor.checkbox("milk")).to_be_visible()
    assert visitor.titles() == ["milk"]
