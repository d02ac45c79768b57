// The page, used as a person would use it. What is expected comes from the pacboard command.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { chooseSlot, command, frameOf, goTo, press, reload, waitForMessage, waitForText, waitFrames } from './person.js';
import { CHROMIUM_ONLY, GAME, ownMonitor, pacboard, phone, startRig } from './rig.js';

/** @typedef {import('./rig.js').Page} Page */

/** Where Tidepool's variables are in a dump of RAM, which starts at $4000. */
const SCORE = 0xe80;
const HIGH_SCORE = 0xe88;

const rig = await startRig();
after(rig.stop);
const { download } = rig;
const inScratch = (/** @type {string} */ name) => path.join(rig.scratch, name);

/**
 * @param {number} frame
 * @param {string[]} options
 */
function desktopRam(frame, ...options) {
  pacboard('--headless', `--frames=${frame}`, `--out=${rig.scratch}`, ...options);
  return fs.readFileSync(inScratch(`ram-${String(frame).padStart(6, '0')}.bin`));
}

/**
 * The RAM a frame from now, by way of a state that the desktop loads.
 * @param {Page} page
 */
async function ramOf(page) {
  const state = await download(page, 'state');
  const frame = Number(/(\d+)\.state$/.exec(state)?.[1]) + 1;
  return { frame, ram: desktopRam(frame, `--load-state=${state}`) };
}

/**
 * Pauses, and checks that the game so far had these presses, scored, and is the same on the
 * desktop. Returns its high score.
 * @param {Page} page
 * @param {string[]} presses
 */
async function checkGame(page, presses) {
  await page.keyboard.press('p');
  await waitForText(page, '#state', 'paused');
  const replay = await download(page, 'replay');
  const lines = fs.readFileSync(replay, 'utf8').matchAll(/^\d+ (?!none)(\w+)$/gm);
  assert.deepEqual([...lines].map((line) => line[1]), presses);
  const { frame, ram } = await ramOf(page);
  assert.ok(ram.readUIntLE(SCORE, 3) > 0);
  assert.deepEqual(ram, desktopRam(frame, `--inputs=${replay}`));
  // `ram` is a frame ahead of the page, and may have one more dot eaten.
  return desktopRam(frame - 1, `--inputs=${replay}`).readUIntLE(HIGH_SCORE, 3);
}

/**
 * Exports a built-in program with its checksums, and zips it.
 * @param {string} program
 * @param {(folder: string) => void} [change]
 */
function zipOf(program, change) {
  const folder = fs.mkdtempSync(inScratch(program));
  pacboard('export', `builtin:${program}`, folder);
  pacboard('verify', folder, '--set=ours', `--write-manifest=${folder}/manifest.tsv`);
  change?.(folder);
  execFileSync('python3', ['-m', 'zipfile', '-c', `${folder}.zip`, ...fs.readdirSync(folder)], { cwd: folder });
  return { folder, zip: `${folder}.zip` };
}

test('less than 1.5 MB is downloaded before play', (t) => rig.visit({}, async (page) => {
  await waitFrames(page, 10);
  const files = [...rig.served.values()];
  const plain = files.reduce((sum, bytes) => sum + bytes.length, 0);
  const compressed = files.reduce((sum, bytes) => sum + gzipSync(bytes).length, 0);
  t.diagnostic(`${compressed} bytes with gzip, and ${plain} from a server that does not compress`);
  assert.ok(rig.served.has('wasm/player.bin') && compressed < 1_500_000);
}));

test('a game by keys has sound, and its high score survives a reload', () => {
  const first = () => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (/** @type {number} */ when) {
      if (this.buffer?.getChannelData(0).some((sample) => sample > 0.02)) document.body.dataset.heard = '';
      start.call(this, when);
    };
  };
  return rig.visit({ first }, async (page) => {
    await waitFrames(page, 60);
    await page.keyboard.press('5');
    await waitFrames(page, 30);
    await page.keyboard.press('1');
    await page.locator('body[data-heard]').waitFor();
    await waitFrames(page, 10);
    await page.keyboard.down('ArrowLeft');
    await waitFrames(page, 300);
    await page.keyboard.up('ArrowLeft');
    // A French keyboard has Z where an American one has W.
    await page.dispatchEvent('body', 'keydown', { code: 'KeyW', key: 'z' });
    await waitFrames(page, 30);
    const highScore = await checkGame(page, ['coin1', 'start1', 'left', 'up']);
    assert.ok(highScore > 0);

    await reload(page);
    await waitFrames(page, 120);
    assert.equal((await ramOf(page)).ram.readUIntLE(HIGH_SCORE, 3), highScore);
  });
});

