// On the audio thread: plays queued audio, resampled as one stream so that its joins do not click.

const REPORT_EVERY_MS = 200;

class Playback extends AudioWorkletProcessor {
  #reply = new Reply(0);

  constructor() {
    super();
    this.port.onmessage = ({ data }) => {
      if (data.type === "add") this.#reply.add(data.samples, data.rate);
      if (data.type === "pause") this.#reply.paused = true;
      if (data.type === "resume") this.#reply.paused = false;
      if (data.type === "drop") this.#reply = new Reply(data.serial);
    };
  }

  process(_, [[output]]) {
    const reply = this.#reply;
    for (let i = 0; i < output.length; i++) output[i] = reply.playing ? reply.next() : 0;
    const ms = reply.playedMs;
    if (ms - reply.reportedMs >= (reply.playing ? REPORT_EVERY_MS : 1)) {
      reply.reportedMs = ms;
      this.port.postMessage({ serial: reply.serial, ms });
    }
    return true;
  }
}

class Reply {
  paused = false;
  reportedMs = 0;
  #rate = sampleRate;
  #chunks = [];
  #offset = 0;
  #taken = 0;
  /** The last four samples taken; the output is `#phase` of the way from the second to the third. */
  #recent = new Float32Array(4);
  #phase = 0;

  constructor(serial) {
    this.serial = serial;
  }

  get playing() {
    return !this.paused && this.#chunks.length > 0;
  }

  get playedMs() {
    return Math.ceil((1000 * this.#taken) / this.#rate);
  }

  add(samples, rate) {
    this.#chunks.push(samples);
    this.#rate = rate;
  }

  next() {
    for (this.#phase += this.#rate / sampleRate; this.#phase >= 1; this.#phase--) {
      if (this.#chunks.length) this.#take();
    }
    return catmullRom(this.#recent, this.#phase);
  }

  #take() {
    this.#recent.copyWithin(0, 1)[3] = this.#chunks[0][this.#offset++];
    this.#taken++;
    if (this.#offset < this.#chunks[0].length) return;
    this.#chunks.shift();
    this.#offset = 0;
  }
}

function catmullRom({ 0: a, 1: b, 2: c, 3: d }, t) {
  return b + (t / 2) * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

registerProcessor("playback", Playback);
