// Pandoc's Markdown. Its formulas use only the TeX that pandoc turns into Word's own equations.
import { sum } from 'd3';
import { withEntities } from '../../core/text.js';
import { isFormula, type Block, type Document, type Text } from '../document.js';
import { row, sign, texOf, type Box, type WordStyle } from '../math/box.js';
import type { Line } from '../math/lines.js';
import { Measure } from '../math/measure.js';
import { Layout, type FittedTable, type WriteOptions } from './layout.js';

/** Pandoc takes the widths of a table's columns from its dashes only if a line is longer than 72. */
const DASHES = 80;

export function writeMarkdown({ title, blocks }: Document, { width, standalone }: WriteOptions): string {
  const layout = new Layout(width, new Measure());
  const head = standalone ? [`---\ntitle: ${JSON.stringify(escaped(title))}\n---`] : [];
  return `${[...head, ...blocks.map((block) => blockOf(block, layout, standalone ? 0 : 1))].join('\n\n')}\n`;
}

function blockOf(block: Block, layout: Layout, depth: number): string {
  switch (block.kind) {
    case 'heading':
      return `${'#'.repeat(block.level + depth)} ${escaped(block.text)}`;
    case 'paragraph':
      return block.isLeadIn ? `*${paragraphOf(block.text, layout)}*` : paragraphOf(block.text, layout);
    case 'verbatim':
      return block.lines.map((line) => `    ${line}`).join('\n');
    case 'statement': {
      const words = [block.label && `**${escaped(block.label)}.**`, paragraphOf(block.informal, layout)]
        .filter(Boolean)
        .join(' ');
      return [words, ...block.formulas.map((formula) => display(formula, layout))].filter(Boolean).join('\n\n');
    }
    case 'table':
      return layout
        .tables(block)
        .map((table) => tableOf(table, layout))
        .join('\n\n');
  }
}

/** LibreOffice opens Word's equations too, but drops plain spaces and takes some signs for its own commands. */
const PORTABLE = new Map([
  ['\\;', '\\text{ }'],
  ['\\quad ', '\\text{\u2003}'],
  ['\\#', '\\text{\\#}'],
  ['\\;\\mathrm{mod}\\;', '\\text{ mod }'],
  // It also closes every pair of brackets with a round one.
  ...[
    ['[', '['],
    [']', ']'],
    ['{[}', '['],
    ['{)}', ')'],
    ['\\lvert ', '∣'],
    ['\\rvert ', '∣'],
    ['\\lfloor ', '⌊'],
    ['\\rfloor ', '⌋'],
    ['\\lceil ', '⌈'],
    ['\\rceil ', '⌉'],
  ].map(([tex, text]) => [tex, `\\text{${text}}`] as const),
  ["'", '\\text{′}'],
]);

/** A bracket whose partner is on another line is no bracket to Word, but text. */
function lineOf({ indent, items }: Line): string {
  const isLone = (item: Box): item is Box & { kind: 'sign' } =>
    item.kind === 'sign' && ['(', ')', '\\{', '\\}'].includes(item.tex);
  const shown = items.map((item) => (isLone(item) ? sign(`\\text{${item.tex}}`, item.width) : item));
  const tex = texOf(row(...shown), wordOf, PORTABLE).replace(/^\{\}/, '');
  // An operator at the start of a line needs something before it.
  return indent > 0 || /^[ /]/.test(tex) ? `\\text{${'\u2003'.repeat(indent) || ' '}}${tex}` : tex;
}

function display(formula: Box, layout: Layout): string {
  const lines = layout.display(formula).map(lineOf);
  return lines.length === 1 ? `$$${lines[0]}$$` : `$$\\begin{array}{l}\n${lines.join(' \\\\\n')}\n\\end{array}$$`;
}

function inlineOf(text: Text, layout: Layout, width?: number): string {
  const parts = text.map((inline) => {
    if (typeof inline === 'string') return escaped(inline);
    if (!isFormula(inline)) return /[`|<]/.test(inline.text) ? escaped(inline.text) : `\`${inline.text}\``;
    return layout
      .inline(inline, width)
      .map((line) => `$${lineOf({ ...line, indent: 0 })}$`)
      .join(' ');
  });
  return parts.join('');
}

/** At the start of a line, `1.`, `a)`, `-` and `Table:` would open a list or a caption. */
function paragraphOf(text: Text, layout: Layout): string {
  return inlineOf(text, layout).replace(/^(\(?(\d+|[a-z]|[ivxlcdm]+)(?=[.)]( |$))|table(?=:)|(?=[-+:=%]))/i, '$1\\');
}

function tableOf({ columns, rows, widths, caption, room }: FittedTable, layout: Layout): string {
  const total = sum(widths) + widths.length;
  const rowOf = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  const cellsOf = (cells: readonly Text[]): string[] =>
    cells.map((cell, i) => inlineOf(cell, layout, (widths[i] * room) / sum(widths)));
  const rule = columns.map(({ isNumeric }, i) => {
    const dashes = '-'.repeat(Math.max(2, Math.round((DASHES * (widths[i] + 1)) / total)));
    return isNumeric ? `${dashes}:` : `:${dashes}`;
  });
  const lines = rows.map((each) =>
    'cells' in each ? cellsOf(each.cells) : columns.map((_, i) => (i > 0 ? '' : `*${inlineOf(each.heading, layout)}*`)),
  );
  const table = [cellsOf(columns.map(({ title }) => title)), rule, ...lines].map(rowOf).join('\n');
  return caption ? `${table}\n\nTable: ${inlineOf(caption, layout)}` : table;
}

function escaped(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/[\\`*_{}[\]#|$~^@]|-(?=-)|(?<=-)-/g, '\\$&')
    .replace(/[<>&]/g, withEntities);
}

/** These cannot stand in `\text`, or would end the formula or the cell around it. */
const SIGNS: Readonly<Record<string, string>> = {
  '\\': '\\backslash ',
  '<': '{<}',
  '>': '{>}',
  '|': '\\text{∣}',
  '~': '{\\sim}',
  '^': '\\text{ˆ}',
  '`': '\\text{ˋ}',
};

function wordOf(text: string, style: WordStyle): string {
  if (style === 'variable' && /^[a-zA-Zα-ω]$/.test(text)) return text;
  if (style === 'variable' && /^[\wα-ω]+$/.test(text))
    return text.replace(/[^_]+|_/g, (piece) => (piece === '_' ? '\\text{\\_}' : `\\mathit{${piece}}`));
  const pieces = text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .split(/([\\<>|~^`])|(?<=[-'])(?=[-'])/)
    .filter(Boolean);
  const command = { name: 'text', variable: 'textit', keyword: 'textbf' }[style];
  return pieces
    .map((piece) =>
      Object.hasOwn(SIGNS, piece) ? SIGNS[piece] : `\\${command}{${piece.replace(/[#$%&_{}]/g, '\\$&')}}`,
    )
    .join('');
}
