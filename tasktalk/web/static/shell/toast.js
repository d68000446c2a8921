import { element } from "../dom.js";
import { button } from "./parts.js";

const SHOWN_MS = 8000;

/** Says what was just done, and offers to undo it. */
export class Toast {
  #text = element("p", { role: "status" });
  #button = button({ hidden: "", "aria-keyshortcuts": "Control+Z" }, () => this.undo(), "Undo");
  node = element("div", { class: "toast" }, this.#text, this.#button);
  #undo = null;
  #timer;

  show(text, undo = null) {
    this.#text.textContent = text;
    this.#undo = undo;
    this.#button.hidden = !undo;
    this.#hideLater();
  }

  /** The offer outlasts the toast, for those who use the keyboard's shortcut. */
  undo() {
    const undo = this.#undo;
    this.#undo = null;
    undo?.();
  }

  #hideLater() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (this.node.matches(":hover, :focus-within")) return this.#hideLater();
      this.#text.textContent = "";
      this.#button.hidden = true;
    }, SHOWN_MS);
  }
}
