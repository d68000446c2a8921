import { Emitter, on } from "../dom.js";
import { Call } from "./call.js";

const STATES = {
  off: "",
  connecting: "Connecting…",
  reconnecting: "Reconnecting…",
  listening: "Listening",
  thinking: "Thinking…",
  speaking: "Speaking. Talk to interrupt.",
};

/**
 * Shows calls on the page. Emits `reply`, and `notice` (empty: all is well again).
 * The state is not a live region: a screen reader would speak it into the open microphone.
 */
export class Talk extends Emitter {
  #button;
  #status;
  #view;
  #call = null;
  /** The last spoken turn's message, while more words may still be added to it. */
  #caption = null;

  constructor(button, status, view) {
    super();
    this.#button = button;
    this.#status = status;
    this.#view = view;
  }

  /** Must be called from the tap itself, or the browser keeps the call silent. */
  toggle(chat) {
    if (this.#call) this.stop();
    else this.#start(chat);
  }

  stop() {
    this.#call?.end();
  }

  /** Has typed words answered aloud. False if no call can carry them. */
  say(text) {
    if (!this.#call?.connected) return false;
    this.#view.addPerson(text);
    this.#call.say(text);
    return true;
  }

  #start(chat) {
    const call = (this.#call = new Call(chat));
    on(call, "state", (state) => this.#showState(state));
    on(call, "problem", (message) => this.emit("notice", message));
    on(call, "ready", () => {
      this.#caption = null;
      this.emit("notice", "");
    });
    on(call, "caption", ({ text, amends }) => {
      if (!amends) this.#caption = null;
      this.#showHeard(text);
    });
    on(call, "transcript", ({ text }) => {
      this.#showHeard(text);
      this.#caption = null;
    });
    on(call, "reply", (reply) => {
      this.#view.addVoiceReply(reply);
      this.emit("reply", reply);
    });
    this.emit("notice", "");
    call.start();
  }

  #showHeard(text) {
    if (this.#caption) this.#view.reword(this.#caption, text);
    else this.#caption = this.#view.addPerson(text);
  }

  #showState(state) {
    if (state === "off") this.#call = null;
    this.#status.dataset.state = state;
    this.#status.textContent = STATES[state];
    this.#button.textContent = this.#call ? "Stop" : "Talk";
    this.#button.classList.toggle("on", Boolean(this.#call));
  }
}
