// Switches the machine on, connects the page to it, and follows the address's #view/part.

import { connectDebugger } from './debugger.js';
import { all, byId } from './dom.js';
import { connectFiles } from './files.js';
import { Game } from './game.js';
import { connectGamepads } from './gamepads.js';
import { connectKeyboard } from './keyboard.js';
import { connectLesson } from './lesson.js';
import { loadPlayer } from './modules.js';
import { attempt, describe } from './notices.js';
import { connectOptions } from './options.js';
import { connectStage } from './stage.js';
import { connectMenu, connectStick } from './touch.js';

/** @typedef {{ enter: (part: string) => unknown, leave: () => void }} View */

/** @param {Map<string, View>} views those that do more than appear */
function followAddress(views) {
  const links = all('nav a', HTMLAnchorElement);
  let shown = '';
  const show = () => {
    const [wanted, part = ''] = location.hash.slice(1).toLowerCase().split('/');
    const name = links.find((link) => link.hash === `#${wanted}`)?.hash.slice(1) ?? 'play';
    if (name !== shown) views.get(shown)?.leave();
    shown = document.body.dataset.view = name;
    for (const link of links) link.ariaCurrent = link.hash === `#${name}` ? 'page' : null;
    scrollTo(0, 0);
    void attempt(() => views.get(name)?.enter(part));
  };
  addEventListener('hashchange', show);
  show();
}

/** @param {Game} game */
function connect(game) {
  connectStage(game);
  connectKeyboard(game);
  connectGamepads(game);
  connectStick(game);
  connectMenu(game);
  connectOptions(game);
  for (const gesture of ['keydown', 'pointerup']) {
    addEventListener(gesture, () => navigator.userActivation?.isActive !== false && game.page.sound.wake());
  }
  followAddress(new Map([
    ['lesson', connectLesson(game)],
    ['debugger', connectDebugger(game)],
  ]));
}

async function switchOn() {
  const game = new Game(await loadPlayer());
  connect(game);
  game.run();
  // Until now these could have done nothing.
  for (const controls of all('[inert]', HTMLElement)) controls.inert = false;
  byId('loading').hidden = true;
  return game;
}

try {
  await connectFiles(switchOn());
} catch (error) {
  byId('loading').textContent = `pacboard cannot start in this browser: ${describe(error)}`;
  throw error;
}
