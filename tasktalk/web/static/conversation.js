// Draws a conversation, typed or spoken. It knows nothing of the network.

import { Emitter, element } from "./dom.js";
import { languageOf, tagByScript } from "./languages.js";
import { renderMarkdown } from "./markdown.js";

const NEAR_END_PX = 80;
const SPEAKERS = { person: "You", assistant: "TaskTalk" };

/** Emits `say` for a pressed answer, `suggest` for a pressed example, and `chosen`. */
export class Conversation extends Emitter {
  #log;
  #suggestions;
  #announcer;

  constructor(root) {
    super();
    this.#log = root.querySelector(".messages");
    this.#suggestions = root.querySelector(".suggestions");
    this.#announcer = root.querySelector(".announcer");
    for (const button of this.#suggestions.querySelectorAll("button")) {
      button.addEventListener("click", () => this.emit("suggest", button.textContent));
    }
  }

  /** Returns the message, for `reword`. */
  addPerson(text) {
    const message = this.#add("person");
    this.reword(message, text);
    this.#log.scrollTop = this.#log.scrollHeight;
    return message;
  }

  reword(message, text) {
    this.#fill(message, [text], tagByScript(text));
  }

  /** Returns a waiting message, for `growReply`, and then `finishReply` or `failReply`. */
  beginReply() {
    const message = this.#add("assistant");
    message.setAttribute("aria-busy", "true");
    return message;
  }

  growReply(message, markdown) {
    this.#fill(message, renderMarkdown(markdown));
  }

  finishReply(message, reply) {
    this.#fill(message, renderMarkdown(reply.reply), languageOf(reply).tag);
    this.#offerAnswers(message, reply);
    this.#announce(message);
  }

  /** Offers to try again if given a way to. */
  failReply(message, problem, retry) {
    message.classList.add("failed");
    this.#fill(message, [problem]);
    this.#announce(message);
    if (!retry) return;
    this.#offer(message, ["Try again"], () => {
      message.remove();
      retry();
    });
  }

  /** A reply worded for the ear is plain text. */
  addVoiceReply(reply) {
    const message = this.#add("assistant");
    this.#fill(message, [reply.reply], languageOf(reply).tag);
    this.#offerAnswers(message, reply);
    if (reply.spoken === false) this.#announce(message);
  }

  clear() {
    this.#log.replaceChildren();
    this.#announcer.replaceChildren();
    this.#suggestions.hidden = false;
  }

  #add(speaker) {
    const message = element(
      "div",
      { class: `message ${speaker}` },
      element("span", { class: "unseen" }, `${SPEAKERS[speaker]}: `),
      element("div", { class: "words", dir: "auto" }),
    );
    this.#suggestions.hidden = true;
    this.#log.querySelector(".choices")?.remove();
    this.#following(() => this.#log.append(message));
    return message;
  }

  #fill(message, nodes, lang = "en") {
    const words = message.querySelector(".words");
    this.#following(() => {
      words.lang = lang;
      words.replaceChildren(...nodes);
    });
  }

  #offerAnswers(message, reply) {
    if (reply.awaiting !== "confirmation") return;
    const { yes, no, tag } = languageOf(reply);
    this.#offer(message, [yes, no], (answer) => this.emit("say", answer), tag);
  }

  /** Only the last message has buttons: an earlier question is no longer the open one. */
  #offer(message, labels, choose, lang = "en") {
    if (message !== this.#log.lastElementChild) return;
    const choices = element("div", { class: "choices", dir: "auto", lang });
    for (const label of labels) {
      const button = element("button", { type: "button" }, label);
      button.addEventListener("click", () => {
        choices.remove();
        choose(label);
        this.emit("chosen");
      });
      choices.append(button);
    }
    this.#following(() => message.append(choices));
  }

  /** The log itself is not live, or a screen reader would repeat a reply as it grew. */
  #announce(message) {
    message.removeAttribute("aria-busy");
    if (!message.isConnected) return;
    const { lang, innerText } = message.querySelector(".words");
    this.#announcer.replaceChildren(element("span", { lang }, innerText));
  }

  /** Keeps the end in view through a change, unless the person has scrolled back. */
  #following(change) {
    const log = this.#log;
    const atEnd = log.scrollHeight - log.scrollTop - log.clientHeight < NEAR_END_PX;
    change();
    if (atEnd) log.scrollTop = log.scrollHeight;
  }
}
