// What a person does on the page, and what they wait for.

/** @typedef {import('./rig.js').Page} Page */

/** @param {Page} page */
export const waitUntilOn = (page) => page.locator('#loading').waitFor({ state: 'hidden' });

/** @param {Page} page */
export async function reload(page) {
  await page.reload();
  await waitUntilOn(page);
}

/** @param {Page} page */
export const frameOf = async (page) => Number(await page.textContent('#frame'));

/**
 * @param {Page} page
 * @param {number} count
 */
export async function waitFrames(page, count) {
  const end = (await frameOf(page)) + count;
  await page.waitForFunction((end) => Number(document.getElementById('frame')?.textContent) >= end, end);
}

/**
 * @param {Page} page
 * @param {string} selector
 * @param {string | RegExp} hasText
 */
export const waitForText = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor({ state: 'attached' });

/** Runs in the page. A message may come and go between two looks from outside, so each is noted. */
export function noteMessages() {
  const unread = (Object(window).unreadMessages = /** @type {string[]} */ ([]));
  addEventListener('DOMContentLoaded', () => {
    const message = document.getElementById('message');
    if (message) new MutationObserver(() => unread.push(message.textContent ?? '')).observe(message, { childList: true });
  });
}

/**
 * Waits for a message with this text: the one that is shown, or one since the last that was waited for.
 * @param {Page} page
 * @param {string} text
 */
export const waitForMessage = (page, text) => page.waitForFunction((text) => {
  const unread = /** @type {string[]} */ (Object(window).unreadMessages);
  const index = unread.findIndex((message) => message.includes(text));
  unread.splice(0, index + 1);
  return index >= 0 || document.getElementById('message')?.textContent?.includes(text);
}, text);

/**
 * The emulator acts at one refresh, and the page has caught up by the next. A person is never quicker.
 * @param {Page} page
 */
const letItAct = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/**
 * @param {Page} page
 * @param {string} name
 */
export async function press(page, name) {
  await page.getByRole('button', { name, exact: true }).click();
  await letItAct(page);
}

/**
 * @param {Page} page
 * @param {string} name
 */
export async function goTo(page, name) {
  await page.getByRole('navigation').getByRole('link', { name }).click();
  await page.locator('nav [aria-current=page]', { hasText: name }).waitFor();
  await letItAct(page);
}

/**
 * @param {Page} page
 * @param {string} line
 */
export async function command(page, line) {
  await page.locator('#bench-loading[hidden]').waitFor({ state: 'attached' });
  await page.fill('#console input', line);
  await page.press('#console input', 'Enter');
  await page.locator('#answer:not([aria-busy=true])').waitFor({ state: 'attached' });
  return (await page.textContent('#answer'))?.trimEnd() ?? '';
}

/**
 * @param {Page} page
 * @param {number | string} slot
 */
export const chooseSlot = (page, slot) => page.check(`[name=slot][value="${slot}"]`);

/**
 * Drags across the picture, by a finger's width or more.
 * @param {Page} page
 * @param {number} right
 * @param {number} down
 */
export async function swipe(page, right, down) {
  const { x, y } = await page.$eval('#screen', (screen) => {
    const { left, top, width, height } = screen.getBoundingClientRect();
    return { x: left + width / 2, y: top + height / 2 };
  });
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + right, y + down);
  await page.mouse.up();
}

/**
 * Waits until all of an element is in the window, with `text` in it and nothing over its middle.
 * @param {Page} page
 * @param {string} selector
 */
export async function waitInSight(page, selector, text = '') {
  await page.waitForFunction(({ selector, text }) => {
    const element = document.querySelector(selector);
    if (!element?.textContent?.includes(text)) return false;
    const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
    const isInside = left > -1 && top > -1 && right < innerWidth + 1 && bottom < innerHeight + 1;
    const isOnTop = element.contains(document.elementFromPoint(left + width / 2, top + height / 2));
    return width > 1 && isInside && (isOnTop || getComputedStyle(element).pointerEvents === 'none');
  }, { selector, text });
}
