import { curveBasis, line, max, range } from 'd3';
import type { GraphHint } from '../core/hints.js';
import type { Pattern } from '../core/pattern.js';
import type { Term } from '../core/term.js';
import { areObservations } from '../trace/queries.js';
import { instantNote, type Block, type Page, type View } from './block.js';
import { layOutGraph, type GraphLayout } from './graph-layout.js';
import { boxSwatch, heading, lineSwatch, type LegendEntry } from './heading.js';
import { layOutLevels, type LevelLayout } from './level-layout.js';
import { matchPlaces, stateName } from './plane-things.js';
import { gauge } from './readouts.js';
import { SocialGraph } from './social-graph.js';
import { element, group, heightOf, path, rectanglePath, round, text, type Attributes, type Box } from './svg.js';
import { formatRange, SMALL, widest, wrap } from './text.js';
import { strokeOf, type Theme } from './theme.js';
import type { Point } from './thin.js';
import { extentOf, isConstant, captionOf, valueAt, type Track } from './track.js';

/** A node or an edge: the names that place it, and its track in each run. */
interface GraphElement {
  readonly names: readonly string[];
  readonly term?: Term;
  readonly tracks: (Track | undefined)[];
}

const LABEL_WIDTH = 82;
const GAUGE = 3;
const PEAK_OPACITY = 0.3;
const GAP = 14;
/** The most runs whose values fit in one node. */
const MOST_GAUGES = 8;
/** With more nodes than this, levels are given up for a social network. */
const MOST_IN_LEVELS = 150;
const smoothLine = line().curve(curveBasis).digits(1);

function graphElements(pattern: Pattern, variables: number, page: Page): Map<string, GraphElement> {
  const elements = new Map<string, GraphElement>();
  page.traces.forEach((trace, run) => {
    for (const { track, bindings } of matchPlaces(trace, pattern)) {
      const names = [...bindings.values()].slice(0, variables).map(captionOf);
      if (names.length < variables) continue;
      const each = elements.get(names.join('\n')) ?? { names, term: [...bindings.values()][0], tracks: [] };
      each.tracks[run] = track;
      elements.set(names.join('\n'), each);
    }
  });
  return elements;
}

/** The positions of each node that lies above another, and of that other. `weight(a, b)` lies above `b`. */
function pairsAbove({ levels }: GraphHint, nodes: readonly GraphElement[], page: Page): [number, number][] {
  if (!levels || nodes.length > MOST_IN_LEVELS) return [];
  const names = nodes.map((node) => node.names[0]);
  const nested = nodes.flatMap(({ term }, i) =>
    typeof term === 'object' ? [[names[i], captionOf(term.args.at(-1)!)]] : [],
  );
  const stated = [...graphElements(levels, 2, page).values()].map((each) => each.names);
  return [...stated, ...nested]
    .map((pair) => pair.map((name) => names.indexOf(name)) as [number, number])
    .filter((pair) => !pair.includes(-1) && pair[0] !== pair[1]);
}

function valueRange(elements: readonly GraphElement[], page: Page): [number, number] {
  return extentOf(
    elements.flatMap((each) => each.tracks.flatMap((track) => track ?? [])),
    page.window,
  );
}

function edgeStroke(weight: number, theme: Theme): Attributes & { stroke: string } {
  const width = 0.5 + 1.7 * Math.abs(weight);
  return weight < 0
    ? { stroke: theme.series[1], 'stroke-width': width, 'stroke-dasharray': '3 2' }
    : { stroke: theme.axis, 'stroke-width': width };
}

function adaptingStroke(theme: Theme): Attributes & { stroke: string } {
  return { stroke: theme.series[3], 'stroke-width': 1.4 };
}

function arrow(points: readonly Point[], stroke: Attributes & { stroke: string }): string {
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const angle = Math.atan2(y - fromY, x - fromX);
  const shaft = points.with(-1, [x - 4 * Math.cos(angle), y - 4 * Math.sin(angle)]);
  const transform = `translate(${round(x)},${round(y)})rotate(${round((angle * 180) / Math.PI)})`;
  return path(smoothLine(shaft) ?? '', stroke) + path('M0,0l-5.5,2.6v-5.2z', { transform, fill: stroke.stroke });
}

