// Fingers and the mouse: swipes, the arrows, and buttons that act for as long as they are held.

import { all, byId, one } from './dom.js';

/** How far a finger moves, in CSS pixels, before that is a swipe. */
const SWIPE = 14;
/** How far a finger or the wheel scrolls the menu for each row. */
const ROW = 24;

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
      if (Math.hypot(x - from.x, y - from.y) < SWIPE || game.status.isInMenu) return;
      push(directionOf(x - from.x, y - from.y));
      from = { x, y };
      hasSwiped = true;
    },
    end: () => hasSwiped || push(),
  });
  addEventListener('keydown', () => push(), { capture: true });
  addEventListener('hashchange', () => push());
  game.watch((status) => [status.isPaused, status.isInMenu, status.isVisiting], () => push());
  // So does going back in time: for a new game, a state, or the trainer's second try.
  let frame = 0;
  game.onTick.add(() => {
    if (game.emulator.frame() < frame) push();
    frame = game.emulator.frame();
  });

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

/**
 * The menu is drawn in the picture, and takes clicks, taps, drags and the wheel there.
 * @param {import('./game.js').Game} game
 */
export function connectMenu(game) {
  const screen = one('#screen', HTMLCanvasElement);
  let isOpen = false;
  game.watch((status) => status.isInMenu, (isInMenu) => (isOpen = isInMenu));
  /** @param {MouseEvent} event */
  const point = ({ offsetX, offsetY }, isClick = false, rows = 0) => {
    const scale = Math.min(screen.clientWidth / screen.width, screen.clientHeight / screen.height);
    const x = (offsetX - screen.clientWidth / 2) / scale + screen.width / 2;
    const y = (offsetY - screen.clientHeight / 2) / scale + screen.height / 2;
    game.emulator.point(Math.max(x, 0), Math.max(y, 0), isClick, rows);
  };

  let from = 0;
  let hasDragged = false;
  follow(screen, {
    start: ({ y }) => {
      from = y;
      hasDragged = false;
    },
    move: (event) => {
      const rows = Math.trunc((from - event.y) / ROW);
      if (rows === 0 || !isOpen) return;
      point(event, false, rows);
      from -= rows * ROW;
      hasDragged = true;
    },
  });
  screen.addEventListener('pointerup', (event) => event.button === 0 && !hasDragged && point(event, true));
  screen.addEventListener('pointermove', (event) => isOpen && event.buttons === 0 && point(event));
  screen.addEventListener('wheel', (event) => {
    if (!isOpen) return;
    event.preventDefault();
    point(event, false, Math.sign(event.deltaY));
  }, { passive: false });
}
