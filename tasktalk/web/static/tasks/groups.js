import { element } from "../dom.js";
import { arrange } from "../shell/parts.js";
import { Row } from "./row.js";
import { Section } from "./section.js";

/** Rows under headings. A change touches only the rows that it is about. */
export class Groups {
  node = element("div");
  /** By task id, in the order shown. */
  #rows = new Map();
  #sections = new Map();
  #handlers;

  /** `handlers` are a Row's, and `lostFocus` for when no row is left to take it. */
  constructor(handlers) {
    this.#handlers = handlers;
    this.node.addEventListener("keydown", (event) => this.#step(event));
  }

  /** Each entry is `{task, heading}` with what a Row shows around the task. */
  render(entries) {
    const focused = this.node.contains(document.activeElement) ? document.activeElement : null;
    const place = focused && this.#placeOf(focused);
    const rows = new Map();
    const grouped = new Map();
    for (const entry of entries) {
      const row = this.#rows.get(entry.task.id) ?? new Row(this.#handlers);
      row.update(entry.task, entry);
      rows.set(entry.task.id, row);
      if (!grouped.has(entry.heading)) grouped.set(entry.heading, []);
      grouped.get(entry.heading).push(row);
    }
    this.#rows = rows;
    this.#arrange(grouped);
    if (focused && focused !== document.activeElement) this.#refocus(focused, place);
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

  #placeOf(control) {
    return [...this.#rows.values()].findIndex((row) => row.node.contains(control));
  }

  /** The focus stays on a row that moved, and passes from one that left to the one in its place. */
  #refocus(control, place) {
    const rows = [...this.#rows.values()];
    const heir = control.isConnected ? control : (rows[place] ?? rows.at(-1))?.box;
    if (heir) heir.focus({ preventScroll: true });
    else this.#handlers.lostFocus();
  }

  #step(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.target.closest(".editor")) return;
    const row = [...this.#rows.values()][this.#placeOf(event.target) + step];
    (event.target.type === "checkbox" ? row?.box : row?.title)?.focus();
    event.preventDefault();
  }
}
