// Draws a conversation, typed or spoken. It knows nothing of the network.

import { Emitter, element } from "../dom.js";
import { answersTo } from "./answers.js";
import { languageByScript, languageOf } from "./languages.js";
import { renderMarkdown } from "./markdown.js";
import { welcome } from "./welcome.js";

const NEAR_END_PX = 80;
const SPEAKERS = { person: "You", assistant: "TaskTalk" };

/** Emits `say` for a pressed answer, `suggest` for a pressed example, and `chosen`. */
export class Conversation extends Emitter {
  #log = element("div", {
    class: "messages",
    role: "log",
    "aria-label": "Messages",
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
  addPerson(text) {
    const message = this.#add("person");
    this.#atEnd = true;
    this.reword(message, text);
    return message;
  }

  reword(message, text) {
    fill(message, [text], languageByScript(text));
    this.#follow();
  }

  /** Returns a waiting message, for `growReply`, and then `finishReply` or `failReply`. */
  beginReply() {
    const message = this.#add("assistant");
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

  /** Offers to try again if given a way to. */
  failReply(message, problem, retry) {
    message.classList.add("failed");
    fill(message, [problem], languageByScript(problem));
    this.#announce(message);
    const again = () => {
      message.remove();
      retry();
    };
    this.#offer(message, retry ? [{ label: "Try again", choose: again }] : []);
  }

  /** A reply worded for the ear is plain text. Returns the message. */
  addVoiceReply(reply, isHeard) {
    const message = this.#add("assistant");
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
  addEarlier({ exchanges, ...question }, loadEarlier) {
    const log = this.#log;
    const fromEnd = log.scrollHeight - log.scrollTop;
    const messages = exchanges.flatMap(storedMessages);
    if (log.querySelector(".earlier:focus")) log.focus();
    log.querySelector(".earlier")?.remove();
    log.prepend(...(loadEarlier ? [earlierButton(loadEarlier)] : []), ...messages);
    log.scrollTop = log.scrollHeight - fromEnd;
    this.#offerAnswers(messages.at(-1), { ...exchanges.at(-1), ...question });
  }

  #add(speaker) {
    this.#log.querySelector(".choices")?.remove();
    return this.#log.appendChild(blank(speaker));
  }

  #offerAnswers(message, reply) {
    const listed = Array.from(message?.querySelectorAll("ol li") ?? [], (li) => li.textContent);
    const choices = answersTo(reply, listed).map(({ label, words }) => ({
      label,
      choose: () => this.emit("say", { message: words, question_id: reply.question_id }),
    }));
    const { tag, dir } = languageOf(reply);
    this.#offer(message, choices, { class: `choices ${reply.awaiting}`, lang: tag, dir });
  }

  /** Only the last message has buttons: an earlier question is no longer the open one. */
  #offer(message, choices, attributes = { class: "choices" }) {
    const row = element("div", attributes);
    for (const { label, choose } of choices) {
      const button = row.appendChild(element("button", { type: "button" }, label));
      button.addEventListener("click", () => {
        row.remove();
        choose();
        this.emit("chosen");
      });
    }
    if (choices.length && message === this.#log.lastElementChild) message.append(row);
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
  return cutShort.map(({ answer }) => element("p", { dir: "auto" }, answer));
}

function storedMessages(exchange) {
  const { message, reply, style } = exchange;
  const nodes = style === "voice" ? [reply] : renderMarkdown(reply);
  return [
    fill(blank("person"), [message], languageByScript(message)),
    fill(blank("assistant"), nodes, languageOf(exchange)),
  ];
}

function earlierButton(load) {
  const button = element("button", { type: "button", class: "quiet earlier" }, "Earlier messages");
  button.addEventListener("click", load);
  return button;
}
