// One voice call: carries what is said to the server, and its replies to the loudspeaker.

import { Emitter, on } from "../dom.js";
import { t } from "../labels/labels.js";
import { BrowserVoice } from "./browser-voice.js";
import { Dictation, Recognition } from "./dictation.js";
import { Line } from "./line.js";
import { Microphone, explainFailure } from "./microphone.js";
import { Player } from "./player.js";

/** The server wants a rate even from a call that sends it only words. */
const UNUSED_SAMPLE_RATE = 16_000;
/** How the server ends a complaint that it has no speech models. */
const ONLY_TYPING = "You can still type.";
const NO_VOICE = t`Neither TaskTalk nor this browser has a voice for this, so it is only shown.`;

/**
 * Emits `state` when that may have changed; `level` and `hearing`; `problem` and, last, `failed`,
 * with a sentence; `reply`; and the server's `ready`, `partial`, `caption`, `transcript` and
 * `interrupted`.
 */
export class Call extends Emitter {
  #ear;
  #line;
  #player;
  #voice;
  #isDictated;
  #serverState = "connecting";
  #mode = "open";
  #serverLanguages = new Set();
  #ended = false;

  /** Given a locale such as `ur-PK`, the browser recognises the speech, if it can. */
  constructor(chat, context, language) {
    super();
    this.#isDictated = Boolean(language?.includes("-") && Recognition);
    this.#ear = this.#isDictated ? new Dictation(language) : new Microphone(context);
    this.#line = new Line(chat, this.#ear.sampleRate ?? UNUSED_SAMPLE_RATE, language);
    this.#player = new Player(context);
    this.#voice = new BrowserVoice(this.#isDictated);
    this.#wire();
  }

  get connected() {
    return this.#line.connected;
  }

  /** One of the states that `Status` shows. */
  get state() {
    if (!this.connected) return this.#serverState;
    if (this.#mode === "held") return "held";
    if (this.#voice.speaking) return "reading";
    if (this.#serverState === "speaking") return this.#isMuted ? "reading" : "speaking";
    return this.#serverState === "listening" && this.#isMuted ? "muted" : this.#serverState;
  }

  /** The browser's own speech has no echo cancellation: the call would answer itself. */
  get #isMuted() {
    if (this.#serverState === "reconnecting") return true;
    if (this.#mode !== "open") return this.#mode === "muted";
    return this.#voice.speaking || (this.#isDictated && this.#serverState === "speaking");
  }

  async start() {
    try {
      await Promise.all([this.#ear.open(), this.#player.open()]);
    } catch (error) {
      return this.emit("failed", explainFailure(error));
    }
    await this.#line.dial();
  }

  /** `open` (hands-free), `held` or `muted`. */
  setMode(mode) {
    this.#mode = mode;
    if (mode === "held") this.#voice.hush();
    if (this.#isDictated && this.#serverState === "speaking") {
      if (mode === "held") this.#player.pause();
      else this.#player.resume();
    }
    this.#changed();
  }

  say(turn) {
    this.#voice.hush();
    this.#line.tell("text", turn);
  }

  end() {
    this.emit("ended");
    this.#ended = true;
    this.#line.close();
    this.#ear.close();
    this.#voice.hush();
  }

  emit(type, detail) {
    if (!this.#ended) super.emit(type, detail);
  }

  #wire() {
    for (const type of ["level", "hearing", "failed"]) {
      on(this.#ear, type, (detail) => this.emit(type, detail));
    }
    on(this.#ear, "audio", (pcm) => this.#line.send(pcm));
    on(this.#ear, "words", (text) => {
      this.emit("transcript", { text });
      this.say({ message: text });
    });
    on(this.#player, "played", (ms) => this.#line.tell("played", { ms }));
    on(this.#voice, "change", () => this.#changed());
    on(this.#line, "audio", (pcm) => this.#player.add(pcm));
    on(this.#line, "event", (event) => this.#obey(event));
    on(this.#line, "failed", (message) => this.emit("failed", message));
    on(this.#line, "dropped", (message) => {
      this.#player.drop();
      this.#enter("reconnecting");
      this.emit("problem", message);
    });
  }

  #obey(event) {
    switch (event.type) {
      case "ready":
        this.#player.sampleRate = event.sample_rate;
        return this.emit("ready", event);
      case "reply":
        return this.emit("reply", { reply: event, isHeard: this.#speak(event) });
      case "partial":
      case "caption":
      case "transcript":
        return this.emit(event.type, event);
      case "state":
        return this.#enter(event.state);
      case "error":
        if (this.#isDictated && event.message.endsWith(ONLY_TYPING)) return;
        return this.emit("problem", event.message);
      case "pause":
        return this.#player.pause();
      case "resume":
        return this.#player.resume();
      case "interrupted":
        this.#player.drop();
        return this.emit("interrupted");
    }
  }

  /** Returns whether the reply will be heard. */
  #speak(reply) {
    if (reply.spoken !== false) {
      this.#serverLanguages.add(reply.language);
      this.#voice.hush();
      this.#player.drop();
      return true;
    }
    // In a language that the server speaks, it was overtaken by a later turn.
    if (this.#serverLanguages.has(reply.language)) return false;
    const isHeard = this.#voice.speak(reply);
    if (!isHeard) this.emit("problem", NO_VOICE);
    return isHeard;
  }

  #enter(serverState) {
    this.#serverState = serverState;
    this.#changed();
  }

  #changed() {
    this.#ear.setMuted(this.#isMuted);
    this.emit("state");
  }
}
