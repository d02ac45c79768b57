// The debugger's view: its one command box, its keys, its fit and its download.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { command, goTo, waitForText, waitFrames } from './person.js';
import { pacboard, startRig } from './rig.js';

const rig = await startRig();
after(rig.stop);

test('a command that runs is answered with its stop, and the keys follow the program', () => rig.visit({ hash: '#debugger' }, async (page) => {
  await command(page, 'frame 100');
  assert.match(await command(page, 'step'), /^Stopped at/);
  await command(page, 'break pick_exit for pinky');
  await page.keyboard.press('F2');
  await waitForText(page, '#answer', 'Breakpoint 1, at $2966');
  assert.match(await command(page, 'why'), /Pinky goes/);
  assert.match(await command(page, 'points'), /^1: break pick_exit for pinky at junctions,/);

  // While it is stopped, F10 steps and typing finds the box.
  await page.focus('#panels');
  await page.keyboard.press('F10');
  await waitForText(page, '#answer', 'Stopped at $2969');
  await page.keyboard.type('dele');
  await page.keyboard.press('Tab');
  assert.equal(await page.inputValue('#console input'), 'delete ');
  await page.keyboard.press('Enter');

  // While it runs, 5 is a coin.
  await command(page, 'watch credits');
  await command(page, 'continue');
  await page.focus('#panels');
  await waitFrames(page, 2);
  await page.keyboard.press('5', { delay: 200 });
  await waitForText(page, '#answer', 'wrote $01');
}));

test('an export is a zip that has the patch', () => rig.visit({ hash: '#debugger' }, async (page) => {
  await command(page, 'set [3ff0] = $5A');
  const [file] = await Promise.all([page.waitForEvent('download'), command(page, 'export chips')]);
  const zip = path.join(rig.scratch, file.suggestedFilename());
  await file.saveAs(zip);
  assert.equal(path.basename(zip), 'pacman.zip');
  assert.match(pacboard('disasm', zip, '--from', '3ff0', '--to', '3ff0'), /3FF0 +5A/);
}));

for (const viewport of [{ width: 390, height: 720 }, { width: 1366, height: 641 }]) {
  test(`at ${viewport.width} x ${viewport.height} the panels have the page, and nothing scrolls`, () => rig.visit({ hash: '#debugger', viewport }, async (page) => {
    await command(page, 'print 1');
    assert.equal(await page.locator('canvas:visible').count(), 1);
    const size = await page.evaluate(() => ({ width: document.documentElement.scrollWidth, height: document.documentElement.scrollHeight }));
    assert.deepEqual(size, viewport);
    // The panels' own tests lay them out in this much.
    const panels = await page.locator('#panels').boundingBox();
    const [width, height] = viewport.width < 600 ? [374, 580] : [1340, 510];
    assert.ok(panels && panels.width >= width && panels.height >= height, JSON.stringify(panels));
  }));
}

test('a dropped patch changes the program, and one for other chips changes nothing', () => {
  const [script, hack, ours, foreign] = ['hack.script', 'hack', 'ours', 'foreign'].map((name) => path.join(rig.scratch, name));
  fs.writeFileSync(`${script}`, `set [3ff0] = $5A\nexport "${hack}"\n`);
  pacboard('debug', '--headless', `--script=${script}`);
  pacboard('diff', 'builtin:maze', `${hack}`, '--format=bps', `--out=${ours}`);
  pacboard('diff', 'builtin:testcard', `${hack}`, '--format=bps', `--out=${foreign}`);

  return rig.visit({}, async (page) => {
    await rig.drop(page, `${foreign}/pacman.6e.bps`);
    await waitForText(page, '#refusal', 'pacman.6e.bps');
    await rig.drop(page, `${ours}/pacman.6j.bps`);
    for (const part of ['#refusal', '#reading']) await page.locator(part).waitFor({ state: 'hidden' });
    await goTo(page, 'Debugger');
    assert.match(await command(page, 'print [3ff0]'), /^\$0*5A /);
  });
});
