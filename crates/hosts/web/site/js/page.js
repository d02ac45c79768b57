// What the emulator asks of the page. `src/page.rs` is the other side.

import { make, one } from './dom.js';
import { tell } from './notices.js';
import { Sound } from './sound.js';

const PREFIX = 'pacboard/';

export class Page {
  sound = new Sound();
  /** How many times a state slot has been written. */
  slotWrites = 0;
  /** What the browser would not keep. @type {Map<string, Uint8Array>} */
  #unkept = new Map();

  /**
   * @param {string} id
   * @param {Uint8ClampedArray<ArrayBuffer>} rgba
   * @param {number} width
   */
  paint(id, rgba, width) {
    const canvas = one(`#${id}`, HTMLCanvasElement);
    const image = new ImageData(rgba, width);
    if (canvas.width !== image.width) canvas.width = image.width;
    if (canvas.height !== image.height) canvas.height = image.height;
    canvas.getContext('2d', { alpha: false })?.putImageData(image, 0, 0);
  }

  /** @param {Int16Array} samples */
  playSound(samples) {
    this.sound.play(samples);
  }

  /**
   * @param {string} name
   * @param {BlobPart} bytes
   */
  download(name, bytes) {
    const href = URL.createObjectURL(new Blob([bytes], { type: 'application/octet-stream' }));
    make('a', { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  }

  /**
   * @param {Uint8Array} rgb
   * @param {number} width
   */
  downloadPicture(rgb, width) {
    const image = new ImageData(width, rgb.length / 3 / width);
    image.data.fill(0xff);
    rgb.forEach((level, index) => (image.data[index + Math.floor(index / 3)] = level));
    const canvas = make('canvas', { width, height: image.height });
    canvas.getContext('2d')?.putImageData(image, 0, 0);
    canvas.toBlob((png) => png && this.download('pacboard.png', png));
  }

  /** @param {string} text */
  tell(text) {
    tell(text);
  }

  /**
   * An item is stored as a string with one character for each byte.
   * @param {string} name
   */
  readItem(name) {
    if (this.#unkept.has(name)) return this.#unkept.get(name);
    const text = storage()?.getItem(PREFIX + name);
    return typeof text === 'string' ? Uint8Array.from(text, (it) => it.charCodeAt(0)) : undefined;
  }

  /**
   * Returns why the browser will not keep it, if it will not.
   * @param {string} name
   * @param {Uint8Array} bytes
   */
  writeItem(name, bytes) {
    if (name.startsWith('states/')) this.slotWrites++;
    try {
      localStorage.setItem(PREFIX + name, Array.from(bytes, (byte) => String.fromCharCode(byte)).join(''));
      this.#unkept.delete(name);
      return undefined;
    } catch {
      this.#unkept.set(name, bytes.slice());
      return (
        `this browser's storage is ${storage() ? 'full' : 'switched off'}, so new scores, settings and ` +
        'states last only until the page is closed. To keep a state, download it'
      );
    }
  }

  /** @param {string} name */
  removeItem(name) {
    this.#unkept.delete(name);
    storage()?.removeItem(PREFIX + name);
  }
}

/** The browser's storage, unless it is switched off. */
function storage() {
  try {
    return localStorage;
  } catch {
    return undefined;
  }
}
