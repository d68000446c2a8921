// The browser's own voices, for replies that the server cannot speak.

import { languageOf } from "../chat/languages.js";
import { Emitter } from "../dom.js";

/** Emits `change` when it starts or stops. */
export class BrowserVoice extends Emitter {
  #mayBeOnline;
  #utterance = null;

  /** An online voice sends the reply to the browser's maker. */
  constructor(mayBeOnline) {
    super();
    this.#mayBeOnline = mayBeOnline;
    window.speechSynthesis?.getVoices(); // Some browsers load them only once asked.
  }

  get speaking() {
    return this.#utterance !== null;
  }

  /** False if it has no voice for the reply's language. */
  speak(reply) {
    const voice = this.#voiceFor(reply);
    if (!voice) return false;
    this.hush();
    const utterance = (this.#utterance = new SpeechSynthesisUtterance(reply.reply));
    const ended = () => utterance === this.#utterance && this.hush();
    Object.assign(utterance, { voice, lang: voice.lang, onend: ended, onerror: ended });
    speechSynthesis.speak(utterance);
    this.emit("change");
    return true;
  }

  hush() {
    if (!this.speaking) return;
    this.#utterance = null;
    speechSynthesis.cancel();
    this.emit("change");
  }

  #voiceFor(reply) {
    const all = window.speechSynthesis?.getVoices() ?? [];
    const allowed = all.filter((voice) => voice.localService || this.#mayBeOnline);
    const speaks = (voice, tag) => `${voice.lang.replace("_", "-")}-`.startsWith(`${tag}-`);
    const { voices: tags } = languageOf(reply);
    const fitting = tags.flatMap((tag) => allowed.filter((voice) => speaks(voice, tag)));
    return fitting.find((voice) => voice.default) ?? fitting[0];
  }
}
