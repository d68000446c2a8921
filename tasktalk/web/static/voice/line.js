// The voice socket, which dials again when it is lost.

import { localTimezone, userPath } from "../api.js";
import { Emitter } from "../dom.js";
import { t } from "../labels/labels.js";

const REFUSED = 1008;
const REDIAL_DELAYS_MS = [500, 1000, 2000, 4000, 8000];
const READY_TIMEOUT_MS = 15_000;
/** About twenty seconds of audio. A link that is this far behind is as good as lost. */
const MAX_UNSENT_BYTES = 2_000_000;
/** Ten seconds of audio, kept from before the first `ready` so that no first word is lost. */
const MAX_EARLY_FRAMES = 500;

const DROPPED = t`The connection was lost. Reconnecting…`;
const LOST = t`The call could not connect. Tap the microphone to try again.`;

/** Emits the server's `event` and `audio`; and `dropped` or, last, `failed`, with a sentence. */
export class Line extends Emitter {
  connected = false;
  #chat;
  #sampleRate;
  #language;
  #socket;
  #timer;
  #early = [];
  #redials = 0;
  #closed = false;

  /** It continues the chat's conversation. */
  constructor(chat, sampleRate, language) {
    super();
    this.#chat = chat;
    this.#sampleRate = sampleRate;
    this.#language = language;
  }

  async dial() {
    await this.#chat.settled();
    if (this.#closed) return;
    const { session, conversationId } = this.#chat;
    const origin = location.origin.replace(/^http/, "ws");
    const socket = (this.#socket = new WebSocket(origin + userPath(session, "voice")));
    const start = {
      type: "start",
      token: session.token,
      sample_rate: this.#sampleRate,
      timezone: localTimezone(),
      conversation_id: conversationId,
      language: this.#language,
    };
    socket.binaryType = "arraybuffer";
    socket.onopen = () => socket.send(JSON.stringify(start));
    socket.onmessage = ({ data }) => {
      if (typeof data === "string") this.#receive(JSON.parse(data));
      else this.emit("audio", data);
    };
    socket.onclose = ({ code, reason }) => {
      if (code === REFUSED) this.emit("failed", reason || LOST);
      else this.#redial(reason);
    };
    this.#timer = setTimeout(() => this.#redial(), READY_TIMEOUT_MS);
  }

  tell(type, fields) {
    this.send(JSON.stringify({ type, ...fields }));
  }

  send(frame) {
    if (!this.connected) {
      if (this.#early?.length < MAX_EARLY_FRAMES) this.#early.push(frame);
    } else if (this.#socket.bufferedAmount > MAX_UNSENT_BYTES) {
      this.#redial();
    } else if (this.#socket.readyState === WebSocket.OPEN) {
      this.#socket.send(frame);
    }
  }

  close() {
    this.#closed = true;
    this.#disconnect();
  }

  #receive(event) {
    if (event.type === "ready") {
      clearTimeout(this.#timer);
      this.connected = true;
      this.#redials = 0;
      this.#chat.conversationId = event.conversation_id;
      for (const frame of this.#early ?? []) this.send(frame);
      this.#early = null;
    }
    this.emit("event", event);
  }

  #redial(reason) {
    this.#disconnect();
    const delay = REDIAL_DELAYS_MS[this.#redials++];
    if (delay === undefined) return this.emit("failed", reason || LOST);
    this.#timer = setTimeout(() => this.dial(), delay);
    this.emit("dropped", reason || DROPPED);
  }

  #disconnect() {
    this.connected = false;
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }
}
