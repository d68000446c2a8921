// The user's lists and tasks as the page shows them: the server's, plus the writes on their way.

import { ApiError, localTimezone, newRequestId } from "../api.js";
import { Emitter, on } from "../dom.js";
import { t } from "../labels/labels.js";
import { ask } from "./ask.js";
import { keepCopy, readCopy } from "./copy.js";
import { Feed } from "./feed.js";
import { Queue } from "./queue.js";
import { Replica } from "./replica.js";
import { Sender } from "./sender.js";
import { editOf, foresee, TASK_LINKS } from "./writes.js";

const KEEP_MS_A_TASK = 0.5;
const UNKEPT = t`This browser can’t store your change. Keep the page open until it has been sent.`;
const UNSURE = t`That can be undone once TaskTalk can be reached again.`;
const NOTHING = { removed: [], restored: [], reverted: [], left_alone: [], task_ids: [] };
const UNDONE_AS = { add: "removed", edit: "reverted", remove: "restored" };

/**
 * Emits `change`, `status`, `problem` (text), `elsewhere` when another tab writes, `unauthorised`,
 * and the feed's other events by name.
 * A Task is replaced, never mutated. One not yet stored has a negative id and `pending`.
 */
export class Store extends Emitter {
  #session;
  #replica = new Replica();
  #queue;
  #feed;
  #sender;
  #closed = new AbortController();
  #tasks = null;
  #storedIds = new Map();
  #listsWithDone = new Set();
  #isChanging = false;
  #keeping = null;