function drawLevels({ bands, downward }: LevelLayout, theme: Theme): string {
  const drawn = bands.map((band, level) => {
    const caption = level === 0 ? 'base level' : `reification level ${level}`;
    const shape = element('rect', { ...band, rx: 4, fill: theme.grid, 'fill-opacity': 0.5 });
    return shape + text(caption, band.x + 6, band.y + 9, { font: SMALL, fill: theme.muted });
  });
  return drawn.join('') + downward.map((route) => arrow(route, adaptingStroke(theme))).join('');
}

/** Runs can share one picture, with a bar for each in every node, if their edges are the same throughout. */
function shareEdges(edges: readonly GraphElement[], runs: readonly number[]): boolean {
  const isShared = ({ tracks }: GraphElement): boolean =>
    runs.every((run) => tracks[run] && isConstant(tracks[run]) && tracks[run].value[0] === tracks[runs[0]]?.value[0]);
  return runs.length <= MOST_GAUGES && edges.every(isShared);
}

class Network {
  readonly layout: { readonly width: number; readonly height: number };
  private readonly drawing: GraphLayout | SocialGraph;
  private readonly levels: LevelLayout | undefined;
  /** The runs of each picture. */
  readonly pictures: readonly (readonly number[])[];
  private readonly nodes: GraphElement[];
  private readonly edges: GraphElement[];
  private readonly labels: string[][];
  private readonly values: [number, number];
  private readonly weights: [number, number];

  constructor(
    private readonly hint: GraphHint,
    private readonly page: Page,
  ) {
    const nodes = graphElements(hint.nodes, 1, page);
    this.edges = [...graphElements(hint.edges, 2, page).values()];
    for (const name of this.edges.flatMap((edge) => edge.names))
      nodes.set(name, nodes.get(name) ?? { names: [name], tracks: [] });
    this.nodes = [...nodes.values()];
    const all = page.columns.flatMap((column) => column.runs);
    const simulated = all.filter((run) => !areObservations(page.traces[run]));
    const runs = simulated.length > 0 ? simulated : all;
    const areShared = shareEdges(this.edges, runs);
    this.labels = this.nodes.map(({ names }) => wrap(names[0], LABEL_WIDTH, SMALL));
    const [low, high] = valueRange(this.nodes, page);
    this.values = [Math.min(0, low), high > 0.5 || high <= 0 ? Math.max(1, high) : high];
    this.weights = valueRange(this.edges, page);
    const positions = new Map([...nodes.keys()].map((name, i) => [name, i]));
    const gauges = (areShared ? runs.length : 1) * (GAUGE + 0.5);
    const sizes = this.labels.map((lines) => ({
      width: Math.max(44, widest(lines, SMALL) + 10),
      height: heightOf(lines, SMALL) + gauges + 7,
    }));
    const links = this.edges.map(({ names }) => names.map((name) => positions.get(name)) as [number, number]);
    const above = pairsAbove(hint, this.nodes, page);
    this.levels = above.length > 0 ? layOutLevels({ sizes, links }, above, page.width) : undefined;
    const layers = this.levels ?? layOutGraph({ sizes, links }, page.width);
    const drawing = (this.drawing = layers ?? new SocialGraph([...nodes.keys()], links, page.width, page.theme));
    this.layout = drawing instanceof SocialGraph ? drawing.layout : drawing;
    this.pictures = areShared && layers ? [runs] : runs.map((run) => [run]);
  }

  legend(): LegendEntry[] {
    const { theme, names } = this.page;
    const [runs] = this.pictures;
    const bars = `${stateName(this.hint.nodes)}, ${formatRange(this.values[0], this.values[1], 2).join(' to ')}`;
    const weight = stateName(this.hint.edges);
    if (this.drawing instanceof SocialGraph)
      return this.drawing.legend(stateName(this.hint.nodes), this.values, weight, this.weights);
    return [
      ...runs.map((run) => ({
        label: runs.length > 1 ? names[run] : bars,
        swatch: boxSwatch({ fill: this.colourOf(run) }, GAUGE),
      })),
      { label: 'peak so far', swatch: boxSwatch({ fill: theme.muted, 'fill-opacity': PEAK_OPACITY }, GAUGE) },
      ...(this.weights[1] > 0 ? [{ label: weight, swatch: lineSwatch(edgeStroke(0.6, theme)) }] : []),
      ...(this.weights[0] < 0 ? [{ label: `negative ${weight}`, swatch: lineSwatch(edgeStroke(-0.6, theme)) }] : []),
      ...(this.levels ? [{ label: stateName(this.hint.levels!), swatch: lineSwatch(adaptingStroke(theme)) }] : []),
    ];
  }

