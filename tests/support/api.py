"""The HTTP API in this process."""

import httpx

from tasktalk.web.server import create_api

ORIGIN = "http://tasktalk.test"


async def client_for(app, user_id="ann"):
    """Its paths are relative to the user's."""
    return httpx.AsyncClient(
        transport=httpx.ASGITransport(create_api(app)),
        base_url=f"{ORIGIN}/api/{user_id}",
        headers={"Authorization": f"Bearer {await app.accounts.issue_token(user_id)}"},
    )
