import pytest

from tests.support.api import client_for


@pytest.fixture
async def api(app):
    async with await client_for(app) as client:
        yield client


class Upload:
    """A body that notes whether it was read."""

    was_read = False

    async def __aiter__(self):
        self.was_read = True
        for _ in range(3):
            yield b"- milk\n"


async def titles(api):
    return [task["title"] for task in (await api.get("tasks")).json()["tasks"]]


async def test_a_request_id_gets_the_first_answer_and_names_the_undo(api):
    first = await api.post("import?request_id=r1", content="- milk\n- eggs")
    again = await api.post("import?request_id=r1", content="- milk\n- eggs")
    assert first.json()["added"] == again.json()["added"] == {"count": 2, "first": ["milk", "eggs"]}
    assert (await api.post("import?request_id=r1", content="- tea")).status_code == 409
    await api.post("tasks", json={"title": "later", "undoable": True})
    assert (await api.post("undo", json={"of": "r1"})).json()["removed"] == ["milk", "eggs"]
    assert await titles(api) == ["later"]


async def test_a_file_may_be_larger_than_other_bodies(api):
    sheet = "Title,Notes\n" + "".join(f"task {n},{'a' * 40_000}\n" for n in range(30))
    assert (await api.post("import?dry_run=true", content=sheet)).json()["added"]["count"] == 30
    assert (await api.post("tasks", content=sheet)).status_code == 413
    assert await titles(api) == []


@pytest.mark.parametrize(
    ("headers", "status"),
    [({"Content-Length": "100000001"}, 413), ({"Authorization": "Bearer no"}, 401)],
)
async def test_too_large_or_unknown_is_refused_unread(api, headers, status):
    upload = Upload()
    response = await api.post("import", content=upload, headers=headers)
    assert (response.status_code, upload.was_read) == (status, False)


async def test_a_body_of_undeclared_length_is_counted(api, monkeypatch):
    monkeypatch.setattr("tasktalk.transfer.preparing.MAX_FILE_BYTES", 10)
    response = await api.post("import", content=Upload())
    assert (response.status_code, "100 MB" in response.text) == (413, True)


async def test_an_unsettled_date_asks_for_the_order(api):
    sheet = "Title,Due\nrent,03/04/2030 09:00\n"
    assert (await api.post("import", content=sheet)).json()["needs"] == "date_order"
    await api.post("import?date_order=dmy&timezone=Asia/Karachi", content=sheet)
    assert (await api.get("tasks")).json()["tasks"][0]["due"] == "2030-04-03T09:00:00+05:00"


async def test_an_export_is_a_download_of_only_the_users_tasks(app, api):
    async with await client_for(app, "bob") as other:
        await other.post("tasks", json={"title": "secret"})
    await api.post("tasks", json={"title": "milk"})
    response = await api.get("export?format=todotxt")
    assert response.text == "milk +To-do\n"
    assert response.headers["Content-Disposition"] == 'attachment; filename="todo.txt"'
    assert (await api.get("export?format=pdf")).status_code == 422
