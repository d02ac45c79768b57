// What the page of 0.2.0 left in a browser's storage. What is expected comes from that release.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { chooseSlot, command, goTo, press, waitForMessage, waitForText, waitFrames } from './person.js';
import { inPrograms, openAfresh, RELEASE_2, ROWS } from './release-2.js';
import { pacboard, startRig } from './rig.js';

const HIGH_SCORE = '4E88';

const rig = await startRig();
after(rig.stop);

const fixture = (/** @type {string} */ name) => fs.readFileSync(path.join(RELEASE_2, name));

/**
 * @param {string} name
 * @param {string} part
 */
const expected = (name, part) => new RegExp(`^page ${name} ${part} (.*)$`, 'm').exec(String(fixture('expected.txt')))?.[1];

/**
 * Has the command run a state on, and compares what it comes to.
 * @param {string} name
 * @param {string} program
 * @param {string} state
 */
function assertRunsOn(name, program, state) {
  pacboard(program, '--headless', '--frames=3000', `--load-state=${state}`, `--out=${rig.scratch}`);
  const parts = {
    ram: fs.readFileSync(`${rig.scratch}/ram-003000.bin`),
    registers: JSON.stringify(JSON.parse(fs.readFileSync(`${rig.scratch}/regs-003000.json`, 'utf8'))),
    pixels: execFileSync('convert', [`${rig.scratch}/frame-003000.png`, 'rgb:-']),
  };
  for (const [part, bytes] of Object.entries(parts)) {
    assert.equal(createHash('sha256').update(bytes).digest('hex'), expected(name, part), `${name} ${part}`);
  }
}

test('each program has what the page of 0.2.0 kept for it', () => rig.visit({}, async (page) => {
  // The storage is filled from a page that runs no emulator.
  const site = page.url();
  await page.goto(`${site}licences.html`);
  await page.evaluate((items) => {
    localStorage.clear();
    Object.assign(localStorage, JSON.parse(items));
  }, String(gunzipSync(fixture('page.json.gz'))));
  await page.goto(site);

  assert.equal(ROWS.length, 8);
  for (const { name, owner, address, lives, slot, files } of ROWS) {
    await openAfresh(page, files);
    assert.ok(await page.getByLabel('Scan lines').isChecked());
    assert.equal(await page.inputValue('#volume'), '40');
    await waitFrames(page, 90);
    assert.equal(await page.inputValue('[name=lives]'), lives, name);

    await goTo(page, 'Debugger');
    const best = expected(name, 'best');
    if (best) assert.ok((await command(page, `print word[${HIGH_SCORE}]`)).includes(best), name);
    const notes = await command(page, 'notes');
    for (const note of [`$00${address} ${owner}_tick`, `The frame of ${owner} begins`, '$3F00..$3F0F words']) {
      assert.ok(notes.includes(note), `${name} has no ${note} in ${notes}`);
    }
    assert.match(await command(page, 'points'), new RegExp(`${owner}_tick.*frame == 12[^]*frame == 15`), name);

    await goTo(page, 'Options');
    if (!(await page.textContent('#state'))?.includes('paused')) await press(page, 'Pause');
    await waitForText(page, '#state', 'paused');
    await chooseSlot(page, slot);
    await press(page, 'Load');
    await waitForMessage(page, `Loaded slot ${slot}`);
    assertRunsOn(name, files[0] ? inPrograms(files[0]) : 'builtin:maze', await rig.download(page, 'state'));
  }
}));