test('a game by touch, on a phone whose width every view fits', CHROMIUM_ONLY, () => rig.visit(phone(360, 740), async (page) => {
  await waitFrames(page, 60);
  await page.tap('[data-action=coin1]');
  await waitFrames(page, 30);
  await page.tap('[data-action=start1]');
  await waitFrames(page, 10);
  const screen = await page.context().newCDPSession(page);
  await screen.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: [{ x: 250, y: 300 }] });
  await screen.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: [{ x: 150, y: 310 }] });
  await screen.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
  await waitFrames(page, 300);
  await page.tap('[data-direction=up]');
  await waitFrames(page, 10);
  await checkGame(page, ['coin1', 'start1', 'left', 'up']);

  for (const view of ['Lesson', 'ROMs', 'Options', 'Play']) {
    await goTo(page, view);
    await page.getByRole('region', { name: view }).waitFor();
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, view);
  }
}));

test('the speed is right at any refresh rate, and nothing runs while the page is hidden', () => {
  return rig.visit({ first: ownMonitor }, async (page) => {
    let now = 0;
    const framesInFiveSeconds = async (/** @type {number} */ hertz) => {
      const before = await frameOf(page);
      await page.evaluate(({ now, hertz }) => {
        const { refresh } = /** @type {any} */ (window);
        for (let count = 1; count <= 5 * hertz; count++) refresh(now + (1000 * count) / hertz);
        refresh(now + 5000);
      }, { now, hertz });
      now += 5000;
      return (await frameOf(page)) - before;
    };
    const hide = (/** @type {boolean} */ value) => page.evaluate((value) => {
      Object.defineProperty(document, 'hidden', { value, configurable: true });
      document.dispatchEvent(new Event('visibilitychange'));
    }, value);

    for (const hertz of [60, 30, 144]) assert.ok(Math.abs((await framesInFiveSeconds(hertz)) - 303) <= 1, `${hertz} Hz`);
    await hide(true);
    assert.equal(await framesInFiveSeconds(20), 0);
    await hide(false);
    assert.ok((await framesInFiveSeconds(20)) >= 302);
  });
});

test('a zip runs and is reported, and a broken one is refused in the words of the command', CHROMIUM_ONLY, () => {
  const { folder, zip } = zipOf('testcard');
  const broken = '<img src=x>.zip';
  fs.writeFileSync(inScratch(broken), fs.readFileSync(zip).subarray(0, 1000));
  const refusal = spawnSync(process.env.PACBOARD ?? '', [broken, '--headless', '--frames=1'], { cwd: rig.scratch });
  const flipped = zipOf('maze', (chips) => {
    const bytes = fs.readFileSync(`${chips}/pacman.5e`);
    fs.writeFileSync(`${chips}/pacman.5e`, bytes.map((byte) => byte | 4));
  });

  return rig.visit({}, async (page) => {
    await page.setInputFiles('#choose-files', zip);
    await waitForText(page, '#reports', 'The set is complete');
    const [{ chips }] = JSON.parse(pacboard('verify', zip, '--json'));
    assert.deepEqual(await page.locator('td:nth-child(4)').allTextContents(), chips.map((/** @type {any} */ it) => it.crc32));
    await waitForText(page, '#title', /test/i);

    await page.setInputFiles('#choose-files', inScratch(broken));
    await waitForText(page, '#refusal', broken);
    assert.equal(`pacboard: ${await page.textContent('#refusal')}\n`, String(refusal.stderr));
    await waitFrames(page, 10);
    assert.match((await page.textContent('#title')) ?? '', /test/i);

    await page.setInputFiles('#choose-folder', flipped.folder);
    const verdict = spawnSync(process.env.PACBOARD ?? '', ['verify', flipped.folder, '--json']);
    const bad = JSON.parse(String(verdict.stdout))[0].chips.find((/** @type {any} */ it) => it.diagnosis);
    await waitForText(page, '#reports li', `pacman.5e: ${bad.diagnosis.text}`);
    await waitForText(page, '#title', 'Tidepool');

    await rig.drop(page, ...fs.readdirSync(folder).map((it) => `${folder}/${it}`));
    await waitForText(page, '#reports h3', 'your files: ours');
    await waitForText(page, '#title', /test/i);
  });
});

test('a program comes with its symbols into the debugger', () => rig.visit({}, async (page) => {
  // spin: ld ($50C0),a / jr spin
  await page.setInputFiles('#choose-files', [
    { name: 'game.bin', mimeType: '', buffer: Buffer.from([0x32, 0xc0, 0x50, 0x18, 0xfb]) },
    { name: 'game.sym', mimeType: '', buffer: Buffer.from('spin EQU 00000H\r\n') },
  ]);
  await waitForText(page, '#title', 'game.bin');
  await goTo(page, 'Debugger');
  assert.match(await command(page, 'disassemble 0 2'), /jr +spin/i);
  assert.match(await command(page, 'save game.state'), /cannot write game\.state/);
  await command(page, 'quit');
  await page.locator('body[data-view=play]').waitFor();
  await waitFrames(page, 10);
}));

