import { interpolateRgb, range } from 'd3';
import { forceLayout, type ForceLayout } from './force-layout.js';
import { borderPoint, type GraphShape } from './graph-layout.js';
import { boxSwatch, lineSwatch, type LegendEntry } from './heading.js';
import { element, path, round, segmentPath, text, type Attributes, type Box } from './svg.js';
import { formatRange, SMALL, widthOf } from './text.js';
import type { Theme } from './theme.js';
import type { Point } from './thin.js';

const NODE_HEIGHT = 12;
/** Ties are drawn in so many widths, each as one path. */
const WIDTHS = 4;
/** With more ties than this, arrowheads would hide them. */
const MOST_ARROWS = 1500;

let latest: { key: string; layout: ForceLayout } | undefined;

/** A network that has no direction of flow: nodes lie near those that they are tied to, and are shaded by their values. */
export class SocialGraph {
  readonly layout: ForceLayout;
  /** For each link, the position of the opposite one, if there is one. */
  private readonly opposites: (number | undefined)[];

  constructor(
    private readonly names: readonly string[],
    private readonly links: GraphShape['links'],
    width: number,
    private readonly theme: Theme,
  ) {
    const key = JSON.stringify([names, links, width]);
    const sizes = names.map((name) => ({
      width: Math.max(NODE_HEIGHT, widthOf(name, SMALL) + 7),
      height: NODE_HEIGHT,
    }));
    // A figure is laid out several times over, and the viewer's again after every run.
    if (latest?.key !== key) latest = { key, layout: forceLayout(sizes, links, width) };
    this.layout = latest.layout;
    const positions = new Map(links.map(([from, to], i) => [from * names.length + to, i]));
    this.opposites = links.map(([from, to]) => positions.get(to * names.length + from));
  }

  legend(state: string, [low, high]: readonly number[], tie: string, [least, most]: readonly number[]): LegendEntry[] {
    const [first, last] = formatRange(low, high, 2);
    return [
      { label: `${state} ${first}`, swatch: boxSwatch(this.shade(0)) },
      { label: `${state} ${last}`, swatch: boxSwatch(this.shade(1)) },
      ...(most > 0 ? [{ label: tie, swatch: lineSwatch(this.strokeOf(WIDTHS - 1)) }] : []),
      ...(least < 0 ? [{ label: `negative ${tie}`, swatch: lineSwatch(this.strokeOf(1 - WIDTHS)) }] : []),
    ];
  }

  /** `shares` are the nodes' values from 0 to 1, or NaN; `weights` are the links' from -1 to 1. */
  draw(shares: readonly number[], weights: readonly number[]): string {
    const { boxes, hasNames } = this.layout;
    const lines = range(2 * WIDTHS + 1).map(() => ({ shafts: '', heads: '' }));
    this.links.forEach(([from, to], i) => {
      const opposite = this.opposites[i] ?? -1;
      const isMutual = !!weights[opposite] && Math.sign(weights[opposite]) === Math.sign(weights[i]);
      if (!weights[i] || (isMutual && opposite <= i)) return;
      const weight = isMutual ? (weights[i] + weights[opposite]) / 2 : weights[i];
      const line = lines[WIDTHS + Math.sign(weight) * Math.ceil(Math.abs(weight) * WIDTHS)];
      const [start, end] = [
        borderPoint(boxes[from], centreOf(boxes[to])),
        borderPoint(boxes[to], centreOf(boxes[from])),
      ];
      if (Number.isNaN(start[0] + end[0])) return;
      line.shafts += segmentPath(...start, ...end);
      if (!isMutual && hasNames && this.links.length <= MOST_ARROWS) line.heads += arrowhead(start, end);
    });
    const ties = lines.map(({ shafts, heads }, i) => {
      const stroke = this.strokeOf(i - WIDTHS);
      return path(shafts, stroke) + path(heads, { fill: stroke.stroke });
    });
    const nodes = boxes.map((box, i) => {
      const shape = element('rect', { ...box, rx: box.height / 2, ...this.shade(shares[i]) });
      const fill = shares[i] > 0.62 ? this.theme.paper : this.theme.ink;
      return shape + (hasNames ? text(this.names[i], ...centreOf(box), { font: SMALL, anchor: 'middle', fill }) : '');
    });
    return ties.join('') + nodes.join('');
  }

  /** A node without a value has a dotted outline. */
  private shade(share: number): Attributes {
    const { paper, series, axis } = this.theme;
    const outline = { stroke: axis, 'stroke-width': this.layout.hasNames ? 0.6 : 0.3 };
    if (Number.isNaN(share)) return { ...outline, fill: paper, 'stroke-dasharray': '1 1.5' };
    return { ...outline, fill: interpolateRgb(paper, series[0])(share) };
  }

  /** `level` is from -WIDTHS to WIDTHS. The more ties there are, the paler each is. */
  private strokeOf(level: number): Attributes {
    const opacity = Math.max(0.06, Math.min(0.8, 16 / Math.sqrt(this.links.length)));
    const line = { 'stroke-width': 0.25 + 0.22 * Math.abs(level), 'stroke-opacity': opacity };
    return level < 0
      ? { ...line, stroke: this.theme.series[1], 'stroke-dasharray': '3 2' }
      : { ...line, stroke: this.theme.axis };
  }
}

function centreOf({ x, y, width, height }: Box): Point {
  return [x + width / 2, y + height / 2];
}

function arrowhead([fromX, fromY]: Point, [x, y]: Point): string {
  const length = Math.hypot(x - fromX, y - fromY) || 1;
  const [dx, dy] = [(x - fromX) / length, (y - fromY) / length];
  const corner = (side: number): string => `L${round(x - 4 * dx + side * dy)},${round(y - 4 * dy - side * dx)}`;
  return `M${round(x)},${round(y)}${corner(1.6)}${corner(-1.6)}z`;
}
