from datetime import UTC, datetime, timedelta

from tests.support.api import client_for


async def test_only_ones_own_open_task_can_be_snoozed(app):
    async with await client_for(app) as ann, await client_for(app, "bob") as bob:
        route = f"tasks/{(await ann.post('tasks', json={'title': 'Tea'})).json()['id']}"
        snoozed = (await ann.post(f"{route}/snooze", json={"minutes": 30})).json()
        wait = datetime.fromisoformat(snoozed["due"]) - datetime.now(UTC)
        assert timedelta(minutes=25) < wait <= timedelta(minutes=30)
        assert (await ann.post(f"{route}/snooze", json={"minutes": 0})).status_code == 422
        assert (await bob.post(f"{route}/snooze", json={})).status_code == 404
        await ann.patch(route, json={"done": True})
        assert (await ann.post(f"{route}/snooze", json={})).status_code == 409
