// Files that are dropped or chosen. They go to the emulator, and nowhere else.

import { all, byId, make, one } from './dom.js';
import { loadTools } from './modules.js';
import { attempt, describe } from './notices.js';
import { showReports } from './report.js';
import { turnToScreen } from './stage.js';

/** @typedef {{ path: string, file: File }} Found */

const FILE_LIMIT = 4096;
const MEBIBYTE_LIMIT = 64;

/** @param {Found[]} found */
function checkLimits(found) {
  const bytes = found.reduce((sum, { file }) => sum + file.size, 0);
  if (found.length > FILE_LIMIT || bytes > MEBIBYTE_LIMIT * 2 ** 20) {
    throw new Error(`that is more than ${FILE_LIMIT} files or ${MEBIBYTE_LIMIT} MiB. Give just one set`);
  }
}

/**
 * Adds the files at and below `entry` to `found`.
 * @param {FileSystemEntry} entry
 * @param {Found[]} found
 */
async function walk(entry, found) {
  if (entry.isFile) {
    /** @type {File} */
    const file = await new Promise((...done) => /** @type {FileSystemFileEntry} */ (entry).file(...done));
    found.push({ path: entry.fullPath.slice(1), file });
    checkLimits(found);
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((...done) => reader.readEntries(...done));
    if (batch.length === 0) return;
    for (const child of batch) if (!child.name.startsWith('.')) await walk(child, found);
  }
}

/** @param {DataTransfer} transfer */
async function filesOf(transfer) {
  // The items can be read only during the event.
  const items = [...transfer.items].map((it) => ({ entry: it.webkitGetAsEntry(), file: it.getAsFile() }));
  /** @type {Found[]} */
  const found = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await walk(entry, found);
    else if (file) found.push({ path: file.name, file });
  }
  return found;
}

/**
 * @param {import('./game.js').Game} game
 * @param {Found[]} found
 * @param {number[]} chosen The user's answers so far, where the files could mean several things.
 * @returns {Promise<string[]>} The names to choose from next. If there are any, nothing was opened.
 */
async function open(game, found, chosen) {
  if (found.length === 0) throw new Error('there are no files in that. Give a set, or a program');
  checkLimits(found);
  byId('reading').hidden = false;
  const tools = await game.tools();
  const dropped = new (await loadTools()).Dropped();
  try {
    for (const { path, file } of found) dropped.add(path, new Uint8Array(await file.arrayBuffer()));
    for (const index of chosen) dropped.choose(index);
    if (dropped.isProgram()) {
      location.hash = 'roms';
      const choices = dropped.choices();
      if (choices.length > 0) return choices;
      showReports(JSON.parse(dropped.verify()));
    }
    tools.open(dropped);
    turnToScreen();
    return [];
  } finally {
    dropped.free();
  }
}

/** @param {import('./game.js').Game} game */
export function connectFiles(game) {
  const refusal = byId('refusal');
  const choice = byId('choice');
  /**
   * @param {Found[] | Promise<Found[]>} found
   * @param {number[]} chosen
   */
  const take = async (found, chosen = []) => {
    refusal.textContent = '';
    choice.hidden = true;
    showReports([]);
    try {
      const names = await open(game, await found, chosen);
      const buttons = names.map((name, index) => make('button', { onclick: () => void take(found, [...chosen, index]) }, name));
      byId('choices').replaceChildren(...buttons);
      choice.hidden = buttons.length === 0;
      buttons[0]?.focus();
    } catch (error) {
      refusal.textContent = describe(error);
      location.hash = 'roms';
    }
    byId('reading').hidden = true;
  };

  for (const button of all('[data-choose]', HTMLElement)) {
    button.addEventListener('click', () => one(`#choose-${button.dataset.choose}`, HTMLElement).click());
  }
  for (const input of all('[type=file]', HTMLInputElement)) {
    input.addEventListener('change', () => {
      void take([...(input.files ?? [])].map((file) => ({ path: file.webkitRelativePath || file.name, file })));
      // So that the same file can be chosen again, once it has been rebuilt.
      input.value = '';
    });
  }

  addEventListener('dragover', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.add('dropping');
  });
  addEventListener('dragleave', () => document.body.classList.remove('dropping'));
  addEventListener('drop', (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return;
    event.preventDefault();
    document.body.classList.remove('dropping');
    void take(filesOf(event.dataTransfer));
  });

  byId('built-in').addEventListener('click', () => attempt(() => game.emulator.openBuiltIn()));
  game.watch((status) => status.isBuiltIn, (isBuiltIn) => {
    byId('built-in').hidden = isBuiltIn;
    if (isBuiltIn) showReports([]);
  });
}
