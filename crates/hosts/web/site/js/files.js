// Files that are dropped or chosen. They go to the emulator, and nowhere else.

import { all, byId, make, one, showView } from './dom.js';
import { loadTools } from './modules.js';
import { attempt, describe, markNotices } from './notices.js';
import { describeProgram, describeSet } from './report.js';
import { leaveFullScreen, turnToScreen } from './stage.js';

/**
 * @typedef {{ entry: FileSystemEntry | null, file: File | null }} Item One thing that was dropped.
 * @typedef {{ path: string, open: () => File | Promise<File> }} Found
 * @typedef {(text: string) => void} Progress Says how far it has come, or throws if later files have come since.
 */

const FILE_LIMIT = 4096;
const MEBIBYTE_LIMIT = 64;
const TOO_MUCH = `that is more than ${FILE_LIMIT} files or ${MEBIBYTE_LIMIT} MiB. Give just one set`;

/**
 * Adds the files at and below `entry` to `found`. None is opened yet, as that is slow.
 * @param {FileSystemEntry} entry
 * @param {Found[]} found
 * @param {Progress} progress
 */
async function walk(entry, found, progress) {
  if (entry.isFile) {
    const open = () => new Promise((...done) => /** @type {FileSystemFileEntry} */ (entry).file(...done));
    if (found.push({ path: entry.fullPath.slice(1), open }) > FILE_LIMIT) throw new Error(TOO_MUCH);
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((...done) => reader.readEntries(...done));
    if (batch.length === 0) return;
    for (const child of batch) if (!child.name.startsWith('.')) await walk(child, found, progress);
    progress(`Looking through your files: ${found.length}`);
  }
}

/**
 * @param {Item[]} items
 * @param {Progress} progress
 */
async function filesOf(items, progress) {
  /** @type {Found[]} */
  const found = [];
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await walk(entry, found, progress);
    else if (file) found.push({ path: file.name, open: () => file });
  }
  return found;
}

/**
 * @param {Found[]} found
 * @param {Progress} progress
 */
async function readAll(found, progress) {
  if (found.length === 0) throw new Error('there are no files in that. Give a set, or a program');
  if (found.length > FILE_LIMIT) throw new Error(TOO_MUCH);
  const files = [];
  let size = 0;
  for (const { path, open } of found) {
    const file = await open();
    size += file.size;
    if (size > MEBIBYTE_LIMIT * 2 ** 20) throw new Error(TOO_MUCH);
    const bytes = await file.arrayBuffer().catch(() => {
      throw new Error(`cannot read ${path}. It may have changed or moved, so give it again`);
    });
    files.push({ path, bytes: new Uint8Array(bytes) });
    progress(`Reading your files: ${files.length} of ${found.length}`);
  }
  return files;
}

/**
 * Takes files from now on. Those that come while the machine is being switched on wait for it.
 * @param {Promise<import('./game.js').Game>} starting
 */
export async function connectFiles(starting) {
  const [refusal, choice, reading, reports] = [byId('refusal'), byId('choice'), byId('reading'), byId('reports')];
  /** What is said of the running program. Files that are refused take its place only for a while. @type {Node[]} */
  let ownReports = [];
  let hasRun = false;
  let latest = 0;

  const clear = () => {
    refusal.textContent = '';
    choice.hidden = true;
    reports.replaceChildren(...ownReports);
  };
  /** @param {HTMLElement} element */
  const pointOut = (element) => {
    leaveFullScreen();
    showView('roms');
    element.scrollIntoView({ block: 'center' });
  };

  /**
   * @param {import('../wasm/tools.js').Dropped} dropped
   * @param {import('./game.js').Tools} tools
   */
  const run = (dropped, tools) => {
    /** @type {import('./report.js').Report[]} */
    const found = JSON.parse(dropped.verify());
    if (found.length > 0) reports.replaceChildren(...found.map(describeSet));
    const removeOldNotices = markNotices();
    tools.open(dropped);
    hasRun = true;
    removeOldNotices();
    ownReports = describeProgram(JSON.parse(tools.loaded()), found);
    clear();
    if (found.some(({ set, passed }) => set && !passed)) return pointOut(one('#reports ul', HTMLElement));
    showView('roms');
    turnToScreen();
  };

  /**
   * @param {(progress: Progress) => Found[] | Promise<Found[]>} find
   * @param {number[]} chosen The user's answers so far, where the files could mean several things.
   */
  const take = async (find, chosen = []) => {
    const own = ++latest;
    /** @type {Progress} */
    const progress = (text) => {
      if (own !== latest) throw new Error('later files have come');
      reading.textContent = text;
      reading.hidden = false;
    };
    clear();
    progress('Reading your files…');
    let dropped;
    try {
      const found = await find(progress);
      const files = await readAll(found, progress);
      const tools = await (await starting).tools();
      dropped = new (await loadTools()).Dropped();
      progress('Checking your files…');
      for (const { path, bytes } of files) dropped.add(path, bytes);
      for (const index of chosen) dropped.choose(index);
      const names = dropped.choices();
      if (names.length > 0) {
        const buttons = names.map((name, index) => make('button', { onclick: () => void take(() => found, [...chosen, index]) }, name));
        byId('choices').replaceChildren(...buttons);
        choice.hidden = false;
        pointOut(choice);
        buttons[0]?.focus();
      } else if (dropped.isProgram()) {
        run(dropped, tools);
      } else {
        tools.open(dropped);
        turnToScreen();
      }
    } catch (error) {
      if (own !== latest) return;
      refusal.textContent = describe(error);
      pointOut(refusal);
    } finally {
      dropped?.free();
    }
    reading.hidden = true;
  };

  for (const button of all('[data-choose]', HTMLElement)) {
    button.addEventListener('click', () => one(`#choose-${button.dataset.choose}`, HTMLElement).click());
  }
  for (const input of all('[type=file]', HTMLInputElement)) {
    input.addEventListener('change', () => {
      const files = [...(input.files ?? [])].filter((file) => !file.webkitRelativePath.includes('/.'));
      void take(() => files.map((file) => ({ path: file.webkitRelativePath || file.name, open: () => file })));
      // So that the same file can be chosen again, once it has been rebuilt.
      input.value = '';
    });
  }

  addEventListener('filesdropped', (event) => {
    if (event instanceof CustomEvent) void take((progress) => filesOf(event.detail, progress));
  });

  const game = await starting;
  byId('built-in').addEventListener('click', () => attempt(() => game.emulator.openBuiltIn()));
  game.watch((status) => status.isBuiltIn, (isBuiltIn) => (byId('built-in').hidden = isBuiltIn));
  game.watch((status) => status.hasFiles, (hasFiles) => {
    if (hasFiles || !hasRun) return;
    ownReports = [];
    clear();
    markNotices()();
  });
}
