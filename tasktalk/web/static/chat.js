import { localTimezone, newRequestId, streamChat } from "./api.js";
import { Emitter } from "./dom.js";

/** One user's typed turns, sent in order. Emits `reply`, and `unauthorised` on a 401. */
export class Chat extends Emitter {
  /** Shared with voice calls, so that a question asked in one can be answered in the other. */
  conversationId;
  #view;
  #lastTurn = Promise.resolve();

  constructor(session, view) {
    super();
    this.session = session;
    this.#view = view;
  }

  send(message) {
    this.#view.addPerson(message);
    this.#enqueue({ message, timezone: localTimezone(), request_id: newRequestId() });
  }

  /** Resolves once every turn sent so far has ended. */
  settled() {
    return this.#lastTurn;
  }

  #enqueue(request) {
    const message = this.#view.beginReply();
    this.#lastTurn = this.#lastTurn.then(() =>
      this.#exchange({ conversation_id: this.conversationId, ...request }, message),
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
      if (error.status === 404) this.conversationId = undefined;
      if (error.status === 401) this.emit("unauthorised");
    }
  }

  #retryAfter(error, request) {
    // The same request, id and all, so that a turn that did get through is not done twice.
    if (error.temporary) return () => this.#enqueue(request);
    if (error.status === 404) return () => this.#enqueue({ ...request, conversation_id: null });
    return null;
  }
}
