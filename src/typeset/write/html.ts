// A page with MathML, which browsers draw with no script and no download.
import temml from 'temml';
import { withEntities } from '../../core/text.js';
import { isFormula, type Block, type Document, type Text } from '../document.js';
import { texOf, type Box, type WordStyle } from '../math/box.js';
import { Measure } from '../math/measure.js';
import { FORMULA_INDENT, Layout, TABLE_SCALE, type FittedTable, type WriteOptions } from './layout.js';

const STYLE = `
.leadsto math { font-family: 'Latin Modern Math', 'Cambria Math', 'STIX Two Math', math; }
.leadsto mtext, .leadsto mi, .leadsto mn { font-family: inherit; }
.leadsto .variable { font-style: italic; padding-right: 0.06em; }
.leadsto .keyword { font-weight: bold; }
.leadsto .statement { margin: 0.9em 0; }
.leadsto .statement p { margin: 0 0 0.2em; }
.leadsto .formula { margin: 0.35em 0; overflow-x: auto; overflow-y: hidden; }
.leadsto .formula > div { padding: 0.15em 0; white-space: nowrap; }
.leadsto .formula math { math-style: normal; }
.leadsto .tml-left { text-align: -webkit-left; text-align: left; }
.leadsto .lead-in { font-style: italic; margin-top: 1.5em; }
.leadsto p, .leadsto td, .leadsto th { overflow-wrap: anywhere; }
.leadsto table { border-collapse: collapse; border-block: 1.5px solid; font-size: ${TABLE_SCALE}em; margin: 1em 0; }
.leadsto table.wide { width: 100%; }
.leadsto caption { padding-bottom: 0.4em; text-align: left; min-width: 20em; }
.leadsto th { border-bottom: 1px solid; font-weight: normal; }
.leadsto td, .leadsto th { padding: 0.15em 0.6em; text-align: left; vertical-align: baseline; }
.leadsto td[colspan] { font-style: italic; padding-top: 0.6em; }
.leadsto .number { text-align: right; }
`;

export function writeHtml({ title, blocks }: Document, { width, standalone }: WriteOptions): string {
  const layout = new Layout(width, new Measure());
  const body = blocks.map((block) => blockOf(block, layout, standalone ? 1 : 2)).join('\n');
  if (!standalone) return `<section class="leadsto">\n<style>${STYLE}</style>\n${body}\n</section>\n`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escaped(title)}</title>
<style>
body { font-family: 'Latin Modern Roman', Cambria, Georgia, serif; line-height: 1.4; margin: 2em auto; max-width: ${width + 4}em; padding: 0 1em; }${STYLE}</style>
</head>
<body class="leadsto">
<h1>${escaped(title)}</h1>
${body}
</body>
</html>
`;
}

function blockOf(block: Block, layout: Layout, depth: number): string {
  switch (block.kind) {
    case 'heading':
      return `<h${block.level + depth}>${escaped(block.text)}</h${block.level + depth}>`;
    case 'paragraph':
      return `<p${block.isLeadIn ? ' class="lead-in"' : ''}>${inlineOf(block.text, layout)}</p>`;
    case 'verbatim':
      return `<pre>${block.lines.map(escaped).join('\n')}</pre>`;
    case 'statement': {
      const words = [block.label && `<strong>${escaped(block.label)}.</strong>`, inlineOf(block.informal, layout)]
        .filter(Boolean)
        .join(' ');
      const formulas = block.formulas.map((formula) => {
        const lines = layout
          .display(formula)
          .map(({ indent, items }) => `<div style="margin-left: ${FORMULA_INDENT + indent}em">${mathOf(items)}</div>`);
        return `<div class="formula">${lines.join('\n')}</div>`;
      });
      return `<div class="statement">${words && `<p>${words}</p>`}\n${formulas.join('\n')}</div>`;
    }
    case 'table':
      return layout
        .tables(block)
        .map((table) => tableOf(table, layout))
        .join('\n');
  }
}

function inlineOf(text: Text, layout: Layout, width?: number): string {
  const parts = text.map((inline) => {
    if (typeof inline === 'string') return escaped(inline);
    if (!isFormula(inline)) return `<code>${escaped(inline.text)}</code>`;
    return layout
      .inline(inline, width)
      .map(({ items }) => mathOf(items))
      .join(' ');
  });
  return parts.join('');
}

function tableOf({ columns, rows, widths, caption }: FittedTable, layout: Layout): string {
  const cellsOf = (cells: readonly Text[], tag: string): string =>
    cells
      .map(
        (cell, i) =>
          `<${tag}${columns[i].isNumeric ? ' class="number"' : ''}>${inlineOf(cell, layout, widths[i])}</${tag}>`,
      )
      .join('');
  const lines = rows.map(
    (row) =>
      `<tr>${'cells' in row ? cellsOf(row.cells, 'td') : `<td colspan="${columns.length}">${inlineOf(row.heading, layout)}</td>`}</tr>`,
  );
  return [
    caption ? `<table><caption>${inlineOf(caption, layout)}</caption>` : '<table class="wide">',
    `<colgroup>${widths.map((width) => `<col style="width: ${(width + 1.2).toFixed(1)}em">`).join('')}</colgroup>`,
    `<thead><tr>${cellsOf(
      columns.map(({ title }) => title),
      'th',
    )}</tr></thead>`,
    `<tbody>\n${lines.join('\n')}\n</tbody></table>`,
  ].join('\n');
}

/** As a superscript, a prime comes out tiny without a font that would have to be downloaded. */
const SIGNS = new Map([["'", '\\text{′}']]);

/** Users' text never passes through the TeX reader: it gets a number for each word, and the word is put in afterwards. */
function mathOf(items: readonly Box[]): string {
  const words: string[] = [];
  const tex = texOf(
    { kind: 'row', items },
    (text, style) => `\\text{w${words.push(wordOf(text, style)) - 1}}{}`,
    SIGNS,
  );
  const math = temml.renderToString(tex, { throwOnError: true, wrap: 'none' });
  return inAscii(math).replace(/<mtext[^>]*>((?:w\d+)+)<\/mtext>/g, (_, found: string) =>
    found.replace(/w(\d+)/g, (_word, i) => words[i]),
  );
}

function wordOf(text: string, style: WordStyle): string {
  if (style === 'variable' && /^[a-zA-Zα-ω]$/.test(text)) return `<mi>${escaped(text)}</mi>`;
  return `<mtext${style === 'name' ? '' : ` class="${style}"`}>${escaped(text)}</mtext>`;
}

function escaped(text: string): string {
  return inAscii(withEntities(text.replace(/\p{Cc}/gu, ' ')));
}

/** A fragment cannot say what its encoding is. */
function inAscii(html: string): string {
  return html.replace(/[^\0-~]/gu, (character) => `&#x${character.codePointAt(0)!.toString(16)};`);
}
