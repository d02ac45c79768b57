// How long the page takes over a frame: emulating, drawing, sound, and handing the pixels over.
// It counts the main thread's own time, so other programs disturb it little.

import { GAME, ownMonitor, startRig } from './rig.js';

const FRAME_MS = 16.5;
/** Up to the first chase of the recorded game. */
const WARM_UP_FRAMES = 800;
const FRAMES = 800;

const rig = await startRig();
for (const overlays of [[], ['targets'], ['targets', 'path'], ['targets', 'path', 'tiles', 'fps']]) {
  await rig.visit({ viewport: { width: 1920, height: 1080 }, first: ownMonitor }, async (page) => {
    await page.setInputFiles('#choose-files', GAME);
    await page.locator('#reading').waitFor({ state: 'hidden' });
    for (const name of overlays) await page.dispatchEvent(`[name=overlay][value=${name}]`, 'click');

    const devTools = await page.context().newCDPSession(page);
    await devTools.send('Performance.enable', { timeDomain: 'threadTicks' });
    /** Runs the frames, and returns the seconds used so far. */
    const run = async (/** @type {number} */ first, /** @type {number} */ count, step = 1) => {
      await page.evaluate(({ first, count, step, interval }) => {
        const { refresh } = /** @type {any} */ (window);
        for (let frame = first; frame < first + count; frame += step) refresh(frame * interval);
      }, { first, count, step, interval: FRAME_MS });
      const { metrics } = await devTools.send('Performance.getMetrics');
      return metrics.find(({ name }) => name === 'TaskDuration')?.value ?? NaN;
    };
    const start = await run(0, WARM_UP_FRAMES, 4);
    const mean = (1000 * ((await run(WARM_UP_FRAMES, FRAMES)) - start)) / FRAMES;

    const size = await page.$eval('canvas', ({ width, height }) => `${width} x ${height}`);
    const share = Math.round((100 * mean) / FRAME_MS);
    console.log(`${overlays.join(', ') || 'no overlays'} (${size}): ${mean.toFixed(2)} ms, ${share}% of a frame`);
  });
}
await rig.stop();