test('the debugger stops at $2966, steps back, and knows the past from before it came', () => rig.visit({}, async (page) => {
  await press(page, 'Start a game');
  await waitFrames(page, 120);
  await goTo(page, 'Debugger');
  assert.match(await command(page, 'who lives'), /frame/);
  await page.keyboard.press('F2');
  await waitForText(page, '#state', '$2966');
  assert.match(await command(page, 'why'), /Blinky/);
  const registers = await command(page, 'registers');

  assert.match(await command(page, 'back'), /^Stopped at/);
  assert.doesNotMatch(await command(page, 'print pc'), /2966/);
  // The panels take keys: F11 is a step.
  await page.press('#panels', 'F11');
  await waitForText(page, '#state', '$2966');
  assert.equal(await command(page, 'registers'), registers);

  await command(page, 'delete');
  await command(page, 'break $2966');
  await command(page, 'continue');
  while (!/1 hit|hit 1|hits? *:? *1/.test(await command(page, 'points'))) await page.waitForTimeout(50);
  assert.match(await command(page, 'print pc'), /2966/);
  await reload(page);
  assert.match(await command(page, 'points'), /2966/);
}));

test("the Tidepool replay gives the desktop's RAM, and a state moves both ways", () => {
  const END = 7900;
  const state = inScratch('desktop.state');
  pacboard('--headless', `--inputs=${GAME}`, '--frames=1500', `--save-state=${state}`);

  return rig.visit({ first: ownMonitor }, async (page) => {
    let now = 0;
    const refresh = () => page.evaluate((now) => /** @type {any} */ (window).refresh(now), (now += 100));
    const open = async (/** @type {string} */ file) => {
      await page.setInputFiles('#choose-files', file);
      await page.locator('#reading').waitFor({ state: 'hidden' });
    };

    await open(GAME);
    await page.keyboard.down('e');
    while ((await frameOf(page)) < END) await refresh();
    await page.keyboard.up('e');
    await page.keyboard.press('p');
    await refresh();
    const { frame, ram } = await ramOf(page);
    assert.ok(frame > END && ram.readUIntLE(HIGH_SCORE, 3) > 0);
    assert.deepEqual(ram, desktopRam(frame, `--inputs=${GAME}`));

    await open(state);
    assert.deepEqual(fs.readFileSync(await download(page, 'state')), fs.readFileSync(state));
  });
});

test('a slot, a switch and a setting survive a reload', () => rig.visit({ hash: '#options' }, async (page) => {
  await page.selectOption('[name=lives]', '5');
  await press(page, 'Restart with these');
  await page.getByLabel('Scan lines').check();
  await waitFrames(page, 100);
  await press(page, 'Pause');
  await waitForText(page, '#state', 'paused');
  await chooseSlot(page, 3);
  await press(page, 'Save');
  await waitForMessage(page, 'Saved slot 3');
  const saved = fs.readFileSync(await download(page, 'state'));

  await reload(page);
  await waitFrames(page, 1);
  assert.equal(await page.inputValue('[name=lives]'), '5');
  assert.ok(await page.getByLabel('Scan lines').isChecked());
  await press(page, 'Pause');
  await chooseSlot(page, 3);
  await press(page, 'Load');
  await waitForMessage(page, 'Loaded slot 3');
  assert.deepEqual(fs.readFileSync(await download(page, 'state')), saved);
}));

test('the controls show what is in force before the first refresh', () => rig.visit({ first: ownMonitor }, async (page) => {
  assert.match((await page.textContent('#title')) ?? '', /Tidepool/);
  assert.equal(await page.inputValue('[name=lives]'), '3');
  assert.equal(await page.textContent('kbd[data-key=coin1]'), '5');
}));

const STORAGE_FAULTS = {
  full: () => location.protocol === 'http:' && localStorage.setItem('other', 'x'.repeat(5 * 2 ** 20 - 100)),
  'switched off': () => Object.defineProperty(window, 'localStorage', {
    get() {
      throw new DOMException('Access is denied', 'SecurityError');
    },
  }),
};
for (const [fault, first] of Object.entries(STORAGE_FAULTS)) {
  test(`storage that is ${fault} is reported, and play goes on`, () => rig.visit({ first }, async (page) => {
    for (let tries = 0; tries < 2; tries++) {
      await page.keyboard.press('F6');
      await waitForMessage(page, `Slot 1 was not kept: this browser's storage is ${fault}`);
      await waitForText(page, '#notices', `storage is ${fault}`);
      await page.keyboard.press('F7');
      await waitForMessage(page, 'Loaded slot 1');
    }
    await waitFrames(page, 10);
  }));
}
