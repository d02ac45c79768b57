// Uses the page of 0.2.0, for tests/fixtures/release-2/make.sh. It leaves the browser's storage in
// page.json, and each slot as NAME.state.

import fs from 'node:fs';
import { command, goTo, press, waitForText, waitFrames } from './person.js';
import { openAfresh, ROWS } from './release-2.js';
import { startRig } from './rig.js';

const rig = await startRig();
await rig.visit({ hash: '#options' }, async (page) => {
  await page.getByLabel('Scan lines').check();
  await page.fill('#volume', '40');

  for (const { name, owner, address, lives, slot, files } of ROWS) {
    await openAfresh(page, files);
    if (name === owner) {
      await page.selectOption('[name=lives]', lives);
      await press(page, 'Restart with these');
    }
    for (const key of ['5', '1']) {
      await waitFrames(page, 60);
      await page.keyboard.press(key);
    }
    if (name !== 'repainted') await page.keyboard.down('ArrowLeft');
    await waitFrames(page, name === 'repainted' ? 60 : 420);
    await page.keyboard.up('ArrowLeft');
    await waitFrames(page, 60);
    await press(page, 'Pause');
    await waitForText(page, '#state', 'paused');
    await page.selectOption('#slot', slot);
    await press(page, 'Save');
    await waitForText(page, '#message', `Saved slot ${slot}`);
    const [state] = await Promise.all([page.waitForEvent('download'), page.click('#download-state')]);
    await state.saveAs(`${name}.state`);

    if (name !== owner) continue;
    await goTo(page, 'Debugger');
    await command(page, `label ${address} ${name}_tick`);
    await command(page, `comment ${address} The frame of ${name} begins`);
    await command(page, 'data 3F00..3F0F words');
    await command(page, `break ${name}_tick if frame == 12`);
    await command(page, 'watch w 50C0 if frame == 15');
    await command(page, 'display word[4E88]');
  }
  await openAfresh(page, []);
  fs.writeFileSync('page.json', await page.evaluate(() => JSON.stringify(localStorage)));
});
await rig.stop();
