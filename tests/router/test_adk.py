"""The Router under ADK's own loader and server, as `adk web` runs it."""

import threading
from pathlib import Path

import httpx
import pytest
import uvicorn
from google.adk.cli.fast_api import get_fast_api_app

AGENTS = Path(__file__).parents[2] / "examples" / "adk"
NAME = "tasktalk_router"


@pytest.fixture
def adk(tmp_path, monkeypatch):
    monkeypatch.setenv("TASKTALK_DATA_DIR", str(tmp_path))
    api = get_fast_api_app(agents_dir=str(AGENTS), web=True, use_local_storage=False)
    server = uvicorn.Server(uvicorn.Config(api, host="127.0.0.1", port=0, log_config=None))
    with server.config.bind_socket() as listener:
        listener.listen()
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        with httpx.Client(base_url=url, trust_env=False, timeout=60) as client:
            yield client
        server.should_exit = True
        thread.join()


def test_a_conversation_with_a_confirmation(adk):
    assert adk.get("/list-apps").json() == [NAME]
    session = adk.post(f"/apps/{NAME}/users/me/sessions").json()["id"]

    def say(text):
        message = {"role": "user", "parts": [{"text": text}]}
        turn = {"appName": NAME, "userId": "me", "sessionId": session, "newMessage": message}
        events = adk.post("/run", json=turn).raise_for_status().json()
        call, response, reply = (one["content"]["parts"][0] for one in events if "content" in one)
        result = response["functionResponse"]["response"]["results"][0]
        assert "milk" in reply["text"]
        return call["functionCall"]["name"], result["outcome"]

    assert say("add milk to my shopping list") == ("task", "task.added")
    assert say("delete milk from my shopping list") == ("task", "task.confirm_delete")
    assert say("yes") == ("confirmation", "task.deleted")
