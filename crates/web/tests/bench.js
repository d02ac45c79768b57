// How long the page takes over a frame: emulating, drawing, sound, and handing the pixels over.

import { GAME, ownMonitor, startRig } from './rig.js';

const FRAME_MS = 16.5;
const WARM_UP_FRAMES = 400;
const FRAMES = 1600;

const rig = await startRig();
for (const overlays of [[], ['targets', 'path'], ['targets', 'path', 'tiles', 'fps']]) {
  await rig.visit({ viewport: { width: 1920, height: 1080 }, first: ownMonitor }, async (page) => {
    // A key wakes the sound.
    await page.keyboard.press('Space');
    await page.setInputFiles('#choose-files', GAME);
    await page.locator('#reading').waitFor({ state: 'hidden' });
    for (const name of overlays) await page.dispatchEvent(`[name=overlay][value=${name}]`, 'click');
    const times = await page.evaluate(async ({ frames, interval }) => {
      const { refresh } = /** @type {any} */ (window);
      /** @type {number[]} */
      const times = [];
      for (let frame = 0; frame < frames; frame++) {
        // In real time, or the sound would overflow and be dropped.
        await new Promise((done) => setTimeout(done, interval - (times.at(-1) ?? 0)));
        const start = performance.now();
        refresh(frame * interval);
        times.push(performance.now() - start);
      }
      return times;
    }, { frames: WARM_UP_FRAMES + FRAMES, interval: FRAME_MS });

    const sorted = times.slice(WARM_UP_FRAMES).sort((a, b) => a - b);
    const mean = sorted.reduce((sum, time) => sum + time) / FRAMES;
    const at = (/** @type {number} */ part) => sorted[Math.floor(part * FRAMES)]?.toFixed(1);
    const size = await page.$eval('canvas', ({ width, height }) => `${width} x ${height}`);
    console.log(
      `${overlays.join(', ') || 'no overlays'} (${size}): mean ${mean.toFixed(2)} ms, which is ` +
      `${Math.round((100 * mean) / FRAME_MS)}% of a frame; median ${at(0.5)}, 95th percentile ${at(0.95)}`);
  });
}
await rig.stop();