  constructor(session) {
    super();
    this.#session = session;
    this.#queue = new Queue("write", session, this.#closed.signal);
    this.#feed = new Feed(session, (name, data) => this.#follow(name, data));
    this.#sender = new Sender(session, this.#queue, this.#replica, this.#feed);
    on(this.#queue, "change", () => {
      this.#changed();
      this.#sender.flush();
    });
    on(this.#feed, "status", (status) => {
      this.emit("status", status);
      this.#sender.flush();
    });
    on(this.#sender, "answered", ({ write, task }) => {
      if (write.kind === "add") this.#storedIds.set(write.taskId, task.id);
      this.#learned();
    });
    on(this.#sender, "stalled", () => this.#changed());
    on(this.#queue, "elsewhere", () => this.emit("elsewhere"));
    on(this.#sender, "unauthorised", () => this.emit("unauthorised"));
    on(this.#feed, "unauthorised", () => this.emit("unauthorised"));
  }

  get loaded() {
    return this.#replica.cursor !== null;
  }

  get lists() {
    return this.#replica.lists;
  }

  /** All open ones, and the done ones that were loaded or ticked. */
  get tasks() {
    return (this.#tasks ??= foresee(this.#replica, this.#queue.writes, this.#session.userId));
  }

  /** `connecting`, `live` or `offline`. */
  get status() {
    return this.#feed.status;
  }

  get waiting() {
    return this.#queue.writes.length;
  }

  get isStalled() {
    return this.#sender.isStalled && this.waiting > 0;
  }

  /** The writes that were refused, and drafts. They stay until they are discarded. */
  get held() {
    return this.#queue.held;
  }

  get defaultList() {
    return [...this.lists.values()].find((list) => list.is_default);
  }

  get userName() {
    return this.defaultList?.members.find(({ id }) => id === this.#session.userId)?.name;
  }

  /** A view may still hold the id that a task had while it was pending. */
  task(id) {
    return this.tasks.get(this.#storedId(id));
  }

  /** The write with this request id, unless it has been stored or undone. */
  unanswered(requestId) {
    return this.#queue.get(requestId);
  }

  async start() {
    const copy = await readCopy(this.#session.userId);
    if (copy) {
      this.#replica.replace(copy);
      this.#changed();
    }
    const keepNow = () => this.#keeping && this.#keep();
    document.addEventListener("visibilitychange", keepNow, { signal: this.#closed.signal });
    this.#feed.follow(this.#replica.cursor);
  }

  close() {
    this.#closed.abort();
    this.#feed.close();
    this.#sender.close();
  }

  /** Like `edit` and `remove`, it shows at once, and returns the request id that `undo` takes. */
  add(fields, more = {}) {
    const taskId = -1 - crypto.getRandomValues(new Uint32Array(1))[0];
    return this.#write({ kind: "add", taskId, title: fields.title.trim(), fields, ...more });
  }

  /** `seen` is the task as the person saw it. What has changed since is not overwritten. */
  edit(seen, fields, more = {}) {
    return this.#write({ ...editOf(seen, fields), ...more });
  }

  remove({ id: taskId, title }) {
    return this.#write({ kind: "remove", taskId, title, fields: {} });
  }

  discard(requestId) {
    this.#queue.drop(requestId);
  }

  /** Resolves to the server's answer, or to its like for a write that had not left yet. */
  async undo(requestId) {
    const write = this.#queue.get(requestId);
    if (write && (write.held || !write.sent)) return this.#withdraw(write);
    if (write) await this.#sender.flush();
    if (this.#queue.get(requestId)) throw new ApiError(UNSURE);
    return ask(this.#session, "POST", "undo", { of: requestId, request_id: `undo-${requestId}` });
  }

  /** Writes to a list, which needs the server. Resolves to `{list, requestId}`. */
  async writeList(method, route, body = {}) {
    const requestId = newRequestId();
    await this.#sender.flush();
    const list = await ask(this.#session, method, route, { ...body, request_id: requestId });
    // It has been done, so a failure to read is no failure of the write. The feed follows.
    const lists = await this.#readLists().catch(() => null);
    if (lists) this.#replica.setLists(lists);
    this.#learned();
    return { list: this.lists.get(list.id) ?? list, requestId };
  }

  async loadDone(listId) {
    for (const task of await this.#readDone(listId)) this.#replica.learn(task);
    this.#listsWithDone.add(listId);
    this.#learned();
  }

  #storedId(id) {
    return this.#storedIds.get(id) ?? id;
  }

  #write(write) {
    const id = newRequestId();
    const fields = { ...write.fields };
    for (const name of TASK_LINKS) if (fields[name]) fields[name] = this.#storedId(fields[name]);
    const made = { id, timezone: localTimezone(), madeAt: new Date().toISOString() };
    const taskId = this.#storedId(write.taskId);
    const isKept = this.#queue.push({ ...write, ...made, fields, taskId });
    if (!isKept && this.status !== "live") this.emit("problem", UNKEPT);
    return id;
  }

  #withdraw(write) {
    const dependents = write.kind === "add" ? this.#queue.about(write.taskId) : [];
    for (const { id } of [write, ...dependents]) this.#queue.drop(id);
    return { ...NOTHING, [UNDONE_AS[write.kind]]: [write.title] };
  }

  async #follow(name, data) {
    if (name === "reset") await this.#readEverything(data.cursor);
    else if (name === "changed") this.#replica.follow(data);
    else this.emit(name, data);
    if (this.loaded) this.#replica.cursor = data.cursor;
    this.#learned();
  }

  async #readEverything(cursor) {
    const wasLoaded = this.loaded;
    const [lists, open] = await Promise.all([this.#readLists(), this.#readTasks("status=open")]);
    const withDone = lists.filter(({ id }) => this.#listsWithDone.has(id));
    const done = await Promise.all(withDone.map(({ id }) => this.#readDone(id)));
    this.#replica.replace({ cursor, lists, tasks: open.concat(...done) });
    if (wasLoaded) this.emit("account", {}); // a reset may stand in for one of those
  }

  async #readLists() {
    return (await ask(this.#session, "GET", "lists")).lists;
  }

  #readDone(listId) {
    return this.#readTasks(`status=done&list_id=${listId}`);
  }

  async #readTasks(query) {
    const tasks = [];
    for (let cursor = ""; cursor !== null; ) {
      const page = await ask(this.#session, "GET", `tasks?${query}&cursor=${cursor}`);
      tasks.push(...page.tasks);
      cursor = page.next;
    }
    return tasks;
  }

  #learned() {
    this.#changed();
    // Copying costs by the task, so a long list is copied less often.
    this.#keeping ??= setTimeout(() => this.#keep(), this.#replica.tasks.size * KEEP_MS_A_TASK);
  }

  #keep() {
    clearTimeout(this.#keeping);
    this.#keeping = null;
    if (this.#closed.signal.aborted || !this.loaded) return;
    keepCopy(this.#session.userId, this.#replica.toCopy());
  }

  #changed() {
    this.#tasks = null;
    if (this.#isChanging) return;
    this.#isChanging = true;
    queueMicrotask(() => {
      this.#isChanging = false;
      if (!this.#closed.signal.aborted) this.emit("change");
    });
  }
}
