// Chromium, a plain file server with the site in a subfolder, and the pacboard command.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { chromium } from 'playwright-core';

/** @typedef {import('playwright-core').Page} Page */

export const SITE = path.join(import.meta.dirname, '../site');
export const GAME = path.join(SITE, 'lesson.inputs');
const FOLDER = '/a class/pacboard/';
/** Only a fault should ever take this long, however busy the machine is. */
const PATIENCE_MS = 180_000;
const TYPES = new Map([
  ['.html', 'text/html'],
  ['.js', 'text/javascript'],
  ['.css', 'text/css'],
  ['.svg', 'image/svg+xml'],
]);

/** @param {string} name */
function fromEnvironment(name) {
  return process.env[name] ?? assert.fail(`${name} is not set. Run .ci/browser`);
}

/** @param {string[]} words */
export function pacboard(...words) {
  return execFileSync(fromEnvironment('PACBOARD'), words, { encoding: 'utf8', stdio: 'pipe' });
}

export async function startRig() {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'pacboard-web-'));
  /** Each file that has been served. @type {Map<string, Buffer>} */
  const served = new Map();
  const server = http.createServer((request, response) => {
    const name = decodeURI(request.url ?? '').replace(/\/$/, '/index.html');
    const file = path.join(SITE, name.slice(FOLDER.length));
    if (!name.startsWith(FOLDER) || !fs.existsSync(file)) return void response.writeHead(404).end();
    const bytes = fs.readFileSync(file);
    served.set(path.relative(SITE, file), bytes);
    response.setHeader('Content-Type', TYPES.get(path.extname(file)) ?? 'application/octet-stream');
    response.end(bytes);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  const url = encodeURI(`http://127.0.0.1:${port}${FOLDER}`);
  const browser = await chromium.launch({
    executablePath: fromEnvironment('CHROMIUM'),
    args: ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic', '--disable-gpu'],
    timeout: PATIENCE_MS,
  });

  return {
    scratch,
    served,

    /**
     * Opens the page for a new user, and fails on any console error or any request to elsewhere.
     * @param {import('playwright-core').BrowserContextOptions & { hash?: string, first?: () => void }} options
     * @param {(page: Page) => Promise<void>} job
     */
    async visit({ hash = '', first, ...options }, job) {
      const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, ...options });
      context.setDefaultTimeout(PATIENCE_MS);
      const page = await context.newPage();
      /** @type {string[]} */
      const faults = [];
      // After a fault, what the job is waiting for may never come.
      const fault = (/** @type {string} */ text) => faults.push(text) && context.close();
      page.on('console', (message) => message.type() === 'error' && fault(message.text()));
      page.on('pageerror', (error) => fault(String(error.stack)));
      context.on('request', (request) => {
        const isOwn = request.url().startsWith(url) && request.method() === 'GET';
        if (!isOwn) fault(`${request.method()} ${request.url()}`);
      });
      try {
        if (first) await page.addInitScript(first);
        await page.goto(url + hash);
        await page.locator('#loading').waitFor({ state: 'hidden' });
        await job(page);
      } finally {
        await context.close();
        assert.deepEqual(faults, []);
      }
    },

    /**
     * Returns the file's path. The button is not in every view, and changing the view may resume.
     * @param {Page} page
     * @param {'state' | 'replay'} kind
     */
    async download(page, kind) {
      const [file] = await Promise.all([page.waitForEvent('download'), page.dispatchEvent(`#download-${kind}`, 'click')]);
      const saved = path.join(scratch, file.suggestedFilename());
      await file.saveAs(saved);
      return saved;
    },

    async stop() {
      await browser.close();
      server.close();
      fs.rmSync(scratch, { recursive: true });
    },
  };
}

/** For `visit`'s `first`: a monitor that refreshes only when `window.refresh(milliseconds)` says so. */
export function ownMonitor() {
  /** @type {FrameRequestCallback[]} */
  const waiting = [];
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  const refresh = (/** @type {number} */ now) => waiting.splice(0).forEach((callback) => callback(now));
  Object.assign(window, { refresh });
}
