import { element } from "../dom.js";
import { arrange } from "../shell/parts.js";
import { markMoved } from "../shell/taps.js";
import { Row } from "./row.js";
import { Section } from "./section.js";

/** Rows under headings. A change touches only the rows that it is about. */
export class Groups {
  node = element("div");
  /** In the order shown. */
  rows = [];
  #sections = new Map();
  #handlers;
  #look;

  /** `handlers` are a Row's, and `lostFocus` for when no row is left to take it. */
  constructor(handlers) {
    this.#handlers = handlers;
    this.node.addEventListener("keydown", (event) => this.#step(event));
  }

  render(entries, { key, isShopping }) {
    const focused = this.node.contains(document.activeElement) ? document.activeElement : null;
    const place = focused && this.rows.indexOf(this.rowAt(focused));
    const look = `${key} ${isShopping}`;
    const before = look === this.#look ? this.rows : [];
    const earlier = before.map((row) => row.entry);
    const known = new Map(before.map((row) => [row.entry.key, row]));
    const runs = new Map(); // whether each has more than one row
    for (const { run } of entries) runs.set(run, runs.has(run));
    const grouped = new Map();
    this.rows = entries.map((entry, at) => {
      const { isLater } = entry.task;
      const row = known.get(entry.key) ?? new Row(this.#handlers, { isShopping, isLater });
      if (hasShifted(entry, earlier[at])) markMoved(row.node);
      row.update(Object.assign(entry, { canMove: entry.run && runs.get(entry.run) }));
      if (!grouped.has(entry.heading)) grouped.set(entry.heading, []);
      grouped.get(entry.heading).push(row);
      return row;
    });
    this.#look = look;
    this.#arrange(grouped);
    if (focused && focused !== document.activeElement) this.#refocus(focused, place);
  }

  rowAt(control) {
    const node = control?.closest(".task");
    return this.rows.find((row) => row.node === node);
  }

  #arrange(grouped) {
    const sections = new Map();
    for (const [heading, rows] of grouped) {
      const section = this.#sections.get(heading) ?? new Section(heading);
      section.render(rows);
      sections.set(heading, section);
    }
    this.#sections = sections;
    arrange(this.node, Array.from(sections.values(), (section) => section.node));
  }

  /** The focus stays on a row that moved, and passes from one that left to the one in its place. */
  #refocus(control, place) {
    const heir = control.isConnected ? control : boxOf(this.rows[place] ?? this.rows.at(-1));
    if (heir) heir.focus({ preventScroll: true });
    else this.#handlers.lostFocus();
  }

  #step(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.altKey || event.target.matches(".handle")) return;
    const row = this.rows[this.rows.indexOf(this.rowAt(event.target)) + step];
    (event.target.type === "checkbox" ? boxOf(row) : row?.opener)?.focus();
    event.preventDefault();
  }
}

/** Whether another task was in its place. A new one gets another key once it is stored. */
function hasShifted(entry, earlier) {
  if (!earlier || earlier.key === entry.key) return false;
  return !earlier.task.pending || earlier.task.title !== entry.task.title;
}

function boxOf(row) {
  return row?.box.isConnected ? row.box : row?.opener;
}
