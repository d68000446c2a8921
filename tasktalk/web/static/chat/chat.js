import { call, localTimezone, newRequestId, streamChat } from "../api.js";
import { Emitter } from "../dom.js";

/**
 * One conversation's typed turns, sent in order. Emits `reply`, `identified` when its id
 * changes, `notice`, and `unauthorised` on a 401.
 */
export class Chat extends Emitter {
  #id;
  #view;
  #lastTurn = Promise.resolve();
  #loading = false;

  /** With an id, it shows what was said before. */
  constructor(session, view, id) {
    super();
    this.session = session;
    this.#view = view;
    this.#id = id;
    if (id) this.#lastTurn = this.#reopen();
  }

  /** Shared with voice calls, so that a question asked in one can be answered in the other. */
  get conversationId() {
    return this.#id;
  }

  set conversationId(id) {
    this.#id = id;
    this.emit("identified", id);
  }

  /** `turn` is `{message}`, with its `question_id` if it comes from a button. */
  send(turn) {
    this.#view.addPerson(turn.message);
    this.#enqueue({ ...turn, timezone: localTimezone(), request_id: newRequestId() });
  }

  /** Resolves once every turn sent so far has ended. */
  settled() {
    return this.#lastTurn;
  }

  async #reopen() {
    const waiting = this.#view.beginReply();
    try {
      const page = await this.#read("");
      waiting.remove();
      this.#show(page);
    } catch (error) {
      if (error.temporary) this.#view.failReply(waiting, error.message, () => this.#reopen());
      else waiting.remove();
      this.#heed(error);
    }
  }

  async #loadEarlier(cursor) {
    if (this.#loading) return;
    this.#loading = true;
    try {
      this.#show(await this.#read(cursor));
    } catch (error) {
      this.emit("notice", error.message);
      this.#heed(error);
    }
    this.#loading = false;
  }

  #read(cursor) {
    const route = `conversations/${encodeURIComponent(this.#id)}?cursor=${cursor}`;
    return call(this.session, "GET", route);
  }

  #show(page) {
    this.#view.addEarlier(page, page.next && (() => this.#loadEarlier(page.next)));
  }

  #enqueue(request) {
    const message = this.#view.beginReply();
    this.#lastTurn = this.#lastTurn.then(() =>
      this.#exchange({ conversation_id: this.#id ?? null, ...request }, message),
    );
  }

  async #exchange(request, message) {
    try {
      const grow = (text) => this.#view.growReply(message, text);
      const reply = await streamChat(this.session, request, grow);
      this.conversationId = reply.conversation_id;
      this.#view.finishReply(message, reply);
      this.emit("reply", reply);
    } catch (error) {
      this.#view.failReply(message, error.message, this.#retryAfter(error, request));
      this.#heed(error);
    }
  }

  #heed(error) {
    if (error.status === 404) this.conversationId = undefined;
    if (error.status === 401) this.emit("unauthorised");
  }

  #retryAfter(error, request) {
    // The same request, id and all, so that a turn that did get through is not done twice.
    if (error.temporary) return () => this.#enqueue(request);
    if (error.status === 404) return () => this.#enqueue({ ...request, conversation_id: null });
    return null;
  }
}
