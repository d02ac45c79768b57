// Every kind of file, given to the page. Each is used as what it is, or refused while the game goes on.

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { frameOf, goTo, press, waitForMessage, waitForText, waitFrames, waitInSight } from './person.js';
import { CHROMIUM_ONLY, pacboard, phone, startRig } from './rig.js';

const FIXTURES = process.env.FIXTURES ?? '';
// spin: ld ($50C0),a / jr spin
const SPIN = Buffer.from([0x32, 0xc0, 0x50, 0x18, 0xfb]);

/** Advice that cannot be followed on a page. */
const COMMAND_LINE = /--[a-z]|builtin:|`pacboard|EOCD/;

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
  pacboard('--headless', '--frames=700', '--record-from=698', `--record=${inScratch('clip.gif')}`, `--ghost-log=${inScratch('ghosts.jsonl')}`);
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
    [write('settings.toml', pacboard('settings')), 'text'],
    [write('sets.dat', '<?xml version="1.0"?>\n<datafile></datafile>\n'), '-'],
    [write('steps.script', 'break 2966\ncontinue\n'), 'text'],
    [write('game.lst', '0000 32C050   spin: ld ($50C0),a\n'), 'text'],
    [write('cut.zip', 'PK\x03\x04 and no more'), 'Copy it again'],
    [inScratch('ghosts.jsonl'), 'text'],
    [inScratch('clip.gif'), 'a picture (GIF)'],
    [write('empty.txt', ''), 'empty'],
    [write('comments.txt', '# Things to do\n# Nothing yet\n'), 'text'],
  ];

  return rig.visit({}, async (page) => {
    await waitFrames(page, 30);
    let frame = await frameOf(page);
    for (const [file = '', what = ''] of [...foreign, ...own]) {
      await rig.drop(page, file);
      await waitForText(page, '#refusal', path.basename(file));
      const refusal = (await page.textContent('#refusal')) ?? '';
      if (what !== '-') assert.ok(refusal.includes(what), refusal);
      assert.doesNotMatch(refusal, COMMAND_LINE);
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

test('a program that is dropped while the page is switching on runs, and no control pretends to work', () => rig.visit({}, async (page) => {
  const release = rig.holdBack('wasm/player.bin');
  await page.reload();
  const unready = () => page.$$eval('#new-game, #pause, [name=overlay]', (controls) => controls.map((it) => it.closest('[inert]') !== null));
  assert.deepEqual(new Set(await unready()), new Set([true]));
  await rig.drop(page, write('early.bin', SPIN));
  await page.locator('#reading').waitFor();
  assert.ok(await page.isVisible('#loading'));
  release();
  await waitForText(page, '#title', 'early.bin');
  await waitForText(page, '#reports', 'early.bin is running');
  assert.deepEqual(new Set(await unready()), new Set([false]));
}));

test('so does one that is dropped before the modules have come', CHROMIUM_ONLY, () => rig.visit({}, async (page) => {
  const release = rig.holdBack('js/main.js');
  await page.reload({ waitUntil: 'commit' });
  await page.locator('#loading').waitFor();
  await rig.drop(page, write('earlier.bin', SPIN));
  release();
  await waitForText(page, '#title', 'earlier.bin');
}));

test('two programs are a choice, and the one that is chosen has the art of its folder', CHROMIUM_ONLY, () => {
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

/**
 * Exports a built-in program with a manifest. Returns its folder.
 * @param {string} program
 * @param {string} name
 */
function knownSet(program, name) {
  pacboard('export', `builtin:${program}`, inScratch(name));
  pacboard('verify', inScratch(name), `--set=${name}`, `--write-manifest=${inScratch(`${name}/manifest.tsv`)}`);
  return inScratch(name);
}

/** @param {string} folder */
function zipOf(folder) {
  execFileSync('python3', ['-m', 'zipfile', '-c', `${folder}.zip`, ...fs.readdirSync(folder)], { cwd: folder });
  return `${folder}.zip`;
}

test('each form of program runs when it is dropped, and a build is told of its symbols', () => rig.visit({}, async (page) => {
  const programs = [
    write('raw.rom', SPIN),
    write('intel.hex', ':0500000032C05018FBA6\r\n:00000001FF\r\n'),
    write('sdcc.ihx', ':0500000032C05018FBA6\n:00000001FF\n'),
    write('cpm.com', Buffer.from([0x18, 0xfe])),
  ];
  for (const file of programs) {
    await rig.drop(page, file);
    await waitForText(page, '#title', path.basename(file));
    await waitForText(page, '#reports', 'It has no symbols');
  }
  await rig.drop(page, write('mine.bin', SPIN), write('mine.sym', 'spin EQU 00000H\n'));
  await waitForText(page, '#reports', /mine.bin is running.*symbols are from.*mine.sym/);
  assert.doesNotMatch((await page.textContent('#reports')) ?? '', /no known set/i);

  await rig.drop(page, zipOf(knownSet('testcard', 'one')), zipOf(knownSet('maze', 'two')));
  await page.getByRole('button', { name: /one/ }).click();
  await waitForText(page, '#title', /test/i);
}));

test('on a phone a faulty chip is in sight with all its checksums, and what is said belongs to its program', () => {
  const [good, bad] = [knownSet('testcard', 'good'), knownSet('maze', 'bad')];
  write('bad/pacman.5e', Buffer.from(fs.readFileSync(`${bad}/pacman.5e`).map((byte) => byte | 4)));
  const [{ chips }] = JSON.parse(String(spawnSync(process.env.PACBOARD ?? '', ['verify', bad, '--json']).stdout));
  const { sum, sha1, sha256, expected } = chips.find((/** @type {any} */ it) => it.diagnosis);
  const state = inScratch('card.state');
  pacboard('builtin:testcard', '--headless', '--frames=5', `--save-state=${state}`);

  return rig.visit(phone(360, 640), async (page) => {
    await rig.drop(page, zipOf(bad));
    await waitForText(page, '#reports li', 'pacman.5e');
    await waitInSight(page, '#reports li');
    const lines = await page.$$eval('td:nth-child(2)', (cells) => cells.map((cell) => {
      const text = new Range();
      text.selectNodeContents(cell);
      return text.getClientRects().length;
    }));
    assert.deepEqual(new Set(lines), new Set([1]));
    await page.click('#reports summary');
    const shown = await page.locator('#reports dd').allInnerTexts();
    for (const checksum of [sum, sha1, sha256, expected.crc32]) assert.ok(shown.includes(checksum), checksum);
    await waitForText(page, '#notices', 'pacman.5e');

    await rig.drop(page, zipOf(good));
    await waitForText(page, '#reports', 'The set is complete');
    assert.equal(await page.textContent('#notices'), '');
    await rig.drop(page, state);
    await waitForMessage(page, 'Loaded card.state');
    assert.match((await page.textContent('#reports')) ?? '', /The set is complete/);

    await press(page, 'Full screen');
    await rig.drop(page, `${FIXTURES}/foreign/photo.jpg`);
    await waitForText(page, '#refusal', 'photo.jpg');
    await waitInSight(page, '#refusal');
    await goTo(page, 'ROMs');
    await press(page, 'Back to Tidepool');
    await page.locator('#refusal:empty ~ #reports:empty').waitFor({ state: 'attached' });
  });
});

test('a huge folder is refused, its hidden files do not count, and a later drop wins over a slow one', CHROMIUM_ONLY, () => {
  const folder = knownSet('testcard', 'cloned');
  for (let number = 0; number < 4100; number++) write(`cloned/.git/${number}`, '');
  return rig.visit({}, async (page) => {
    await page.setInputFiles('#choose-folder', folder);
    await waitForText(page, '#title', /test/i);
    await rig.drop(page, `${folder}/.git`);
    await waitForText(page, '#refusal', 'more than 4096 files');

    await page.evaluate(() => {
      const { arrayBuffer } = File.prototype;
      const gate = new Promise((open) => Object.assign(window, { open }));
      File.prototype.arrayBuffer = async function () {
        if (this.name === 'slow.sym') await gate;
        return arrayBuffer.call(this);
      };
    });
    await rig.drop(page, write('slow.bin', SPIN), write('slow.sym', 'spin EQU 00000H\n'));
    await waitForText(page, '#reading', '1 of 2');
    await rig.drop(page, write('later.bin', SPIN));
    await waitForText(page, '#title', 'later.bin');
    await page.evaluate(() => window.open());
    await waitFrames(page, 30);
    assert.deepEqual([await page.textContent('#title'), await page.isVisible('#reading')], ['later.bin', false]);
  });
});
