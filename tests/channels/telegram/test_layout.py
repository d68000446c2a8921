from hypothesis import given
from hypothesis import strategies as st

from tasktalk.api import TextFormatter
from tasktalk.channels.telegram.layout import messages
from tests.support.fake_telegram import units


def bold_in(message):
    encoded = message.text.encode("utf-16-le")
    spans = (encoded[2 * one.offset : 2 * (one.offset + one.length)] for one in message.entities)
    return [span.decode("utf-16-le") for span in spans]


@given(st.text("🥛a*_\\|[]x-<&دو ", min_size=1).filter(str.strip))
def test_any_title_comes_out_as_it_went_in(title):
    [message] = messages(f"🥛 Added **{TextFormatter({}).plain(title)}**.")
    assert bold_in(message) == [" ".join(title.split())]


def test_a_long_reply_is_cut_by_utf16_units_and_loses_nothing():
    lines = [f"{number} {'🥛' * 100}\n" for number in range(30)]
    parts = list(messages("".join(lines) + f"**a{'🥚' * 3000}**"))
    assert max(units(part.text) for part in parts) <= 4096
    assert parts[0].text == "".join(lines[:20])
    assert "".join(part.text for part in parts) == "".join(lines) + f"a{'🥚' * 3000}"
    assert "".join(words for part in parts for words in bold_in(part)) == f"a{'🥚' * 3000}"


def test_tables_and_check_boxes_become_lines():
    table = "| Task | When | List |\n| --- | --- | --- |\n| a \\| b |  | Home |"
    [message] = messages(f"{table}\n\n- [ ] Milk\n- [x] Eggs")
    assert message.text == "• a | b · Home\n\n☐ Milk\n☑ Eggs"
