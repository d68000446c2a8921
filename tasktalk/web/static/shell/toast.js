import { openDialogs } from "../dialog.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { notify } from "./notice.js";
import { button, dismissButton } from "./parts.js";

const SHOWN_MS = 7000;
/** The offer outlasts the toast, for those who use the keyboard's shortcut. */
const OFFERED_MS = 120_000;

/** Says what was just done, and offers to undo it. */
export class Toast {
  #text = element("p", { role: "status" });
  #button = button({ "aria-keyshortcuts": "Control+Z" }, () => this.undo(), t`Undo`);
  #node = element("div", { class: "toast" }, this.#text, this.#button);
  #home;
  #describe = null;
  /** `{undo, until}` */
  #offer = null;
  #timer;

  constructor(home) {
    this.#home = home;
    this.#node.append(dismissButton(() => this.hide()));
    home.append(this.#node);
  }

  /**
   * `text` may be a function, which `refresh` calls again; it gives "" to take the toast away.
   * `undo` resolves to the sentence that says how it went.
   */
  show(text, undo = null) {
    this.#describe = typeof text === "function" ? text : () => text;
    this.#offer = undo && { undo, until: Date.now() + OFFERED_MS };
    this.#place();
  }

  refresh() {
    const text = this.#describe?.() ?? "";
    if (text !== this.#text.textContent) this.#text.textContent = text;
    if (this.#describe && !text) this.#offer = null;
    this.#button.hidden = !this.#offer;
  }

  hide() {
    this.#describe = null;
    this.refresh();
  }

  /** For when a later change has been made, which Ctrl+Z would otherwise pass over. */
  withdrawOffer() {
    this.#offer = null;
    this.hide();
  }

  /** If it fails, the offer stands. */
  async undo() {
    const offer = this.#offer;
    if (!offer || offer.isUnderWay || (!this.#describe && offer.until < Date.now())) return;
    offer.isUnderWay = true;
    try {
      const outcome = await offer.undo();
      if (offer.hasFailed) notify();
      if (offer === this.#offer) this.show(outcome);
    } catch (error) {
      Object.assign(offer, { isUnderWay: false, hasFailed: true });
      notify(error);
      if (offer === this.#offer) this.#describe = () => t`That has not been undone yet`;
      this.refresh();
      clearTimeout(this.#timer);
    }
  }

  /** Nothing outside a dialog can be pressed, so it goes inside, and comes out when that closes. */
  #place() {
    const dialog = openDialogs().at(-1);
    const home = dialog ?? this.#home;
    if (this.#node.parentNode !== home) home.append(this.#node);
    this.refresh();
    clearTimeout(this.#timer);
    if (dialog) dialog.addEventListener("close", () => this.#place());
    else this.#hideLater();
  }

  #hideLater() {
    // On a touch screen, what was last tapped stays hovered and focused.
    const inUse = matchMedia("(hover: hover)").matches ? ":hover, :has(:focus-visible)" : "[hidden]";
    const look = () => (this.#node.matches(inUse) ? this.#hideLater() : this.hide());
    this.#timer = setTimeout(look, SHOWN_MS);
  }
}
