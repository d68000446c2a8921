import re

import pytest
from playwright.sync_api import expect

from tasktalk.router.formatting.text import TextFormatter

HTML = '<img src=x onerror="alert(1)"> **b** [a](http://a.test) | \\'


def test_a_typed_turn(visitor):
    reply = visitor.type("add milk to my shopping list")
    expect(reply.locator("strong").first).to_have_text("milk")
    expect(reply).to_have_attribute("lang", "en")
    expect(visitor.said).to_have_text(["add milk to my shopping list"])
    expect(visitor.page.locator(".announcer")).to_contain_text("milk")
    expect(visitor.page.get_by_text("What’s on your mind?")).to_be_hidden()
    assert visitor.titles() == ["milk"]


def test_a_delete_waits_for_yes(visitor):
    visitor.add_task("call the dentist")
    visitor.type("delete call the dentist")
    expect(visitor.button("No")).to_be_visible()
    assert visitor.titles() == ["call the dentist"]
    visitor.button("Yes").click()
    expect(visitor.replies.last).to_contain_text("Deleted")
    expect(visitor.button("Yes")).to_be_hidden()
    expect(visitor.box).to_be_focused()
    assert visitor.titles() == []


@pytest.mark.parametrize("is_reloaded", [False, True])
def test_an_old_yes_does_not_answer_a_question_asked_elsewhere(visitor, is_reloaded):
    visitor.add_task("milk")
    visitor.add_task("tea")
    visitor.type("delete milk")
    if is_reloaded:
        visitor.page.reload()
    expect(visitor.button("Yes")).to_be_visible()
    visitor.say_elsewhere("delete tea")
    visitor.expected.append("409")
    visitor.button("Yes").click()
    expect(visitor.replies.last).to_contain_text("no longer open")
    assert visitor.titles() == ["milk", "tea"]


def test_no_keeps_the_task_in_every_language(visitor):
    visitor.add_task("milk")
    requests = {"No": "delete milk", "Nahi": "milk delete kar do", "نہیں": "milk کو ڈیلیٹ کر دو"}
    for no, request in requests.items():
        visitor.type(request)
        earlier = visitor.replies.count()
        visitor.button(no).press("Enter")
        expect(visitor.replies).to_have_count(earlier + 1)
        assert visitor.titles() == ["milk"]


@pytest.mark.parametrize(
    ("message", "language"),
    [
        ("delete dentist", "en"),
        ("dentist delete kar do", "ur-Latn"),
        ("dentist کو ڈیلیٹ کر دو", "ur"),
    ],
)
def test_a_choice_is_made_by_button_in_the_same_language(visitor, message, language):
    visitor.add_task("call the dentist")
    visitor.add_task("pay the dentist")
    visitor.type(message)
    expect(visitor.said).to_have_css("direction", "rtl" if language == "ur" else "ltr")
    visitor.page.locator(".choices").get_by_role("button", name="pay the dentist").click()
    expect(visitor.replies).to_have_count(2)
    expect(visitor.replies.last).to_have_attribute("lang", language)
    expect(visitor.replies.last).to_have_css("direction", "rtl" if language == "ur" else "ltr")
    visitor.page.locator(".choices button").first.press("Enter")
    expect(visitor.replies).to_have_count(3)
    assert visitor.titles() == ["call the dentist"]


def test_each_example_is_understood(visitor):
    examples = visitor.page.get_by_role("list", name="Examples").get_by_role("button")
    for example in examples.all():
        example.press("Enter")
        visitor.button("Send").press("Enter")
        expect(visitor.replies).to_have_count(1)
        expect(visitor.replies).to_contain_text(re.compile("milk|dentist|bill", re.IGNORECASE))
        visitor.button("New conversation").press("Enter")
    assert visitor.titles() == ["milk", "eggs", "call the dentist", "bijli ka bill dena"]


def test_a_conversation_outlasts_a_reload_and_reopens_with_its_question(visitor):
    visitor.type("add milk")
    visitor.type("delete milk")
    visitor.page.reload()
    expect(visitor.said).to_have_text(["add milk", "delete milk"])

    visitor.button("New conversation").press("Enter")
    expect(visitor.page.get_by_text("What’s on your mind?")).to_be_visible()
    visitor.type("add tea")
    visitor.button("Earlier conversations").click()
    earlier = visitor.page.get_by_role("dialog").get_by_role("listitem")
    expect(earlier).to_contain_text(["add tea", "add milk"])
    earlier.last.click()
    expect(visitor.said).to_have_text(["add milk", "delete milk"])
    visitor.button("Yes").click()
    expect(visitor.replies.last).to_contain_text("Deleted")
    assert visitor.titles() == ["tea"]


def test_a_title_full_of_html_stays_text(visitor):
    visitor.add_task(HTML)
    expect(visitor.type("show my tasks")).to_contain_text(HTML)
    visitor.type(HTML)
    expect(visitor.said.last).to_have_text(HTML)
    expect(visitor.page.locator(".messages :is(img, a)")).to_have_count(0)


def test_trying_again_after_a_lost_reply_writes_once(visitor):
    visitor.lose_answer("**/chat")
    expect(visitor.type("add milk to my shopping list")).to_contain_text("may or may not")
    visitor.button("Try again").click()
    expect(visitor.replies.last).to_contain_text("Added")
    assert visitor.titles() == ["milk"]


def test_markdown_is_drawn_as_the_formatter_means_it(stranger, server):
    stranger.page.goto(server.url)
    for markdown, selector, texts in [
        ("Added **{}** and **b**.", "p strong", [HTML, "b"]),
        ("Here:\n- [ ] {}\n- [x] b", "li:not(.done)", [HTML]),
        ("- [x] a\n  - [ ] {}", "li:not(.done)", [HTML]),
        ("- {}\n- b\n\nMore.", "ul li", [HTML, "b"]),
        ("3. {}\n4. b", "ol[start='3'] li", [HTML, "b"]),
        ("| A | B | C |\n| --- | --- | --- |\n| {} |  | c |", "td", [HTML, "", "c"]),
        ("a ** b <i>c</i>", "p", ["a ** b <i>c</i>"]),
    ]:
        stranger.page.evaluate(
            """async (text) => {
                const { renderMarkdown } = await import("/static/chat/markdown.js");
                document.body.replaceChildren(...renderMarkdown(text));
            }""",
            markdown.format(TextFormatter(experts={}).plain(HTML)),
        )
        assert stranger.page.locator(selector).all_text_contents() == texts
