// The debugger: the panels' canvas, and a command box for those who cannot use that.

import { all, byId, make, one, onResize } from './dom.js';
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
  connectKeys(canvas, () => panels);
  connectCommands((line) => panels?.command(tools, line) ?? '');
  game.onTick.add((now) => {
    if (!panels) return;
    const copied = panels.tick(tools, now);
    if (copied) void navigator.clipboard?.writeText(copied).catch(() => {});
    canvas.style.cursor = panels.cursor();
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
      byId('bench-loading').hidden = true;
    },
    leave() {
      isWanted = false;
      panels?.close(tools);
      panels = undefined;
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
  canvas.addEventListener('pointermove', move);
  canvas.addEventListener('pointerdown', (event) => {
    canvas.setPointerCapture(event.pointerId);
    move(event);
    panels()?.pointerButton(event.button === 2, true);
  });
  canvas.addEventListener('pointerup', (event) => panels()?.pointerButton(event.button === 2, false));
  canvas.addEventListener('pointerleave', () => panels()?.pointerGone());
  canvas.addEventListener('pointercancel', () => {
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
 * @param {HTMLCanvasElement} canvas
 * @param {() => Panels | undefined} panels
 */
function connectKeys(canvas, panels) {
  /** @param {KeyboardEvent} event */
  const send = (event) => {
    const isDown = event.type === 'keydown';
    // On Windows, AltGr comes as Ctrl and Alt together.
    const isShortcut = (event.ctrlKey && !event.altKey) || event.metaKey;
    panels()?.modifiers(event.shiftKey, event.altKey, event.ctrlKey, event.metaKey);
    if ([...event.key].length === 1 && !isShortcut) {
      if (isDown) panels()?.typeText(event.key);
      event.preventDefault();
    } else if (panels()?.key(event.key, isDown)) {
      event.preventDefault();
    }
    // Tab completes a command in there, so the keyboard needs another way out.
    if (event.key === 'Escape' && !isDown) one('#console input', HTMLElement).focus();
  };
  canvas.addEventListener('keydown', send);
  canvas.addEventListener('keyup', send);
  for (const type of /** @type {const} */ (['copy', 'cut', 'paste'])) {
    document.addEventListener(type, ({ clipboardData }) => {
      if (document.activeElement !== canvas) return;
      if (type === 'paste') panels()?.paste(clipboardData?.getData('text') ?? '');
      else panels()?.copy(type === 'cut');
    });
  }
}

/** @param {(line: string) => string} run gives what a command printed */
function connectCommands(run) {
  const answer = byId('answer');
  const input = one('#console input', HTMLInputElement);
  /** @param {string} line */
  const carryOut = (line) => {
    try {
      answer.className = '';
      return run(line);
    } catch (error) {
      answer.className = 'failed';
      return describe(error);
    }
  };
  byId('console').addEventListener('submit', (event) => {
    event.preventDefault();
    answer.textContent = carryOut(input.value);
    input.select();
  });
  for (const button of all('#console button', HTMLElement)) {
    button.addEventListener('click', () => {
      const { command } = button.dataset;
      const printed = command ? carryOut(command) : '';
      // The panels show a step's result themselves.
      answer.textContent = answer.className ? printed : '';
    });
  }
}
