// What a person does on the page, and what they wait for.

/** @typedef {import('./rig.js').Page} Page */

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

/**
 * @param {Page} page
 * @param {string} name
 */
export const press = (page, name) => page.getByRole('button', { name, exact: true }).click();

/**
 * @param {Page} page
 * @param {string} name
 */
export const goTo = (page, name) => page.getByRole('navigation').getByRole('link', { name }).click();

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
 * Waits until all of an element is in the window, with nothing over its middle.
 * @param {Page} page
 * @param {string} selector
 */
export async function waitInSight(page, selector) {
  await page.waitForFunction((selector) => {
    const element = document.querySelector(selector);
    if (!element) return false;
    const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
    const isInside = left > -1 && top > -1 && right < innerWidth + 1 && bottom < innerHeight + 1;
    const isOnTop = element.contains(document.elementFromPoint(left + width / 2, top + height / 2));
    return width > 1 && isInside && (isOnTop || getComputedStyle(element).pointerEvents === 'none');
  }, selector);
}
