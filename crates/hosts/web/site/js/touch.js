// Fingers and the mouse: swipes, the arrows, and buttons that act for as long as they are held.

import { all, byId } from './dom.js';

/** How far a finger moves, in CSS pixels, before that is a swipe. */
const SWIPE = 14;

/**
 * @param {number} right
 * @param {number} down
 */
function directionOf(right, down) {
  if (Math.abs(right) > Math.abs(down)) return right > 0 ? 'right' : 'left';
  return down > 0 ? 'down' : 'up';
}

/**
 * Follows each press that starts on `element`, wherever it goes.
 * @param {HTMLElement} element
 * @param {{ start: (event: PointerEvent) => void, move?: (event: PointerEvent) => void, end?: () => void }} drag
 */
function follow(element, { start, move, end }) {
  element.addEventListener('pointerdown', (event) => {
    if (event.button !== 0) return;
    element.setPointerCapture(event.pointerId);
    start(event);
  });
  element.addEventListener('pointermove', (event) => {
    if (element.hasPointerCapture(event.pointerId)) move?.(event);
  });
  element.addEventListener('lostpointercapture', () => end?.());
  element.addEventListener('contextmenu', (event) => event.preventDefault());
}

/**
 * Makes a button hold its `action` while it is pressed, by a pointer or by a key.
 * @param {import('./game.js').Game} game
 * @param {HTMLElement} button
 * @param {string} action
 */
export function holdWhilePressed(game, button, action) {
  let isDown = false;
  /** @param {boolean} down */
  const set = (down) => {
    if (down !== isDown) game.emulator.act(action, down);
    isDown = button.classList.toggle('held', down);
  };
  follow(button, { start: () => set(true), end: () => set(false) });
  button.addEventListener('blur', () => set(false));
  for (const type of /** @type {const} */ (['keydown', 'keyup'])) {
    button.addEventListener(type, (event) => {
      if (event.key !== ' ' && event.key !== 'Enter') return;
      event.preventDefault();
      set(type === 'keydown');
    });
  }
  // A screen reader sends a click, and nothing else.
  button.addEventListener('click', (event) => event.detail === 0 && game.tap(action));
}

/** @param {import('./game.js').Game} game */
export function connectStick(game) {
  const arrows = all('[data-direction]', HTMLElement);
  /** @type {string | undefined} */
  let pushed;
  /** @param {string} [direction] */
  const push = (direction) => {
    if (direction === pushed) return;
    if (pushed) game.emulator.act(pushed, false);
    if (direction) game.emulator.act(direction, true);
    pushed = direction;
    for (const arrow of arrows) arrow.classList.toggle('held', arrow.dataset.direction === pushed);
  };

  // A swipe leaves the stick pushed, so that a turn can be asked for early. A tap lets it go.
  let from = { x: 0, y: 0 };
  let hasSwiped = false;
  follow(byId('screen'), {
    start: ({ x, y }) => {
      from = { x, y };
      hasSwiped = false;
    },
    move: ({ x, y }) => {
      if (Math.hypot(x - from.x, y - from.y) < SWIPE) return;
      push(directionOf(x - from.x, y - from.y));
      from = { x, y };
      hasSwiped = true;
    },
    end: () => hasSwiped || push(),
  });
  addEventListener('keydown', () => push(), { capture: true });
  addEventListener('hashchange', () => push());
  game.watch((status) => status.isPaused, () => push());

  // A thumb may roll from one arrow to the next without lifting.
  const dpad = byId('dpad');
  /** @param {PointerEvent} event */
  const aim = ({ x, y }) => {
    const { left, top, width, height } = dpad.getBoundingClientRect();
    push(directionOf(x - left - width / 2, y - top - height / 2));
  };
  follow(dpad, { start: aim, move: aim, end: push });
  for (const arrow of arrows) {
    arrow.addEventListener('click', (event) => event.detail === 0 && push(arrow.dataset.direction));
  }
}
