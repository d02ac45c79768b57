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
  await page.locator('#bench-loading').waitFor({ state: 'hidden' });
  await page.fill('#console input', line);
  await page.press('#console input', 'Enter');
  return (await page.textContent('#answer')) ?? '';
}
