// Things that the user should hear about, in a corner of the page.

import { byId, make } from './dom.js';

const MOST_SHOWN = 3;
const SHOWN_FOR_MS = 15_000;

/** @param {unknown} error */
export const describe = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {string} text
 * @param {{ stays?: boolean }} options
 */
export function tell(text, { stays = false } = {}) {
  const notices = byId('notices');
  const close = make('button', { ariaLabel: 'Close', onclick: () => notice.remove() }, '×');
  const notice = make('p', {}, make('span', {}, text), close);
  for (const old of [...notices.children]) if (old.textContent === notice.textContent) old.remove();
  notices.append(notice);
  if (notices.children.length > MOST_SHOWN) notices.firstElementChild?.remove();
  if (!stays) setTimeout(() => notice.remove(), SHOWN_FOR_MS);
}

/**
 * Does something that may be refused. A refusal is shown, and play goes on.
 * @param {() => unknown} job
 */
export async function attempt(job) {
  try {
    await job();
  } catch (error) {
    tell(describe(error));
  }
}

/** Returns a function that takes away the notices that are shown now, and spares any later ones. */
export function markNotices() {
  const shown = [...byId('notices').children];
  return () => shown.forEach((notice) => notice.remove());
}
