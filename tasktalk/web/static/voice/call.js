// One voice call: carries the microphone to the server's socket, and its audio to the player.

import { localTimezone, userPath } from "../api.js";
import { Emitter, on } from "../dom.js";
import { Microphone, explainFailure } from "./microphone.js";
import { Player } from "./player.js";

const REFUSED = 1008;
const REDIAL_DELAYS_MS = [500, 1000, 2000, 4000, 8000];
const READY_TIMEOUT_MS = 15_000;
/** About ten seconds of audio. A link that is this far behind is as good as lost. */
const MAX_UNSENT_BYTES = 1_000_000;

const INSECURE = "Browsers allow the microphone only over HTTPS or on localhost. You can still type.";
const UNPLUGGED = "The microphone was disconnected. Press Talk to start again.";
const DROPPED = "The connection was lost. Reconnecting…";
const LOST = "The call could not connect. Check that TaskTalk is running, then press Talk.";

/**
 * Emits `state` (the server's, or `connecting`, `reconnecting` and, last, `off`), `problem`
 * (a sentence), and the server's `ready`, `caption`, `transcript` and `reply`.
 */
export class Call extends Emitter {
  connected = false;
  #chat;
  #context;
  #microphone;
  #player;
  #socket;
  #timer;
  #redials = 0;
  #ended = false;

  /** The call continues the chat's conversation. */
  constructor(chat) {
    super();
    this.#chat = chat;
  }

  async start() {
    if (!isSecureContext) return this.end(INSECURE);
    this.emit("state", "connecting");
    try {
      await this.#openAudio();
    } catch (error) {
      return this.end(explainFailure(error));
    }
    await this.#dial();
  }

  say(message) {
    this.#tell("text", { message });
  }

  end(problem) {
    if (this.#ended) return;
    this.#ended = true;
    this.#disconnect();
    this.#microphone?.close();
    this.#context?.close();
    if (problem) this.emit("problem", problem);
    this.emit("state", "off");
  }

  async #openAudio() {
    // Made and resumed before anything is awaited, while the tap still counts as permission.
    this.#context = new AudioContext();
    const unlocked = this.#context.resume();
    this.#microphone = new Microphone(this.#context);
    this.#player = new Player(this.#context);
    on(this.#microphone, "audio", (pcm) => this.#sendAudio(pcm));
    on(this.#microphone, "lost", () => this.end(UNPLUGGED));
    on(this.#player, "played", (ms) => this.connected && this.#tell("played", { ms }));
    await Promise.all([unlocked, this.#microphone.open(), this.#player.open()]);
  }

  async #dial() {
    await this.#chat.settled();
    if (this.#ended) return;
    const { session, conversationId } = this.#chat;
    const origin = location.origin.replace(/^http/, "ws");
    const socket = (this.#socket = new WebSocket(origin + userPath(session, "voice")));
    socket.binaryType = "arraybuffer";
    socket.onopen = () =>
      this.#tell("start", {
        token: session.token,
        sample_rate: this.#microphone.sampleRate,
        timezone: localTimezone(),
        conversation_id: conversationId,
      });
    socket.onmessage = ({ data }) => {
      if (typeof data === "string") this.#obey(JSON.parse(data));
      else this.#player.add(data);
    };
    socket.onclose = ({ code, reason }) => {
      if (code === REFUSED) this.end(reason || LOST);
      else this.#redial(reason);
    };
    this.#timer = setTimeout(() => this.#redial(), READY_TIMEOUT_MS);
  }

  #redial(reason) {
    this.#disconnect();
    this.#player.drop();
    const delay = REDIAL_DELAYS_MS[this.#redials++];
    if (delay === undefined) return this.end(reason || LOST);
    this.emit("problem", reason || DROPPED);
    this.emit("state", "reconnecting");
    this.#timer = setTimeout(() => this.#dial(), delay);
  }

  #disconnect() {
    this.connected = false;
    clearTimeout(this.#timer);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  #obey(event) {
    switch (event.type) {
      case "ready":
        clearTimeout(this.#timer);
        this.connected = true;
        this.#redials = 0;
        this.#chat.conversationId = event.conversation_id;
        this.#player.sampleRate = event.sample_rate;
        return this.emit("ready", event);
      case "reply":
        // One that will not be spoken may arrive while another is playing.
        if (event.spoken !== false) this.#player.drop();
        return this.emit("reply", event);
      case "caption":
      case "transcript":
        return this.emit(event.type, event);
      case "state":
        return this.emit("state", event.state);
      case "error":
        return this.emit("problem", event.message);
      case "pause":
        return this.#player.pause();
      case "resume":
        return this.#player.resume();
      case "interrupted":
        return this.#player.drop();
    }
  }

  #sendAudio(pcm) {
    if (!this.connected) return;
    if (this.#socket.bufferedAmount > MAX_UNSENT_BYTES) this.#redial();
    else this.#send(pcm);
  }

  #tell(type, fields) {
    this.#send(JSON.stringify({ type, ...fields }));
  }

  #send(frame) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(frame);
  }
}
