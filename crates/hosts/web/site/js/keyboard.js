// Keys, by their place on the keyboard and not by what is printed on them.

import { all, byId } from './dom.js';

const ARROWS = new Map([['Up', '↑'], ['Down', '↓'], ['Left', '←'], ['Right', '→']]);

/** The names in pacboard's settings, where they are not `KeyboardEvent.code` less its prefix. */
const RENAMED = new Map([
  ['Quote', 'Apostrophe'],
  ['BracketLeft', 'LeftBracket'],
  ['BracketRight', 'RightBracket'],
  ['ShiftLeft', 'LeftShift'],
  ['ShiftRight', 'RightShift'],
  ['NumpadDecimal', 'NumPadDot'],
  ['NumpadDivide', 'NumPadSlash'],
  ['NumpadMultiply', 'NumPadAsterisk'],
  ['NumpadSubtract', 'NumPadMinus'],
  ['NumpadAdd', 'NumPadPlus'],
]);

/** @param {string} code */
const nameOf = (code) => RENAMED.get(code) ?? code.replace(/^(Key|Digit|Arrow)/, '');

/**
 * Whether the browser, or whatever has the focus, needs this key more than the game does.
 * @param {KeyboardEvent} event
 */
function isTaken({ target, code, ctrlKey, altKey, metaKey }) {
  if (ctrlKey || altKey || metaKey || code === 'Tab') return true;
  if (!(target instanceof HTMLElement) || target.matches('body, #screen, #panels')) return false;
  return !target.matches('button, a, [type=checkbox]') || /Enter|Space/.test(code);
}

/** @param {import('./game.js').Game} game */
export function connectKeyboard(game) {
  /** @type {Set<string>} */
  const held = new Set();
  /** @param {string} code */
  const release = (code) => held.delete(code) && game.emulator.key(nameOf(code), false);

  addEventListener('keydown', (event) => {
    if (isTaken(event)) return;
    held.add(event.code);
    if (game.emulator.key(nameOf(event.code), true)) event.preventDefault();
  });
  addEventListener('keyup', (event) => release(event.code));
  // A key that is let go in another window would otherwise stay down.
  addEventListener('blur', () => held.forEach(release));

  giveKeysBack();
  game.watch((status) => status.keys, (keys) => nameKeys(new Map(keys)));
}

/** A control that was used by the mouse or a finger does not keep the keys from the game. */
function giveKeysBack() {
  let isByPointer = false;
  addEventListener('pointerdown', () => (isByPointer = true), { capture: true });
  addEventListener('keydown', () => (isByPointer = false), { capture: true });
  const controls = { click: 'a, button, [type=checkbox], [type=radio], [type=range]', change: 'select, [type=range]' };
  for (const [type, selector] of Object.entries(controls)) {
    addEventListener(type, ({ target }) => {
      const control = target instanceof Element ? target.closest(selector) : null;
      if (isByPointer && control && !control.closest('.view[data-view=debugger]')) byId('screen').focus({ preventScroll: true });
    });
  }
}

/**
 * Writes each action's key wherever the page names it.
 * @param {Map<string, string | null>} keys
 */
function nameKeys(keys) {
  const keyFor = (action = '') => keys.get(action) ?? 'no key';
  for (const element of all('[data-key]', HTMLElement)) {
    const key = keyFor(element.dataset.key);
    if (element.matches('kbd')) element.textContent = ARROWS.get(key) ?? key;
    else element.title = `${(element.dataset.title ??= element.title)} (${key})`;
  }
  const stick = ['up', 'down', 'left', 'right'].map((way) => keyFor(way)).join(', ');
  byId('screen').ariaLabel = `The game. Press ${keyFor('coin1')} for a coin and ${keyFor('start1')} to start, then steer with ${stick}.`;
}
