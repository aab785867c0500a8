import { line, sort } from 'd3';
import type { PlaneHint, PlaneLayer } from '../core/hints.js';
import type { Scale } from './axis.js';
import type { Page, View } from './block.js';
import { lineSwatch, mark, SWATCH_WIDTH, type LegendEntry } from './heading.js';
import type { PointLabel } from './place-labels.js';
import { cellLayer } from './plane-cells.js';
import { cellsOf, placeAt, stateName, thingsOf, trailOf, type Cell, type Thing } from './plane-things.js';
import { element, path, type Attributes } from './svg.js';
import { paletteIndexes, strokeOf, type Stroke, type Theme } from './theme.js';
import type { Point } from './thin.js';
import { isConstant, valueAt } from './track.js';

/** A plane being drawn: its scales, and what labels must name or avoid. */
export interface Canvas {
  readonly x: Scale;
  readonly y: Scale;
  readonly view: View;
  readonly labels: PointLabel[];
  readonly lines: Point[];
}

export interface Layer {
  readonly hint: PlaneLayer;
  /** By run. */
  readonly things: readonly (readonly Thing[])[];
  readonly cells: readonly (readonly Cell[])[];
  readonly legend: readonly LegendEntry[];
  /** `look` replaces the things' own, where overlaid runs take the colours. */
  draw(run: number, canvas: Canvas, look?: number): string;
}

/** With more things than this, those of one layer look alike. */
const MOST_LOOKS = 8;
const trail = line().digits(1);

/** A mover without a stroke leaves no trail. */
function drawMover(thing: Thing, stroke: Stroke | undefined, look: number, canvas: Canvas, theme: Theme): string {
  const { x, y, view } = canvas;
  const toPixels = (place: Point): Point => [x(place[0]), y(place[1])];
  const wayUntil = (to: number): Point[][] =>
    stroke ? trailOf(thing, { from: view.from, to }, toPixels, 2 * view.grain) : [];
  const ahead = view.pinned ? wayUntil(view.to).map(trail).join('') : '';
  const way = wayUntil(view.time);
  for (const stretch of way) for (const point of stretch) canvas.lines.push(point);
  const place = placeAt(thing, view.time);
  // A thing that has gone leaves a hollow mark where its path ends.
  const at = place ? toPixels(place) : way.at(-1)?.at(-1);
  const isNamed = (at: Point): boolean =>
    canvas.labels.some(
      (other) => other.label === thing.name && Math.hypot(other.at[0] - at[0], other.at[1] - at[1]) < 20,
    );
  if (at && thing.name && !isNamed(at)) canvas.labels.push({ label: thing.name, at, fill: theme.ink });
  return (
    path(ahead, { ...stroke, 'stroke-opacity': 0.22 }) +
    path(way.map(trail).join(''), { ...stroke }) +
    (way[0] ? element('circle', { cx: way[0][0][0], cy: way[0][0][1], r: 1.6, fill: stroke?.stroke }) : '') +
    (at ? mark(at, look, theme, !place) : '')
  );
}

function circleStyle(theme: Theme, index: number): Attributes {
  const dashes = strokeOf(theme, index + 4)['stroke-dasharray'];
  return {
    fill: theme.muted,
    'fill-opacity': 0.05,
    stroke: theme.axis,
    'stroke-width': 0.8,
    'stroke-dasharray': dashes,
  };
}

function drawCircle(thing: Thing, { x, y, view }: Canvas, style: Attributes): string {
  const [place, radius] = [placeAt(thing, view.time), valueAt(thing.tracks[2], view.time)];
  return place && radius > 0
    ? element('circle', { cx: x(place[0]), cy: y(place[1]), r: x(radius) - x(0), ...style })
    : '';
}

function moves({ kind }: PlaneLayer): boolean {
  return kind === 'path' || kind === 'marker';
}

export function layersOf(plane: PlaneHint, page: Page): Layer[] {
  const { theme, traces } = page;
  const things = plane.layers.map((hint) =>
    traces.map((trace) => (hint.kind === 'cells' ? [] : thingsOf(trace, hint))),
  );
  const namesIn = (i: number): string[] => (moves(plane.layers[i]) ? things[i].flat().map((thing) => thing.name) : []);
  const oneByOne = new Set(things.flatMap((_, i) => namesIn(i))).size <= MOST_LOOKS;
  const keyOf = (i: number, name: string): string =>
    oneByOne ? name : (plane.layers[i].label ?? stateName(plane.layers[i].patterns[0]));
  // In order of arrival, so that nothing changes its look when a run that is being played gains a thing.
  const movers = things.flatMap((runs, i) =>
    moves(plane.layers[i]) ? runs.flat().map((thing) => ({ thing, i })) : [],
  );
  const arrived = sort(movers, ({ thing }) => thing.tracks[0].start[0]);
  const keys = [...new Set(arrived.map(({ thing, i }) => keyOf(i, thing.name)))];
  const looks = new Map(paletteIndexes(keys).map((look, i) => [keys[i], look]));
  // Dashes tell trails apart, and hide the turns of one that is alone.
  const isAlone = new Set(plane.layers.flatMap(({ kind }, i) => (kind === 'path' ? namesIn(i) : []))).size === 1;
  const trailStroke = (look: number): Stroke => ({
    ...strokeOf(theme, look),
    ...(isAlone && { 'stroke-dasharray': undefined }),
  });
  const counts = { circles: 0, shaded: 0 };
  const listed = new Set(['']);
  return plane.layers.map((hint, i): Layer => {
    const cells = traces.map((trace) => (hint.kind === 'cells' ? cellsOf(trace, hint) : []));
    const contents = { hint, things: things[i], cells };
    if (hint.kind === 'cells') {
      // A first layer without values is most often the ground, so it is grey.
      const isGround = i === 0 && !cells.flat().some((cell) => cell.track.numeric);
      return { ...contents, ...cellLayer(hint, cells, isGround ? -1 : counts.shaded++, page) };
    }
    if (hint.kind === 'circle') {
      const style = circleStyle(theme, counts.circles++);
      const legend = [
        { label: hint.label ?? stateName(hint.patterns[2]), swatch: element('circle', { cx: 12, r: 5, ...style }) },
      ];
      return {
        ...contents,
        legend,
        draw: (run, canvas) => things[i][run].map((thing) => drawCircle(thing, canvas, style)).join(''),
      };
    }
    const trails = hint.kind === 'path';
    const lookOf = (name: string): number => looks.get(keyOf(i, name)) as number;
    const travels = (name: string): boolean =>
      things[i].flat().some((thing) => keyOf(i, thing.name) === keyOf(i, name) && !thing.tracks.every(isConstant));
    const legend = namesIn(i)
      .filter((name) => !listed.has(keyOf(i, name)) && listed.add(keyOf(i, name)))
      .map((name) => ({
        label: keyOf(i, name),
        swatch:
          (trails && travels(name) ? lineSwatch(trailStroke(lookOf(name))) : '') +
          mark([SWATCH_WIDTH - 4, 0], lookOf(name), theme),
      }));
    const draw: Layer['draw'] = (run, canvas, look) =>
      things[i][run]
        .map((thing) => {
          const stroke = look === undefined ? trailStroke(lookOf(thing.name)) : strokeOf(theme, look);
          return drawMover(thing, trails ? stroke : undefined, look ?? lookOf(thing.name), canvas, theme);
        })
        .join('');
    return { ...contents, legend, draw };
  });
}
