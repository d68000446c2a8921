"""Whole turns on the embedded brain, with odd words. The sentences are model-written."""

import random

from tests.support import noise
from tests.support.api import client_for
from tests.support.effort import cases
from tests.support.household import housemate, share

SENTENCES = """
    add THING|add THING and THING to my LIST list|remind me to THING WHEN|THING WHEN|THING is done
    move THING to WHEN|move THING to LIST|make it WHEN|rename THING to THING|delete THING
    remind me WHEN about THING|what's due WHEN|delete everything WHEN|push everything WHEN to WHEN
    make a list called LIST|rename the LIST list to LIST|delete my LIST list|share LIST with Bob
    leave LIST|what's on LIST|find THING|add a note to THING: THING|stop repeating THING
    snooze WHEN|reopen THING
    yes|no|undo|WHEN|THING|the NUMBER one|delete number NUMBER|no, I meant WHEN|no, THING|more|all
    WHEN THING yaad dilana|LIST mein THING daal do|THING ho gaya|THING WHEN kar do|WHEN kya hai|haan
    WHEN THING یاد دلانا|LIST میں THING شامل کرو|THING ہو گیا|THING WHEN کر دو|THING ہٹا دو|نہیں
"""
SHAPES = [shape for line in SENTENCES.split("\n") for shape in line.strip().split("|") if shape]
FILLINGS = {
    "THING": ["milk", "call the dentist", "it", "them", "doodh", "دودھ", "bins", "the second one"],
    "LIST": ["shopping", "Home", "to do", "سودا", "list"],
    "NUMBER": ["0", "2", "last", "second", "99"],
}


def sentence(chance):
    def fill(word):
        if word == "WHEN":
            return noise.date_phrase(chance)
        if word not in FILLINGS:
            return word
        return chance.choice(noise.ODD if chance.random() < 0.25 else FILLINGS[word])

    shape = " and ".join(chance.choices(SHAPES, k=chance.choice((1, 1, 1, 2))))
    return noise.garbled(chance, map(fill, shape.split()), noise.ANY_WORD)


async def test_no_turn_fails(app, caplog):
    ann, bob = await housemate(app, "Ann"), await housemate(app, "Bob")
    await bob.has("bins", on="Home", due="2090-01-05T09:00:00Z", repeat="FREQ=WEEKLY")
    await share(bob, "Home", ann)
    await ann.has("milk", "call the dentist", due="2090-01-05")
    chance, conversation, failures = random.Random(1), None, []
    async with await client_for(app) as client:
        for _ in range(cases(80)):
            text = sentence(chance).strip() or "?"
            body = {"message": text, "conversation_id": conversation, "sent_at": f"{ann.now}"}
            reply = (await client.post("/chat", json=body)).raise_for_status().json()
            conversation = reply["conversation_id"]
            if "chat.failed" in str(reply["results"]) or not reply["reply"]:
                failures.append(text)
    assert failures == []
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []
