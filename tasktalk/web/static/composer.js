import { Emitter } from "./dom.js";

/** The message box. Emits `say`. Enter sends, and Shift+Enter starts a new line. */
export class Composer extends Emitter {
  #box;

  constructor(form) {
    super();
    this.#box = form.querySelector("textarea");
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      const text = this.#box.value.trim();
      this.fill("");
      if (text) this.emit("say", text);
    });
    this.#box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    });
  }

  fill(text) {
    this.#box.value = text;
    this.#box.focus();
  }

  /** Not on a touch screen, where it would raise the keyboard unasked. */
  offerFocus() {
    if (!matchMedia("(pointer: coarse)").matches) this.#box.focus();
  }
}
