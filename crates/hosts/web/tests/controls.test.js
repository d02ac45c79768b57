// The page's controls: what they show is in force, and each answers where the user is looking.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import { after, test } from 'node:test';
import { chooseSlot, frameOf, goTo, press, reload, waitForMessage, waitForText, waitFrames, waitInSight } from './person.js';
import { LAPTOP, phone, startRig } from './rig.js';

/** @typedef {import('./rig.js').Page} Page */

const rig = await startRig();
after(rig.stop);

/** @param {Page} page */
const replayOf = async (page) => fs.readFileSync(await rig.download(page, 'replay'), 'utf8');

/** @param {Page} page */
async function startGame(page) {
  await goTo(page, 'Play');
  await press(page, 'Start a game');
  while (!(await replayOf(page)).includes('start1')) await waitFrames(page, 30);
  await waitFrames(page, 30);
}

test('"Start a game" plays what Options shows, with as many coins as it takes', () => rig.visit({ ...LAPTOP, hash: '#options' }, async (page) => {
  await page.selectOption('[name=coinage]', '2c1c');
  assert.match(await replayOf(page), /dsw1=CB\n/);
  await startGame(page);
  assert.deepEqual((await replayOf(page)).match(/coin1|start1/g), ['coin1', 'coin1', 'start1']);

  await goTo(page, 'Options');
  await page.getByLabel('Invincible').check();
  for (let level = 1; level < 5; level++) await page.press('#level', 'ArrowUp');
  await page.selectOption('[name=lives]', '5');
  for (const part of ['#pending', '#restart button']) await waitInSight(page, part);
  assert.match(await replayOf(page), /dsw1=CB\n/);
  await startGame(page);
  assert.match(await replayOf(page), /dsw1=CF (?=.*invincible)(?=.*level=5)/);
  assert.equal(await page.getAttribute('#pending', 'hidden'), '');

  await goTo(page, 'Options');
  await page.selectOption('[name=lives]', '2');
  await waitInSight(page, '#pending');
  await reload(page);
  assert.equal(await page.inputValue('[name=lives]'), '2');
}));

test('a control that was clicked gives the keys back to the game', () => rig.visit({ ...LAPTOP, hash: '#options' }, async (page) => {
  await page.click('[data-action=coin1]');
  await waitFrames(page, 10);
  await page.keyboard.press('Enter');
  await waitFrames(page, 10);
  await page.click('#volume');
  const volume = await page.inputValue('#volume');
  await page.keyboard.press('ArrowLeft');
  await waitFrames(page, 10);
  assert.deepEqual((await replayOf(page)).match(/coin1|start1|left/g), ['coin1', 'start1', 'left']);
  assert.equal(await page.inputValue('#volume'), volume);
}));

test('the menu takes clicks, the page names the key that is bound, and M is remembered', () => rig.visit({ ...LAPTOP, hash: '#options' }, async (page) => {
  await press(page, 'Keys and more…');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('ArrowUp');
  await page.keyboard.press('Enter');
  for (const key of ['ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowDown', 'Enter', 'k']) await page.keyboard.press(key);
  await waitForText(page, 'kbd[data-key=coin1]', 'K');
  assert.equal(await page.getAttribute('[data-action=coin1]', 'title'), 'Insert a coin (K)');
  // Each click outside it goes back a page.
  for (let count = 0; count < 2; count++) await page.click('#screen', { position: { x: 2, y: 2 } });
  await waitFrames(page, 5);

  await page.keyboard.press('m');
  await waitForMessage(page, 'Sound off');
  await reload(page);
  await page.locator('#mute[aria-pressed=true]').waitFor();
}));

