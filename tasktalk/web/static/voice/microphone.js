import { Emitter } from "../dom.js";

const MAX_SAMPLE_RATE = 48_000;
const CONSTRAINTS = {
  audio: { channelCount: 1, echoCancellation: true, noiseSuppression: true, autoGainControl: true },
};
const FAILURES = {
  NotAllowedError:
    "The microphone is blocked. Allow it in this site’s settings, then press Talk again.",
  NotFoundError: "No microphone was found. Connect one, then press Talk again.",
  NotReadableError: "The microphone is busy. Close whatever is using it, then press Talk again.",
};

export function explainFailure(error) {
  return `${FAILURES[error.name] ?? "Audio could not be started."} You can still type.`;
}

/** Emits `audio` (mono 16-bit PCM at `sampleRate`), and `lost` if the device goes away. */
export class Microphone extends Emitter {
  #context;
  #stride;
  #stream;
  #source;
  #closed = false;

  constructor(context) {
    super();
    this.#context = context;
    // Firefox cannot feed a microphone to a context at any rate but the device's own.
    this.#stride = Math.ceil(context.sampleRate / MAX_SAMPLE_RATE);
    this.sampleRate = Math.round(context.sampleRate / this.#stride);
  }

  async open() {
    this.#stream = await navigator.mediaDevices.getUserMedia(CONSTRAINTS);
    if (this.#closed) return this.close(); // The call ended while the browser was asking.
    this.#stream.getAudioTracks()[0].onended = () => this.emit("lost");
    await this.#context.audioWorklet.addModule(new URL("capture-worklet.js", import.meta.url));
    if (this.#closed) return;
    const capture = new AudioWorkletNode(this.#context, "capture", {
      channelCount: 1,
      channelCountMode: "explicit",
      processorOptions: { stride: this.#stride },
    });
    capture.port.onmessage = ({ data }) => this.emit("audio", data);
    this.#source = this.#context.createMediaStreamSource(this.#stream);
    // The worklet's output is silence, but only a node that leads somewhere is sure to be run.
    this.#source.connect(capture).connect(this.#context.destination);
  }

  close() {
    this.#closed = true;
    this.#source?.disconnect();
    for (const track of this.#stream?.getTracks() ?? []) track.stop();
  }
}
