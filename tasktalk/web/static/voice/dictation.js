// The browser's own speech recognition, in place of the microphone's audio.

import { Emitter } from "../dom.js";
import { t } from "../labels/labels.js";
import { explainFailure } from "./microphone.js";

export const Recognition = window.SpeechRecognition ?? window.webkitSpeechRecognition;

const HARMLESS = ["no-speech", "aborted"];
const MICROPHONE_FAILURES = { "not-allowed": "NotAllowedError", "audio-capture": "NotFoundError" };
const UNAVAILABLE =
  t`This browser’s speech recognition is not available. Choose TaskTalk’s under Voice options.`;
/** The browser tells only whether there is speech, and not how loud. */
const SPEECH_LEVEL = 0.7;
const RESTART_MS = 100;

/** Emits `hearing` (words so far), `words` (a whole turn), `level`, and `failed`. */
export class Dictation extends Emitter {
  #recognition = new Recognition();
  #opened = false;
  #muted = false;
  #running = false;

  constructor(lang) {
    super();
    Object.assign(this.#recognition, {
      lang,
      interimResults: true,
      onresult: ({ results }) => this.#hear(results[results.length - 1]),
      onspeechstart: () => this.emit("level", SPEECH_LEVEL),
      onerror: ({ error }) => this.#fail(error),
      onend: () => {
        this.#running = false;
        this.emit("level", 0);
        setTimeout(() => this.#listen(), RESTART_MS); // It ends after each turn or silence.
      },
    });
  }

  open() {
    this.#opened = true;
    this.#listen();
  }

  /** Words that were said before it was muted still arrive. */
  setMuted(muted) {
    this.#muted = muted;
    if (muted) this.#recognition.stop();
    else this.#listen();
  }

  close() {
    this.#opened = false;
    this.#recognition.onresult = this.#recognition.onerror = null;
    this.#recognition.abort();
  }

  #listen() {
    if (!this.#opened || this.#muted || this.#running) return;
    this.#running = true;
    this.#recognition.start();
  }

  #hear({ 0: { transcript }, isFinal }) {
    this.emit("hearing", isFinal ? "" : transcript);
    if (isFinal && transcript.trim()) this.emit("words", transcript.trim());
  }

  #fail(error) {
    if (HARMLESS.includes(error)) return;
    const name = MICROPHONE_FAILURES[error];
    this.emit("failed", name ? explainFailure({ name }) : UNAVAILABLE);
  }
}
