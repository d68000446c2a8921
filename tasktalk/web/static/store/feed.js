// Follows the user's feed for as long as the page is open.

import { headersOf, send, traffic, userPath } from "../api.js";
import { Emitter } from "../dom.js";
import { readEvents } from "../sse.js";

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 15_000;
const CONNECT_MS = 10_000;
const SILENCE_MS = 40_000; // the server pings every 15 s

/** Emits `status` and `unauthorised`. An event counts as read once `handle` has resolved. */
export class Feed extends Emitter {
  status = "connecting";
  #session;
  #cursor;
  #handle;
  #attempt = new AbortController();
  #closed = new AbortController();
  #failures = 0;
  #watchdog;
  #wake = () => {};

  constructor(session, handle) {
    super();
    this.#session = session;
    this.#handle = handle;
  }

  async follow(cursor) {
    const { signal } = this.#closed;
    this.#cursor = cursor;
    addEventListener("online", () => this.#wake(), { signal });
    addEventListener("offline", () => this.reconnect(), { signal });
    document.addEventListener("visibilitychange", () => this.#wake(), { signal });
    while (!signal.aborted) {
      const failure = await this.#read().catch((error) => error);
      clearTimeout(this.#watchdog);
      this.#attempt.abort();
      if (signal.aborted) return;
      if (failure?.status === 401) return this.emit("unauthorised");
      const isBlip = this.status === "live" && this.#failures === 0 && navigator.onLine;
      this.#become(isBlip ? "connecting" : "offline");
      await this.#pause();
    }
  }

  /** For when there is reason to doubt the connection. */
  reconnect() {
    this.#attempt.abort();
  }

  close() {
    this.#closed.abort();
    this.#attempt.abort();
    this.#wake();
  }

  async #read() {
    this.#attempt = new AbortController();
    this.#expectWithin(CONNECT_MS);
    const route = this.#cursor === null ? "events" : `events?cursor=${this.#cursor}`;
    const response = await send(userPath(this.#session, route), {
      headers: headersOf(this.#session),
      signal: this.#attempt.signal,
    });
    this.#expectWithin(SILENCE_MS);
    this.#become("live");
    const watched = new TransformStream({
      transform: (chunk, stream) => {
        this.#expectWithin(SILENCE_MS);
        traffic.emit("reached");
        if (this.#cursor !== null) this.#failures = 0;
        stream.enqueue(chunk);
      },
    });
    for await (const { name, data } of readEvents(response.body.pipeThrough(watched))) {
      await this.#handle(name, data);
      this.#cursor = data.cursor;
      this.#failures = 0;
    }
  }

  #expectWithin(limitMs) {
    clearTimeout(this.#watchdog);
    this.#watchdog = setTimeout(() => this.reconnect(), limitMs);
  }

  /** Uneven, so that a restarted server is not met by every page at once. */
  #pause() {
    const longest = Math.min(FIRST_PAUSE_MS * 2 ** this.#failures++, LONGEST_PAUSE_MS);
    return new Promise((resolve) => {
      this.#wake = resolve;
      setTimeout(resolve, (longest * (1 + Math.random())) / 2);
    });
  }

  #become(status) {
    if (status === this.status) return;
    this.status = status;
    this.emit("status", status);
  }
}
