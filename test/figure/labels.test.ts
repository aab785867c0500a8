import { expect, test } from 'vitest';
import { assetPath } from '../../src/node/assets.js';
import { inBrowser, newPage } from '../viewer/support.js';
import { CROWDED, GALLERY } from './gallery.js';
import { readFileSync } from 'node:fs';

const face = (style: string, weight: number) => {
  const bytes = readFileSync(assetPath(`src/figure/fonts/Arimo-${style}.ttf`), 'base64');
  return `@font-face { font-family: Arimo; font-weight: ${weight}; src: url(data:font/ttf;base64,${bytes}) }`;
};

/** Runs in the browser. A text's box has room above and below its letters, which is not counted. */
async function findFaults(figures: [string, string][]) {
  await Promise.all(['10px Arimo', 'bold 10px Arimo'].map((font) => document.fonts.load(font)));
  return figures.flatMap(([name, svg]) => {
    document.body.innerHTML = svg;
    const sheet = document.querySelector('svg')!.getBoundingClientRect();
    const boxes = [...document.querySelectorAll('text')].map((node) => {
      const { left, right, top, bottom, width, height } = node.getBoundingClientRect();
      const slack = Math.min(width, height) * 0.12;
      return {
        text: node.textContent,
        left: left + slack,
        right: right - slack,
        top: top + slack,
        bottom: bottom - slack,
      };
    });
    return boxes.flatMap((a, i) => [
      ...(a.left < sheet.left || a.right > sheet.right || a.top < sheet.top || a.bottom > sheet.bottom
        ? [`${name}: ${a.text} is cut`]
        : []),
      ...boxes
        .slice(0, i)
        .filter((b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom)
        .map((b) => `${name}: ${a.text} meets ${b.text}`),
    ]);
  });
}

inBrowser('labels', () => {
  test('as a browser measures them, none collide and none is cut', async () => {
    const page = await newPage();
    await page.setContent(
      `<style>${face('Regular', 400)}${face('Bold', 700)} svg { text-rendering: geometricPrecision }</style>`,
    );
    const faulty = '<svg width="50" height="50"><text y="20">one</text><text y="25">another, longer one</text></svg>';
    expect(await page.evaluate(findFaults, [['faulty', faulty]])).toHaveLength(2);
    const figures = Object.entries({ ...GALLERY, ...CROWDED }).map(([name, draw]) => [name, draw()]);
    expect(await page.evaluate(findFaults, figures)).toEqual([]);
  });
});
