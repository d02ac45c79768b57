// The lesson. Its words and its moments are in index.html.

import { all, byId, make, one, showView } from './dom.js';
import { fetchOwn } from './modules.js';
import { attempt } from './notices.js';
import { turnToScreen } from './stage.js';

/**
 * @param {import('./game.js').Game} game
 * @returns {import('./main.js').View}
 */
export function connectLesson(game) {
  const steps = all('[data-step]', HTMLElement);
  const mend = one('#mend', HTMLInputElement);
  const links = steps.map((step, index) => {
    const title = step.querySelector('h2')?.textContent ?? '';
    const href = `#lesson/${step.dataset.step}`;
    return make('a', { href, title, ariaLabel: title, className: step.className }, String(index + 1));
  });
  byId('steps').append(...links.map((link) => make('li', {}, link)));

  /** @type {HTMLElement | undefined} */
  let current;
  /** The lesson's own game has been started. */
  let hasBegun = false;
  /** Each game's inputs file, by its name. @type {Map<string, string>} */
  const replays = new Map();

  const showMoment = async () => {
    const step = current;
    const { frame, choice, overlays = '', game: name = 'lesson' } = step?.dataset ?? {};
    const replay = replays.get(name) ?? (await fetchOwn(`${name}.txt`, (response) => response.text()));
    replays.set(name, replay);
    if (!step || step !== current) return;
    game.emulator.showMoment(replay, Number(frame), mend.checked);
    hasBegun = true;
    game.emulator.setOverlays(overlays.split(' '));
    if (choice) game.emulator.goToChoice(choice);
  };

  mend.addEventListener('change', () => attempt(showMoment));
  byId('again').addEventListener('click', () => attempt(showMoment));
  byId('watch').addEventListener('click', () => game.tap('pause'));
  byId('take-stick').addEventListener('click', () => {
    game.emulator.takeTheStick();
    turnToScreen();
  });
  game.watch((status) => status.isPaused, (isPaused) => {
    byId('watch').textContent = isPaused ? 'Watch' : 'Pause';
  });
  // A coin or a state gives the reader their own game back, which the lesson's words do not fit.
  game.watch((status) => status.isVisiting, (isVisiting) => hasBegun && !isVisiting && showView('play'));

  return {
    enter(name) {
      const index = Math.max(steps.findIndex((step) => step.dataset.step === name), 0);
      current = steps[index];
      mend.checked = false;
      for (const step of steps) step.hidden = step !== current;
      for (const link of links) link.ariaCurrent = link === links[index] ? 'step' : null;
      current?.scrollTo(0, 0);
      const previous = one('#previous-step', HTMLAnchorElement);
      previous.hidden = index === 0;
      previous.href = links[index - 1]?.hash ?? '#lesson';
      const next = one('#next-step', HTMLAnchorElement);
      next.href = links[index + 1]?.hash ?? '#debugger';
      next.textContent = links[index + 1] ? 'Next →' : 'On to the debugger →';
      return showMoment();
    },
    leave() {
      current = undefined;
      hasBegun = false;
      game.emulator.leaveLesson();
    },
  };
}
