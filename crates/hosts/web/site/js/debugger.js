// The debugger: the panels' canvas, and a command box for those who cannot use that.

import { all, byId, one, onResize } from './dom.js';
import { describe } from './notices.js';

/** @typedef {import('./game.js').Tools} Tools */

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
  /** Set while the panels are open. @type {Tools | undefined} */
  let tools;

  const resize = () => tools?.resizePanels(canvas.clientWidth * density, canvas.clientHeight * density);
  onResize(canvas, resize);
  connectPointer(canvas, density, () => tools);
  connectKeys(canvas, () => tools);
  connectCommands(() => tools);
  game.onTick.add(() => {
    if (!tools) return;
    canvas.style.cursor = tools.cursor();
    const copied = tools.takeCopied();
    if (copied) void navigator.clipboard?.writeText(copied).catch(() => {});
  });
  // The command `quit` ends it too.
  game.watch((status) => status.isDebugging, (isDebugging) => {
    if (tools && !isDebugging) location.hash = 'play';
  });

  return {
    async enter() {
      isWanted = true;
      const loaded = await game.tools();
      if (!isWanted || tools) return;
      tools = loaded;
      // The panels' text grows with the page's, but less: they have more to show.
      const fontSize = parseFloat(getComputedStyle(document.documentElement).fontSize);
      tools.openPanels(density * Math.max(1, (0.85 * fontSize) / USUAL_FONT_SIZE));
      resize();
      byId('bench-loading').hidden = true;
    },
    leave() {
      isWanted = false;
      tools?.closePanels();
      tools = undefined;
      byId('answer').textContent = '';
    },
  };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {number} density
 * @param {() => Tools | undefined} tools
 */
function connectPointer(canvas, density, tools) {
  /** @param {PointerEvent} event */
  const move = (event) => {
    tools()?.modifiers(event.shiftKey, event.altKey, event.ctrlKey, event.metaKey);
    tools()?.pointerMoved(event.offsetX * density, event.offsetY * density);
  };
  canvas.addEventListener('pointermove', move);
  canvas.addEventListener('pointerdown', (event) => {
    canvas.setPointerCapture(event.pointerId);
    move(event);
    tools()?.pointerButton(event.button === 2, true);
  });
  canvas.addEventListener('pointerup', (event) => tools()?.pointerButton(event.button === 2, false));
  canvas.addEventListener('pointerleave', () => tools()?.pointerGone());
  canvas.addEventListener('pointercancel', () => {
    tools()?.pointerGone();
    tools()?.pointerButton(false, false);
  });
  canvas.addEventListener('contextmenu', (event) => event.preventDefault());
  canvas.addEventListener('wheel', (event) => {
    if (event.ctrlKey) return;
    event.preventDefault();
    const notch = NOTCH[event.deltaMode] ?? 1;
    tools()?.wheel(-event.deltaX / notch, -event.deltaY / notch);
  }, { passive: false });
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {() => Tools | undefined} tools
 */
function connectKeys(canvas, tools) {
  /** @param {KeyboardEvent} event */
  const send = (event) => {
    const isDown = event.type === 'keydown';
    // On Windows, AltGr comes as Ctrl and Alt together.
    const isShortcut = (event.ctrlKey && !event.altKey) || event.metaKey;
    tools()?.modifiers(event.shiftKey, event.altKey, event.ctrlKey, event.metaKey);
    if ([...event.key].length === 1 && !isShortcut) {
      if (isDown) tools()?.typeText(event.key);
      event.preventDefault();
    } else if (tools()?.panelKey(event.key, isDown)) {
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
      if (type === 'paste') tools()?.paste(clipboardData?.getData('text') ?? '');
      else tools()?.copy(type === 'cut');
    });
  }
}

/** @param {() => Tools | undefined} tools */
function connectCommands(tools) {
  const answer = byId('answer');
  const input = one('#console input', HTMLInputElement);
  /** @param {string} line */
  const carryOut = (line) => {
    try {
      answer.className = '';
      return tools()?.command(line) ?? '';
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
