// Takes the manual's pictures from a real relay that watches made-up work. Build first.
// Given a folder, it also writes every view there, at 1440 and 390 px, light and dark.
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ensureClis } from '../tests/rig/clis.ts';
import { CHECKOUT } from '../tests/rig/machine.ts';
import { DESKTOP, inEveryLook, setLook } from './lib/capture.ts';
import { tour } from './lib/tour.ts';

/** By the view that each shows. */
const PICTURES: Record<string, { name: string; height: number }> = {
  handoff: { name: 'console', height: 1200 },
  'deck-map': { name: 'deck', height: 960 },
};
const [folder] = process.argv.slice(2);

ensureClis();
if (folder) mkdirSync(folder, { recursive: true });
await tour(async (page, view) => {
  const picture = PICTURES[view];
  if (picture) {
    await setLook(page, { ...DESKTOP, height: picture.height, deviceScaleFactor: 1.5 }, 'dark');
    await page.screenshot({ path: join(CHECKOUT, `docs/images/${picture.name}.png`) });
    await page.setViewport(DESKTOP);
  }
  if (!folder) return;
  await inEveryLook(page, (width, theme) =>
    page.screenshot({ path: join(folder, `${view}-${width}-${theme}.png`), fullPage: true }),
  );
});
