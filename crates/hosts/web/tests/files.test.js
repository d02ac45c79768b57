// Every kind of file, given to the page. Each is used as what it is, or refused while the game goes on.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { frameOf, waitForText, waitFrames } from './person.js';
import { pacboard, startRig } from './rig.js';

const FIXTURES = process.env.FIXTURES ?? '';
// spin: ld ($50C0),a / jr spin
const SPIN = Buffer.from([0x32, 0xc0, 0x50, 0x18, 0xfb]);

const rig = await startRig();
after(rig.stop);
const inScratch = (/** @type {string} */ name) => path.join(rig.scratch, name);

/**
 * @param {string} name
 * @param {string | Buffer} contents
 */
function write(name, contents) {
  fs.mkdirSync(path.dirname(inScratch(name)), { recursive: true });
  fs.writeFileSync(inScratch(name), contents);
  return inScratch(name);
}

test('what cannot run is refused as what it is, and the game goes on', () => {
  const rows = fs.readFileSync(`${FIXTURES}/foreign.tsv`, 'utf8').trim().split('\n').slice(1);
  const foreign = rows.map((row) => row.split('\t')).map(([name, what]) => [`${FIXTURES}/foreign/${name}`, what]);
  const [state, replay] = [inScratch('a.state'), inScratch('b.inputs')];
  pacboard('export', 'builtin:testcard', inScratch('set'));
  pacboard('export', 'builtin:testcard', inScratch('art'), '--art');
  pacboard('verify', inScratch('set'), '--set=mine', `--write-manifest=${inScratch('sets.tsv')}`);
  pacboard('--headless', '--frames=2', `--out=${inScratch('out')}`, `--save-state=${state}`, `--record-inputs=${replay}`);
  const own = [
    [inScratch('set/pacman.5e'), 'only the chip for 5E'],
    [inScratch('set/82s123.7f'), 'only the chip for 7F'],
    [inScratch('art/tiles.png'), 'a picture (PNG)'],
    [inScratch('art/palette.txt'), 'text'],
    [inScratch('sets.tsv'), 'text'],
    [inScratch('out/audio.wav'), 'a sound recording (WAV)'],
    [inScratch('out/regs-000002.json'), 'text'],
    [inScratch('out/ram-000002.bin'), 'a dump of RAM'],
    [write('game.sym', 'spin EQU 00000H\nstop EQU 00003H\n'), 'text'],
    [write('empty.txt', ''), 'empty'],
    [write('comments.txt', '# Things to do\n# Nothing yet\n'), 'text'],
  ];

  return rig.visit({}, async (page) => {
    await waitFrames(page, 30);
    let frame = await frameOf(page);
    for (const [file = '', what = ''] of [...foreign, ...own]) {
      await page.setInputFiles('#choose-files', file);
      await waitForText(page, '#refusal', path.basename(file));
      if (what !== '-') assert.ok((await page.textContent('#refusal'))?.includes(what), file);
      if (file.endsWith('.5e')) await waitForText(page, '#reports', 'pacman.5e');
      const now = await frameOf(page);
      assert.ok(now >= frame, `${file} started the game again`);
      frame = now;
    }
    await page.setInputFiles('#choose-files', [state, replay]);
    await waitForText(page, '#refusal', 'a.state is a saved state and b.inputs is a replay');
    await waitForText(page, '#title', 'Tidepool');
    await waitFrames(page, 10);
  });
});

test('two programs are a choice, and the one that is chosen has the art of its folder', () => {
  write('turtle/zap.bin', SPIN);
  write('turtle/test.bin', Buffer.concat([Buffer.from([0]), SPIN]));
  write('turtle/test.sym', 'spin EQU 00001H\n');
  const palette = write('turtle/art/palette.txt', '$01: #123456\n');
  // A state names the SHA-256 of all its chips, so this one fits only that program with that art.
  const state = inScratch('zap.state');
  pacboard(inScratch('turtle/zap.bin'), `--palette=${palette}`, '--headless', '--frames=50000', `--save-state=${state}`);
  execFileSync('python3', ['-m', 'zipfile', '-c', inScratch('test.zip'), inScratch('turtle/test.bin'), inScratch('turtle/test.sym')]);

  return rig.visit({}, async (page) => {
    await page.setInputFiles('#choose-folder', inScratch('turtle'));
    await waitForText(page, '#choices', 'zap.bin');
    assert.deepEqual(await page.locator('#choices button').allTextContents(), ['turtle#test.bin', 'turtle#zap.bin']);
    await waitForText(page, '#title', 'Tidepool');
    await page.getByRole('button', { name: 'turtle#zap.bin' }).click();
    await waitForText(page, '#title', 'zap.bin');
    await page.locator('#choice').waitFor({ state: 'hidden' });

    await page.setInputFiles('#choose-files', state);
    while ((await frameOf(page)) < 50_000) assert.equal(await page.textContent('#refusal'), '');

    await page.setInputFiles('#choose-files', inScratch('test.zip'));
    await waitForText(page, '#title', 'test.bin');
  });
});
