// The lesson and the trainer. Each claim is checked against the log of the same game on the desktop.

import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { frameOf, press, swipe, waitForMessage, waitForText, waitFrames, waitInSight } from './person.js';
import { LAPTOP, pacboard, phone, SITE, startRig } from './rig.js';

/**
 * @typedef {import('./rig.js').Page} Page
 * @typedef {[number, number]} Tile X grows leftwards, and Y downwards
 * @typedef {{ frame: number, ghost: string, mode: string, tile: Tile, target: Tile, player: Tile, blinky: Tile,
 *   player_heading: string, heading: string, choice: string, exits: Record<string, number> }} Decision
 */

const GHOSTS = ['blinky', 'pinky', 'inky', 'clyde'];
/** The overlays' colours. */
const [RED, PINK, CYAN, ORANGE, YELLOW] = [0xff4840, 0xff9ce8, 0x40f0ff, 0xffb040, 0xffff40];

const rig = await startRig();
after(rig.stop);

/**
 * @param {string} inputs
 * @param {number} frames
 * @returns {Decision[]}
 */
function decisionsOf(inputs, frames) {
  const log = path.join(rig.scratch, 'ghosts.jsonl');
  pacboard('--headless', `--inputs=${inputs}`, `--frames=${frames}`, `--ghost-log=${log}`);
  return fs.readFileSync(log, 'utf8').trim().split('\n').map((line) => JSON.parse(line));
}

/**
 * Waits until the picture has `colour` in the middle of each of these tiles.
 * @param {Page} page
 * @param {number} colour
 * @param {number[][]} tiles
 */
function waitForColour(page, colour, ...tiles) {
  return page.waitForFunction(({ colour, tiles }) => {
    const canvas = /** @type {HTMLCanvasElement} */ (document.getElementById('screen'));
    // The picture is 224 wide, with a margin of 32.
    const scale = canvas.width / 288;
    return tiles.every(([x = 0, y = 0]) => {
      const [left, top] = [(8 * (0x3b - x) + 36) * scale, (8 * (y - 0x1e) + 36) * scale];
      const bytes = canvas.getContext('2d')?.getImageData(left - 1, top - 1, 2, 2).data ?? new Uint8Array();
      return [0, 4, 8, 12].some((at) => new DataView(bytes.buffer).getUint32(at) >>> 8 === colour);
    });
  }, { colour, tiles });
}

/** @param {Tile} one @param {Tile} other */
const squared = (one, other) => (one[0] - other[0]) ** 2 + (one[1] - other[1]) ** 2;

/**
 * What each step says. `now` gives a ghost's latest decision, and `later` has all that follow.
 * @type {Record<string, (page: Page, now: (ghost: string) => Decision, later: Decision[]) => Promise<unknown>>}
 */
const CLAIMS = {
  async chooser(page, _, later) {
    const { exits, choice, target } = later.find(({ ghost }) => ghost === 'blinky') ?? assert.fail();
    assert.ok(Object.keys(exits).length > 1 && exits[choice] === Math.min(...Object.values(exits)));
    await waitForColour(page, RED, target);
  },
  async blinky(page, now) {
    assert.deepEqual(now('blinky').target, now('blinky').player);
    await waitForColour(page, RED, now('blinky').target);
  },
  async pinky(page, now) {
    const { target, player: [x, y], player_heading } = now('pinky');
    assert.deepEqual([player_heading, target], ['right', [x - 4, y]]);
    await waitForColour(page, PINK, [x - 1, y], [x - 3, y], target);
  },
  async inky(page, now) {
    const { target, player: [x, y], blinky, player_heading } = now('inky');
    assert.deepEqual([player_heading, target], ['right', [2 * (x - 2) - blinky[0], 2 * y - blinky[1]]]);
    assert.ok(squared(blinky, now('blinky').tile) <= 1);
    await waitForColour(page, RED, blinky);
    await waitForColour(page, CYAN, [x - 2, y], target);
  },
  async clyde(page, now, later) {
    const { target, player, tile } = now('clyde');
    assert.ok(squared(tile, player) > 64);
    assert.deepEqual(target, player);
    await waitForColour(page, ORANGE, target);
    for (const it of later.filter(({ mode }) => mode === 'retreat')) assert.ok(squared(it.tile, it.player) <= 81);
  },
  async waves(page, now, later) {
    for (const [index, ghost] of GHOSTS.entries()) {
      assert.equal(now(ghost).mode, 'scatter', ghost);
      await waitForColour(page, [RED, PINK, CYAN, ORANGE][index] ?? 0, now(ghost).target);
      const chase = later.find((it) => it.ghost === ghost && it.mode !== 'scatter') ?? assert.fail();
      assert.ok(chase.mode === 'chase' && chase.frame < now(ghost).frame + 60, ghost);
      const before = later.findLast((it) => it.ghost === ghost && it.frame < chase.frame) ?? now(ghost);
      assert.match(`${before.heading} ${chase.heading}`, /^(up down|down up|left right|right left)$/, ghost);
    }
  },
  async fright(_, now, later) {
    for (const ghost of ['blinky', 'pinky', 'inky']) assert.equal(now(ghost).mode, 'frightened');
    assert.equal(later.find(({ mode }) => mode !== 'frightened')?.mode, 'eyes');
  },
  async overflow(page, now) {
    const { target, player: [x, y], player_heading } = now('pinky');
    assert.deepEqual([player_heading, target], ['up', [x + 4, y - 4]]);
    // No label lies on either part of the line.
    await waitForColour(page, PINK, [x, y - 1], [x, y - 2], [x, y - 3]);
    await waitForColour(page, YELLOW, [x + 1, y - 4], [x + 2, y - 4], [x + 3, y - 4]);
    await page.getByLabel('Fix the bug', { exact: true }).check();
    await waitForColour(page, PINK, [x, y - 4]);
  },
  async patterns(_, now) {
    for (const ghost of GHOSTS) assert.equal(now(ghost).mode, 'frightened');
  },
};

