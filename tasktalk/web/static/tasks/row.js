import { element } from "../dom.js";
import { icon } from "../shell/icons.js";
import { button, setWords } from "../shell/parts.js";
import { describeDue, dueOf, isLate } from "./dates.js";
import { describeLead } from "./leads.js";
import { describeRepeat } from "./repeats.js";

export const PRIORITIES = { high: "High", medium: "Medium", low: "Low" };
const NOTES_SHOWN = 200;

/** One task's line. Its controls outlive changes to the task, so that they keep the focus. */
export class Row {
  box = element("input", { type: "checkbox" });
  #summary = element("div", { class: "summary" });
  #setting;

  constructor({ tick, edit }) {
    this.title = button({ class: "title" }, () => edit(this));
    this.box.addEventListener("change", () => tick(this.task, this.box.checked));
    this.#summary.append(this.title);
    const target = element("label", { class: "tick" }, this.box);
    this.node = element("div", { class: "task", role: "listitem" }, target, this.#summary);
  }

  /** `around` is what the view adds: `today`, the `day` of the heading, `home` and `author`. */
  update(task, around) {
    const setting = `${isLate(task)} ${around.today} ${around.day} ${around.home} ${around.author}`;
    if (task === this.task && setting === this.#setting) return;
    this.task = task;
    this.#setting = setting;
    this.box.checked = task.done;
    this.box.setAttribute("aria-label", task.title);
    setWords(this.title, task.title).setAttribute("aria-label", `Edit ${task.title}`);
    this.node.classList.toggle("done", task.done);
    this.node.dataset.priority = task.priority ?? "";
    while (this.title.nextSibling) this.title.nextSibling.remove();
    if (task.notes) {
      const notes = element("p", { class: "notes" });
      this.#summary.append(setWords(notes, task.notes.slice(0, NOTES_SHOWN)));
    }
    const details = detailsOf(task, around);
    if (details.length) this.#summary.append(element("p", { class: "details" }, ...details));
    const { home } = around;
    if (home) this.#summary.append(element("p", { class: "home", dir: "auto" }, home));
  }
}

function detailsOf(task, { day, author }) {
  const detail = (kind, ...content) => element("span", { class: kind }, ...content);
  const unseen = (text) => element("span", { class: "unseen" }, text);
  const due = task.due && describeDue(dueOf(task), day);
  const priority = PRIORITIES[task.priority];
  return [
    due && (isLate(task) ? detail("late", unseen("Overdue: "), due) : detail("due", due)),
    task.due && task.lead_minutes && detail("lead", `Reminder ${describeLead(task.lead_minutes)}`),
    task.repeat && detail("repeat", icon("repeat"), describeRepeat(task.repeat)),
    priority && detail("priority", icon("flag"), priority, unseen(" priority")),
    author && detail("author", element("span", {}, "Added by ", element("bdi", {}, author))),
  ].filter(Boolean);
}
