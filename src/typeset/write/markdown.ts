// Pandoc's Markdown. Its formulas use only the TeX that pandoc turns into Word's own equations.
import { sum } from 'd3';
import { isFormula, type Block, type Document, type Text } from '../document.js';
import { texOf, type Box, type WordStyle } from '../math/box.js';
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

function display(formula: Box, layout: Layout): string {
  const lines = layout.display(formula).map(({ indent, box }) => `${'\\quad '.repeat(indent)}${texOf(box, wordOf)}`);
  return lines.length === 1
    ? `$$${lines[0]}$$`
    : `$$\\begin{array}{l}\n${lines.join(' \\\\\n').replace(/^\[/gm, '{}[')}\n\\end{array}$$`;
}

function inlineOf(text: Text, layout: Layout, width?: number): string {
  const parts = text.map((inline) => {
    if (typeof inline === 'string') return escaped(inline);
    if (!isFormula(inline)) return /[`|<]/.test(inline.text) ? escaped(inline.text) : `\`${inline.text}\``;
    return layout
      .inline(inline, width)
      .map(({ box }) => `$${texOf(box, wordOf)}$`)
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
  const lineOf = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  const cellsOf = (cells: readonly Text[]): string[] =>
    cells.map((cell, i) => inlineOf(cell, layout, (widths[i] * room) / sum(widths)));
  const rule = columns.map(({ isNumeric }, i) => {
    const dashes = '-'.repeat(Math.max(2, Math.round((DASHES * (widths[i] + 1)) / total)));
    return isNumeric ? `${dashes}:` : `:${dashes}`;
  });
  const lines = rows.map((row) =>
    'cells' in row ? cellsOf(row.cells) : columns.map((_, i) => (i > 0 ? '' : `*${inlineOf(row.heading, layout)}*`)),
  );
  const table = [cellsOf(columns.map(({ title }) => title)), rule, ...lines].map(lineOf).join('\n');
  return caption ? `${table}\n\nTable: ${inlineOf(caption, layout)}` : table;
}

const ENTITIES: Readonly<Record<string, string>> = { '<': '&lt;', '>': '&gt;', '&': '&amp;' };

function escaped(text: string): string {
  return text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .replace(/[\\`*_{}[\]#|$~^@]|-(?=-)|(?<=-)-/g, '\\$&')
    .replace(/[<>&]/g, (character) => ENTITIES[character]);
}

/** These cannot stand in `\text`, or would end the formula or the cell around it. */
const SIGNS: Readonly<Record<string, string>> = {
  '\\': '\\backslash ',
  '<': '{<}',
  '>': '{>}',
  '|': '\\vert ',
  '~': '{\\sim}',
  '^': '\\text{ˆ}',
  '`': '\\text{ˋ}',
};

function wordOf(text: string, style: WordStyle): string {
  if (style === 'variable' && /^[a-zA-Zα-ω]$/.test(text)) return text;
  if (style !== 'name' && /^[\wα-ω]+$/.test(text))
    return `\\math${style === 'keyword' ? 'bf' : 'it'}{${text.replaceAll('_', '\\_')}}`;
  const pieces = text
    .replace(/[\s\p{Cc}]+/gu, ' ')
    .split(/([\\<>|~^`])|(?<=[-'])(?=[-'])/)
    .filter(Boolean);
  const command = style === 'variable' ? 'textit' : 'text';
  return pieces
    .map((piece) =>
      Object.hasOwn(SIGNS, piece) ? SIGNS[piece] : `\\${command}{${piece.replace(/[#$%&_{}]/g, '\\$&')}}`,
    )
    .join('');
}
