import { t } from "../labels/labels.js";

/** Puts a call's turns in the conversation: one message a turn, however often it is reworded. */
export class Captions {
  #view;
  /** Spoken turns whose transcript has not come yet, oldest first. It can follow the reply. */
  #unsettled = [];
  #lastHeard = null;

  constructor(view) {
    this.#view = view;
  }

  caption({ text, amends }) {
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
    this.#unsettled = [];
  }
}
