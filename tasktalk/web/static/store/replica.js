// What the server is known to hold, as of `cursor`.

import { isEqual } from "./writes.js";

export class Replica {
  cursor = null;
  lists = new Map();
  tasks = new Map();
  #gone = new Set();

  toCopy() {
    return { cursor: this.cursor, lists: [...this.lists.values()], tasks: [...this.tasks.values()] };
  }

  replace({ cursor, lists, tasks }) {
    const before = this.tasks;
    const kept = (task) => (isSame(task, before.get(task.id)) ? before.get(task.id) : task);
    this.cursor = cursor;
    this.tasks = new Map(tasks.map((task) => [task.id, kept(task)]));
    this.#gone.clear();
    this.setLists(lists);
  }

  /** A `changed` event. */
  follow({ tasks, gone, lists }) {
    for (const id of gone) this.drop(id);
    for (const task of tasks) {
      this.#gone.delete(task.id);
      this.learn(task);
    }
    if (lists) this.setLists(lists);
  }

  /** An answer may be overtaken by the feed, so what is older than we know is ignored. */
  learn(task) {
    const known = this.tasks.get(task.id);
    if (this.#gone.has(task.id) || known?.version > task.version || isSame(task, known)) return;
    this.tasks.set(task.id, task);
  }

  drop(id) {
    this.tasks.delete(id);
    this.#gone.add(id);
  }

  setLists(lists) {
    this.lists = new Map(lists.map((list) => [list.id, list]));
    for (const task of this.tasks.values()) {
      const home = this.lists.get(task.list_id);
      if (!home) this.tasks.delete(task.id);
      else if (home.name !== task.list) this.tasks.set(task.id, { ...task, list: home.name });
    }
  }

  get newestId() {
    return [...this.tasks.keys()].reduce((a, b) => Math.max(a, b), 0);
  }
}

function isSame(task, other) {
  return other !== undefined && Object.keys(task).every((name) => isEqual(name, task, other));
}
