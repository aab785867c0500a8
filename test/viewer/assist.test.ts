import { expect, test } from 'vitest';
import { eventually, inBrowser, openTab, view } from './support.js';

inBrowser("the viewer's editor", () => {
  test('explains a name from a used file, and completes by sort', async () => {
    const page = await view(
      {
        'world.leadsto': 'sort Agent = ann, bo\n# <b>At work</b>\nstate busy(Agent), rests(Agent)\ngiven busy(ann)\n',
        'm.leadsto': 'use "world.leadsto"\r\nrule pause:\r\nbusy(A) ->> rests(A)\r\n',
      },
      ['m.leadsto'],
    );
    await openTab(page, 'Model');
    await page.locator('.cm-line', { hasText: 'busy(A)' }).hover({ position: { x: 16, y: 8 } });
    const meaning = await page.locator('.meaning').innerText();
    expect(meaning).toMatch(/state busy\(Agent\)\s+<b>At work<\/b>\s+Declared in world.leadsto:3/);
    expect(meaning).toMatch(/Produced by\s+given busy\(ann\), world.leadsto:4\s+Read by\s+rule pause, m.leadsto:3/);

    await page.locator('.cm-content').press('ControlOrMeta+End');
    await page.keyboard.type('given rests(');
    await eventually(() => page.locator('.cm-completionLabel').allTextContents()).toEqual(['ann', 'bo', 'if']);
    await page.locator('.cm-completionLabel', { hasText: 'bo' }).click();
    expect(await page.locator('.cm-line').last().textContent()).toBe('given rests(bo)');
  });
});
