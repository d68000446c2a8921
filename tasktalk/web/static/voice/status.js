// Shows a call: its button, what it is doing, how loud the microphone is, and what went wrong.

import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { icon, iconButton } from "../shell/icons.js";

const METER_BARS = 5;
const HOW_TO = t`Tap to talk hands-free, or hold while you speak`;
const STATES = {
  off: ["", ""],
  connecting: [t`Connecting…`, ""],
  reconnecting: [t`Reconnecting…`, ""],
  listening: [t`Listening`, t`Tap the button to stop`],
  held: [t`Listening`, t`Let go when you have finished`],
  muted: [t`Microphone off`, t`Hold the button to talk`],
  thinking: [t`Thinking…`, ""],
  speaking: [t`Speaking`, t`Talk to interrupt`],
  reading: [t`Speaking`, t`Hold the button to interrupt`],
};

/** The state is not a live region: a screen reader would speak it into the open microphone. */
export class Status {
  button = iconButton("microphone", t`Talk`, "primary talk");
  #state = element("strong", { id: "call-state" });
  #hint = element("span", { class: "hint", dir: "auto" });
  #meter = element("span", { class: "level", "aria-hidden": "true" });
  #bar = element("div", { class: "call" }, this.#meter, this.#state, this.#hint);
  #problem = element("p", { class: "call-problem" });

  constructor() {
    this.root = element("div", { "aria-live": "off" }, this.#problem, this.#bar);
    this.#problem.setAttribute("aria-live", "assertive");
    this.#meter.append(...Array.from({ length: METER_BARS }, () => element("i")));
    this.button.setAttribute("aria-describedby", this.#state.id);
    this.show("off");
  }

  show(state) {
    if (state === this.#bar.dataset.state) return;
    const isOff = state === "off";
    [this.#state.textContent, this.#hint.textContent] = STATES[state];
    this.#bar.dataset.state = this.button.dataset.state = state;
    this.button.title = isOff ? HOW_TO : t`Tap to stop, or hold while you speak`;
    this.button.setAttribute("aria-label", isOff ? t`Talk` : t`Stop`);
    this.button.replaceChildren(
      icon(["off", "held", "muted"].includes(state) ? "microphone" : "stop"),
    );
  }

  /** From 0 to 1. */
  showLevel(level) {
    this.#meter.style.setProperty("--level", level.toFixed(2));
  }

  /** Words that are still being said. */
  showWords(text) {
    this.#hint.textContent = text || STATES[this.#bar.dataset.state][1];
  }

  /** Empty: all is well again. */
  showProblem(text) {
    this.#problem.textContent = text;
  }
}
