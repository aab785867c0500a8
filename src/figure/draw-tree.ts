import { cumsum, hierarchy, max, mean, type HierarchyNode } from 'd3';
import { describeMargins } from '../ttl/report/margins.js';
import { treeOf, type TreeNode } from '../ttl/report/tree.js';
import type { CheckResult } from '../ttl/result.js';
import { heading } from './heading.js';
import { drawSheet, PAGE_WIDTH, stacked, themeOf, type Body, type SheetOptions } from './sheet.js';
import { element, heightOf, path, round, text, type Box } from './svg.js';
import { BODY, SMALL, widest, wrap } from './text.js';
import type { Theme } from './theme.js';

type Node = HierarchyNode<TreeNode>;

/** Between neighbours, and between a level and the next. */
const GAP = { across: 8, levels: 30 };
const PADDING = 5;
/** A tree grows downwards while its boxes can be this wide, and otherwise to the right. */
const BOX_WIDTH = { least: 92, most: 170 };

/** The AND-tree under each result, with its verdicts, as an SVG document. */
export function drawTrees(results: readonly CheckResult[], options: SheetOptions = {}): string {
  const theme = themeOf(options);
  return drawSheet(options, PAGE_WIDTH, (width) =>
    stacked(
      results.map((result) => {
        const head = heading(results.length > 1 ? result.trace : undefined, [], width, 0);
        return stacked([{ height: head.height, draw: () => head.content }, tree(result, width, theme)], 0);
      }),
      20,
    ),
  );
}

/** Words say what colour does, for print in grey. */
function labelsOf({ result, isAtFault }: TreeNode, width: number): { name: string[]; verdict: string[] } {
  const { property, verdict, vacuous, cutShort, relation } = result;
  const remark = relation?.refuted
    ? 'relation refuted'
    : isAtFault
      ? 'at fault'
      : vacuous
        ? 'vacuous'
        : cutShort && 'cut short';
  const words = [verdict, remark, Number.isFinite(result.margin) && describeMargins({ margin: result.margin })];
  return {
    name: wrap(property, width - 2 * PADDING),
    verdict: wrap(words.filter(Boolean).join(', '), width - 2 * PADDING, SMALL),
  };
}

function tree(result: CheckResult, width: number, theme: Theme): Body {
  const root = hierarchy(treeOf(result));
  const [nodes, leaves, levels] = [root.descendants(), root.leaves(), root.height + 1];
  const pitch = Math.min(BOX_WIDTH.most + GAP.across, width / leaves.length);
  const growsDown = pitch - GAP.across >= BOX_WIDTH.least;
  const natural =
    widest(
      nodes.map(({ data }) => data.result.property),
      BODY,
    ) +
    2 * PADDING +
    1;
  const boxWidth = growsDown
    ? pitch - GAP.across
    : Math.min(Math.max(natural, BOX_WIDTH.most), (width - 2 + GAP.levels) / levels - GAP.levels);
  const heightOfBox = ({ data }: Node): number => {
    const { name, verdict } = labelsOf(data, boxWidth);
    return heightOf(name) + heightOf(verdict, SMALL) + 2 * PADDING;
  };
  const tallest = (some: readonly Node[]): number => max(some, heightOfBox) ?? 0;
  const rows = Array.from({ length: levels }, (_, depth) => tallest(nodes.filter((node) => node.depth === depth)));
  const rowEnds = cumsum(rows, (row) => row + GAP.levels);
  const linePitch = tallest(nodes) + GAP.across;
  const boxes = new Map<Node, Box>();
  const places = new Map<Node, number>();
  root.eachAfter((node) => {
    const { children, depth } = node;
    const place = children
      ? (mean([children[0], children[children.length - 1]], (child) => places.get(child)) as number)
      : leaves.indexOf(node) + 0.5;
    const height = growsDown ? rows[depth] : heightOfBox(node);
    const corner = growsDown
      ? { x: (width - pitch * leaves.length) / 2 + place * pitch - boxWidth / 2, y: 1 + (rowEnds[depth - 1] ?? 0) }
      : { x: 1 + depth * (boxWidth + GAP.levels), y: place * linePitch - height / 2 };
    places.set(node, place);
    boxes.set(node, { ...corner, width: boxWidth, height });
  });
  const boxOf = (node: Node): Box => boxes.get(node) as Box;
  const links = root.links().map(({ source, target }) => link(boxOf(source), boxOf(target), growsDown));
  return {
    height: growsDown ? rowEnds[levels - 1] - GAP.levels + 2 : leaves.length * linePitch,
    draw: () =>
      path(links.join(''), { stroke: theme.axis }) + nodes.map((node) => box(node.data, boxOf(node), theme)).join(''),
  };
}

function link(from: Box, to: Box, growsDown: boolean): string {
  const [x1, x2] = [from, to].map(({ x, width }) => round(x + width / 2));
  const [y1, y2] = [from, to].map(({ y, height }) => round(y + height / 2));
  return growsDown
    ? `M${x1},${round(from.y + from.height)}V${round(to.y - GAP.levels / 2)}H${x2}V${round(to.y)}`
    : `M${round(from.x + from.width)},${y1}H${round(to.x - GAP.levels / 2)}V${y2}H${round(to.x)}`;
}

function box(node: TreeNode, { x, y, width, height }: Box, theme: Theme): string {
  const { result, isAtFault } = node;
  const colour = theme.series[result.verdict === 'fails' ? 1 : 0];
  const { name, verdict } = labelsOf(node, width);
  const top = y + (height - heightOf(name) - heightOf(verdict, SMALL)) / 2;
  const look = {
    fill: colour,
    'fill-opacity': isAtFault ? 0.3 : 0.08,
    stroke: colour,
    'stroke-width': isAtFault ? 2 : 0.9,
  };
  return (
    element('rect', { x, y, width, height, rx: 4, ...look, 'stroke-dasharray': result.vacuous ? '3 2' : undefined }) +
    text(name, x + width / 2, top + heightOf(name) / 2, { anchor: 'middle' }) +
    text(verdict, x + width / 2, top + heightOf(name) + heightOf(verdict, SMALL) / 2, {
      ...{ font: SMALL, anchor: 'middle' },
      fill: isAtFault ? theme.ink : theme.muted,
    })
  );
}
