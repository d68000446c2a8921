import { Emitter } from "../dom.js";

/** Plays one reply at a time, as it arrives. Emits `played`: milliseconds of this reply. */
export class Player extends Emitter {
  /** Of the audio given to `add`. */
  sampleRate;
  #context;
  #node;
  #serial = 0;
  #oddByte = new Uint8Array(0);

  constructor(context) {
    super();
    this.#context = context;
  }

  async open() {
    await this.#context.audioWorklet.addModule(new URL("playback-worklet.js", import.meta.url));
    this.#node = new AudioWorkletNode(this.#context, "playback", { numberOfInputs: 0 });
    this.#node.port.onmessage = ({ data: { serial, ms } }) => {
      if (serial === this.#serial) this.emit("played", ms);
    };
    this.#node.connect(this.#context.destination);
  }

  /** Takes mono 16-bit little-endian PCM, which may end in the middle of a sample. */
  add(pcm) {
    const bytes = new Uint8Array(this.#oddByte.length + pcm.byteLength);
    bytes.set(this.#oddByte);
    bytes.set(new Uint8Array(pcm), this.#oddByte.length);
    const view = new DataView(bytes.buffer);
    const samples = new Float32Array(bytes.length >> 1);
    for (let i = 0; i < samples.length; i++) samples[i] = view.getInt16(2 * i, true) / 0x8000;
    this.#oddByte = bytes.slice(2 * samples.length);
    if (samples.length) this.#tell("add", { samples, rate: this.sampleRate });
  }

  pause() {
    this.#tell("pause");
  }

  resume() {
    this.#tell("resume");
  }

  /** Forgets this reply. Whatever is added next is a new one, and plays at once. */
  drop() {
    this.#oddByte = new Uint8Array(0);
    this.#tell("drop", { serial: ++this.#serial });
  }

  #tell(type, fields) {
    this.#node.port.postMessage({ type, ...fields });
  }
}
