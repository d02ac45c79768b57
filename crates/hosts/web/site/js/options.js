// The controls of the views "Play" and "Options".

import { all, byId, make, one } from './dom.js';
import { attempt } from './notices.js';
import { turnToScreen } from './stage.js';

const SLOTS = 9;
/** A program takes a coin only once it has started, and a start button only once it has the coin. */
const COIN_FRAME = 60;
const COIN_TO_START_FRAMES = 30;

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

/** @param {import('./game.js').Game} game */
function connectNewGame(game) {
  let hasCoin = false;
  const pressButtons = () => {
    const frame = game.emulator.frame();
    if (!hasCoin && frame >= COIN_FRAME) {
      game.tap('coin1');
      hasCoin = true;
    } else if (frame >= COIN_FRAME + COIN_TO_START_FRAMES) {
      game.tap('start1');
      game.onTick.delete(pressButtons);
    }
  };
  byId('new-game').addEventListener('click', () => attempt(() => {
    game.emulator.restart([], game.status.practice);
    hasCoin = false;
    game.onTick.add(pressButtons);
    turnToScreen();
  }));
  for (const button of all('[data-learn-pattern]', HTMLElement)) {
    button.addEventListener('click', () => attempt(() => {
      location.hash = 'play';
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
  // After a click the arrows should steer, and not choose another ghost.
  byId('overlays').addEventListener('click', (event) => {
    if (event.detail > 0) byId('screen').focus({ preventScroll: true });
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
  const level = one('#level', HTMLInputElement);
  game.watch((status) => status.practice, (names) => {
    tick('[name=practice]', names);
    level.value = names.find((name) => name.startsWith('level='))?.replace('level=', '') ?? '1';
  });
  game.watch((status) => status.switches, (switches) => {
    byId('switches').replaceChildren(...switches.map(({ name, values, value }) => {
      const choices = values.map((own) => make('option', { selected: own === value }, own));
      return make('label', {}, name, make('select', { name }, ...choices));
    }));
  });
  byId('board').addEventListener('submit', (event) => {
    event.preventDefault();
    const switches = all('#switches select', HTMLSelectElement).map((it) => `${it.name}=${it.value}`);
    const practice = ticked('[name=practice]');
    if (level.valueAsNumber > 1) practice.push(`level=${level.valueAsNumber}`);
    void attempt(() => {
      game.emulator.restart(switches, practice);
      turnToScreen();
    });
  });
}

/** @param {import('./game.js').Game} game */
function connectStates(game) {
  const slot = one('#slot', HTMLSelectElement);
  for (let number = 1; number <= SLOTS; number++) slot.append(make('option', {}, String(number)));
  slot.addEventListener('change', () => game.emulator.chooseSlot(Number(slot.value)));
  game.watch((status) => status.slot, (number) => (slot.value = String(number)));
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