test('on an upright phone a hidden game waits, and the slots answer in sight and show their pictures', () => {
  return rig.visit(phone(360, 640), async (page) => {
    await waitFrames(page, 30);
    await goTo(page, 'Options');
    await waitForText(page, '#state', 'paused');
    const frame = await frameOf(page);
    await chooseSlot(page, 2);
    for (const [button = '', answer = ''] of [['Load', 'Slot 2 is empty'], ['Save', 'Saved slot 2'], ['Load', 'Loaded slot 2']]) {
      await Promise.all([waitInSight(page, '#message', answer), press(page, button)]);
    }
    assert.equal(await frameOf(page), frame);
    assert.deepEqual(await page.locator('#slots .used').allTextContents(), ['2']);
    assert.ok(await page.$eval('#slot-2', (canvas) => {
      return /** @type {HTMLCanvasElement} */ (canvas).getContext('2d')?.getImageData(0, 0, 224, 288).data.some((it, at) => at % 4 < 3 && it > 0);
    }));
    await goTo(page, 'Play');
    await waitFrames(page, 5);
  });
});

test('the maze is whole and large on small phones, a notice spares the arrows, and each view comes into sight', () => {
  const first = () => {
    Storage.prototype.setItem = () => {
      throw new DOMException('Full', 'QuotaExceededError');
    };
  };
  return rig.visit({ ...phone(320, 568), first }, async (page) => {
    for (const [width = 0, height = 0, leastWidth = 0] of [[320, 568, 260], [568, 320, 180], [360, 640, 310], [640, 360, 210]]) {
      await page.setViewportSize({ width, height });
      await goTo(page, 'Play');
      await waitInSight(page, '#screen');
      const mazeWidth = await page.$eval('#screen', (it) => Math.min(it.clientWidth, (it.clientHeight * 7) / 9));
      assert.ok(mazeWidth >= leastWidth, `${mazeWidth} at ${width} x ${height}`);
      await page.keyboard.press('F6');
      await waitForText(page, '#notices', 'storage is full');
      for (const way of ['up', 'down', 'left', 'right']) await waitInSight(page, `[data-direction=${way}]`);
      await press(page, 'Close');

      for (const [view = '', part = ''] of [['Options', '#slots'], ['ROMs', '#drop-zone'], ['Lesson', '#screen']]) {
        await goTo(page, view);
        await waitInSight(page, part);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), true, view);
      }
    }
  });
});

test("a gamepad's buttons and stick, whether or not the browser knows it", () => rig.visit({}, async (page) => {
  const [SELECT, START] = [8, 9];
  const hold = async (/** @type {string} */ mapping, /** @type {number} */ button, axes = [0, 0]) => {
    await page.evaluate(({ mapping, button, axes }) => {
      const buttons = Array.from({ length: 17 }, (_, number) => ({ pressed: number === button }));
      Object.assign(navigator, { getGamepads: () => [{ index: 0, id: 'Pad', mapping, buttons, axes }] });
    }, { mapping, button, axes });
    await waitFrames(page, 10);
  };
  for (const mapping of ['standard', '']) {
    await hold(mapping, SELECT);
    await hold(mapping, START);
    await hold(mapping, -1, [0.1, -0.9]);
  }
  assert.deepEqual((await replayOf(page)).match(/(?<=^\d+ )(coin1|start1|up)$/gm), ['coin1', 'start1', 'up', 'coin1', 'start1', 'up']);
}));

test('it plays from a server that forbids gamepads, and asks an iPhone for sound', () => {
  const first = () => Object.assign(navigator, { audioSession: { type: 'auto' } });
  return rig.visit({ first, headers: { 'Permissions-Policy': 'gamepad=()' }, allowed: /gamepad/i }, async (page) => {
    await waitFrames(page, 10);
    await page.keyboard.press('5');
    await page.waitForFunction(() => Object(navigator).audioSession.type === 'playback');
  });
});

test("when the debugger's download is cut short, trying again works", () => rig.visit({ allowed: /Failed to load|tools/ }, async (page) => {
  rig.cutShort.add('wasm/tools.bin').add('wasm/tools.js');
  await goTo(page, 'Debugger');
  for (const file of ['wasm/tools.bin', 'wasm/tools.js']) {
    await waitForText(page, '#bench-loading', `cannot fetch ${file}. Check the connection`);
    rig.cutShort.delete(file);
    await press(page, 'Try again');
  }
  await page.locator('#bench-loading[hidden]').waitFor({ state: 'attached' });
}));
