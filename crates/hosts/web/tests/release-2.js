// The programs that were used in the page of 0.2.0. tests/fixtures/release-2/README.md has the story.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { goTo, reload } from './person.js';

export const RELEASE_2 = path.join(process.env.FIXTURES ?? assert.fail('FIXTURES is not set. Run .ci/browser'), 'release-2');

/** @param {string} name */
export const inPrograms = (name) => path.join(RELEASE_2, 'programs', name);

export const ROWS = fs.readFileSync(path.join(RELEASE_2, 'page.txt'), 'utf8').trim().split('\n').map((line) => {
  const [name = '', owner = '', address = '', lives = '', slot = '', ...files] = line.split(/ +/);
  return { name, owner, address, lives, slot, files };
});

/**
 * Loads the page afresh, gives it a row's files, and goes to Options.
 * @param {import('playwright-core').Page} page
 * @param {string[]} files
 */
export async function openAfresh(page, files) {
  await goTo(page, 'Options');
  await reload(page);
  const paths = files.map(inPrograms);
  const [first] = paths;
  if (!first) return;
  if (first.endsWith('/')) {
    const chips = fs.readdirSync(first).filter((name) => !name.startsWith('.'));
    await page.setInputFiles('#choose-files', chips.map((name) => first + name));
  } else {
    await page.setInputFiles(fs.statSync(first).isDirectory() ? '#choose-folder' : '#choose-files', paths);
  }
  await page.locator('#reading').waitFor({ state: 'hidden' });
  await goTo(page, 'Options');
}