test('each step of the lesson shows what it says, with Next in sight on a laptop', () => {
  const games = new Map(['lesson', 'pattern'].map((name) => [name, decisionsOf(path.join(SITE, `${name}.txt`), 3100)]));
  return rig.visit({ ...LAPTOP, hash: '#lesson' }, async (page) => {
    assert.equal(await page.locator('article').count(), Object.keys(CLAIMS).length);
    for (const [name, check] of Object.entries(CLAIMS)) {
      const step = page.locator(`[data-step=${name}]:visible`);
      const start = await step.getAttribute('data-frame');
      if (name === 'chooser') await waitForText(page, '#state', '$2966');
      else await waitForText(page, '#frame', new RegExp(`^${start}$`));
      const frame = await frameOf(page);
      const all = games.get((await step.getAttribute('data-game')) ?? 'lesson') ?? [];
      const now = (/** @type {string} */ ghost) => all.findLast((it) => it.frame < frame && it.ghost === ghost) ?? assert.fail(ghost);
      await check(page, now, all.filter((it) => it.frame >= frame));
      await waitInSight(page, '#next-step');
      if (name !== 'patterns') await page.click('#next-step');
    }
  });
});

test("on a phone the reader is told to swipe, and Inky's line follows a turn", () => {
  return rig.visit({ ...phone(360, 640), hash: '#lesson/inky' }, async (page) => {
    await waitForText(page, '#frame', /^1440$/);
    await press(page, 'Take the stick');
    await waitInSight(page, '[data-view=lesson].view .for-touch');
    await press(page, 'Go back');
    await waitForText(page, '#state', 'paused');

    // From here the page runs only when it is told to.
    const refresh = await rig.holdMonitor(page);
    await press(page, 'Take the stick');
    await refresh(1);
    await swipe(page, -60, 0);
    await refresh(22);
    const decisions = decisionsOf(await rig.download(page, 'replay'), await frameOf(page));
    const { player: [x, y], player_heading } = decisions.findLast(({ ghost }) => ghost === 'inky') ?? assert.fail();
    assert.equal(player_heading, 'left');
    await waitForColour(page, CYAN, [x + 2, y]);
  });
});

test('a link names a step, and the reader can watch, go back and take the stick', () => {
  return rig.visit({ hash: '#lesson/overflow' }, async (page) => {
    await waitForText(page, '#frame', /^1316$/);
    await press(page, 'Watch');
    await waitForText(page, '#state', 'replaying');
    await waitFrames(page, 10);
    await page.getByLabel('Fix the bug', { exact: true }).check();
    await waitForText(page, '#frame', /^1316$/);
    await press(page, 'Take the stick');
    await page.keyboard.down('ArrowDown');
    await waitFrames(page, 60);
    const replay = fs.readFileSync(await rig.download(page, 'replay'), 'utf8');
    assert.match(replay, /bugfix/);
    assert.match(replay, /\n1\d\d\d down\n$/);
  });
});

test('on a phone the trainer explains itself, waits after a wrong swipe, and can be stopped', () => {
  return rig.visit(phone(360, 640), async (page) => {
    await press(page, 'Learn a pattern');
    await waitForMessage(page, 'Hold UP to go on');
    await waitForText(page, '#percent', '40%');
    for (const part of ['#screen', '#message', '#legend', '#come-back', '#dpad']) await waitInSight(page, part);
    assert.ok((await page.$eval('#message', (it) => parseFloat(getComputedStyle(it).fontSize))) >= 16);

    // The stick stays up, past the first turn to the left.
    await swipe(page, 0, -60);
    await waitForMessage(page, 'You left the pattern');
    await waitForMessage(page, 'to go on');
    const refresh = await rig.holdMonitor(page);
    await refresh(1);
    const frame = await frameOf(page);
    await refresh(60);
    assert.deepEqual([await frameOf(page), await page.locator('#dpad .held').count()], [frame, 0]);

    await press(page, 'Stop');
    await refresh(1);
    assert.deepEqual([await page.textContent('#percent'), await page.isVisible('#legend')], ['100%', false]);
  });
});
