"""What schemathesis found: the API answers as its OpenAPI schema says."""

import pytest

from tests.support.api import ORIGIN, client_for


async def test_every_operation_documents_the_one_shape_of_an_error(app):
    async with await client_for(app) as client:
        paths = (await client.get(f"{ORIGIN}/openapi.json")).json()["paths"]
    for operation in (one for methods in paths.values() for one in methods.values()):
        assert "422" not in operation["responses"]
        schema = operation["responses"]["4XX"]["content"]["application/json"]["schema"]
        assert schema["properties"] == {"detail": {"type": "string"}}


@pytest.mark.parametrize(
    ("path", "allowed"), [("/tasks/1", "DELETE, GET, PATCH"), (f"{ORIGIN}/static/a", "GET, HEAD")]
)
async def test_a_wrong_method_is_told_all_the_right_ones(app, path, allowed):
    async with await client_for(app) as client:
        response = await client.put(path)
    assert (response.status_code, response.headers["Allow"]) == (405, allowed)
