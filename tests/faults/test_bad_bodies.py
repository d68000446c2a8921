from tests.support.api import client_for

BAD_BODIES = {b"{": 422, b"\xff\xfe{": 422, b"[]": 422, b" " * (2**20 + 1): 413}


async def test_a_bad_token_is_told_before_a_bad_body(app):
    api = await client_for(app)
    anns, bobs = api.headers.pop("Authorization"), await app.accounts.issue_token("bob")
    for body, own_status in BAD_BODIES.items():
        expected = {"": 401, "Bearer nonsense": 401, f"Bearer {bobs}": 403, anns: own_status}
        for path in ("chat", "tasks"):
            for authorization, status in expected.items():
                headers = {"Authorization": authorization, "Content-Type": "application/json"}
                assert (await api.post(path, content=body, headers=headers)).status_code == status
