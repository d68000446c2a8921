import { Emitter } from "../dom.js";

const HOLD_MS = 450;
const KEYS = [" ", "Enter"];

/**
 * Tells a tap of a button from a hold, by pointer or keyboard.
 * Emits `down`, `hold` once it has been down a while, and `up` with whether it was held.
 */
export class Press extends Emitter {
  #downAt = null;
  #upAt = -Infinity;
  #timer;

  constructor(button) {
    super();
    const listen = (type, listener) => button.addEventListener(type, listener);
    listen("pointerdown", (event) => {
      if (event.button !== 0) return;
      button.setPointerCapture(event.pointerId);
      this.#down(event);
    });
    listen("keydown", (event) => {
      if (!KEYS.includes(event.key)) return;
      event.preventDefault();
      if (!event.repeat) this.#down(event);
    });
    listen("keyup", (event) => {
      if (!KEYS.includes(event.key)) return;
      event.preventDefault();
      this.#up(event);
    });
    for (const type of ["pointerup", "pointercancel", "blur"]) {
      listen(type, (event) => this.#up(event));
    }
    listen("contextmenu", (event) => event.preventDefault());
    // A screen reader or voice control may click with no press before it.
    listen("click", (event) => {
      if (event.timeStamp - this.#upAt < HOLD_MS) return;
      this.#down(event);
      this.#up(event);
    });
  }

  #down({ timeStamp }) {
    if (this.#downAt !== null) return;
    this.#downAt = timeStamp;
    this.#timer = setTimeout(() => this.emit("hold"), HOLD_MS);
    this.emit("down");
  }

  /** By the events' own times, so that a busy page does not take a tap for a hold. */
  #up({ timeStamp }) {
    if (this.#downAt === null) return;
    const wasHeld = timeStamp - this.#downAt >= HOLD_MS;
    clearTimeout(this.#timer);
    this.#downAt = null;
    this.#upAt = timeStamp;
    this.emit("up", wasHeld);
  }
}
