// The debugger: the panels' canvas, and the command box, which a screen reader and a phone can use.

import { byId, make, one, onResize } from './dom.js';
import { loadTools } from './modules.js';
import { describe } from './notices.js';

/**
 * @typedef {import('./game.js').Tools} Tools
 * @typedef {import('../wasm/tools.js').Panels} Panels
 */

/** The panels are drawn in software, so their pixels are limited. */
const GREATEST_DENSITY = 1.5;
const USUAL_FONT_SIZE = 16;
/** `WheelEvent`'s units in a notch, by its mode: pixels, lines or pages. */
const NOTCH = [100, 3, 1];
/** A finger that moves by this many pixels is scrolling, and this many more make a notch. */
const SWIPE = 8;
const SWIPE_NOTCH = 48;
/** A screen reader can go back over this many answers. */
const ANSWERS_KEPT = 20;

/**
 * @param {import('./game.js').Game} game
 * @returns {import('./main.js').View}
 */
export function connectDebugger(game) {
  const canvas = one('#panels', HTMLCanvasElement);
  const density = Math.min(devicePixelRatio, GREATEST_DENSITY);
  let isWanted = false;
  /** Set while they are open. @type {Panels | undefined} */
  let panels;
  /** @type {Tools} */
  let tools;

  const resize = () => panels?.resize(canvas.clientWidth * density, canvas.clientHeight * density);
  onResize(canvas, resize);
  connectPointer(canvas, density, () => panels);
  connectKeys(canvas, () => panels, () => !game.status.isPaused);
  connectCommands((typed, key) => panels?.commandKey(tools, typed, key) ?? typed);
  game.onTick.add((now) => {
    if (!panels) return;
    const copied = panels.tick(tools, now);
    if (copied) void navigator.clipboard?.writeText(copied).catch(() => {});
    canvas.style.cursor = panels.cursor();
    byId('bench-loading').hidden = true;
    readOut(panels.takeSaid(), panels.isBusy(tools));
  });
  // A hidden page may never tick again.
  document.addEventListener('visibilitychange', () => panels?.keepLayout(tools));
  // The command `quit` ends it too.
  game.watch((status) => status.isDebugging, (isDebugging) => {
    if (panels && !isDebugging) location.hash = 'play';
  });

  return {
    async enter() {
      isWanted = true;
      const { Panels } = await fetchPanels();
      tools = await game.tools();
      if (!isWanted || panels) return;
      // The panels' text grows with the page's, but less: they have more to show.
      const fontSize = parseFloat(getComputedStyle(document.documentElement).fontSize);
      panels = new Panels(tools, density * Math.max(1, (0.85 * fontSize) / USUAL_FONT_SIZE));
      resize();
      canvas.focus();
    },
    leave() {
      isWanted = false;
      panels?.close(tools);
      panels = undefined;
      byId('bench-loading').hidden = false;
      byId('answer').textContent = '';
    },
  };
}

