import json
import logging
import subprocess
import sys

import pytest

from tasktalk.expertise.task import TaskExpert
from tasktalk.logs import JsonLines, TextLines
from tasktalk.router.brains.embedded.brain import EmbeddedBrain

PRIVATE = "biopsy"

CARELESS_PROGRAM = """
import asyncio, logging, sys, threading, warnings
from tasktalk.logs import configure_logging
from tasktalk.settings import Settings

configure_logging(Settings(log_format="JSON", log_level="warning"))
words = sys.argv[1]

def fail(*_):
    try:
        raise KeyError(words)
    except KeyError as cause:
        error = ValueError(words)
        error.add_note(words)
        raise ExceptionGroup(words, [error]) from cause

async def forgotten():
    fail()

async def main():
    asyncio.create_task(forgotten())
    asyncio.get_running_loop().call_soon(fail, words)
    await asyncio.sleep(0.01)

class Dying:
    __del__ = fail

logging.getLogger("tasktalk").info("too slight")
library = logging.getLogger("library")
library.error(f"{words} is bad")
library.error("%s is bad", words)
library.error(ValueError(words))
warnings.warn(words)
asyncio.run(main())
Dying()
thread = threading.Thread(target=fail)
thread.start()
thread.join()
fail()
"""


def test_as_text_facts_follow_the_message():
    record = logging.makeLogRecord({"name": "tasktalk", "levelname": "INFO", "msg": "turn"})
    record.facts = {"outcomes": ["task.added", "list.created"], "act_ms": 1.5}
    assert TextLines().format(record).endswith(" turn outcomes=task.added,list.created act_ms=1.5")


async def test_a_turn_is_logged_without_its_words(person, caplog):
    caplog.set_level(logging.DEBUG, "tasktalk")
    await person.say(f"add book the {PRIVATE}")
    [line] = (JsonLines().format(one) for one in caplog.records if one.name.startswith("tasktalk"))
    told = json.loads(line)
    assert (told["message"], told["outcomes"], told["style"]) == ("turn", ["task.added"], "text")
    assert min(told["understand_ms"], told["act_ms"]) > 0
    assert PRIVATE not in line


@pytest.mark.parametrize("place", [(EmbeddedBrain, "_understand"), (TaskExpert, "act")])
async def test_a_fault_that_quotes_the_message_shows_only_its_type_and_place(
    person, caplog, monkeypatch, place
):
    def quote(_, text, *__):
        raise ValueError(text)

    monkeypatch.setattr(*place, quote)
    await person.say(f"add book the {PRIVATE}")
    for formatter in (TextLines(), JsonLines()):
        log = "\n".join(map(formatter.format, caplog.records))
        assert "ValueError" in log
        assert "in quote" in log
        assert PRIVATE not in log


def test_nothing_that_python_or_a_library_would_print_gets_through():
    command = [sys.executable, "-c", CARELESS_PROGRAM, PRIVATE]
    log = subprocess.run(command, capture_output=True, text=True).stderr
    lines = list(map(json.loads, log.splitlines()))
    assert len(lines) == 9
    assert PRIVATE not in log
    assert lines[1]["message"].startswith("%s is bad (library, ")
    for kind in ("Raised ExceptionGroup", "Holding ValueError", "Caused by KeyError"):
        assert kind in lines[-1]["exception"]
