import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { words } from "../shell/parts.js";

/** Puts a call's turns in the conversation: one message a turn, however often it is reworded. */
export class Captions {
  #view;
  /** Spoken turns whose transcript has not come yet, oldest first. It can follow the reply. */
  #unsettled = [];
  #lastHeard = null;
  #partial = null;

  constructor(view) {
    this.#view = view;
  }

  /** A turn that is still going on, and the tasks that it would add. */
  partial({ text, tasks }) {
    this.#partial ??= this.#view.addPerson(text);
    this.#view.reword(this.#partial, text);
    this.#partial.classList.add("partial");
    this.#partial.querySelector("ul")?.remove();
    const items = tasks.map((title) => element("li", {}, words(title)));
    if (items.length) this.#partial.append(element("ul", { "aria-label": t`To be added` }, ...items));
  }

  dropPartial() {
    this.#partial?.remove();
    this.#partial = null;
  }

  caption({ text, amends }) {
    this.dropPartial();
    const turn = amends && this.#unsettled.at(-1);
    if (!turn) {
      this.#unsettled.push({ message: this.#view.addPerson(text) });
      return;
    }
    turn.answer?.remove(); // The server has taken that back.
    turn.answer = null;
    this.#view.reword(turn.message, text);
  }

  transcript({ text }) {
    const turn = this.#unsettled.shift();
    if (turn) this.#view.reword(turn.message, text);
    else this.#view.addPerson(text);
  }

  reply(reply, isHeard) {
    const message = this.#view.addVoiceReply(reply, isHeard);
    const turn = this.#unsettled.at(-1);
    if (turn) turn.answer ??= message;
    if (isHeard) this.#lastHeard = message;
  }

  interrupted() {
    this.#lastHeard?.classList.add("interrupted");
    this.#lastHeard?.setAttribute("data-note", t`Interrupted`);
    this.#lastHeard = null;
  }

  /** A new socket owes nothing for the last one's turns. */
  restart() {
    this.dropPartial();
    this.#unsettled = [];
  }
}
