import pytest

from tests.support.api import client_for


async def test_a_lead_is_set_and_goes_with_the_date(ann):
    api = await client_for(ann.app)
    fields = {"title": "Flight", "due": "2097-03-01T19:00:00Z", "lead_minutes": 180}
    task = (await api.post("/tasks", json=fields)).json()
    assert task["lead_minutes"] == 180
    undated = await api.patch(f"/tasks/{task['id']}", json={"due": None})
    assert undated.json()["lead_minutes"] is None


@pytest.mark.parametrize(
    ("method", "route", "field", "values"),
    [
        ("POST", "/tasks", "lead_minutes", [-1, 527_041, True, "soon"]),
        ("PATCH", "/me", "digest_at", ["24:00", "7:30", "07:30\n", "", 7]),
    ],
)
async def test_a_bad_value_is_refused_by_name(ann, method, route, field, values):
    api = await client_for(ann.app)
    for value in values:
        refusal = await api.request(method, route, json={"title": "Flight", field: value})
        assert refusal.is_client_error
        assert field in refusal.text