/** If the download fails, the user is offered another try. */
async function fetchPanels() {
  const note = byId('bench-loading');
  for (;;) {
    note.textContent = 'Fetching the debugger…';
    try {
      return await loadTools();
    } catch (error) {
      await new Promise((onclick) => note.replaceChildren(describe(error), make('button', { onclick }, 'Try again')));
    }
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number} density
 * @param {() => Panels | undefined} panels
 */
function connectPointer(canvas, density, panels) {
  /** @param {PointerEvent} event */
  const move = (event) => {
    panels()?.modifiers(event.shiftKey, event.altKey, event.ctrlKey, event.metaKey);
    panels()?.pointerMoved(event.offsetX * density, event.offsetY * density);
  };
  /** A finger that is down, and what it has turned out to do. @type {{ x: number, y: number, does?: 'scroll' | 'drag' } | undefined} */
  let finger;
  canvas.addEventListener('pointerdown', (event) => {
    canvas.setPointerCapture(event.pointerId);
    move(event);
    if (event.pointerType === 'touch') finger = { x: event.offsetX, y: event.offsetY };
    else panels()?.pointerButton(event.button === 2, true);
  });
  canvas.addEventListener('pointermove', (event) => {
    if (!finger || finger.does === 'drag') return move(event);
    const [across, down] = [event.offsetX - finger.x, event.offsetY - finger.y];
    if (!finger.does && Math.hypot(across, down) < SWIPE) return;
    // A swipe scrolls, unless it began on something that the mouse would drag.
    const does = finger.does ?? (/grab|resize/.test(canvas.style.cursor) ? 'drag' : 'scroll');
    finger = { x: event.offsetX, y: event.offsetY, does };
    if (does === 'drag') panels()?.pointerButton(false, true);
    else panels()?.wheel(across / SWIPE_NOTCH, down / SWIPE_NOTCH);
  });
  canvas.addEventListener('pointerup', (event) => {
    if (finger && !finger.does) panels()?.pointerButton(false, true);
    finger = undefined;
    panels()?.pointerButton(event.button === 2, false);
  });
  canvas.addEventListener('pointerleave', () => panels()?.pointerGone());
  canvas.addEventListener('pointercancel', () => {
    finger = undefined;
    panels()?.pointerGone();
    panels()?.pointerButton(false, false);
  });
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  canvas.addEventListener('wheel', (event) => {
    if (event.ctrlKey) return;
    event.preventDefault();
    const notch = NOTCH[event.deltaMode] ?? 1;
    panels()?.wheel(-event.deltaX / notch, -event.deltaY / notch);
  }, { passive: false });
}

/**
 * Function keys go to the panels from anywhere. Other keys steer while the program runs, and are
 * typed in the command box while it is stopped.
 * @param {HTMLCanvasElement} canvas
 * @param {() => Panels | undefined} panels
 * @param {() => boolean} isRunning
 */
function connectKeys(canvas, panels, isRunning) {
  const box = one('#console input', HTMLElement);
  /** @param {KeyboardEvent} event */
  const send = (event) => {
    const open = panels();
    const isFunctionKey = /^F\d/.test(event.key);
    const isOurs = event.target === canvas || event.target === document.body;
    if (!open || !(isFunctionKey || isOurs)) return;
    if (!isFunctionKey && !open.isTypedIn() && isRunning() && event.key !== 'Escape') return;
    const isDown = event.type === 'keydown';
    // The game is still told of a release.
    if (isDown) event.stopPropagation();
    // On Windows, AltGr comes as Ctrl and Alt together.
    const isShortcut = (event.ctrlKey && !event.altKey) || event.metaKey;
    const isCharacter = [...event.key].length === 1 && !isShortcut;
    open.modifiers(event.shiftKey, event.altKey, event.ctrlKey, event.metaKey);
    if (!open.isTypedIn() && (isCharacter || event.key === 'Tab')) {
      // A key that was steering when the program stopped only repeats.
      if (isCharacter && isDown && !event.repeat) box.focus();
    } else if (isCharacter) {
      if (isDown) open.typeText(event.key);
      event.preventDefault();
    } else if (open.key(event.key, isDown)) {
      event.preventDefault();
    }
    if (event.key === 'Escape' && !isDown) box.focus();
  };
  addEventListener('keydown', send, { capture: true });
  addEventListener('keyup', send, { capture: true });
  for (const type of /** @type {const} */ (['copy', 'cut', 'paste'])) {
    document.addEventListener(type, ({ clipboardData }) => {
      if (document.activeElement !== canvas) return;
      if (type === 'paste') panels()?.paste(clipboardData?.getData('text') ?? '');
      else panels()?.copy(type === 'cut');
    });
  }
}

/** @param {(typed: string, key: string) => string} press gives the box's new text */
function connectCommands(press) {
  const input = one('#console input', HTMLInputElement);
  byId('console').addEventListener('submit', (event) => {
    event.preventDefault();
    byId('answer').replaceChildren();
    byId('answer').ariaBusy = 'true';
    input.value = press(input.value, 'Enter');
  });
  input.addEventListener('keydown', (event) => {
    // From an empty box, Tab goes on through the page.
    const completes = event.key === 'Tab' && !event.shiftKey && input.value !== '';
    if (!completes && !['ArrowUp', 'ArrowDown'].includes(event.key)) return;
    event.preventDefault();
    input.value = press(input.value, event.key);
  });
}

/**
 * Gives a screen reader what the console has said.
 * @param {string} text
 * @param {boolean} isBusy
 */
function readOut(text, isBusy) {
  const answer = byId('answer');
  if (text) answer.append(text);
  if (answer.childNodes.length > ANSWERS_KEPT) answer.firstChild?.remove();
  if (answer.ariaBusy !== String(isBusy)) answer.ariaBusy = String(isBusy);
}
