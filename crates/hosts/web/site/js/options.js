// The controls of the views "Play" and "Options".

import { all, byId, make, one, showView } from './dom.js';
import { attempt } from './notices.js';
import { turnToScreen } from './stage.js';

const SLOTS = 9;
/** A program takes a coin only once it has started, and a start button only once it has the coin. */
const COIN_FRAME = 60;
const FRAMES_BETWEEN_PRESSES = 30;

/** @param {string} selector */
const ticked = (selector) => all(`${selector}:checked`, HTMLInputElement).map((box) => box.value);

/**
 * @param {string} selector
 * @param {string[]} values
 */
function tick(selector, values) {
  for (const box of all(selector, HTMLInputElement)) box.checked = values.includes(box.value);
}

/** @param {import('./game.js').Game} game */
export function connectOptions(game) {
  connectNewGame(game);
  connectOverlays(game);
  connectBoard(game);
  connectStates(game);
  connectPreferences(game);
}

/** The switches and practice options that the form shows, as the emulator names them. */
function chosenSettings() {
  const switches = all('#switches select', HTMLSelectElement).map((it) => `${it.name}=${it.value}`);
  const level = one('#level', HTMLInputElement).valueAsNumber;
  return { switches, practice: [...ticked('[name=practice]'), ...(level > 1 ? [`level=${level}`] : [])] };
}

/**
 * Starts again with what the form shows. If the program cannot have that, the form goes back.
 * @param {import('./game.js').Game} game
 */
function restart(game) {
  const { switches, practice } = chosenSettings();
  try {
    game.emulator.restart(switches, practice);
  } finally {
    showBoard(game.status);
  }
}

/** @param {import('./game.js').Status} status */
function showBoard({ practice, switches, areInForce }) {
  tick('[name=practice]', practice);
  one('#level', HTMLInputElement).value = practice.find((name) => name.startsWith('level='))?.replace('level=', '') ?? '1';
  for (const select of all('#switches select', HTMLSelectElement)) {
    select.value = switches.find(({ name }) => name === select.name)?.value ?? '';
  }
  byId('pending').hidden = areInForce;
}

/** @param {import('./game.js').Game} game */
function connectNewGame(game) {
  /** The buttons that are still to be pressed. @type {string[]} */
  let presses = [];
  let dueFrame = 0;
  game.onTick.add(() => {
    const frame = game.emulator.frame();
    const action = frame >= dueFrame && presses.shift();
    if (!action) return;
    game.tap(action);
    dueFrame = frame + FRAMES_BETWEEN_PRESSES;
  });
  game.watch((status) => status.isVisiting, (isVisiting) => isVisiting && (presses = []));
  byId('new-game').addEventListener('click', () => attempt(() => {
    restart(game);
    const coinage = game.status.switches.find(({ name }) => name === 'coinage')?.value ?? '';
    const coins = coinage === 'free' ? 0 : parseInt(coinage) || 1;
    presses = [...Array(coins).fill('coin1'), 'start1'];
    dueFrame = COIN_FRAME;
    turnToScreen();
  }));
  for (const button of all('[data-learn-pattern]', HTMLElement)) {
    button.addEventListener('click', () => attempt(() => {
      showView('play');
      game.emulator.learnPattern();
      game.emulator.setOverlays([]);
      turnToScreen();
    }));
  }
  game.watch((status) => status.isBuiltIn, (isBuiltIn) => {
    one('[data-built-in]', HTMLElement).hidden = !isBuiltIn;
  });
}

/** @param {import('./game.js').Game} game */
function connectOverlays(game) {
  /** @param {string[]} names */
  const show = (names) => {
    tick('[name=overlay]', names.includes('targets') ? names : names.filter((it) => it !== 'path'));
    tick('[name=only]', names);
    if (ticked('[name=only]').length === 0) tick('[name=only]', ['']);
  };
  game.watch((status) => status.overlays, show);
  byId('overlays').addEventListener('change', async ({ target }) => {
    const names = ticked('#overlays input');
    // A path or a single ghost is a part of the targets.
    const isPart = target instanceof Element && target.matches('[value=path]:checked, [name=only]');
    await attempt(() => game.emulator.setOverlays(isPart ? [...names, 'targets'] : names));
    show(game.status.overlays);
  });

  for (const button of all('[data-next-choice]', HTMLElement)) {
    button.addEventListener('click', () => attempt(() => {
      const ghost = ticked('[name=only]')[0] || 'ghosts';
      game.emulator.setOverlays([...game.status.overlays, 'targets']);
      game.emulator.goToChoice(ghost);
    }));
  }
}

/** @param {import('./game.js').Game} game */
function connectBoard(game) {
  game.watch((status) => status.switches.map(({ name, values }) => ({ name, values })), (switches) => {
    byId('switches').replaceChildren(...switches.map(({ name, values }) => {
      return make('label', {}, name, make('select', { name }, ...values.map((value) => make('option', {}, value))));
    }));
  });
  game.watch((status) => [status.switches, status.practice, status.areInForce, status.title], () => showBoard(game.status));

  const form = one('#board', HTMLFormElement);
  form.addEventListener('change', ({ target }) => {
    if (!form.reportValidity()) return;
    if (target instanceof HTMLSelectElement && target.closest('#switches')) {
      void attempt(() => game.emulator.keepSwitch(target.name, target.value));
    }
    if (game.status.hasGameToLose) byId('pending').hidden = false;
    else void attempt(() => restart(game));
  });
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    void attempt(() => {
      restart(game);
      turnToScreen();
    });
  });
}

/** @param {import('./game.js').Game} game */
function connectStates(game) {
  const numbers = Array.from({ length: SLOTS }, (_, index) => index + 1);
  byId('slots').append(...numbers.map((number) => {
    const onchange = () => game.emulator.chooseSlot(number);
    const radio = make('input', { type: 'radio', name: 'slot', value: String(number), onchange });
    return make('label', { className: 'chip' }, radio, make('canvas', { id: `slot-${number}` }), String(number));
  }));
  game.watch((status) => status.slot, (number) => tick('[name=slot]', [String(number)]));

  let painted = '';
  game.onTick.add(() => {
    const wanted = document.body.dataset.view === 'options' ? `${game.emulator.program()} ${game.page.slotWrites}` : '';
    if (wanted && wanted !== painted) {
      for (const radio of all('[name=slot]', HTMLInputElement)) {
        const isUsed = game.emulator.paintSlot(Number(radio.value));
        radio.ariaLabel = `Slot ${radio.value}${isUsed ? '' : ', empty'}`;
        radio.parentElement?.classList.toggle('used', isUsed);
      }
    }
    painted = wanted;
  });
  byId('download-state').addEventListener('click', () => game.emulator.downloadState());
  byId('download-replay').addEventListener('click', () => game.emulator.downloadReplay());
}

/** @param {import('./game.js').Game} game */
function connectPreferences(game) {
  const volume = one('#volume', HTMLInputElement);
  const scanLines = one('#scan-lines', HTMLInputElement);
  game.watch((status) => status.volume, (percent) => (volume.valueAsNumber = percent));
  game.watch((status) => status.scanLines, (isOn) => (scanLines.checked = isOn));
  byId('preferences').addEventListener('change', () => attempt(() => {
    game.emulator.prefer(game.status.mute, volume.valueAsNumber, scanLines.checked);
  }));
  one('[data-action=menu]', HTMLElement).addEventListener('click', turnToScreen);
}
