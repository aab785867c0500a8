import { extname } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { fail, warning, type Diagnostic } from '../core/diagnostic.js';
import { withResolution } from '../figure/png.js';
import { BODY, missingCharacters } from '../figure/text.js';
import { assetPath, importModule } from './assets.js';
import { writeWhole } from './write.js';

const FIGURE_FORMATS = ['.svg', '.png', '.pdf'] as const;
export type FigureFormat = (typeof FIGURE_FORMATS)[number];

export interface RenderOptions {
  /** Dots to the inch of a PNG: 300 unless given. */
  readonly dpi?: number;
  readonly onWarning?: (warning: Diagnostic) => void;
}

const PIXELS_PER_INCH = 96;
const POINTS_PER_PIXEL = 0.75;
/** Smaller text is hard to read in print. */
const LEAST_TEXT_POINTS = 6;
/** Viewers and journals refuse larger pictures, and each dot takes four bytes while it is drawn. */
const MOST_DOTS = { side: 32_000, area: 200e6 };
/** The largest page that PDF readers must open. */
const MOST_POINTS = 14_400;

export function figureFormatOf(path: string): FigureFormat {
  return (
    FIGURE_FORMATS.find((format) => format === extname(path).toLowerCase()) ??
    fail('unknown-format', `${path} is not named as a figure.`, { suggestion: 'A figure ends in .svg, .png or .pdf.' })
  );
}

function fontPath(bold: boolean): string {
  return assetPath(`src/figure/fonts/Arimo-${bold ? 'Bold' : 'Regular'}.ttf`);
}

function sizeOf(svg: string): [number, number] {
  const [, width, height] = /width="([\d.]+)" height="([\d.]+)"/.exec(svg) ?? [];
  return [Number(width), Number(height)];
}

function warnOfSmallText(svg: string, { onWarning }: RenderOptions): void {
  const scale = sizeOf(svg)[0] / Number(/viewBox="0 0 ([\d.]+)/.exec(svg)?.[1]);
  const points = Number((BODY.size * POINTS_PER_PIXEL * scale).toFixed(1));
  if (!(points < LEAST_TEXT_POINTS)) return;
  const suggestion = 'Allow a greater --width or --height, or draw less with --panel or --only.';
  onWarning?.(warning('small-text', `To fit this size, the text is reduced to ${points} pt.`, { suggestion }));
}

function failTooLarge(format: string, size: string, remedy: string): never {
  fail('figure-too-large', `At ${size}, the figure is too large for a ${format}.`, {
    suggestion: `Draw fewer atoms with --only or --changing, ${remedy}, or write an SVG.`,
  });
}

/** Writes what `draw` gives as an `.svg`, a `.png` or a `.pdf`. */
export async function writeFigure(path: string, svg: string, options?: RenderOptions): Promise<void> {
  writeWhole(path, await renderFigure(svg, figureFormatOf(path), options));
}

/** The content of a figure's file. PNG and PDF use the package's own font, and so look the same on every machine. */
export async function renderFigure(
  svg: string,
  format: FigureFormat,
  options: RenderOptions = {},
): Promise<string | Uint8Array> {
  warnOfSmallText(svg, options);
  if (format === '.svg') return svg;
  const missing = missingCharacters(svg);
  if (missing.length > 0) {
    const outcome =
      format === '.png'
        ? "This machine's own fonts draw them, if it has any that can."
        : 'They show as empty boxes. An SVG or a PNG can use other fonts.';
    options.onWarning?.(warning('missing-characters', `The font lacks ${missing.slice(0, 12).join(' ')}. ${outcome}`));
  }
  return format === '.png' ? renderPng(svg, options.dpi ?? 300, missing.length > 0) : renderPdf(svg);
}

async function renderPng(svg: string, dpi: number, loadSystemFonts: boolean): Promise<Uint8Array> {
  const [width, height] = sizeOf(svg).map((pixels) => Math.max(1, Math.round((pixels * dpi) / PIXELS_PER_INCH)));
  if (Math.max(width, height) > MOST_DOTS.side || width * height > MOST_DOTS.area) {
    failTooLarge('PNG', `${width} by ${height} dots`, 'lower --dpi');
  }
  const { Resvg } = await import('@resvg/resvg-js');
  const font = { fontFiles: [fontPath(false), fontPath(true)], loadSystemFonts, defaultFontFamily: 'Arimo' };
  return withResolution(new Resvg(svg, { font, fitTo: { mode: 'width', value: width } }).render().asPng(), dpi);
}

async function renderPdf(svg: string): Promise<Uint8Array> {
  const [width, height] = sizeOf(svg).map((pixels) => pixels * POINTS_PER_PIXEL);
  if (Math.max(width, height) > MOST_POINTS) {
    failTooLarge('PDF', `${Math.round(width)} by ${Math.round(height)} points`, 'set a --height');
  }
  const [{ default: Document }, { default: addSvg }] = await Promise.all([
    importModule<{ default: PDFKit.PDFDocument }>('pdfkit'),
    import('svg-to-pdfkit'),
  ]);
  // With a fixed date, equal figures are equal files.
  const info = { Creator: 'leadsto', CreationDate: new Date(0) };
  const document = new Document({ size: [width, height], margin: 0, font: fontPath(false), info });
  addSvg(document, svg, 0, 0, { width, height, fontCallback: (_, bold) => fontPath(bold) });
  document.end();
  return buffer(document);
}
