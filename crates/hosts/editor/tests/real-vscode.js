// Installs the packed extension in real VS Code, debugs the C starter, and takes the manual's screenshot.

import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import readline from 'node:readline';

import { chromium } from 'playwright-core';

const { PACBOARD = '', DOCS = '', CHROMIUM = '/usr/bin/chromium' } = process.env;
const home = fs.mkdtempSync(path.join(os.tmpdir(), 'pacboard-'));
const folder = path.join(home, 'turtle');
fs.cpSync(path.join(DOCS, 'starters/c'), folder, { recursive: true });
const source = fs.readFileSync(path.join(folder, 'turtle.c'), 'utf8').split('\n');
const line = source.findIndex((text) => text.includes('if (fruit.y < TURTLE_Y)')) + 1;

// Nothing is installed there at first.
const command = path.join(home, 'installed');
const settings = {
  'pacboard.path': command,
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'workbench.startupEditor': 'none',
};
fs.writeFileSync(path.join(folder, '.vscode/settings.json'), JSON.stringify(settings));

const env = { ...process.env, HOME: home, XDG_CONFIG_HOME: home, XDG_DATA_HOME: home, EXTENSIONS_GALLERY: '{}' };
execFileSync('code-server', ['--install-extension', process.argv[2]], { env, stdio: 'inherit' });
const options = '--auth none --bind-addr 127.0.0.1:0 --disable-telemetry --disable-update-check --disable-workspace-trust';
const server = spawn('code-server', options.split(' '), { env, detached: true, stdio: ['ignore', 'pipe', 'inherit'] });
const browser = await chromium.launch({ executablePath: CHROMIUM });
const page = await browser.newPage({ viewport: { width: 1200, height: 700 } });
page.setDefaultTimeout(60_000);

/** @param {string} words What to type in Quick Open. */
async function quickOpen(words) {
  await page.keyboard.press('F1');
  await page.locator('.quick-input-box input').fill(words);
  await page.locator('.quick-input-list .monaco-list-row.focused', { hasText: words.replace(/^>|:.*/g, '') }).waitFor();
  await page.keyboard.press('Enter');
}

/** @param {string} address */
async function openFolder(address) {
  await page.goto(`${address}?folder=${folder}`);
  await page.locator('.monaco-workbench .statusbar').waitFor();
  await page.locator('.explorer-item', { hasText: 'turtle.c' }).waitFor();
  await quickOpen(`turtle.c:${line}`);
  await page.getByText(`Ln ${line},`).waitFor();
  // Until the extensions have been read, the file is plain text and F9 does nothing.
  await page.locator('[id="status.editor.mode"]', { hasText: /^\s*C\s*$/ }).waitFor();
}

/**
 * @param {string} name
 * @param {string} value
 */
const variable = (name, value) => page.locator(`.debug-variables [aria-label^="${name}, value ${value}"]`);
/** @param {number} number */
const stoppedAt = (number) => page.locator(`.debug-call-stack [aria-label*="drop_fruit, line ${number},"]`).waitFor();

try {
  let address;
  for await (const text of readline.createInterface(server.stdout)) {
    if ((address = /listening on (http\S+)/.exec(text)?.[1])) break;
  }
  server.stdout.resume();
  assert.ok(address, 'code-server did not start');

  await openFolder(address);
  await page.keyboard.press('F5');
  await page.locator('.monaco-dialog-box', { hasText: `Cannot find "${command}"` }).waitFor();
  assert.ok(fs.existsSync(path.join(folder, 'build/main.ihx')));
  console.log('F5 builds, and says that it cannot find pacboard');

  await page.keyboard.press('Escape');
  fs.symlinkSync(PACBOARD, command);
  await quickOpen(`turtle.c:${line}`);
  await page.keyboard.press('F9');
  await page.locator('.codicon-debug-breakpoint').first().waitFor();
  await page.keyboard.press('F5');
  await stoppedAt(line);
  assert.match(execFileSync('xdotool', ['search', '--name', 'pacboard', 'getwindowname'], { encoding: 'utf8' }), /main\.ihx/);
  console.log(`It stops at turtle.c:${line}, with the game's window open`);

  await variable('fruit', '{x = 104, y = 49}').locator('.monaco-tl-twistie').click();
  await variable('y', '49').waitFor();
  await page.locator('.debug-toolbar [aria-label^="Step Back"]').click();
  await stoppedAt(line - 1);
  await variable('y', '48').waitFor();
  console.log('A structure opens, and a step back undoes `fruit.y++`');

  for (const part of ['.part.auxiliarybar', '.part.panel']) {
    await page.locator(`${part} a[aria-label^="Hide "]`).click();
  }
  await page.mouse.move(900, 600);
  await page.screenshot({ path: path.join(DOCS, 'images/editor.png') });
} catch (error) {
  await page.screenshot({ path: 'failure.png' });
  throw error;
} finally {
  await browser.close();
  process.kill(-Number(server.pid));
  fs.rmSync(home, { recursive: true, force: true, maxRetries: 5 });
}
