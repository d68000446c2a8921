// The dialog that edits a task. Closing it in any way but Cancel keeps what was typed, as a draft.

import { openDialog, whileOpen } from "../dialog.js";
import { element } from "../dom.js";
import { t } from "../labels/labels.js";
import { button, quoted, toolButton } from "../shell/parts.js";
import { BLANK, clashes, isEqual } from "../store/writes.js";
import { TaskForm } from "./form.js";

/** `draft` is a held write. If its task is not there, saving adds one. */
export function openEditor(context, taskId, draft) {
  const { store } = context;
  const held = draft ?? store.held.find((write) => write.steps && write.taskId === taskId);
  if (store.task(taskId) || held) new Editor(context, store.task(taskId), held);
}

class Editor {
  #store;
  #actions;
  #form;
  #dialog;
  #clash = element("div", { class: "caution", role: "alert", hidden: "" });
  #save = element("button", { class: "primary" }, t`Save`);
  /** The task as the person last knew it, or null if there is none to change. */
  #seen;
  #before;
  #draftId;
  #isSettled = false;

  constructor({ store, actions }, task, draft) {
    this.#store = store;
    this.#actions = actions;
    this.#draftId = draft?.id;
    this.#seen = task ? { ...task, ...draft?.seen } : null;
    const start = task ?? { ...BLANK, title: draft.title, list_id: store.defaultList.id };
    this.#form = new TaskForm(store, start, (step, done) => actions.tick(step, done));
    this.#before = this.#form.read();
    if (draft) this.#form.fill({ ...start, ...draft.fields }, draft.steps);
    const node = element("form", { class: "editor", "aria-label": t`Edit task` }, this.#form.node);
    node.append(element("footer", {}, this.#clash, this.#buttons(task)));
    node.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
    this.#dialog = openDialog(task ? t`Edit task` : t`Add a task`, node);
    this.#dialog.classList.add("sheet");
    this.#form.offerFocus();
    this.#keepOnLeaving();
  }

  #buttons(task) {
    const finish = (act) => () => this.#finish(act);
    const remove = toolButton("delete", t`Delete`, finish(() => this.#actions.remove(task)));
    // The rest of the form is saved first, as the task stays.
    const skip = () => this.#submit() && this.#actions.skip(this.#store.task(task.id));
    const tick = () => this.#submit() && this.#actions.tick(this.#store.task(task.id), true);
    const buttons = [
      task && Object.assign(remove, { className: "danger tool" }),
      task && !task.done && button({}, tick, t`Tick off`),
      task?.repeat && !task.done && button({}, skip, t`Skip this time`),
      button({}, finish(), t`Cancel`),
      this.#save,
    ];
    return element("div", { class: "actions" }, ...buttons.filter(Boolean));
  }

  /** Only these are sent, so that another member's edits of the rest are kept. */
  get #changes() {
    const now = this.#form.read();
    const names = Object.keys(now).filter((name) => !isEqual(name, now, this.#before));
    return Object.fromEntries(names.map((name) => [name, now[name]]));
  }

  /** Returns whether a task that was there has been saved. */
  #submit() {
    if (!this.#save.form.reportValidity()) return false;
    const [fields, { steps }] = [this.#changes, this.#form];
    if (!this.#seen) return this.#finish(() => this.#actions.add(this.#form.read(), { steps }));
    const current = this.#store.task(this.#seen.id);
    if (!current) return this.#warnOfLoss();
    const clashing = clashes({ fields, seen: this.#seen }, current);
    if (clashing.length) return this.#warnOfClash(clashing, current);
    this.#finish(() => this.#actions.edit(current, fields, steps));
    return true;
  }

  #warnOfLoss() {
    this.#seen = null;
    this.#warn([t`This task has been completed or deleted elsewhere.`], t`Add as a new task`);
  }

  #warnOfClash(names, current) {
    this.#seen = current;
    const lines = names.map((name) => {
      const [label, value] = this.#form.describe(name, current);
      return value ? t`${label} is now ${quoted(value, 300)}.` : t`${label} is now empty.`;
    });
    this.#warn([t`This task was changed elsewhere in the meantime.`, ...lines], t`Replace with mine`);
  }

  #warn(lines, verb) {
    this.#clash.hidden = false;
    this.#clash.replaceChildren(...lines.map((line) => element("p", {}, line)));
    this.#save.textContent = verb;
  }

  #finish(act) {
    this.#isSettled = true;
    this.#dialog.close();
    act?.();
    if (this.#draftId) this.#store.discard(this.#draftId);
  }

  #keepOnLeaving() {
    const keep = () => this.#isSettled || this.#keepDraft();
    whileOpen(this.#dialog, document, "visibilitychange", keep);
    whileOpen(this.#dialog, window, "pagehide", keep);
    this.#dialog.addEventListener("close", keep);
  }

  #keepDraft() {
    const [earlierId, fields, { steps }] = [this.#draftId, this.#changes, this.#form];
    const more = { held: t`The editor was closed before it was saved.`, steps };
    const hasChanges = Object.keys(fields).length + steps.length > 0;
    if (!this.#seen) this.#draftId = this.#store.add(this.#form.read(), more);
    else this.#draftId = hasChanges ? this.#store.edit(this.#seen, fields, more) : undefined;
    if (earlierId) this.#store.discard(earlierId);
  }
}
