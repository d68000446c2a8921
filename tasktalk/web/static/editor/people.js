// The editor's controls for who does a task, and who takes turns at it.

import { element } from "../dom.js";
import { series, t } from "../labels/labels.js";
import { field, setChoices, words } from "../shell/parts.js";
import { memberName } from "../tasks/names.js";

export class PeopleFields {
  #assignee = element("select");
  #members = element("div", { class: "toggles" });
  #order = element("p", { class: "hint" });
  #turns = element("fieldset", { class: "wide" }, element("legend", {}, t`Take turns`));
  #loss = element("p", { class: "caution wide", role: "status" });
  nodes = [field(t`Assigned to`, this.#assignee), this.#loss, this.#turns];
  /** Members' ids, in the order that they were chosen. */
  #rota = [];
  #list;
  #first;

  constructor() {
    this.#turns.append(this.#members, this.#order);
    this.#members.addEventListener("input", ({ target: { value, checked } }) => {
      this.#rota = [...this.#rota.filter((id) => id !== value), ...(checked ? [value] : [])];
      if (this.#rota.length && !this.#rota.includes(this.#assignee.value)) {
        [this.#assignee.value] = this.#rota;
      }
    });
  }

  fill(task, list) {
    this.#first ??= { list, ids: [task.assignee, ...(task.rota ?? [])].filter(Boolean) };
    this.#rota = task.rota ?? [];
    this.#offer(list, task.assignee ?? "");
  }

  follow(list, repeats) {
    if (list.id !== this.#list.id) this.#offer(list, this.#assignee.value);
    const isShared = list.members.length > 1;
    this.#assignee.parentNode.hidden = !isShared;
    this.#turns.hidden = !isShared || !repeats;
    const names = this.read().rota.map((id) => memberName(list, id));
    this.#order.textContent = names.length > 1 ? t`In this order: ${series(names)}` : "";
    const left = new Set(this.#first.ids.filter((id) => !memberName(list, id)));
    const lost = series(Array.from(left, (id) => memberName(this.#first.list, id) ?? id));
    this.#loss.textContent = lost && t`Not on that list, and so taken off this task: ${lost}`;
  }

  read() {
    const rota = this.#rota.filter((id) => memberName(this.#list, id));
    return { assignee: this.#assignee.value || null, rota };
  }

  #offer(list, assignee) {
    this.#list = list;
    const choices = list.members.map(({ id, name }) => [id, name]);
    setChoices(this.#assignee, [["", t`Nobody`], ...choices], assignee);
    const toggles = choices.map(([value, name]) => {
      const box = element("input", { type: "checkbox", value });
      box.checked = this.#rota.includes(value);
      return element("label", {}, box, words(name));
    });
    this.#members.replaceChildren(...toggles);
  }
}
