// Draws a conversation, typed or spoken. It knows nothing of the network.

import { Emitter, element } from "../dom.js";
import { t } from "../labels/labels.js";
import { showProblem } from "../shell/notice.js";
import { answersTo } from "./answers.js";
import { languageByScript, languageOf } from "./languages.js";
import { renderMarkdown } from "./markdown.js";
import { welcome } from "./welcome.js";

const NEAR_END_PX = 80;
const SPEAKERS = { person: t`You`, assistant: "TaskTalk" };

/** Emits `say` for a pressed answer, `suggest` for a pressed example, and `chosen`. */
export class Conversation extends Emitter {
  #log = element("div", {
    class: "messages",
    role: "log",
    "aria-label": t`Messages`,
    "aria-live": "off",
    tabindex: 0,
  });
  #announcer = element("p", { class: "announcer unseen", "aria-live": "polite" });
  #atEnd = true;

  constructor() {
    super();
    const log = this.#log;
    const examples = welcome((text) => this.emit("suggest", text));
    this.root = element("div", { class: "exchanges" }, log, examples, this.#announcer);
    log.addEventListener("scroll", () => {
      this.#atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_END_PX;
    });
    // A keyboard comes up, or the pane was hidden when the messages came.
    new ResizeObserver(() => this.#follow()).observe(log);
  }

  /** Returns the message, for `reword`. */
  addPerson(text, { isLeftOver } = {}) {
    if (!isLeftOver) this.#withdrawAnswers();
    const message = this.#log.appendChild(blank("person"));
    this.#atEnd = true;
    this.reword(message, text);
    return message;
  }

  /** For a message that is sent again. */
  moveToEnd(message) {
    this.#withdrawAnswers();
    return this.#log.appendChild(message);
  }

  reword(message, text) {
    fill(message, [text], languageByScript(text));
    this.#follow();
  }

  /** Returns a waiting message, for `growReply`, and then `finishReply` or `failReply`. */
  beginReply() {
    const message = this.#log.appendChild(blank("assistant"));
    message.setAttribute("aria-busy", "true");
    this.#follow();
    return message;
  }

  growReply(message, markdown) {
    fill(message, renderMarkdown(markdown), languageByScript(markdown));
    this.#follow();
  }

  finishReply(message, reply) {
    fill(message, renderMarkdown(reply.reply), languageOf(reply));
    this.#announce(message);
    this.#offerAnswers(message, reply);
  }

  /** Its buttons stay until they are pressed, whatever is said later. */
  failReply(message, error, { retry, discard } = {}) {
    message.classList.add("failed");
    showProblem(message.querySelector(".words"), error);
    this.#announce(message);
    const ways = [[t`Try again`, retry], [t`Discard`, discard]].filter(([, act]) => act);
    const choices = ways.map(([label, act]) => ({
      label,
      choose: () => {
        message.remove();
        act();
      },
    }));
    this.#offer(message, choices, { class: "choices" });
  }

  /** A reply worded for the ear is plain text. Returns the message. */
  addVoiceReply(reply, isHeard) {
    this.#withdrawAnswers();
    const message = this.#log.appendChild(blank("assistant"));
    fill(message, [reply.reply, ...unspokenAnswers(reply)], languageOf(reply));
    if (!isHeard) this.#announce(message);
    this.#offerAnswers(message, reply);
    return message;
  }

  /** Leaves the buttons of an open question where they are. */
  addUnasked(reply) {
    const message = blank("assistant");
    fill(message, renderMarkdown(reply.reply), languageOf(reply));
    this.#log.insertBefore(message, this.#log.querySelector("[aria-busy]"));
    this.#announce(message);
    this.#offerAnswers(message, reply);
  }

  /** Puts a stored page above what is shown. `loadEarlier` is given if there is more. */
  addEarlier({ exchanges, news, ...question }, loadEarlier) {
    const log = this.#log;
    const fromEnd = log.scrollHeight - log.scrollTop;
    const stored = [...exchanges, ...news];
    stored.sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at));
    const messages = new Map(stored.map((one) => [one, storedMessages(one)]));
    if (log.querySelector(".earlier:focus")) log.focus();
    log.querySelector(".earlier")?.remove();
    log.prepend(...[...messages.values()].flat());
    if (loadEarlier) log.prepend(earlierButton(loadEarlier));
    log.scrollTop = log.scrollHeight - fromEnd;
    const asking = news.find((one) => one.question_id === question.question_id) ?? exchanges.at(-1);
    if (asking) this.#offerAnswers(messages.get(asking).at(-1), { ...asking, ...question });
  }

  /** An earlier question is no longer the open one. */
  #withdrawAnswers() {
    for (const row of this.#log.querySelectorAll(".answers")) row.remove();
  }

  #offerAnswers(message, reply) {
    const listed = Array.from(message.querySelectorAll("ol li"), (li) => li.textContent);
    const choices = answersTo(reply, listed).map(({ label, words }) => ({
      label,
      choose: () => this.emit("say", { message: words, question_id: reply.question_id }),
    }));
    const isOvertaken = this.#log.querySelector("[aria-busy]") !== null;
    if (choices.length === 0 || isOvertaken) return this.#follow();
    const { tag, dir } = languageOf(reply);
    this.#withdrawAnswers();
    this.#offer(message, choices, { class: `choices answers ${reply.awaiting}`, lang: tag, dir });
  }

  #offer(message, choices, attributes) {
    const row = element("div", attributes);
    for (const { label, choose } of choices) {
      const button = row.appendChild(element("button", { type: "button" }, label));
      button.addEventListener("click", () => {
        row.remove();
        choose();
        this.emit("chosen");
      });
    }
    if (choices.length) message.append(row);
    this.#follow();
  }

  /** The log itself is not live, or a screen reader would repeat a reply as it grew. */
  #announce(message) {
    message.removeAttribute("aria-busy");
    const { lang, innerText } = message.querySelector(".words");
    this.#announcer.replaceChildren(element("span", { lang }, innerText));
  }

  /** Keeps the end in view, unless the person has scrolled back. */
  #follow() {
    if (this.#atEnd) this.#log.scrollTop = this.#log.scrollHeight;
  }
}

function blank(speaker) {
  return element(
    "div",
    { class: `message ${speaker}` },
    element("span", { class: "unseen" }, `${SPEAKERS[speaker]}: `),
    element("div", { class: "words" }),
  );
}

/** The language sets the direction, since an Urdu sentence may begin with an English title. */
function fill(message, nodes, { tag, dir }) {
  const words = message.querySelector(".words");
  Object.assign(words, { lang: tag, dir }).replaceChildren(...nodes);
  return message;
}

/** A call says only the start of an agent's answer. */
function unspokenAnswers({ reply, results = [] }) {
  const cutShort = results.filter(({ answer }) => answer && !reply.includes(answer));
  return cutShort.map(({ answer }) => element("p", { dir: languageByScript(answer).dir }, answer));
}

function storedMessages(exchange) {
  const { message, reply, style } = exchange;
  const nodes = style === "voice" ? [reply] : renderMarkdown(reply);
  const answer = fill(blank("assistant"), nodes, languageOf(exchange));
  if (message === undefined) return [answer];
  return [fill(blank("person"), [message], languageByScript(message)), answer];
}

function earlierButton(load) {
  const button = element("button", { type: "button", class: "quiet earlier" }, t`Earlier messages`);
  button.addEventListener("click", load);
  return button;
}
