// The running emulator: its loop, and the change from the small module to the large one.

import { loadTools } from './modules.js';
import { describe, tell } from './notices.js';
import { Page } from './page.js';

/**
 * @typedef {typeof import('../wasm/player.js')} Module
 * @typedef {import('../wasm/tools.js').Emulator} Tools
 *
 * @typedef {object} Status
 * @property {string} title
 * @property {string | null} message the answer to what was just done, or the trainer's advice
 * @property {boolean} isTraining
 * @property {boolean} isInMenu
 * @property {boolean} hasGameToLose
 * @property {boolean} hasFiles the user's own game came from their files
 * @property {[string, string | null][]} keys some actions, each with its first key
 * @property {boolean} isPaused
 * @property {boolean} isDebugging
 * @property {boolean} isReplaying
 * @property {boolean} isBuiltIn
 * @property {boolean} isVisiting the user's own game waits for a lesson, a replay or the trainer
 * @property {string | null} stoppedAt
 * @property {string[]} overlays
 * @property {{ name: string, values: string[], value: string }[]} switches
 * @property {string[]} practice
 * @property {boolean} areInForce the game has those switches and practice options, and not a state's
 * @property {string[]} buttons those that Pac-Man's cabinet lacks
 * @property {number} slot
 * @property {number} speed
 * @property {boolean} mute
 * @property {number} volume
 * @property {boolean} scanLines
 */

export class Game {
  page = new Page();
  /** Each is called before every tick. @type {Set<(now: number) => void>} */
  onTick = new Set();
  /** @type {((status: Status) => void)[]} */
  #watchers = [];
  #statusText = '';
  /** @type {Tools | undefined} */
  #tools;

  /** @param {Module} module */
  constructor(module) {
    this.emulator = new module.Emulator(this.page, this.page.sound.rate);
  }

  /** @returns {Status} */
  get status() {
    return JSON.parse(this.emulator.status());
  }

  /**
   * Calls `show` with a part of the status, at once and then whenever that part has changed.
   * @template T
   * @param {(status: Status) => T} pick
   * @param {(part: T) => void} show
   */
  watch(pick, show) {
    let shown = '';
    /** @param {Status} status */
    const watcher = (status) => {
      const text = JSON.stringify(pick(status));
      if (text !== shown) show(pick(status));
      shown = text;
    };
    this.#watchers.push(watcher);
    watcher(this.status);
  }

  /** @param {string} action */
  tap(action) {
    this.emulator.act(action, true);
    this.emulator.act(action, false);
  }

  run() {
    /** @param {number} now */
    const tick = (now) => {
      try {
        this.#tick(now);
      } catch (error) {
        tell(`pacboard has stopped: ${describe(error)}. Reload the page.`, { stays: true });
        throw error;
      }
      requestAnimationFrame(tick);
    };
    requestAnimationFrame(tick);
  }

  /** @param {number} now */
  #tick(now) {
    for (const listener of this.onTick) listener(now);
    this.emulator.tick(now, this.page.sound.rate);
    const text = this.emulator.status();
    if (text !== this.#statusText) {
      const status = JSON.parse(text);
      for (const watcher of this.#watchers) watcher(status);
    }
    this.#statusText = text;
  }

  /** The emulator, once the large module has taken over. */
  async tools() {
    const module = await loadTools();
    this.#tools ??= this.#changeTo(module);
    return this.#tools;
  }

  /** @param {typeof import('../wasm/tools.js')} module */
  #changeTo(module) {
    const handover = this.emulator.handOver();
    const tools = new module.Emulator(this.page, this.page.sound.rate);
    tools.takeOver(handover);
    this.emulator.free();
    this.emulator = tools;
    return tools;
  }
}
