import { Emitter, element } from "../dom.js";
import { t } from "../labels/labels.js";
import { directionOf } from "../labels/script.js";
import { iconButton } from "../shell/icons.js";

const MAX_MESSAGE_CHARS = 4000;

/** The message box. Emits `say`. Enter sends, and Shift+Enter starts a new line. */
export class Composer extends Emitter {
  #box = element("textarea", {
    "aria-label": t`Message`,
    placeholder: t`Type a message`,
    dir: "auto",
    rows: 1,
    maxlength: MAX_MESSAGE_CHARS,
    enterkeyhint: "send",
  });
  #draft;

  /** `draft` is a Memory, which keeps what has been typed over a reload. */
  constructor(talkButton, draft) {
    super();
    this.#draft = draft;
    this.#box.value = draft.value ?? "";
    this.#box.addEventListener("input", () => (draft.value = this.#box.value));
    const send = iconButton("send", t`Send`, "quiet send");
    const entry = element("div", { class: "composer-entry" }, this.#box, send);
    this.root = element("div", { class: "composer" }, entry, talkButton);
    send.addEventListener("click", () => this.#send());
    this.#box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      this.#send();
    });
  }

  fill(text) {
    this.#box.value = this.#draft.value = text;
    this.#box.dir = directionOf(text) ?? "auto";
    this.#box.focus();
  }

  /** Not on a touch screen, where it would raise the keyboard unasked. */
  offerFocus() {
    if (!matchMedia("(pointer: coarse)").matches) this.#box.focus();
  }

  #send() {
    const text = this.#box.value.trim();
    this.fill("");
    if (text) this.emit("say", text);
  }
}
