import { expect, test } from 'vitest';
import { GALLERY } from './gallery.js';

test.each(Object.entries(GALLERY))('the figure %s is drawn as in its snapshot', async (name, draw) => {
  await expect(draw()).toMatchFileSnapshot(`snapshots/${name}.svg`);
});
