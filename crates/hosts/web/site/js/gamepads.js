// Gamepads. A browser has no events for their buttons, so they are read at every tick.

/** The buttons of the standard layout, in its order. */
const BUTTONS = 'South East West North L1 R1 L2 R2 Select Start L3 R3 Up Down Left Right Mode'.split(' ');

/** @param {import('./game.js').Game} game */
export function connectGamepads(game) {
  /** What each pad was last seen doing. @type {Map<number, { buttons: boolean[], x: number, y: number }>} */
  const seen = new Map();

  addEventListener('gamepaddisconnected', ({ gamepad }) => {
    if (seen.delete(gamepad.index)) game.emulator.padChanged(gamepad.index, undefined);
  });
  const read = () => {
    try {
      return navigator.getGamepads();
    } catch {
      // The server forbids them, or the page is not on HTTPS.
      game.onTick.delete(poll);
      return [];
    }
  };
  const poll = () => {
    for (const pad of read()) {
      if (!pad) continue;
      const before = seen.get(pad.index);
      if (!before) game.emulator.padChanged(pad.index, pad.id.replace(/ \(.*/, ''));
      const buttons = pad.buttons.map((button) => button.pressed);
      buttons.forEach((isDown, number) => {
        if (isDown === (before?.buttons[number] ?? false)) return;
        const name = pad.mapping === 'standard' ? BUTTONS[number] : undefined;
        game.emulator.padButton(pad.index, name ?? `Button${number}`, isDown);
      });
      const [x = 0, y = 0] = pad.axes;
      if (x !== before?.x || y !== before.y) game.emulator.padStick(pad.index, x, -y);
      seen.set(pad.index, { buttons, x, y });
    }
  };
  game.onTick.add(poll);
}
