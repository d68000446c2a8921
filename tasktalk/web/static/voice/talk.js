// The talk button: a tap starts or ends a hands-free call, and a hold listens while it lasts.

import { Memory } from "../memory.js";
import { Emitter, on } from "../dom.js";
import { t } from "../labels/labels.js";
import { Captions } from "./captions.js";
import { Press } from "./press.js";
import { Status } from "./status.js";

/** People let go a little before their last word ends. */
const LINGER_MS = 300;
/** A call that is left muted for this long ends, which frees the microphone. */
const IDLE_MS = 20_000;
const INSECURE = t`The microphone works only over HTTPS or on localhost. You can still type.`;
const NOT_LOADED = t`Talking could not be loaded. Check your connection, then reload the page.`;

/** Emits `reply`. */
export class Talk extends Emitter {
  /** The language in which the browser recognises speech. Unset: the server does. */
  browserSpeech = new Memory("localStorage", "browser-speech");
  #status = new Status();
  button = this.#status.button;
  status = this.#status.root;
  #chat;
  #view;
  #context = null;
  #call = null;
  /** `open` (hands-free), `held` or `muted`. */
  #mode = "open";
  #pressBeganCall = false;
  #lingering;
  #idling;

  constructor() {
    super();
    const press = new Press(this.button);
    on(press, "down", () => this.#pressed());
    on(press, "hold", () => this.#setMode("held"));
    on(press, "up", (wasHeld) => this.#released(wasHeld));
    document.addEventListener("visibilitychange", () => this.#recover());
  }

  /** Calls from now on continue this chat. */
  join(chat, view) {
    this.stop();
    this.#chat = chat;
    this.#view = view;
  }

  stop() {
    if (this.#call?.state === "reconnecting") this.#status.showProblem("");
    this.#call?.end();
    this.#context?.close();
    this.#call = this.#context = null;
    clearTimeout(this.#lingering);
    this.#show();
  }

  /** Has typed words answered aloud. False if no call can carry them. */
  say(turn) {
    this.#status.showProblem("");
    if (!this.#call?.connected) return false;
    this.#view.addPerson(turn.message);
    this.#call.say(turn);
    return true;
  }

  #pressed() {
    clearTimeout(this.#lingering);
    this.#pressBeganCall = !this.#context;
    if (this.#pressBeganCall) this.#start();
    else if (this.#mode === "muted") this.#setMode("held");
  }

  #released(wasHeld) {
    this.#unlock(); // A finger counts as permission only when it lifts.
    if (wasHeld) this.#lingering = setTimeout(() => this.#setMode("muted"), LINGER_MS);
    else if (this.#pressBeganCall) this.#setMode("open");
    else this.stop();
  }

  /** Sound that is not begun inside the tap itself stays silent on iOS. */
  #unlock() {
    if (!this.#context) return;
    this.#context.resume().catch(() => {}); // It fails only when the call has ended.
    if (this.#pressBeganCall) window.speechSynthesis?.speak(new SpeechSynthesisUtterance(""));
  }

  /** iOS interrupts the sound when the page is left or the screen locks, until it is resumed. */
  #recover() {
    if (!document.hidden) this.#context?.resume().catch(() => {});
  }

  async #start() {
    this.#status.showProblem(isSecureContext ? "" : INSECURE);
    if (!isSecureContext) return;
    const context = (this.#context = new AudioContext());
    this.#unlock();
    this.#setMode("open");
    const loaded = await import("./call.js").catch(() => null);
    if (context !== this.#context) return;
    if (!loaded) return this.#fail(NOT_LOADED);
    this.#call = new loaded.Call(this.#chat, context, this.browserSpeech.value);
    this.#follow(this.#call);
    this.#setMode(this.#mode);
    this.#call.start();
  }

  #follow(call) {
    const captions = new Captions(this.#view);
    on(call, "state", () => this.#show());
    on(call, "level", (level) => this.#status.showLevel(level));
    on(call, "problem", (message) => this.#status.showProblem(message));
    on(call, "failed", (message) => this.#fail(message));
    on(call, "ready", () => {
      captions.restart();
      this.#status.showProblem("");
    });
    on(call, "hearing", (text) => this.#status.showWords(text));
    on(call, "partial", (event) => captions.partial(event));
    on(call, "ended", () => captions.dropPartial());
    on(call, "caption", (event) => {
      captions.caption(event);
      this.#status.showProblem("");
    });
    on(call, "transcript", (event) => captions.transcript(event));
    on(call, "interrupted", () => captions.interrupted());
    on(call, "reply", ({ reply, isHeard }) => {
      if (reply.news_id) return; // The feed brings it too, in full.
      captions.reply(reply, isHeard);
      this.emit("reply", reply);
    });
  }

  #fail(message) {
    this.stop();
    this.#status.showProblem(message);
  }

  #setMode(mode) {
    this.#mode = mode;
    this.#call?.setMode(mode);
    this.#show();
  }

  #show() {
    const state = this.#call?.state ?? (this.#context ? "connecting" : "off");
    this.#status.show(state);
    clearTimeout(this.#idling);
    if (state === "muted") this.#idling = setTimeout(() => this.stop(), IDLE_MS);
  }
}
