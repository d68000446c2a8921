// The writes that the server has not answered yet, shared by the user's tabs.
// Each has a key of its own in localStorage, so it is safe at once and no tab overwrites it.

import { Emitter } from "../dom.js";

const PREFIX = "tasktalk.write/";

/** Emits `change`. A write is replaced, never mutated. */
export class Queue extends Emitter {
  #prefix;
  #writes = new Map();
  #unkept = new Set();

  constructor(userId, signal) {
    super();
    this.#prefix = `${PREFIX}${userId}/`;
    this.refresh();
    const notice = ({ key }) => {
      if (key === null || key.startsWith(this.#prefix)) this.refresh();
    };
    addEventListener("storage", notice, { signal });
  }

  static forget() {
    for (const key of storedKeys(PREFIX)) localStorage.removeItem(key);
  }

  /** Oldest first. */
  get writes() {
    return [...this.#writes.values()].sort((a, b) => a.order - b.order || (a.id < b.id ? -1 : 1));
  }

  get size() {
    return this.#writes.size;
  }

  get(id) {
    return this.#writes.get(id);
  }

  about(taskId) {
    return this.writes.filter((write) => write.taskId === taskId);
  }

  /** Returns whether the write will outlive the page. */
  push(write) {
    const order = Math.max(Date.now(), (this.writes.at(-1)?.order ?? 0) + 1);
    this.put({ ...write, order });
    return !this.#unkept.has(write.id);
  }

  put(write) {
    this.#writes.set(write.id, write);
    try {
      localStorage.setItem(this.#prefix + write.id, JSON.stringify(write));
      this.#unkept.delete(write.id);
    } catch {
      this.#unkept.add(write.id);
    }
    this.emit("change");
    return write;
  }

  drop(id) {
    this.#writes.delete(id);
    this.#unkept.delete(id);
    for (const key of storedKeys(this.#prefix + id)) localStorage.removeItem(key);
    this.emit("change");
  }

  /** Takes in what other tabs have queued and sent. */
  refresh() {
    const writes = storedKeys(this.#prefix).map(readWrite).filter(Boolean);
    for (const id of this.#unkept) writes.push(this.#writes.get(id));
    this.#writes = new Map(writes.map((write) => [write.id, write]));
    this.emit("change");
  }
}

function storedKeys(prefix) {
  try {
    return Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  } catch {
    return [];
  }
}

function readWrite(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}
