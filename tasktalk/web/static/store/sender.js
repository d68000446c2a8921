// Sends the queue in order. A write keeps its request id, so the server applies it at most once.

import { ApiError } from "../api.js";
import { Emitter } from "../dom.js";
import { ask } from "./ask.js";
import { clashes, isFulfilled, rebased } from "./writes.js";

const RETRY_MS = 3_000;
const CHANGED = "It was changed elsewhere in the meantime.";
const OUTCOMES = { add: "was not added", edit: "was left as it is", remove: "was not deleted" };

/** Emits `answered` (`{write, task}`), `problem` and `unauthorised`. */
export class Sender extends Emitter {
  #session;
  #queue;
  #replica;
  #feed;
  #sending = null;
  #retry;
  #closed = false;

  constructor(session, queue, replica, feed) {
    super();
    this.#session = session;
    this.#queue = queue;
    this.#replica = replica;
    this.#feed = feed;
  }

  /** Resolves when the queue is empty, or can go no further for now. */
  flush() {
    if (!this.#sending && this.#next) {
      this.#sending = inOneTab(`tasktalk.send/${this.#session.userId}`, () => this.#drain());
    }
    return this.#sending;
  }

  close() {
    this.#closed = true;
    clearTimeout(this.#retry);
  }

  get #next() {
    return this.#feed.status === "live" && !this.#closed ? this.#queue.writes[0] : undefined;
  }

  async #drain() {
    clearTimeout(this.#retry);
    try {
      this.#queue.refresh();
      while (this.#next) await this.#settle(this.#next);
    } catch (error) {
      if (error.status === 401) return this.emit("unauthorised");
      if (!error.status) this.#feed.reconnect();
      this.#retry = setTimeout(() => this.flush(), RETRY_MS);
    } finally {
      this.#sending = null;
    }
  }

  /** If the sign-in ends meanwhile, the write stays, and its repeat is given the same answer. */
  async #settle(write) {
    try {
      const task = await this.#deliver(write);
      if (this.#closed) return;
      this.#accept(write, task);
    } catch (error) {
      if (this.#closed) return;
      if (!(error instanceof ApiError) || error.temporary || error.status === 401) throw error;
      this.#refuse(write, error);
    }
    this.#queue.drop(write.id);
  }

  #deliver(write) {
    if (write.kind === "add") return this.#add(write);
    return write.kind === "edit" ? this.#edit(write) : this.#remove(write);
  }

  #add(write) {
    this.#queue.put({ sent: { newestId: this.#replica.newestId }, ...write });
    return ask(this.#session, "POST", "tasks", { ...bodyOf(write), undoable: true });
  }

  #remove(write) {
    this.#queue.put({ ...write, sent: {} });
    return ask(this.#session, "DELETE", `tasks/${write.taskId}`, { request_id: write.id });
  }

  /** If the task has moved on, the edit still goes through unless it would undo that change. */
  async #edit(write) {
    const route = `tasks/${write.taskId}`;
    const known = this.#replica.tasks.get(write.taskId);
    const base = known && !clashes(write, known) ? known : write.seen;
    // A repeat must equal the first try, to be given its answer.
    let version = write.sent?.version ?? base.version;
    while (!this.#closed) {
      this.#queue.put({ ...write, sent: { version } });
      try {
        return await ask(this.#session, "PATCH", route, { ...bodyOf(write), version });
      } catch (error) {
        if (error.status !== 409) throw error;
      }
      const task = await ask(this.#session, "GET", route);
      this.#replica.learn(task);
      if (isFulfilled(write, task)) return task;
      if (clashes(write, task) || task.version === version) throw new ApiError(CHANGED, 409);
      version = task.version;
    }
  }

  #accept(write, task) {
    if (write.kind === "remove") this.#replica.drop(task.id);
    else this.#replica.learn(task);
    for (const later of this.#after(write)) this.#queue.put(rebased(later, write, task));
    this.emit("answered", { write, task });
  }

  #refuse(write, error) {
    if (write.kind === "add") for (const later of this.#after(write)) this.#queue.drop(later.id);
    if (write.kind === "remove" && error.status === 404) return this.#replica.drop(write.taskId);
    this.emit("problem", `“\u2068${write.title}\u2069” ${OUTCOMES[write.kind]}. ${error.message}`);
  }

  #after(write) {
    return this.#queue.about(write.taskId).filter(({ id }) => id !== write.id);
  }
}

function bodyOf({ id, fields, timezone, madeAt }) {
  return { timezone, sent_at: madeAt, ...fields, request_id: id };
}

/** A page served over plain HTTP has no locks. Its tabs may then both send, which is harmless. */
function inOneTab(name, work) {
  const unlocked = () => Promise.resolve().then(work);
  return navigator.locks?.request(name, work).catch(unlocked) ?? unlocked();
}
