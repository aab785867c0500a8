/* global document, requestAnimationFrame, WheelEvent, Event */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { median, timeProcess } from '../timing.mjs';

const SAM_TRAP = fileURLToPath(new URL('../../specs/sam-trap/model.leadsto', import.meta.url));
const OPENINGS = 5;

/** Each makes 5,000 atoms and a million values. Their digits are random, so the page cannot compress them away. */
const LARGE = {
  numbers: `sort Node = 1 to 5000
time 0 to 200
state level(Node): real
given level(N) = uniform(0, 1) initially
rule drift: level(N) = L ->> level(N) = 0.9 * L + uniform(0, 0.1)
`,
  'nested numbers': `sort Agent = 1 to 50
sort Topic = 1 to 100
sort Level = level(Topic, real)
time 0 to 200
state belief(Agent, Level)
given belief(A, level(T, 0.5)) during 0 to 1
rule drift: belief(A, level(T, L)) ->> belief(A, level(T, 0.9 * L + uniform(0, 0.1)))
`,
  'random times': `sort Person = 1 to 2500
time 0 to 800
state awake(Person), asleep(Person)
given awake(P) during 0 to 1
rule tire: awake(P) ->>[0, 2, 1, 1] asleep(P)
rule wake: asleep(P) ->>[0, 2, 1, 1] awake(P)
`,
};

function largePage(folder, shape = 'numbers') {
  writeFileSync(join(folder, 'large.leadsto'), LARGE[shape]);
  timeProcess(['leadsto', 'run', 'large.leadsto', '-o', 'large.jsonl'], folder);
  return pageOf('large.jsonl', folder);
}

function pageOf(file, folder) {
  timeProcess(['leadsto', 'view', file, '-o', 'page.html'], folder);
  return pathToFileURL(join(folder, 'page.html')).href;
}

/** `work` gets a function that opens an address in a new window, and waits until the page is drawn and idle. */
async function withBrowser(work) {
  const { launch, settled } = await import('../../test/viewer/chromium.mjs');
  const browser = await launch();
  const open = async (address) => {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    await page.goto(address);
    await page.waitForFunction(() => document.querySelector('.figure path'));
    await settled(page);
    return page;
  };
  try {
    return await work(open, settled);
  } finally {
    await browser.close();
  }
}

function summary(milliseconds, target) {
  const [usual, worst] = [median(milliseconds), Math.max(...milliseconds)];
  const note = `target ${target / 1000} s, slowest ${(worst / 1000).toFixed(3)} s`;
  return { seconds: usual / 1000, note: usual > target ? `SHORT OF ITS TARGET; ${note}` : note };
}

/** Runs in the page. It zooms once a frame, out and in at the widest windows, and gives the time from frame to frame. */
async function timeZooming() {
  const ruler = document.querySelector('.ruler');
  const [times, ticks] = [[], new Set()];
  let before = await new Promise(requestAnimationFrame).then(() => performance.now());
  for (let i = 0; i < 60; i++) {
    ruler.dispatchEvent(new WheelEvent('wheel', { deltaY: i % 20 < 10 ? -10 : 10, clientX: 500, cancelable: true }));
    await new Promise(requestAnimationFrame);
    times.push(performance.now() - before);
    before = performance.now();
    ticks.add(document.querySelector('.figure path[stroke="#e7eaee"]').getAttribute('d'));
  }
  if (ticks.size < 10) throw new Error('the page did not zoom');
  return times;
}

/** Runs in the page. It times each move of a slider until the new curves have been painted. */
async function timeChanges() {
  const slider = document.querySelector('[aria-label="surprise_decay slider"]');
  const drawing = () => document.querySelector('.figure').innerHTML;
  const times = [];
  for (let step = 1; step <= 9; step++) {
    const [before, began] = [drawing(), performance.now()];
    slider.value = 0.1 + step / 50;
    slider.dispatchEvent(new Event('input'));
    while (drawing() === before) await new Promise(requestAnimationFrame);
    await new Promise(requestAnimationFrame);
    times.push(performance.now() - began);
  }
  return times;
}

const zooming = (name, group) => ({
  name: `viewer: zoom a million values, as ${name}`,
  measure: (folder) =>
    withBrowser(async (open, settled) => {
      const page = await open(largePage(folder));
      await page.getByLabel('Group atoms').selectOption(group);
      await settled(page);
      return summary(await page.evaluate(timeZooming), 50);
    }),
});

const opening = (shape) => ({
  name: `viewer: open a million ${shape}`,
  measure: (folder) =>
    withBrowser(async (open) => {
      const [address, times] = [largePage(folder, shape), []];
      for (let i = 0; i < OPENINGS; i++) {
        const page = await open(address);
        times.push(await page.evaluate(() => performance.now()));
        await page.close();
      }
      return summary(times, 2000);
    }),
});

export default [
  ...Object.keys(LARGE).map(opening),
  zooming('curves', 'hints'),
  zooming('rows', 'state'),
  {
    name: 'viewer: change a SAM-trap parameter',
    measure: (folder) =>
      withBrowser(async (open, settled) => {
        const page = await open(pageOf(SAM_TRAP, folder));
        await page.getByRole('tab', { name: 'Parameters' }).click();
        await settled(page);
        return summary(await page.evaluate(timeChanges), 300);
      }),
  },
];
