import { extent, line } from 'd3';
import type { Boundaries, SearchResult } from '../analysis/search/result.js';
import type { Range } from './axis-options.js';
import type { Scale } from './axis.js';
import { frame } from './frame.js';
import { boxSwatch, heading, lineSwatch, mark, SWATCH_WIDTH, type LegendEntry } from './heading.js';
import { CHART_WIDTH, drawSheet, stacked, themeOf, type Body, type SheetOptions } from './sheet.js';
import { element, path, segmentPath, text } from './svg.js';
import { formatNumber, SMALL } from './text.js';
import type { Theme } from './theme.js';

interface Chart {
  readonly legend: readonly LegendEntry[];
  readonly body: Body & { readonly left: number };
}

interface Size {
  readonly width: number;
  readonly stretch: number;
  readonly theme: Theme;
}

const TINT = { holds: 0.22, fails: 0.1 };

/** A boundary along its dimension or as a curve, or the margins that a search for a failing run met, as an SVG document. */
export function drawSearch(result: SearchResult, options: SheetOptions = {}): string {
  return drawSheet(options, CHART_WIDTH, (width, stretch) => {
    const size = { width, stretch, theme: themeOf(options) };
    const { legend, body } =
      'found' in result ? history(result, size) : result.boundaries ? alongLine(result, size) : inPlane(result, size);
    const { height, content } = heading(result.property, legend, width, body.left);
    return stacked([{ height, draw: () => content }, body], 0);
  });
}

function tint(holds: boolean, theme: Theme): Record<string, string | number> {
  return { fill: theme.series[holds ? 0 : 1], 'fill-opacity': holds ? TINT.holds : TINT.fails };
}

function regionLegend(theme: Theme): LegendEntry[] {
  return [
    { label: 'holds', swatch: boxSwatch(tint(true, theme), 9) },
    { label: 'fails', swatch: boxSwatch(tint(false, theme), 9) },
  ];
}

function dot(x: number, y: number, holds: boolean | null, theme: Theme): string {
  return element('circle', { cx: x, cy: y, r: holds ? 1.5 : 2, fill: theme.series[holds ? 0 : 1] });
}

function cross(x: number, y: number, theme: Theme): string {
  const lines = segmentPath(x - 2, y - 2, x + 2, y + 2) + segmentPath(x - 2, y + 2, x + 2, y - 2);
  return path(lines, { stroke: theme.muted, 'stroke-width': 0.8 });
}

function wrongLegend({ failed }: SearchResult, theme: Theme): LegendEntry[] {
  return failed > 0 ? [{ label: 'the run went wrong', swatch: cross(SWATCH_WIDTH / 2, 0, theme) }] : [];
}

/** With 0, at which the verdict flips. */
function marginRange({ tried }: SearchResult): Range | undefined {
  const margins = tried.flatMap(({ margin }) => (Number.isFinite(margin) ? [margin as number] : []));
  return margins.length > 0 ? (extent([0, ...margins]) as [number, number]) : undefined;
}

/** The margin of each point against `across`. Where there is none, the verdict stands in as 1 or 0. */
function margins(
  result: SearchResult,
  { width, stretch, theme }: Size,
  axis: { label: string; range: Range; of(position: number): number },
  under: (x: Scale, height: number) => string = () => '',
): Chart['body'] {
  const values = marginRange(result);
  const height = (values ? 190 : 70) * stretch;
  const yLabel = values ? 'margin' : 'holds';
  return frame(
    { width, height, theme, xRange: axis.range, values: values ?? [0, 1], xLabel: axis.label, yLabel },
    (x, y) => {
      const marks = result.tried.map(({ holds, margin }, i) => {
        if (holds === null) return cross(x(axis.of(i)), height - 4, theme);
        const level = !values ? y(Number(holds)) : Number.isFinite(margin) ? y(margin as number) : holds ? 0 : height;
        return dot(x(axis.of(i)), level, holds, theme);
      });
      const zero = values ? path(segmentPath(x.range()[0], y(0), x.range()[1], y(0)), { stroke: theme.axis }) : '';
      return under(x, height) + zero + [...new Set(marks)].join('');
    },
  );
}

function history(result: SearchResult, size: Size): Chart {
  const dots = [true, false].map((holds) => ({
    label: holds ? 'holds' : 'fails',
    swatch: dot(SWATCH_WIDTH / 2, 0, holds, size.theme),
  }));
  const axis = { label: 'points tried', range: [0, result.tried.length] as const, of: (i: number) => i + 1 };
  return { legend: [...dots, ...wrongLegend(result, size.theme)], body: margins(result, size, axis) };
}

function alongLine(result: Boundaries, size: Size): Chart {
  const { theme } = size;
  const { ranges, tried, boundaries = [] } = result;
  const [{ name, low, high }] = ranges;
  const edges = [low, ...boundaries.map((each) => each.low / 2 + each.high / 2), high];
  const holdsFirst = boundaries[0] ? boundaries[0].holds === 'below' : tried.some(({ holds }) => holds);
  const under = (x: Scale, height: number): string =>
    edges
      .slice(1)
      .map((to, i) => {
        const box = {
          x: x(edges[i]),
          width: x(to) - x(edges[i]),
          height,
          ...tint(holdsFirst === (i % 2 === 0), theme),
        };
        if (i === boundaries.length) return element('rect', box);
        const isLeft = x(to) > x(high) - 40;
        const style = { font: SMALL, anchor: isLeft ? 'end' : 'start' } as const;
        const label = text(formatNumber(to, 4), x(to) + (isLeft ? -3 : 3), 12 + 11 * (i % 3), style);
        return element('rect', box) + path(segmentPath(x(to), 0, x(to), height), { stroke: theme.ink }) + label;
      })
      .join('');
  const axis = { label: name, range: [low, high] as const, of: (i: number) => tried[i].values[0] };
  return { legend: [...regionLegend(theme), ...wrongLegend(result, theme)], body: margins(result, size, axis, under) };
}

function inPlane(result: Boundaries, { width, stretch, theme }: Size): Chart {
  const { ranges, tried, curves = [], outlines = [] } = result;
  const [across, up] = ranges;
  const yRange = [up.low, up.high] as const;
  const stroke = { stroke: theme.ink, 'stroke-width': 1.4, 'stroke-linejoin': 'round' };
  const options = { width, height: 0.62 * width * stretch, theme, xLabel: across.name, yLabel: up.name };
  const body = frame({ ...options, xRange: [across.low, across.high], values: yRange, yRange }, (x, y) => {
    const draw = line<readonly number[]>(
      ([a]) => x(a),
      ([, b]) => y(b),
    ).digits(2);
    const inside = outlines.map((outline) => `${draw(outline)}Z`).join('');
    const whole = `M${x(across.low)},0H${x(across.high)}V${y(up.low)}H${x(across.low)}Z`;
    const wrong = tried.flatMap(({ holds, values }) =>
      holds === null ? [cross(x(values[0]), y(values[1]), theme)] : [],
    );
    return [
      path(whole + inside, { ...tint(false, theme), 'fill-rule': 'evenodd' }),
      path(inside, { ...tint(true, theme), 'fill-rule': 'evenodd' }),
      path(curves.map((curve) => draw(curve)).join(''), stroke),
      ...wrong,
      mark([x(across.start), y(up.start)], 6, theme),
    ].join('');
  });
  const legend = [
    ...regionLegend(theme),
    { label: 'boundary', swatch: lineSwatch(stroke) },
    { label: 'default', swatch: mark([SWATCH_WIDTH / 2, 0], 6, theme) },
  ];
  return { legend: [...legend, ...wrongLegend(result, theme)], body };
}
