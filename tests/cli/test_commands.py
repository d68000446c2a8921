import asyncio
import io
import socket
import sys

import pytest

from tasktalk.app import App
from tasktalk.cli import chat, main
from tasktalk.errors import Unauthenticated
from tasktalk.services.jobs import runner
from tasktalk.services.text.embeddings import Encoder
from tasktalk.sessions.state import ExpertCall
from tasktalk.settings import Settings
from tests.support.api import client_for
from tests.support.fake_llms import FakeOpenAI
from tests.support.person import Person
from tests.support.scripted import YES, delete
from tests.support.server import free_port


@pytest.fixture
def run(script, tmp_path, monkeypatch, capsys):
    """Gives the exit code, which for a refusal is its message, and the output."""
    monkeypatch.setenv("TASKTALK_DATA_DIR", str(tmp_path))
    monkeypatch.setattr(chat, "configure_logging", lambda *_: None)
    monkeypatch.setattr(Encoder, "load", lambda *_, **__: None)

    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "argv", ["tasktalk", *arguments])
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, capsys.readouterr().out.strip()

    return run


def with_app(work):
    async def opened():
        async with App(Settings()) as app:
            return await work(app)

    return asyncio.run(opened())


def titles_of(user):
    return with_app(lambda app: Person(app, user).open_titles())


def test_say_acts_as_the_owner_unless_another_is_named(run):
    code, output = run("say", "oat", "milk")
    assert (code, "oat milk" in output) == (0, True)
    assert "understood" in run("say", "eggs", "--user", "bob", "--explain")[1]
    assert (titles_of("owner"), titles_of("bob")) == (["oat milk"], ["eggs"])


def test_a_later_say_answers_an_earlier_ones_question(run, script):
    for text in ("milk", script.teach(delete("milk")), script.teach(YES)):
        assert run("say", text)[0] == 0
    assert titles_of("owner") == []


def test_chat_goes_on_past_blank_and_refused_lines(run):
    assert run("chat", typed=f"milk\n\n{'x' * 4001}\neggs\n")[0] == 0
    assert titles_of("owner") == ["milk", "eggs"]


def test_a_token_works_until_it_is_revoked(run):
    _, token = run("token", "ann")
    assert with_app(lambda app: app.accounts.authenticate("ann", token)) > 0
    assert run("token", "ann", "--revoke")[0] == 0
    with pytest.raises(Unauthenticated, match="revoked"):
        with_app(lambda app: app.accounts.authenticate("ann", token))


def test_an_invitation_lets_someone_join(run):
    address, code = run("invite", "--url", "https://home.test/")[1].split("#invite=")
    joined = with_app(lambda app: app.accounts.join(code, "Sara"))
    assert address == "https://home.test/"
    assert with_app(lambda app: app.accounts.ensure_user(joined.user_id)).in_household


def test_a_members_name_is_refused_with_their_id_and_starts_no_second_account(
    run, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "tasks.txt").write_text("milk")
    code = run("invite")[1].split("#invite=")[1]
    sara = with_app(lambda app: app.accounts.join(code, "Sara")).user_id
    for command in (
        "say milk --user",
        "link --user",
        "link-code --user",
        "import tasks.txt --user",
        "export --user",
        "token",
        "token --revoke",
        "delete-user --yes",
    ):
        message, _ = run(*command.split(), "sara")
        assert message == f"tasktalk: Sara is a member's name. Use their id instead: {sara}"
    assert run("say", "milk", f"--user={sara}")[0] == 0
    assert titles_of(sara) == ["milk"]


@pytest.mark.parametrize(
    "name", ["JWT_SECRET", "BRAIN", "TURNS_PER_MINUTE", "DATABASE_URL", "DATA_DIR"]
)
def test_a_bad_setting_is_named_in_one_line_without_its_value(run, monkeypatch, tmp_path, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "hunter2").touch()
    monkeypatch.setenv(f"TASKTALK_{name}", "hunter2")
    message, output = run("serve", "--port", str(free_port()))
    assert message.startswith(f"tasktalk: TASKTALK_{name}: ")
    assert ("\n" in message, "hunter2" in message, output) == (False, False, "")


def test_bad_arguments_and_a_port_in_use_are_told_in_one_line(run):
    assert run("say", " ")[0] == "tasktalk: There is nothing to say."
    assert "no slash" in run("token", "a/b")[0]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "Can't listen" in run("serve", "--port", str(taken.getsockname()[1]))[0]


@pytest.mark.parametrize("command", ["say", "chat"])
def test_an_agents_answer_is_waited_for_with_no_server(run, script, monkeypatch, command):
    monkeypatch.setattr(runner, "HEAD_START_SECS", 0.01)
    ask, in_no_hurry = (
        script.teach(ExpertCall(expert="query_text_agent", args={"prompt": mode, "mode": mode}))
        for mode in ("instant", "long")
    )

    async def add_agent(app):
        await app.accounts.ensure_user("owner")
        async with await client_for(app, "owner") as api:
            (await api.post("agents", json={"name": "Chef", **llm.agent})).raise_for_status()

    with FakeOpenAI() as llm:
        with_app(add_agent)
        llm.will(text="Use lentils.")
        run("say", in_no_hurry)
        _, output = run("say", ask) if command == "say" else run("chat", typed=ask)
    assert output == "**Chef** says:\n\nUse lentils."
    assert [one.messages for one in llm.asked] == [[("user", "instant")]]


def test_a_refusal_is_in_the_language_of_the_message(run):
    assert "4,000 حروف" in run("say", "دودھ لکھ دو " * 400)[0]
