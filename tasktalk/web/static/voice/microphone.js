import { Emitter } from "../dom.js";
import { t } from "../labels/labels.js";

const MAX_SAMPLE_RATE = 48_000;
const CONSTRAINTS = {
  audio: { channelCount: 1, echoCancellation: true, noiseSuppression: true, autoGainControl: true },
};
const FAILURES = {
  NotAllowedError: t`The microphone is blocked. Allow it in this site’s settings, then try again.`,
  NotFoundError: t`No microphone was found. Connect one, then try again.`,
  NotReadableError: t`The microphone is busy. Close whatever is using it, then try again.`,
};
const NO_AUDIO = t`Audio could not be started.`;
const UNPLUGGED = t`The microphone was disconnected. Connect it, then try again.`;
const QUIETEST_DB = -55;
const LOUDEST_DB = -15;

export function explainFailure(error) {
  return t`${FAILURES[error.name] ?? NO_AUDIO} You can still type.`;
}

/** Emits `audio` (mono 16-bit PCM at `sampleRate`), its `level`, and `failed` with a sentence. */
export class Microphone extends Emitter {
  #context;
  #stride;
  #stream;
  #source;
  #closed = false;
  #muted = false;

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
    this.#stream.getAudioTracks()[0].onended = () => this.emit("failed", UNPLUGGED);
    await this.#context.audioWorklet.addModule(new URL("capture-worklet.js", import.meta.url));
    if (this.#closed) return;
    const capture = new AudioWorkletNode(this.#context, "capture", {
      channelCount: 1,
      channelCountMode: "explicit",
      processorOptions: { stride: this.#stride },
    });
    capture.port.onmessage = ({ data }) => {
      const pcm = this.#muted ? new ArrayBuffer(data.byteLength) : data;
      this.emit("level", levelOf(pcm));
      this.emit("audio", pcm);
    };
    this.#source = this.#context.createMediaStreamSource(this.#stream);
    // The worklet's output is silence, but only a node that leads somewhere is sure to be run.
    this.#source.connect(capture).connect(this.#context.destination);
  }

  /** It then gives silence, which lets the server end the turn. */
  setMuted(muted) {
    this.#muted = muted;
  }

  close() {
    this.#closed = true;
    this.#source?.disconnect();
    for (const track of this.#stream?.getTracks() ?? []) track.stop();
  }
}

/** From 0 to 1, as the ear hears it. */
function levelOf(pcm) {
  const samples = new Int16Array(pcm);
  const power = samples.reduce((sum, sample) => sum + (sample / 0x8000) ** 2, 0) / samples.length;
  const share = (10 * Math.log10(power) - QUIETEST_DB) / (LOUDEST_DB - QUIETEST_DB);
  return Math.max(0, Math.min(1, share));
}
