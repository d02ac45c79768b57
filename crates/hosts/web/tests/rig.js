// Chromium or Firefox, a plain file server with the site in a subfolder, and the pacboard command.

import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import path from 'node:path';
import { chromium, firefox } from 'playwright-core';
import { noteMessages, waitUntilOn } from './person.js';

/**
 * @typedef {import('playwright-core').Page} Page
 * @typedef {import('playwright-core').Browser} Browser
 */

export const SITE = path.join(import.meta.dirname, '../site');
export const GAME = path.join(SITE, 'lesson.txt');
const IS_FIREFOX = process.env.ENGINE === 'firefox';
/** A test's options, if it gives folders or touches, which Firefox's driver cannot. */
export const CHROMIUM_ONLY = { skip: IS_FIREFOX };
export const LAPTOP = { viewport: { width: 1366, height: 641 } };
const FOLDER = '/a class/pacboard/';
/** Only a fault should ever take this long, however busy the machine is. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 180_000);
/** As IIS does, the server refuses any other ending. */
const TYPES = new Map([
  ['.html', 'text/html'],
  ['.js', 'text/javascript'],
  ['.bin', 'application/octet-stream'],
  ['.txt', 'text/plain'],
  ['.css', 'text/css'],
  ['.svg', 'image/svg+xml'],
]);

/** @param {string} name */
function fromEnvironment(name) {
  return process.env[name] ?? assert.fail(`${name} is not set. Run .ci/browser`);
}

/**
 * @param {number} width
 * @param {number} height
 */
export const phone = (width, height) => ({ viewport: { width, height }, hasTouch: true, isMobile: true });

/** @param {string[]} words */
export function pacboard(...words) {
  return execFileSync(fromEnvironment('PACBOARD'), words, { encoding: 'utf8', stdio: 'pipe' });
}

/** @param {boolean} isPhone */
function launch(isPhone) {
  if (!IS_FIREFOX) {
    const args = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic', '--disable-gpu'];
    return chromium.launch({ executablePath: fromEnvironment('CHROMIUM'), args, timeout: PATIENCE_MS });
  }
  const [COARSE, FINE_WITH_HOVER] = [1, 6];
  const firefoxUserPrefs = { 'ui.primaryPointerCapabilities': isPhone ? COARSE : FINE_WITH_HOVER, 'ui.useOverlayScrollbars': 1 };
  return firefox.launch({ channel: 'moz-firefox', executablePath: fromEnvironment('FIREFOX'), firefoxUserPrefs, timeout: PATIENCE_MS });
}

/**
 * Firefox's driver does not see a download, so this takes the file from the page's link.
 * @param {Page} page
 * @param {string} button
 */
async function takeDownload(page, button) {
  const { name, bytes } = await page.$eval(button, async (/** @type {HTMLElement} */ button) => {
    const [{ createObjectURL }, { click }] = [URL, HTMLElement.prototype];
    let [name, blob] = ['', new Blob()];
    URL.createObjectURL = (given) => String((blob = /** @type {Blob} */ (given)));
    HTMLAnchorElement.prototype.click = function () {
      name = this.download;
    };
    button.click();
    URL.createObjectURL = createObjectURL;
    HTMLAnchorElement.prototype.click = click;
    return { name, bytes: [...new Uint8Array(await blob.arrayBuffer())] };
  });
  return { name, bytes: Buffer.from(bytes) };
}

/**
 * Nor can it drag from the desktop, so this makes the event in the page.
 * @param {Page} page
 * @param {string[]} paths
 */
function dropInPage(page, paths) {
  const files = paths.map((file) => ({ name: path.basename(file), text: fs.readFileSync(file, 'latin1') }));
  return page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const { name, text } of files) dataTransfer.items.add(new File([Uint8Array.from(text, (it) => it.charCodeAt(0))], name));
    dispatchEvent(Object.assign(new Event('drop'), { dataTransfer }));
  }, files);
}

