import { diagnosticsOf } from '../../src/experiment/runner.js';
import type { Layout } from '../../src/figure/screen.js';
import type { App } from '../app.js';
import type { Result } from '../live/evaluation.js';
import { download } from './download.js';

export type Format = 'svg' | 'png' | 'csv';

/** 300 dots to the inch. */
const PNG_SCALE = 300 / 96;
/** Browsers draw nothing on a larger canvas. */
const MOST_DOTS = 16_384;

/** Saves what is on show: the same runs, atoms, window and instant. */
export async function exportView(app: App, format: Format, layout: Layout): Promise<void> {
  const { scene, state } = app;
  const { from, to } = scene.window();
  try {
    if (format === 'csv') {
      const runs = scene.runs().map(({ id, name }, i) => ({
        name,
        key: (app.evaluation.results.get(id) as Result).key,
        tracks: scene.series().map(({ tracks }) => tracks[i]),
      }));
      const keys = runs.map(({ key }) => key);
      return download('view.csv', await app.engine.call('csv', [runs, { from, to }], keys), 'text/csv');
    }
    await saveFigure(scene.picture().drawDocument(layout, scene.sight(), state.dark), format);
  } catch (thrown) {
    app.notify(`Nothing was exported. ${diagnosticsOf(thrown)[0].message}`);
  }
}

export async function saveFigure(svg: string, format: 'svg' | 'png'): Promise<void> {
  if (format === 'svg') return download('figure.svg', svg, 'image/svg+xml');
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: 'image/svg+xml' }));
  await image.decode();
  const scale = Math.min(PNG_SCALE, MOST_DOTS / Math.max(image.width, image.height));
  if (scale < 1) throw new Error('The figure is too long for a PNG. Filter the atoms, or export an SVG.');
  const canvas = new OffscreenCanvas(Math.round(image.width * scale), Math.round(image.height * scale));
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  download('figure.png', await canvas.convertToBlob());
}
