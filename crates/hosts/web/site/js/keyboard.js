// Keys, by their place on the keyboard and not by what is printed on them.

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
  if (!(target instanceof HTMLElement) || target.matches('body, #screen')) return false;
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
}
