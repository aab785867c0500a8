import { seriesIn, withResolution, type Layout } from '../../src/figure/screen.js';
import type { App } from '../app.js';
import { add, button, type Box } from '../dom.js';
import type { Result } from '../live/evaluation.js';
import { meansCsvOf } from '../work/csv.js';
import { download } from './download.js';

const DPI = 300;
const PIXELS_PER_INCH = 96;
/** Browsers draw nothing on a larger canvas. */
const MOST_DOTS = 16_384;

/** Saves what is on show: the same runs, panels, window and instant. */
export async function exportView(app: App, format: 'svg' | 'png' | 'csv', layout: Layout): Promise<void> {
  const { scene, state } = app;
  if (format === 'csv') download('view.csv', await csvOnShow(app), 'text/csv');
  // A game's plane stands beside the other panels, and a figure has it among them.
  else
    await saveFigure(
      scene
        .picture()
        .drawDocument(
          state.player ? scene.picture().layOut(layout.width, state.dark) : layout,
          scene.sight(),
          state.dark,
        ),
      format,
    );
}

async function csvOnShow({ scene, state, evaluation, engine }: App): Promise<string> {
  const [picture, window] = [scene.picture(), scene.window()];
  if (state.compare === 'mean') {
    const { names, panels } = picture.arranged;
    const series = seriesIn(panels);
    return meansCsvOf(
      names.flatMap((condition, i) =>
        series.map(({ label, tracks }) => ({ ...window, condition, label, track: tracks[i] })),
      ),
    );
  }
  const runs = scene.runs().map(({ id, name }, i) => ({
    name,
    key: (evaluation.results.get(id) as Result).key,
    stretches: [
      ...picture.series.map(({ tracks }) => ({ ...window, track: tracks[i] })),
      ...picture.momentaryTracks(i, state.time),
    ],
  }));
  return engine.call(
    'csv',
    [runs],
    runs.map(({ key }) => key),
  );
}

/** The buttons that save a figure other than the view. */
export function addFigureExports(app: App, parent: Box, name: string, draw: () => string): void {
  const formats = add(parent, 'span', 'joined');
  for (const format of ['svg', 'png'] as const) {
    const act = (): void => void app.exporting(() => saveFigure(draw(), format));
    button(formats, format.toUpperCase(), act, `Export ${name} as ${format.toUpperCase()}`);
  }
}

/** The file carries the page's font, so that it looks as the screen does. */
async function saveFigure(figure: string, format: 'svg' | 'png'): Promise<void> {
  const svg = figure.replace(/<\/svg>\s*$/, `<style>${document.getElementById('fonts')?.textContent}</style>$&`);
  if (format === 'svg') return download('figure.svg', svg, 'image/svg+xml');
  const image = new Image();
  image.src = URL.createObjectURL(new Blob([svg], { type: 'image/svg+xml' }));
  await image.decode();
  const scale = Math.min(DPI / PIXELS_PER_INCH, MOST_DOTS / Math.max(image.width, image.height));
  if (scale < 1) throw new Error('The figure is too long for a PNG. Filter the atoms, or export an SVG.');
  const canvas = new OffscreenCanvas(Math.round(image.width * scale), Math.round(image.height * scale));
  canvas.getContext('2d')?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  const png = new Uint8Array(await (await canvas.convertToBlob()).arrayBuffer());
  download('figure.png', new Blob([withResolution(png, scale * PIXELS_PER_INCH)], { type: 'image/png' }));
}
