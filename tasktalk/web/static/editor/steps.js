// The editor's controls for a task's steps, and for the task that it is a step of.

import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { button, field, setChoices, toolButton, words } from "../shell/parts.js";

const MAX_PARENTS_OFFERED = 200;
const TITLE_CHARS = 60;

export class StepFields {
  #parent = element("select");
  #steps = element("ul", { class: "steps" });
  #box = element("input", { dir: "auto", maxlength: 4000, "aria-label": t`New step` });
  #added = [];
  #store;
  #task;
  #listId;
  #tick;

  /** Ticking a step takes effect at once. New ones are added on saving. */
  constructor(store, task, tick) {
    this.#store = store;
    this.#task = task;
    this.#tick = tick;
    const add = button({}, () => this.#addTyped(), t`Add step`);
    const adding = element("div", { class: "inline" }, this.#box, add);
    const legend = element("legend", {}, t`Steps`);
    this.nodes = [
      field(t`Step of`, this.#parent),
      element("fieldset", { class: "wide" }, legend, this.#steps, adding),
    ];
    this.#box.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.isComposing || !this.#box.value) return;
      event.preventDefault();
      this.#addTyped();
    });
  }

  /** With one that is still in the box. */
  get added() {
    return [...this.#added, this.#box.value.trim()].filter(Boolean);
  }

  fill(task, list, added) {
    this.#added = added;
    this.#offerParents(list, task.parent_id ?? "");
    this.#draw();
  }

  follow(list) {
    if (list.id !== this.#listId) this.#offerParents(list, this.#task.parent_id ?? "");
  }

  read() {
    return { parent_id: Number(this.#parent.value) || null };
  }

  #addTyped() {
    this.#added = this.added;
    this.#box.value = "";
    this.#draw();
    this.#box.focus();
  }

  #offerParents(list, chosen) {
    const { tasks } = this.#store;
    const isBelow = (task) =>
      task && (task.id === this.#task.id || isBelow(tasks.get(task.parent_id)));
    const onList = [...tasks.values()].filter((task) => task.list_id === list.id);
    const open = onList.filter((task) => !task.done && !isBelow(task)).slice(0, MAX_PARENTS_OFFERED);
    const parents = new Set([...onList.filter((task) => task.id === chosen), ...open]);
    const choices = Array.from(parents, ({ id, title }) => [id, title.slice(0, TITLE_CHARS)]);
    setChoices(this.#parent, [["", t`Nothing`], ...choices], chosen);
    this.#listId = list.id;
  }

  #draw() {
    const isStep = (task) => task.parent_id && task.parent_id === this.#task.id;
    const stored = [...this.#store.tasks.values()].filter(isStep);
    stored.sort((a, b) => a.position - b.position);
    this.#steps.replaceChildren(
      ...stored.map((step) => this.#storedRow(step)),
      ...this.#added.map((title, at) => this.#addedRow(title, at)),
    );
  }

  #storedRow(step) {
    const box = Object.assign(element("input", { type: "checkbox" }), { checked: step.done });
    let undoTick;
    box.addEventListener("change", () => {
      if (!box.checked && undoTick) undoTick();
      else undoTick = this.#tick(step, box.checked);
    });
    return element("li", {}, element("label", {}, box, words(step.title)));
  }

  #addedRow(title, at) {
    const remove = () => {
      this.#added = this.#added.toSpliced(at, 1);
      this.#draw();
      this.#box.focus();
    };
    return element("li", {}, words(title), toolButton("close", t`Remove ${title}`, remove));
  }
}
