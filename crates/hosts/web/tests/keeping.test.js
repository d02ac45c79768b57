// What the page keeps, and for whom: each program's own things, and the game that waits for a visit.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { command, frameOf, goTo, press, reload, waitForMessage, waitForText, waitFrames } from './person.js';
import { pacboard, startRig } from './rig.js';

/** @typedef {import('./rig.js').Page} Page */

const rig = await startRig();
after(rig.stop);

/**
 * A program that kicks the watchdog, and has a hundred instructions of its own. Returns its path.
 * @param {number} number
 */
function program(number) {
  const loads = Array.from({ length: 100 }, (_, index) => [6 + 8 * number, index]).flat();
  const file = path.join(fs.mkdtempSync(path.join(rig.scratch, 'game')), 'main.bin');
  fs.writeFileSync(file, Buffer.from([0x32, 0xc0, 0x50, 0x18, 0xfb, ...loads]));
  return file;
}

/**
 * The paths of a program's exported chips.
 * @param {string} roms
 */
function chipsOf(roms) {
  const folder = fs.mkdtempSync(path.join(rig.scratch, 'chips'));
  pacboard('export', roms, folder);
  return fs.readdirSync(folder).filter((name) => !name.startsWith('.')).map((name) => path.join(folder, name));
}

/**
 * @param {Page} page
 * @param {string | string[]} files
 */
async function give(page, files, input = '#choose-files') {
  await page.setInputFiles(input, files);
  await page.locator('#reading').waitFor({ state: 'hidden' });
  await goTo(page, 'Options');
}

/**
 * Pauses, and returns the state.
 * @param {Page} page
 */
async function pause(page) {
  await waitFrames(page, 2);
  await press(page, 'Pause');
  await waitForText(page, '#state', 'paused');
  return stateOf(page);
}

/** @param {Page} page */
const stateOf = async (page) => fs.readFileSync(await rig.download(page, 'state'));

/** @param {Page} page */
const replayOf = async (page) => fs.readFileSync(await rig.download(page, 'replay'), 'utf8');

/**
 * Returns the state that it has saved.
 * @param {Page} page
 */
async function save(page) {
  const state = await pause(page);
  await press(page, 'Save');
  await waitForMessage(page, 'Saved slot 1');
  return state;
}

/**
 * @param {Page} page
 * @param {Buffer | string} expected the state that the slot should hold, or the answer that it is empty
 */
async function assertSlot(page, expected = 'Slot 1 is empty') {
  await pause(page);
  await press(page, 'Load');
  await waitForMessage(page, typeof expected === 'string' ? expected : 'Loaded slot 1');
  if (typeof expected !== 'string') assert.deepEqual(await stateOf(page), expected);
  await press(page, 'Pause');
}

/** @param {Page} page */
async function keepFiveLives(page) {
  await goTo(page, 'Options');
  await page.selectOption('[name=lives]', '5');
  await press(page, 'Restart with these');
}

test('programs that are dropped alike stay apart, and one is itself however it is dropped', () => rig.visit({}, async (page) => {
  const [first, second] = [program(1), program(2)];
  await give(page, chipsOf(first));
  await keepFiveLives(page);
  await goTo(page, 'Debugger');
  await command(page, 'label 4C10 mine');
  await goTo(page, 'Options');
  const saved = await save(page);

  await give(page, chipsOf(second));
  await assertSlot(page);
  const other = await save(page);
  await give(page, first);
  await assertSlot(page, saved);
  await give(page, program(3));
  await assertSlot(page);
  assert.equal(await page.inputValue('[name=lives]'), '3');
  await goTo(page, 'Debugger');
  assert.equal(await command(page, 'notes'), '');

  await reload(page);
  await give(page, second);
  await assertSlot(page, other);
  await give(page, path.dirname(first), '#choose-folder');
  await assertSlot(page, saved);

  fs.appendFileSync(first, Buffer.from([0xc9]));
  await give(page, path.dirname(first), '#choose-folder');
  await assertSlot(page, 'each build has its own slots');
  await goTo(page, 'Debugger');
  assert.match(await command(page, 'notes'), /mine/);
}));

test("Tidepool's chips with one changed sprite have their own slots", () => rig.visit({ hash: '#options' }, async (page) => {
  const own = await save(page);
  const chips = chipsOf('builtin:maze');
  const sprites = chips.find((chip) => chip.endsWith('.5f')) ?? assert.fail();
  fs.writeFileSync(sprites, fs.readFileSync(sprites).map((byte, at) => (at === 100 ? ~byte : byte)));
  await give(page, chips);
  await assertSlot(page);
  await save(page);
  await goTo(page, 'ROMs');
  await press(page, 'Back to Tidepool');
  await goTo(page, 'Options');
  await assertSlot(page, own);
}));

