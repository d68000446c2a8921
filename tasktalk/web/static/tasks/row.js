import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { icon } from "../shell/icons.js";
import { button, setWords, toolButton, words } from "../shell/parts.js";
import { describeDue, dueOf, isLate } from "./dates.js";
import { describeLead, PRIORITIES } from "./names.js";
import { notesView } from "./notes.js";
import { describeRepeat } from "./repeats.js";

const SHOWN = ["today", "day", "home", "parent", "assignee", "author", "depth", "canMove"];
const HANDLE = element("button", { type: "button", class: "quiet tool handle" }, icon("grip"));
const FIGURE = /(\p{Nd}+(?:[./]\p{Nd}+)?\p{L}{0,3})/u;

/** One task's line. Its controls outlive changes to the task, so that they keep the focus. */
export class Row {
  box = element("input", { type: "checkbox" });
  /** Made only for a row of a list, where there is a manual order. */
  handle = null;
  #summary = element("div", { class: "summary" });
  #title;
  #setting;

  /** In a shop, the whole line ticks, and a button at its end opens the editor. */
  constructor({ tick, edit }, { isShopping, isLater }) {
    const open = () => edit(this.entry.task);
    this.opener = isShopping ? toolButton("rename", "", open) : button({ class: "title" }, open);
    this.#title = isShopping ? element("span", { class: "title" }) : this.opener;
    this.#summary.append(this.#title);
    this.box.addEventListener("change", () => tick(this.entry, this.box.checked));
    // Only the occurrence that is due can be ticked.
    const target = element("label", { class: "tick" }, isLater ? icon("repeat") : this.box);
    this.node = element("div", { class: "task", role: "listitem" }, target, this.#summary);
    if (isShopping) this.node.append(this.opener);
  }

  update(entry) {
    const { task, isTicked } = entry;
    const setting = JSON.stringify([isLate(task), ...SHOWN.map((name) => entry[name])]);
    const isSame = task === this.entry?.task && setting === this.#setting;
    this.entry = entry;
    this.#setting = setting;
    this.box.checked = isTicked;
    this.node.classList.toggle("done", isTicked);
    if (!isSame) this.#draw(entry);
  }

  #draw(entry) {
    const { task, home, depth = 0, run, canMove } = entry;
    if (run) this.handle ??= this.node.appendChild(HANDLE.cloneNode(true));
    if (this.handle) {
      this.handle.disabled = !canMove;
      this.handle.ariaLabel = t`Move ${task.title}`;
    }
    this.box.ariaLabel = task.title;
    this.opener.ariaLabel = t`Edit ${task.title}`;
    setWords(this.#title, task.title);
    if (task.amount) this.#title.replaceChildren(...withAmountInBold(task.title));
    Object.assign(this.node.dataset, { priority: task.priority ?? "", depth });
    this.node.classList.toggle("pending", Boolean(task.pending));
    while (this.#title.nextSibling) this.#title.nextSibling.remove();
    const details = detailsOf(task, entry);
    if (home) details.push(element("span", { class: "home" }, words(home)));
    if (task.notes) this.#summary.append(notesView(task.notes));
    if (details.length) this.#summary.append(element("p", { class: "details" }, ...details));
  }
}

function withAmountInBold(title) {
  return title.split(FIGURE).map((piece, at) => (at === 1 ? element("b", {}, piece) : piece));
}

function detailsOf(task, { day, parent, assignee, author }) {
  const detail = (kind, ...content) => element("span", { class: kind }, ...content);
  const unseen = (text) => element("span", { class: "unseen" }, `${text} `);
  const due = task.due && describeDue(dueOf(task), day);
  const priority = PRIORITIES[task.priority];
  const rings = task.due && task.lead_minutes;
  return [
    task.pending && unseen(t`Not sent yet`),
    due && (isLate(task) ? detail("late", unseen(t`Overdue`), due) : detail("due", due)),
    assignee && detail("assignee", icon("person"), unseen(t`Assigned to`), words(assignee)),
    rings && detail("lead", t`Reminder ${describeLead(task.lead_minutes)}`),
    task.repeat && detail("repeat", icon("repeat"), describeRepeat(task, dueOf(task)?.start)),
    priority && detail("priority", icon("flag"), unseen(t`Priority`), priority),
    parent && detail("parent", icon("steps"), unseen(t`Step of`), words(parent)),
    ...(task.labels ?? []).map((label) => detail("label", words(label))),
    author && !assignee && detail("author", t`Added by ${author}`),
  ].filter(Boolean);
}
