import { ApiError, call, localTimezone, newRequestId, streamChat } from "../api.js";
import { Emitter } from "../dom.js";
import { t } from "../labels/labels.js";

const NOT_SENT = new ApiError(t`This was not sent.`);
const UNANSWERED = new ApiError(t`No answer came, so this may or may not have been done.`);

/** The ids of the messages that this page is sending, in any conversation. */
const underWay = new Set();

/**
 * One conversation's typed turns, sent in order. Emits `reply`, `identified` when its id
 * changes, `notice`, and `unauthorised` on a 401.
 */
export class Chat extends Emitter {
  #id;
  #view;
  #outbox;
  #lastTurn = Promise.resolve();
  #opening;
  /** The feed's cursor when the stored messages were read. Its news up to there is among them. */
  #readUpTo = 0;
  #loading = false;
  #closed = false;

  /** With an id, it shows what was said before. `outbox` keeps each message until its reply. */
  constructor(session, view, id, outbox) {
    super();
    this.session = session;
    this.#view = view;
    this.#id = id;
    this.#outbox = outbox;
    const unsent = outbox.writes.filter((one) => !underWay.has(one.id));
    const opening = id ? this.#reopen() : Promise.resolve();
    this.#lastTurn = this.#opening = opening.then((page) => this.#showUnsent(unsent, page));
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
    const id = newRequestId();
    this.#outbox.push({ id, request: { ...turn, timezone: localTimezone(), request_id: id } });
    this.#enqueue(this.#outbox.get(id), this.#view.addPerson(turn.message));
  }

  /** Shows a reply that came unasked. */
  async announce(reply) {
    await this.#opening;
    const isStored = reply.conversation_id === this.#id && reply.news_id <= this.#readUpTo;
    if (!isStored) this.#view.addUnasked(reply);
  }

  /** Resolves once every turn sent so far has ended. */
  settled() {
    return this.#lastTurn;
  }

  close() {
    this.#closed = true;
  }

  async #reopen() {
    const waiting = this.#view.beginReply();
    try {
      const page = await this.#read("");
      waiting.remove();
      this.#readUpTo = page.cursor;
      this.#show(page);
      return page;
    } catch (error) {
      const retry = { retry: () => this.#reopen() };
      if (error.temporary) this.#view.failReply(waiting, error, retry);
      else waiting.remove();
      this.#heed(error);
    }
  }

  async #loadEarlier(cursor) {
    if (this.#loading) return;
    this.#loading = true;
    try {
      this.#show(await this.#read(cursor), { isOlder: true });
    } catch (error) {
      this.emit("notice", error);
      this.#heed(error);
    }
    this.#loading = false;
  }

  #read(cursor) {
    const route = `conversations/${encodeURIComponent(this.#id)}?cursor=${cursor}`;
    return call(this.session, "GET", route);
  }

  #show(page, { isOlder } = {}) {
    const loadEarlier = page.next && (() => this.#loadEarlier(page.next));
    this.#view.addEarlier(isOlder ? { ...page, awaiting: null } : page, loadEarlier);
  }

  /** Those that an earlier page left, unless the last stored exchange shows that one arrived. */
  #showUnsent(unsent, page) {
    for (const item of unsent) {
      const { message, conversation_id: sentTo } = item.request;
      const last = sentTo === this.#id && page?.exchanges.at(-1);
      if (last?.message === message && Date.parse(last.created_at) >= item.order) {
        this.#outbox.drop(item.id);
        continue;
      }
      const said = this.#view.addPerson(message, { isLeftOver: true });
      const problem = sentTo === undefined ? NOT_SENT : UNANSWERED;
      this.#view.failReply(this.#view.beginReply(), problem, this.#waysOn(item, said));
    }
  }

  #enqueue(item, said) {
    const message = this.#view.beginReply();
    underWay.add(item.id);
    this.#lastTurn = this.#lastTurn.then(async () => {
      if (!this.#closed) await this.#exchange(item, said, message);
      underWay.delete(item.id);
    });
  }

  /** Every try is the same request, id and all, so that a turn that got through is not done twice. */
  async #exchange(earlier, said, message) {
    const request = { conversation_id: this.#id ?? null, ...earlier.request };
    const item = this.#outbox.put({ ...earlier, request });
    try {
      const grow = (text) => this.#view.growReply(message, text);
      const reply = await this.#stream(request, grow);
      this.#outbox.drop(item.id);
      if (reply.conversation_id !== this.#id) this.conversationId = reply.conversation_id;
      this.#view.finishReply(message, reply);
      this.emit("reply", reply);
    } catch (error) {
      const afresh = { ...item, request: { ...request, conversation_id: null } };
      const mayRetry = error.temporary || [401, 404].includes(error.status);
      if (!mayRetry) this.#outbox.drop(item.id);
      const ways = mayRetry ? this.#waysOn(error.status === 404 ? afresh : item, said) : {};
      this.#view.failReply(message, error, ways);
      this.#heed(error);
    }
  }

  /** A first message joins the conversation that has begun since, unless it got through before. */
  async #stream(request, grow) {
    const first = { ...request, conversation_id: request.conversation_id ?? this.#id ?? null };
    return streamChat(this.session, first, grow).catch((error) => {
      if (error.status !== 409 || first.conversation_id === request.conversation_id) throw error;
      return streamChat(this.session, request, grow);
    });
  }

  #waysOn(item, said) {
    return {
      retry: () => this.#enqueue(item, this.#view.moveToEnd(said)),
      discard: () => {
        this.#outbox.drop(item.id);
        said.remove();
      },
    };
  }

  #heed(error) {
    if (error.status === 404) this.conversationId = undefined;
    if (error.status === 401) this.emit("unauthorised");
  }
}