  draw(runs: readonly number[], view: View): string {
    const heaviest = max(this.weights, Math.abs) as number;
    const valueOf = ({ tracks }: GraphElement): number =>
      tracks[runs[0]] ? valueAt(tracks[runs[0]] as Track, view.time) : NaN;
    const weights = this.edges.map((edge) => valueOf(edge) / heaviest);
    const {
      drawing,
      values: [low, high],
    } = this;
    if (drawing instanceof SocialGraph)
      return drawing.draw(
        this.nodes.map((node) => (valueOf(node) - low) / (high - low)),
        weights,
      );
    const { theme } = this.page;
    const arrows = weights.map((weight, i) => (weight ? arrow(drawing.routes[i], edgeStroke(weight, theme)) : ''));
    const under = this.levels ? drawLevels(this.levels, theme) : '';
    return under + arrows.join('') + drawing.boxes.map((box, i) => this.drawNode(i, box, runs, view)).join('');
  }

  private colourOf(run: number): string {
    return this.pictures[0].length > 1 ? strokeOf(this.page.theme, run).stroke : this.page.theme.holds;
  }

  private drawNode(index: number, box: Box, runs: readonly number[], { from, time }: View): string {
    const { theme } = this.page;
    const [low, high] = this.values;
    const shareOf = (value: number): number => Math.max(0, (value - low) / (high - low) || 0);
    const tracks = runs.map((run) => this.nodes[index].tracks[run]);
    const shares = tracks.map((track) => (track ? shareOf(valueAt(track, time)) : 0));
    const lines = this.labels[index];
    const top = box.y + box.height - runs.length * (GAUGE + 0.5) - 3;
    const gauges = tracks.map((track, i) => {
      const [x, y, width, fill] = [box.x + 4, top + i * (GAUGE + 0.5), box.width - 8, this.colourOf(runs[i])];
      const peak = track ? shareOf(extentOf([track], { from, to: time })[1]) : 0;
      const reached = path(peak > shares[i] ? rectanglePath(x, y, width * peak, GAUGE) : '', {
        fill,
        'fill-opacity': PEAK_OPACITY,
      });
      return gauge(shares[i], x, y, width, GAUGE, theme, fill) + reached;
    });
    const tint = runs.length === 1 ? { fill: theme.series[0], 'fill-opacity': 0.3 * shares[0] } : { fill: 'none' };
    return (
      (this.levels ? element('rect', { ...box, rx: 3, fill: theme.paper }) : '') +
      element('rect', { ...box, rx: 3, ...tint, stroke: theme.axis, 'stroke-width': 0.7 }) +
      text(lines, box.x + box.width / 2, (box.y + top) / 2 + 0.5, { font: SMALL, anchor: 'middle' }) +
      gauges.join('')
    );
  }
}

export function graphBlock(hint: GraphHint, page: Page): Block {
  const network = new Network(hint, page);
  const { layout, pictures } = network;
  const note = instantNote(page);
  const head = heading(hint.title ?? 'Graph', network.legend(), page.width - note.width, page.gutter);
  const perLine = Math.max(1, Math.min(pictures.length, Math.floor(page.width / (0.85 * layout.width + GAP))));
  const room = page.width / perLine;
  const scale = Math.min(1, (room - (perLine > 1 ? GAP : 0)) / layout.width);
  const captions = pictures.map(([run]) => (pictures.length > 1 ? wrap(page.names[run], room - GAP) : []));
  const captionHeight = max(captions, (lines) => heightOf(lines)) as number;
  const pitch = captionHeight + layout.height * scale;
  return {
    height: head.height + pitch * Math.ceil(pictures.length / perLine),
    momentary: true,
    draw(view) {
      const drawn = range(pictures.length).map((i) => {
        const transform = `translate(${round((room - layout.width * scale) / 2)},${round(captionHeight)})scale(${scale.toPrecision(3)})`;
        const caption = text(captions[i], room / 2, captionHeight / 2, { anchor: 'middle', fill: page.theme.muted });
        const picture = element('g', { transform }, network.draw(pictures[i], view));
        return group((i % perLine) * room, head.height + Math.floor(i / perLine) * pitch, caption + picture);
      });
      return head.content + note.draw(view) + drawn.join('');
    },
  };
}
