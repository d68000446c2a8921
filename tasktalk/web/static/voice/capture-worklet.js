// On the audio thread: packs the microphone into frames of 16-bit little-endian PCM.

const FRAME_SECS = 0.02;

class Capture extends AudioWorkletProcessor {
  #stride;
  #frame;
  #filledBytes = 0;
  #sum = 0;
  #summed = 0;

  /** Each `stride` samples are averaged into one, for devices faster than the server takes. */
  constructor({ processorOptions: { stride } }) {
    super();
    this.#stride = stride;
    this.#frame = new DataView(new ArrayBuffer(2 * Math.round((sampleRate / stride) * FRAME_SECS)));
  }

  process([[samples = []]]) {
    for (const sample of samples) {
      this.#sum += sample;
      if (++this.#summed < this.#stride) continue;
      this.#write(this.#sum / this.#stride);
      this.#sum = this.#summed = 0;
    }
    return true;
  }

  #write(sample) {
    const level = Math.round(Math.max(-1, Math.min(1, sample)) * 0x7fff);
    this.#frame.setInt16(this.#filledBytes, level, true);
    this.#filledBytes += 2;
    if (this.#filledBytes < this.#frame.byteLength) return;
    this.port.postMessage(this.#frame.buffer);
    this.#filledBytes = 0;
  }
}

registerProcessor("capture", Capture);