test('a patch outlasts "Start a game"', () => rig.visit({ hash: '#debugger' }, async (page) => {
  await command(page, 'asm 3F00 ld a,$42');
  await goTo(page, 'Play');
  await press(page, 'Start a game');
  await waitFrames(page, 5);
  await goTo(page, 'Debugger');
  assert.match(await command(page, 'print word[3F00]'), /423E/i);
}));

test('a game waits for the lesson, and takes none of its settings', () => rig.visit({}, async (page) => {
  await give(page, program(1));
  const state = await pause(page);
  for (const enter of [() => page.evaluate(() => (location.hash = 'lesson/overflow')), () => page.goBack()]) {
    await enter();
    await waitForText(page, '#frame', /^1316$/);
    await page.getByLabel('Fix the bug', { exact: true }).check();
    await goTo(page, 'Play');
    await waitForText(page, '#title', 'main.bin');
    assert.deepEqual(await stateOf(page), state);
  }
  assert.equal(await page.locator('[name=practice]:checked, [name=overlay]:checked').count(), 0);
}));

test("a state ends the lesson, and Options says that the state's settings are not its own", () => rig.visit({ hash: '#lesson/overflow' }, async (page) => {
  const state = path.join(rig.scratch, 'one-life.state');
  pacboard('--headless', '--frames=5', '--dip=lives=1', `--save-state=${state}`);
  await waitForText(page, '#frame', /^1316$/);
  await page.setInputFiles('#choose-files', state);
  await page.locator('body[data-view=play]').waitFor();
  await goTo(page, 'Options');
  await page.locator('#pending').waitFor();
  await press(page, 'Restart with these');
  assert.equal(await page.getAttribute('#pending', 'hidden'), '');
}));

test('a replay and the trainer leave the switches alone, and the next game counts', () => rig.visit({}, async (page) => {
  await keepFiveLives(page);
  await goTo(page, 'Play');
  await press(page, 'Learn a pattern');
  await waitForText(page, '#message', /hold/i);
  await goTo(page, 'Options');
  await page.fill('#level', '2');
  await press(page, 'Restart with these');
  assert.match(await replayOf(page), /dsw1=CD level=2\n/);
  await page.fill('#level', '1');
  await press(page, 'Restart with these');

  const replay = path.join(rig.scratch, 'helped.inputs');
  fs.writeFileSync(replay, '#! settings model=board dsw1=C1 invincible\n60 coin1\n9000 none\n');
  await give(page, replay);
  await waitForText(page, '#state', 'replaying');
  await press(page, 'Back to your game');
  await page.locator('#come-back').waitFor({ state: 'hidden' });
  await give(page, replay);
  await goTo(page, 'Play');
  await press(page, 'Start a game');
  await page.waitForFunction(() => localStorage.getItem('pacboard/scores/maze.json'));
  assert.match(await replayOf(page), /dsw1=CD\n/);
}));

test('a kept point stops nothing outside the debugger', () => rig.visit({ hash: '#debugger' }, async (page) => {
  await command(page, 'catch interrupt');
  await goTo(page, 'Lesson');
  await waitForText(page, '#state', '$2966');
  await press(page, 'Watch');
  await waitFrames(page, 10);
  await press(page, 'Next choice');
  await waitForText(page, '#state', '$2966');
  await goTo(page, 'Play');
  await press(page, 'Start a game');
  await waitFrames(page, 10);
  await goTo(page, 'Debugger');
  assert.match(await command(page, 'points'), /^1: catch interrupt$/m);
}));

test('the second download leaves the trainer, the sound and the waiting game as they were', () => rig.visit({}, async (page) => {
  const own = await pause(page);
  await press(page, 'Learn a pattern');
  await waitForText(page, '#message', /hold/i);
  const [advice, frame] = [await page.textContent('#message'), await frameOf(page)];
  await page.keyboard.press('m');
  await waitForMessage(page, 'Sound off');

  // A file that is refused fetches the large module, and changes nothing else.
  const cut = path.join(rig.scratch, 'cut.state');
  fs.writeFileSync(cut, 'cut');
  await give(page, cut);
  await waitForText(page, '#refusal', 'cut.state');
  await waitForText(page, '#message', advice ?? assert.fail());
  assert.deepEqual([await frameOf(page), await page.getAttribute('#mute', 'aria-pressed')], [frame, 'true']);
  await press(page, 'Stop');
  assert.deepEqual(await stateOf(page), own);
}));