export async function startRig() {
  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'pacboard-web-'));
  /** Each file that has been served. @type {Map<string, Buffer>} */
  const served = new Map();
  /** The files of which only half is sent. @type {Set<string>} */
  const cutShort = new Set();
  /** The files that are sent only once their promise is kept. @type {Map<string, Promise<unknown>>} */
  const heldBack = new Map();
  let extraHeaders = {};
  const server = http.createServer(async (request, response) => {
    const name = decodeURI(request.url ?? '').replace(/\?.*/, '').replace(/\/$/, '/index.html');
    const file = path.join(SITE, name.slice(FOLDER.length));
    const type = TYPES.get(path.extname(file));
    if (!name.startsWith(FOLDER) || !type || !fs.existsSync(file)) return void response.writeHead(404).end();
    await heldBack.get(path.relative(SITE, file));
    const bytes = fs.readFileSync(file);
    served.set(path.relative(SITE, file), bytes);
    response.writeHead(200, { 'Content-Type': type, 'Content-Length': bytes.length, ...extraHeaders });
    if (cutShort.has(path.relative(SITE, file))) response.write(bytes.subarray(0, bytes.length / 2), () => response.destroy());
    else response.end(bytes);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = /** @type {import('node:net').AddressInfo} */ (server.address());
  const url = encodeURI(`http://127.0.0.1:${port}${FOLDER}`);
  /** Firefox has one kind of pointer for all its pages, so a phone needs another. @type {Map<boolean, Browser>} */
  const browsers = new Map();
  const browserFor = async (hasTouch = false) => {
    const isPhone = IS_FIREFOX && hasTouch;
    const browser = browsers.get(isPhone) ?? (await launch(isPhone));
    browsers.set(isPhone, browser);
    return browser;
  };

  return {
    scratch,
    served,
    cutShort,

    /**
     * Keeps a file of the site from the browser. Returns a function that lets it go.
     * @param {string} name
     */
    holdBack(name) {
      let release = () => {};
      heldBack.set(name, new Promise((done) => (release = () => done(undefined))));
      return release;
    },

    /**
     * Opens the page for a new user, and fails on any console error or any request to elsewhere.
     * `first` runs before the page's scripts, and `allowed` matches the errors that the browser is meant to log.
     * @param {import('playwright-core').BrowserContextOptions & { hash?: string, first?: () => void, headers?: object, allowed?: RegExp }} options
     * @param {(page: Page) => Promise<void>} job
     */
    async visit({ hash = '', first, headers = {}, allowed, ...options }, job) {
      extraHeaders = headers;
      const browser = await browserFor(options.hasTouch);
      const context = await browser.newContext({ viewport: { width: 1280, height: 720 }, ...options });
      context.setDefaultTimeout(PATIENCE_MS);
      const page = await context.newPage();
      /** @type {string[]} */
      const faults = [];
      // After a fault, what the job is waiting for may never come.
      const fault = (/** @type {string} */ text) => faults.push(text) && context.close();
      page.on('console', (message) => message.type() === 'error' && !allowed?.test(message.text()) && fault(message.text()));
      page.on('pageerror', (error) => fault(String(error.stack)));
      context.on('request', (request) => {
        const isOwn = request.url().startsWith(url) && request.method() === 'GET';
        if (!isOwn) fault(`${request.method()} ${request.url()}`);
      });
      try {
        await page.addInitScript(noteMessages);
        if (first) await page.addInitScript(first);
        await page.goto(url + hash);
        await waitUntilOn(page);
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
      if (IS_FIREFOX) {
        const { name, bytes } = await takeDownload(page, `#download-${kind}`);
        fs.writeFileSync(path.join(scratch, name), bytes);
        return path.join(scratch, name);
      }
      const [file] = await Promise.all([page.waitForEvent('download'), page.dispatchEvent(`#download-${kind}`, 'click')]);
      const saved = path.join(scratch, file.suggestedFilename());
      await file.saveAs(saved);
      return saved;
    },

    /**
     * Drops files or folders on the page, from the desktop.
     * @param {Page} page
     * @param {string[]} files
     */
    async drop(page, ...files) {
      if (IS_FIREFOX) return dropInPage(page, files);
      const input = await page.context().newCDPSession(page);
      const data = { items: [], dragOperationsMask: 1, files };
      for (const type of /** @type {const} */ (['dragEnter', 'dragOver', 'drop'])) {
        await input.send('Input.dispatchDragEvent', { type, x: 150, y: 200, data });
      }
      await input.detach();
    },

    /**
     * Stops the page's monitor. Returns a function that has it refresh a number of times, at 60 Hz.
     * @param {Page} page
     */
    async holdMonitor(page) {
      await page.evaluate(() => new Promise((isHeld) => {
        /** @type {FrameRequestCallback} */
        let tick;
        let now = 0;
        const { requestAnimationFrame } = window;
        // The driver's own waiting uses this too.
        window.requestAnimationFrame = (callback) => {
          if (callback.name !== 'tick' || !String(callback).includes('pacboard')) return requestAnimationFrame(callback);
          tick = callback;
          now ||= performance.now();
          isHeld(undefined);
          return 0;
        };
        Object.assign(window, { refresh: (/** @type {number} */ count) => Array.from({ length: count }, () => tick((now += 1000 / 60))) });
      }));
      return (/** @type {number} */ count) => page.evaluate((count) => Object(window).refresh(count), count);
    },

    async stop() {
      for (const browser of browsers.values()) await browser.close();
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
