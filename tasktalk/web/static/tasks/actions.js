import { Emitter, on } from "../dom.js";
import { t } from "../labels/labels.js";
import { notify, notifyNotLoaded } from "../shell/notice.js";
import { quoted } from "../shell/parts.js";
import { describeDue, dueOf } from "./dates.js";

const PRELOAD_MS = 1000;

const loadEditor = () => import("../editor/editor.js");

/**
 * What a person does to tasks by hand. The toast says how far each write has got, and offers to
 * undo it. Emits `acting` for all but a tick.
 */
export class Actions extends Emitter {
  #session;
  #store;
  #toast;

  constructor(session, store, toast) {
    super();
    this.#session = session;
    this.#store = store;
    this.#toast = toast;
    on(store, "change", () => toast.refresh());
    on(store, "status", () => toast.refresh());
    // Ahead of need, as a page with no service worker can load nothing while it is offline.
    const preload = () => store.status === "live" && loadEditor().catch(() => {});
    on(store, "status", () => setTimeout(preload, PRELOAD_MS));
  }

  /** `draft` is a held write, whose fields the editor starts with. */
  openEditor(taskId, draft) {
    const context = { session: this.#session, store: this.#store, actions: this };
    const open = ({ openEditor }) => openEditor(context, taskId, draft);
    loadEditor().then(open, notifyNotLoaded);
  }

  /** Here and in `edit`, `steps` are the titles of new ones. */
  add(fields, { unread, steps = [] } = {}) {
    const requestId = this.#store.add(fields, { unread });
    const { taskId } = this.#store.unanswered(requestId);
    let added = fields;
    this.#act(fields.title, [requestId, ...this.#addSteps(steps, taskId, fields.list_id)], () => {
      added = this.#store.task(taskId) ?? added;
      const name = quoted(added.title);
      return added.due ? t`Added ${name} for ${describeDue(dueOf(added))}` : t`Added ${name}`;
    });
  }

  /** Returns what takes the tick back, if unticking alone would not. */
  tick(task, done) {
    const name = quoted(task.title);
    const tasks = [...this.#store.tasks.values()];
    const hasSteps = tasks.some((step) => step.parent_id === task.id && !step.done);
    const seen = task.repeat ? task : (this.#store.task(task.id) ?? task);
    const requestIds = [this.#store.edit(seen, { done })];
    const completed = hasSteps ? t`Completed ${name} and its steps` : t`Completed ${name}`;
    const ticked = task.repeat ? t`Completed ${name} for this time` : completed;
    this.#tell(task.title, requestIds, () => (done ? ticked : t`Reopened ${name}`));
    if (!done || !(task.repeat || hasSteps)) return undefined;
    return () => this.undo(requestIds).then((outcome) => this.#toast.show(outcome), notify);
  }

  skip(task) {
    const requestId = this.#store.edit(task, { done: true }, { skips: true });
    this.#act(task.title, [requestId], () => t`Skipped ${quoted(task.title)} for this time`);
  }

  edit(task, fields, steps) {
    const { title, list_id: listId } = { ...task, ...fields };
    const edits = Object.keys(fields).length ? [this.#store.edit(task, fields)] : [];
    const requestIds = [...edits, ...this.#addSteps(steps, task.id, listId)];
    if (requestIds.length) this.#act(title, requestIds, () => t`Saved ${quoted(title)}`);
  }

  /** With no `earlier` task, it goes first. */
  move(task, earlier) {
    const requestId = this.#store.edit(task, { after_id: earlier?.id ?? null });
    this.#act(task.title, [requestId], () => t`Moved ${quoted(task.title)}`);
  }

  remove(task) {
    this.#act(task.title, [this.#store.remove(task)], () => t`Deleted ${quoted(task.title)}`);
  }

  /** For a write that the server has answered already. */
  tellOf(text, requestId) {
    this.emit("acting");
    this.#toast.show(text, () => this.undo([requestId]));
  }

  /** Like `undo`, for a button other than the toast's. */
  undoNow(requestId) {
    this.#toast.withdrawOffer();
    return this.undo([requestId]);
  }

  /** Resolves to a sentence that says how it went. */
  async undo(requestIds) {
    const kept = [];
    for (const id of requestIds.toReversed()) kept.push(...(await this.#store.undo(id)).left_alone);
    if (kept.length > 1) return t`Undone, except for what has been changed since`;
    return kept.length ? t`${quoted(kept[0])} has changed since, so it was left alone` : t`Undone`;
  }

  #addSteps(titles, parentId, listId) {
    return titles.map((title) => this.#store.add({ title, parent_id: parentId, list_id: listId }));
  }

  #act(title, requestIds, describe) {
    this.emit("acting");
    this.#tell(title, requestIds, describe);
  }

  /** A refusal takes the toast away, as it has a banner of its own. */
  #tell(title, requestIds, describe) {
    const store = this.#store;
    let isRefused = false;
    const text = () => {
      const writes = requestIds.map((id) => store.unanswered(id)).filter(Boolean);
      isRefused ||= writes.some((write) => write.held);
      if (isRefused || !writes.length) return isRefused ? "" : describe();
      const isOnItsWay = store.status === "live" && !store.isStalled;
      const name = quoted(title);
      return isOnItsWay ? t`Sending ${name}…` : t`Your change to ${name} is waiting to be sent`;
    };
    this.#toast.show(text, () => this.undo(requestIds).finally(() => this.emit("acting")));
  }
}
