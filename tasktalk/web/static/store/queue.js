// What the server has not answered yet, shared by the user's tabs: writes, or chat messages.
// Each has a key of its own in localStorage, so it is safe at once and no tab overwrites it.

import { Emitter } from "../dom.js";
import { storedKeys } from "../memory.js";

const KINDS = ["write", "message"];

/** The writes that the browser would not store, by key. They last as long as the page. */
const unkept = new Map();

/** Emits `change`, and `elsewhere` when another tab adds one. A write is replaced, never mutated. */
export class Queue extends Emitter {
  #prefix;
  #account;
  #writes = new Map();

  constructor(kind, session, signal) {
    super();
    this.#prefix = `tasktalk.${kind}/${session.userId}/`;
    this.#account = session.account;
    this.refresh();
    const notice = ({ key, oldValue }) => {
      if (key !== null && !key.startsWith(this.#prefix)) return;
      this.refresh();
      if (!oldValue) this.emit("elsewhere");
    };
    addEventListener("storage", notice, { signal });
  }

  /** How many wait on this device, whoever made them. */
  static get total() {
    return ofEveryKind("").length;
  }

  /** How many of them are this user's. */
  static count(session) {
    return ownedBy(session).length;
  }

  static forget(session) {
    for (const [key] of ownedBy(session)) remove(key);
  }

  static forgetAll() {
    for (const [key] of ofEveryKind("")) remove(key);
  }

  /** Those to be sent, oldest first. */
  get writes() {
    return this.#inOrder().filter((write) => !write.held);
  }

  /** Those that wait for the person to deal with them. `held` says why. */
  get held() {
    return this.#inOrder().filter((write) => write.held);
  }

  get(id) {
    return this.#writes.get(id);
  }

  about(taskId) {
    return this.writes.filter((write) => write.taskId === taskId);
  }

  /** Returns whether the write will outlive the page. */
  push(write) {
    const order = Math.max(Date.now(), (this.#inOrder().at(-1)?.order ?? 0) + 1);
    this.put({ ...write, order, account: this.#account });
    return !unkept.has(this.#prefix + write.id);
  }

  put(write) {
    this.#writes.set(write.id, write);
    try {
      localStorage.setItem(this.#prefix + write.id, JSON.stringify(write));
      unkept.delete(this.#prefix + write.id);
    } catch {
      unkept.set(this.#prefix + write.id, write);
    }
    this.emit("change");
    return write;
  }

  drop(id) {
    this.#writes.delete(id);
    remove(this.#prefix + id);
    this.emit("change");
  }

  /** Takes in what other tabs have queued and sent. */
  refresh() {
    const own = entries(this.#prefix).filter(([, write]) => isOf(this.#account, write));
    this.#writes = new Map(own.map(([, write]) => [write.id, write]));
    this.emit("change");
  }

  #inOrder() {
    return [...this.#writes.values()].sort((a, b) => a.order - b.order || (a.id < b.id ? -1 : 1));
  }
}

function ofEveryKind(path) {
  return KINDS.flatMap((kind) => entries(`tasktalk.${kind}/${path}`));
}

function ownedBy({ userId, account }) {
  return ofEveryKind(`${userId}/`).filter(([, write]) => isOf(account, write));
}

/** A deleted user's id can be given to someone else, who must not inherit their writes. */
function isOf(account, write) {
  return !account || !write.account || write.account === account;
}

function entries(prefix) {
  const stored = storedKeys(prefix).map((key) => [key, readWrite(key)]);
  const all = new Map([...stored, ...unkept]);
  return [...all].filter(([key, write]) => write && key.startsWith(prefix));
}

function remove(key) {
  unkept.delete(key);
  for (const stored of storedKeys(key)) localStorage.removeItem(stored);
}

function readWrite(key) {
  try {
    return JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}
