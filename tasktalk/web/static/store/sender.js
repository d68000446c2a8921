// Sends the queue in order. A write keeps its request id, so the server applies it at most once.

import { ApiError } from "../api.js";
import { Emitter } from "../dom.js";
import { t } from "../labels/labels.js";
import { ask } from "./ask.js";
import { clashes, isFulfilled, rebased } from "./writes.js";

const RETRY_MS = 3_000;
const CHANGED = t`It was changed elsewhere in the meantime.`;

/** Emits `answered` (`{write, task}`), `stalled` and `unauthorised`. A refused write is held. */
export class Sender extends Emitter {
  /** Whether the last try failed, so that writes wait although the feed may be live. */
  isStalled = false;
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
      for (let write; (write = this.#next); this.isStalled = false) {
        await (write.unread ? this.#read(write) : this.#settle(write));
      }
    } catch (error) {
      if (error.status === 401) return this.emit("unauthorised");
      this.isStalled = true;
      this.emit("stalled");
      if (!error.status) this.#feed.reconnect();
      this.#retry = setTimeout(() => this.flush(), RETRY_MS);
    } finally {
      this.#sending = null;
    }
  }

  /** If the title can't be read, its words are kept as they are. */
  async #read({ id, title, fields, unread, timezone, madeAt }) {
    const asked = { ...unread, text: title, list_id: fields.list_id, timezone, sent_at: madeAt };
    const found = await ask(this.#session, "POST", "tasks/parse", asked).catch(() => null);
    const write = this.#queue.get(id);
    if (this.#closed || !write?.unread) return; // it may have been undone meanwhile
    const read = { ...fields, ...found?.fields };
    this.#queue.put({ ...write, title: read.title, fields: read, unread: undefined });
  }

  /** If the sign-in ends meanwhile, the write stays, and its repeat is given the same answer. */
  async #settle(write) {
    try {
      const task = await this.#deliver(write);
      if (this.#closed) return;
      this.#accept(write, task);
      this.#queue.drop(write.id);
    } catch (error) {
      if (this.#closed) return;
      if (!(error instanceof ApiError) || error.temporary || error.status === 401) throw error;
      this.#refuse(write, error);
    }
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
    const base = known && !clashes(write, known).length ? known : write.seen;
    // A repeat must equal the first try, to be given its answer.
    let version = write.sent?.version ?? base.version;
    while (!this.#closed) {
      this.#queue.put({ ...write, sent: { version } });
      try {
        const [method, path] = write.skips ? ["POST", `${route}/skip`] : ["PATCH", route];
        return await ask(this.#session, method, path, { ...bodyOf(write), version });
      } catch (error) {
        if (error.status !== 409) throw error;
      }
      const task = await ask(this.#session, "GET", route);
      this.#replica.learn(task);
      if (isFulfilled(write, task)) return task;
      if (clashes(write, task).length || task.version === version) throw new ApiError(CHANGED, 409);
      version = task.version;
    }
  }

  #accept(write, task) {
    if (write.kind === "remove") this.#replica.drop(task.id);
    else this.#replica.learn(task);
    for (const later of [...this.#queue.writes, ...this.#queue.held]) {
      const next = later.id === write.id ? later : rebased(later, write, task);
      if (next !== later) this.#queue.put(next);
    }
    this.emit("answered", { write, task });
  }

  /** A refused addition takes in the later writes to its task, so that none of them is lost. */
  #refuse(write, error) {
    const isGone = write.kind === "remove" && error.status === 404;
    if (isGone) this.#replica.drop(write.taskId);
    const together = write.kind === "add" ? this.#queue.about(write.taskId) : [write];
    const fields = Object.assign({}, ...together.map((one) => one.fields));
    const isUnwanted = isGone || together.slice(1).some((one) => one.kind === "remove");
    if (!isUnwanted) this.#queue.put({ ...write, fields, held: error.message });
    for (const { id } of together.slice(isUnwanted ? 0 : 1)) this.#queue.drop(id);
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
