const MOST_LINES = 1000;
const MOST_BYTES = 256 * 1024;

/** The lines of one attempt that Sluice has not confirmed, as far as it would keep them. */
export class JobLog {
  /** @type {{ number: number, at: number, text: string, bytes: number }[]} */
  #lines = [];
  #bytes = 0;
  /** The number of the latest line. */
  last = 0;

  get isEmpty() {
    return this.#lines.length === 0;
  }

  /**
   * @param {number} at
   * @param {string} text
   */
  add(at, text) {
    const bytes = Buffer.byteLength(text);
    this.#lines.push({ number: ++this.last, at, text, bytes });
    this.#bytes += bytes;
    while (this.#lines.length > MOST_LINES || this.#bytes > MOST_BYTES) this.#dropOldest();
  }

  /** @param {number} number */
  confirm(number) {
    while (this.#lines[0]?.number <= number) this.#dropOldest();
  }

  /**
   * Gives an item of a heartbeat or a settle, with the lines.
   *
   * @param {string} item
   */
  addTo(item) {
    const log = this.#lines.map(({ number, at, text }) => ({ number, at: new Date(at).toISOString(), text }));
    return `${item.slice(0, -1)},"log":${JSON.stringify(log)}}`;
  }

  #dropOldest() {
    this.#bytes -= this.#lines.shift()?.bytes ?? 0;
  }
}
