// Sound, as short buffers laid end to end. An AudioWorklet would need HTTPS, which a classroom's
// own server seldom has.

const SAMPLE_RATE = 48_000;
/** How many seconds of sound are kept ready: at first, and after many gaps. */
const SHORTEST_LEAD = 0.05;
const LONGEST_LEAD = 0.15;
/** The sound's clock and the monitor's differ a little. A change of pitch this small is not heard. */
const GREATEST_TRIM = 0.005;

export class Sound {
  /** @type {AudioContext | undefined} */
  #context;
  #lead = SHORTEST_LEAD;
  /** The sample at which what is queued ends. */
  #end = 0;

  /** A browser allows sound only after a gesture. */
  wake() {
    // Otherwise an iPhone's silent switch mutes the game.
    if ('audioSession' in navigator) Object.assign(Object(navigator.audioSession), { type: 'playback' });
    this.#context ??= new AudioContext({ sampleRate: SAMPLE_RATE, latencyHint: 'interactive' });
    if (this.#context.state !== 'running') void this.#context.resume();
  }

  get #queued() {
    return this.#end / SAMPLE_RATE - (this.#context?.currentTime ?? 0);
  }

  /** The rate at which to make samples, so that the queue keeps its length. */
  get rate() {
    const shortage = this.#queued > 0 ? 1 - this.#queued / this.#lead : 0;
    return SAMPLE_RATE * (1 + GREATEST_TRIM * Math.max(shortage, -1));
  }

  /** @param {Int16Array} samples */
  play(samples) {
    const context = this.#context;
    if (context?.state !== 'running' || this.#queued > 2 * LONGEST_LEAD) return;
    if (this.#queued <= 0) {
      // A short gap means that we were late. A long one was a pause.
      const wasLate = this.#end > 0 && this.#queued > -SHORTEST_LEAD;
      if (wasLate) this.#lead = Math.min(this.#lead * 1.25, LONGEST_LEAD);
      this.#end = Math.ceil((context.currentTime + this.#lead) * SAMPLE_RATE);
    }
    const buffer = context.createBuffer(1, samples.length, SAMPLE_RATE);
    buffer.copyToChannel(Float32Array.from(samples, (sample) => sample / 0x8000), 0);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(this.#end / SAMPLE_RATE);
    this.#end += samples.length;
  }
}
