// The picture, the line under it, and the buttons round it.

import { all, byId, make, one, onResize } from './dom.js';
import { attempt } from './notices.js';
import { holdWhilePressed } from './touch.js';

/** @param {import('./game.js').Game} game */
export function connectStage(game) {
  connectPicture(game);
  connectFullScreen();
  pauseOutOfSight(game);

  for (const button of all('[data-action]', HTMLElement)) {
    const action = button.dataset.action ?? '';
    if (button.closest('#deck')) holdWhilePressed(game, button, action);
    else button.addEventListener('click', () => game.tap(action));
  }
  game.watch((status) => status.buttons, (actions) => {
    byId('extra-buttons').replaceChildren(...actions.map((action) => {
      const button = make('button', { className: 'arcade' }, action.replace('button', 'Button '));
      holdWhilePressed(game, button, action);
      return button;
    }));
  });
  byId('mute').addEventListener('click', () => {
    const { mute, volume, scanLines } = game.status;
    void attempt(() => game.emulator.prefer(!mute, volume, scanLines));
  });

  byId('come-back').addEventListener('click', () => {
    game.emulator.comeBack();
    turnToScreen();
  });
  game.watch((status) => status, ({ isVisiting, isTraining }) => {
    byId('come-back').hidden = !isVisiting;
    byId('come-back').textContent = isTraining ? 'Stop' : 'Back to your game';
    document.body.classList.toggle('training', isTraining);
  });

  game.watch((status) => status, (status) => {
    document.title = `pacboard: ${status.title}`;
    byId('title').textContent = status.title;
    byId('state').textContent = describeState(status);
    byId('percent').textContent = `${status.speed}%`;
    byId('speed').classList.toggle('slowed', status.speed !== 100);
    byId('pause').ariaPressed = String(status.isPaused);
    byId('mute').ariaPressed = String(status.mute);
  });
  game.watch((status) => status.message, (message) => {
    byId('message').textContent = message;
    const isSaidElsewhere = message === 'Paused' || byId('notices').textContent?.includes(message ?? '');
    byId('message').className = isSaidElsewhere ? 'unseen' : '';
  });
}

/**
 * A game that cannot be seen waits, and its messages come to where the user is.
 * @param {import('./game.js').Game} game
 */
function pauseOutOfSight(game) {
  let isOnScreen = true;
  const report = () => game.emulator.setVisible(isOnScreen && !document.hidden);
  document.addEventListener('visibilitychange', report);
  const inSight = new Set();
  const observer = new IntersectionObserver((entries) => {
    for (const { target, intersectionRatio } of entries) inSight[intersectionRatio >= 0.5 ? 'add' : 'delete'](target);
    isOnScreen = inSight.size > 0;
    document.body.classList.toggle('out-of-sight', !isOnScreen);
    report();
  }, { threshold: 0.5 });
  // The debugger's panels have a picture of their own.
  for (const id of ['screen', 'panels']) observer.observe(byId(id));
  // A new run starts by itself.
  game.watch((status) => status.isPaused, (isPaused) => !isPaused && !isOnScreen && report());
}

/** @param {import('./game.js').Status} status */
function describeState({ stoppedAt, isPaused, isReplaying }) {
  // The lesson stops in the debugger too, but at an address that matters only in the chooser.
  const isTelling = document.body.dataset.view === 'debugger' || stoppedAt?.includes('pick_exit');
  if (stoppedAt && isTelling) return `stopped at ${stoppedAt}`;
  if (isPaused) return 'paused';
  return isReplaying ? 'replaying' : '';
}

/** @param {import('./game.js').Game} game */
function connectPicture(game) {
  const screen = one('#screen', HTMLCanvasElement);
  const frame = byId('frame');
  let room = { width: 0, height: 0 };
  onResize(screen, (width, height) => (room = { width, height }));
  game.onTick.add(() => {
    const [width, height] = [room.width * devicePixelRatio, room.height * devicePixelRatio];
    game.emulator.resize(width, height);
    // Smoothing suits a small change of size, but would blur a large one.
    screen.classList.toggle('enlarged', Math.min(width / screen.width, height / screen.height) > 1.5);
    frame.textContent = String(game.emulator.frame());
  });
}

function connectFullScreen() {
  const stage = byId('stage');
  const button = byId('fullscreen');
  /** @param {boolean} isOn */
  const fill = (isOn) => (button.ariaPressed = String(stage.classList.toggle('filling', isOn)));
  document.addEventListener('fullscreenchange', () => fill(document.fullscreenElement !== null));
  button.addEventListener('click', () => {
    const isOn = !stage.classList.contains('filling');
    fill(isOn);
    // Where the browser has no full screen, as on an iPhone, the stage only fills the page.
    if (document.fullscreenElement) void document.exitFullscreen();
    else if (isOn && document.fullscreenEnabled) void document.documentElement.requestFullscreen();
    byId('screen').focus();
  });
}

/** Uncovers the rest of the page, for something that the user has to read there. */
export function leaveFullScreen() {
  if (byId('stage').classList.contains('filling')) byId('fullscreen').click();
}

/** Gives the keys to the game, and brings it into sight. */
export function turnToScreen() {
  byId('screen').focus({ preventScroll: true });
  byId('stage').scrollIntoView({ block: 'nearest' });
}
