import { userMemory } from "../memory.js";

/** About the length of a trip to the shops. */
const TRIP_MS = 3 * 3600_000;
const PAUSE_MS = 200;

/** Remembers which row was at the top of each view, and which shopping list was left open. */
export class Places {
  #scroller;
  #groups;
  #memory;
  #view;
  #timer;

  constructor(session, scroller, groups) {
    this.#groups = groups;
    this.#scroller = scroller;
    this.#memory = userMemory(session, "places");
    for (const type of ["scroll", "click"]) scroller.addEventListener(type, () => this.#keepSoon());
  }

  /** The key of the shopping list that was in sight when the page was lately left, if one was. */
  get shoppingKey() {
    const { key, at } = this.#memory.value?.shopping ?? {};
    return Date.now() - at < TRIP_MS ? key : undefined;
  }

  /** With no view, another pane has taken the screen. */
  enter(view) {
    if (view?.key === this.#view?.key) return;
    this.#view = view;
    const { rowKey, offset, at } = this.#memory.value?.[view?.key] ?? {};
    const isRecent = Date.now() - at < TRIP_MS;
    const row = isRecent && this.#groups.rows.find(({ entry }) => entry.key === rowKey);
    this.#scroller.scrollTop = 0;
    if (row) {
      row.node.scrollIntoView(); // so that its block is laid out
      requestAnimationFrame(() => (this.#scroller.scrollTop += this.#offsetOf(row) - offset));
    }
    this.#keepSoon();
  }

  #keepSoon() {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#keep(), PAUSE_MS);
  }

  #keep() {
    if (!this.#scroller.isConnected) return;
    const [at, { key, isShopping } = {}] = [Date.now(), this.#view];
    const row = this.#scroller.scrollTop > 0 && this.#topRow();
    const here = key && { [key]: row && { rowKey: row.entry.key, offset: this.#offsetOf(row), at } };
    this.#memory.value = { ...this.#memory.value, ...here, shopping: isShopping && { key, at } };
  }

  /** By halves, as measuring a row lays out its block. */
  #topRow() {
    const { rows } = this.#groups;
    let [low, high] = [0, rows.length - 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.#offsetOf(rows[middle]) < 0) low = middle + 1;
      else high = middle;
    }
    return rows[low];
  }

  #offsetOf({ node }) {
    return node.getBoundingClientRect().top - this.#scroller.getBoundingClientRect().top;
  }
}
