import { element } from "../dom.js";
import { icon } from "../shell/icons.js";
import { notify } from "../shell/notice.js";
import { button } from "../shell/parts.js";
import { today } from "./dates.js";
import { taskEditor } from "./editor.js";
import { Groups } from "./groups.js";
import { Heading } from "./heading.js";
import { inOrder } from "./views.js";

/** Ticked rows wait for a pause in the ticking, so that none moves from under a finger. */
const LINGER_MS = 1500;

/** The live view of tasks: Today, Upcoming, a list or a search. */
export class TaskPanel {
  #newTitle = textBox("text", "Add a task", { enterkeyhint: "done" });
  #query = textBox("search", "Search tasks", { placeholder: "Words in a title or note" });
  #adding = entry("form", "add", this.#newTitle, element("button", { class: "primary" }, "Add"));
  #searching = entry("div", "search", this.#query);
  #empty = element("p", { class: "empty hint", "aria-live": "polite" });
  #doneToggle = button({ class: "quiet show-done" }, () => this.#toggleDone());
  #groups = new Groups({
    tick: (task, done) => this.#tick(task, done),
    edit: (row) => this.#openEditor(row),
    lostFocus: () => this.focus(),
  });
  #userId;
  #store;
  #actions;
  #heading;
  #view;
  #showsDone = false;
  #lingering = new Set();
  #lingerTimer;
  /** `{row, form, task}`: the task as it was when its editor opened. */
  #editing = null;

  constructor(session, store, actions) {
    this.#userId = session.userId;
    this.#store = store;
    this.#actions = actions;
    this.#heading = new Heading(session.userId, actions);
    this.node = element(
      "section",
      { class: "task-panel", "aria-label": "Tasks" },
      this.#heading.node,
      this.#adding,
      this.#searching,
      this.#groups.node,
      this.#empty,
      this.#doneToggle,
    );
    this.#adding.addEventListener("submit", (event) => this.#add(event));
    this.#query.addEventListener("input", () => this.#render());
  }

  /** Whether going to another view would lose or misplace something half typed. */
  get busy() {
    return Boolean(this.#editing || this.#newTitle.value);
  }

  show(view) {
    if (view.key !== this.#view?.key) {
      this.#closeEditor();
      this.#lingering.clear();
      this.#showsDone = false;
      this.node.scrollTop = 0;
    }
    this.#view = view;
    this.#render();
  }

  focus() {
    (this.#view.fresh ? this.#heading.title : this.#query).focus();
  }

  #render() {
    const view = this.#view;
    const { open, done } = this.#tasksInView();
    const day = today();
    const entryOf = (task, group) => ({ task, today: day, ...group, ...this.#origin(task) });
    this.#groups.render([
      ...open.map((task) => entryOf(task, view.group(task))),
      ...done.map((task) => entryOf(task, { heading: "Completed" })),
    ]);
    this.#heading.render(view, open.filter((task) => !task.done).length);

    const isSearch = !view.fresh;
    const isBlank = isSearch && !this.#query.value.trim();
    this.#searching.hidden = !isSearch;
    this.#adding.hidden = isSearch;
    this.#newTitle.placeholder = view.prompt ?? "";
    this.#empty.hidden = isBlank || !this.#store.loaded || open.length + done.length > 0;
    this.#empty.textContent = view.empty;
    this.#doneToggle.hidden = isBlank || !(isSearch || view.list);
    this.#doneToggle.textContent = this.#showsDone ? "Hide completed" : "Show completed";
  }

  #tasksInView() {
    const belongs = this.#view.filter(this.#query.value);
    // A task that is being edited stays put, whatever others do to it meanwhile.
    const edited = this.#editing?.task;
    const tasks = [...this.#store.tasks.values()].filter((t) => t.id !== edited?.id && belongs(t));
    if (edited) tasks.push(edited);
    tasks.sort(inOrder);
    const isOpen = (task) => !task.done || this.#lingering.has(task.id);
    return {
      open: tasks.filter(isOpen),
      done: this.#showsDone ? tasks.filter((task) => !isOpen(task)).reverse() : [],
    };
  }

  /** Its list, where the view does not say; and who added it, if that was another member. */
  #origin(task) {
    const list = this.#store.lists.get(task.list_id);
    const isOwn = task.added_by === this.#userId;
    const author = isOwn ? null : list?.members.find((member) => member.id === task.added_by);
    return { home: this.#view.list ? "" : list?.name, author: author?.name };
  }

  #add(event) {
    event.preventDefault();
    const title = this.#newTitle.value.trim();
    if (title) this.#actions.add({ title, ...this.#view.fresh() });
    this.#newTitle.value = "";
    this.#newTitle.focus();
  }

  #tick(task, done) {
    this.#lingering.add(task.id);
    clearTimeout(this.#lingerTimer);
    this.#lingerTimer = setTimeout(() => {
      this.#lingering.clear();
      this.#render();
    }, LINGER_MS);
    this.#actions.tick(task, done);
  }

  async #toggleDone() {
    this.#showsDone = !this.#showsDone;
    this.#render();
    if (!this.#showsDone) return;
    const ids = this.#view.list ? [this.#view.list.id] : [...this.#store.lists.keys()];
    try {
      for (const id of ids) await this.#store.loadDone(id);
    } catch (error) {
      notify(error.message);
    }
  }

  #openEditor(row) {
    // Moving on to another task keeps what was typed in this one, or says why it can't.
    this.#editing?.form.requestSubmit();
    if (this.#editing) return;
    const { task } = row;
    const finish = (act) => (fields) => {
      this.#closeEditor();
      row.title.focus();
      act?.(fields);
      this.#render();
    };
    const form = taskEditor(task, this.#store.lists, {
      save: finish((fields) => this.#actions.edit(task, fields)),
      remove: finish(() => this.#actions.remove(task)),
      cancel: finish(),
    });
    this.#editing = { row, form, task };
    row.node.classList.add("editing");
    row.node.append(form);
    form.elements[0].focus();
    form.scrollIntoView({ block: "nearest" });
  }

  #closeEditor() {
    this.#editing?.row.node.classList.remove("editing");
    this.#editing?.form.remove();
    this.#editing = null;
  }
}

function textBox(type, name, attributes) {
  const shared = { dir: "auto", maxlength: 4000, autocomplete: "off" };
  return element("input", { type, "aria-label": name, ...shared, ...attributes });
}

function entry(tag, iconName, ...controls) {
  return element(tag, { class: "entry" }, icon(iconName), ...controls);
}
