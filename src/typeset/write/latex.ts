import { sum } from 'd3';
import { warning, type Diagnostic } from '../../core/diagnostic.js';
import { abridgedList } from '../../core/text.js';
import { isFormula, type Block, type Document, type Row, type Statement, type Text } from '../document.js';
import { isTall, texOf } from '../math/box.js';
import type { Line } from '../math/lines.js';
import { LatexText, RARE_CHARACTER } from './latex-text.js';
import { FORMULA_INDENT, Layout, type FittedTable, type WriteOptions } from './layout.js';

/** A longtable does not work on a page of two columns, which is what a width below this suggests. */
const NARROW = 28;
/** In lines: a table that is longer than this may break across pages. */
const [LONGEST_IN_TEXT, LONGEST_FLOAT] = [6, 30];

export function writeLatex(
  { title, blocks }: Document,
  options: WriteOptions,
): { text: string; warnings: Diagnostic[] } {
  const writer = new LatexWriter(options);
  const body = blocks.map((block, i) => writer.block(block, blocks[i + 1])).join('\n\n');
  const heading = options.standalone
    ? `\\begin{center}\\LARGE ${writer.text.prose(title, options.width / 2.5)}\\end{center}\n\n`
    : '';
  const { rare } = writer.text;
  const macros = rare.size > 0 ? `${RARE_CHARACTER}\n` : '';
  const packages = [
    'amsmath',
    'amssymb',
    ...(blocks.some(({ kind }) => kind === 'table') ? ['array', 'booktabs', 'longtable'] : []),
  ];
  const text = options.standalone
    ? `% Written by leadsto typeset.\n${preamble(packages, options.width)}${macros}\\begin{document}\n\n${heading}${body}\n\n\\end{document}\n`
    : `% Written by leadsto typeset. It needs \\usepackage{${packages.join(',')}}.\n${macros}${body}\n`;
  const message = `The standard fonts of pdflatex lack ${abridgedList([...rare])}, so it shows each as its code.`;
  const suggestion = 'Compile with lualatex or xelatex, and pick a font that has them with fontspec.';
  return { text, warnings: rare.size > 0 ? [warning('rare-character', message, { suggestion })] : [] };
}

function preamble(packages: readonly string[], width: number): string {
  return [
    '\\documentclass[a4paper]{article}',
    '\\ifdefined\\Umathcode\\else\\usepackage[T1]{fontenc}\\IfFileExists{lmodern.sty}{\\usepackage{lmodern}}{}\\fi',
    `\\usepackage{${packages.join(',')}}`,
    `\\usepackage[${width > 54 ? `paperwidth=${width * 10 + 140}pt,` : ''}textwidth=${width * 10}pt,vmargin=25mm,hcentering]{geometry}`,
    '\\setlength{\\parindent}{0pt}',
    '\\setlength{\\parskip}{3pt plus 1pt}',
    '\\renewcommand{\\_}{\\ifmmode\\mathunderscore\\else\\leavevmode\\kern.06em\\vbox{\\hrule width.3em}\\fi}',
    '',
  ].join('\n');
}

class LatexWriter {
  readonly text = new LatexText();
  private readonly layout: Layout;

  constructor(private readonly options: WriteOptions) {
    this.layout = new Layout(options.width, this.text.measure);
  }

  block(block: Block, next?: Block): string {
    switch (block.kind) {
      case 'heading':
        return `${next?.kind === 'table' ? keepRoom(10) : ''}\\${'sub'.repeat(block.level - (this.options.standalone ? 1 : 0))}section*{${this.text.prose(block.text, this.options.width / 2)}}`;
      case 'paragraph': {
        const text = this.inline(block.text);
        if (!block.isLeadIn) return `\\begin{sloppypar}\n${text}\n\\end{sloppypar}`;
        return `\\par\\addvspace{\\bigskipamount}{\\sloppy\\noindent\\itshape ${text}\\par}\\nopagebreak\\csname @afterheading\\endcsname`;
      }
      case 'verbatim': {
        const lines = block.lines.map((line) => `\\mbox{}${this.text.plain(line).replaceAll(' ', '\\ ')}`);
        return `\\begin{flushleft}\\ttfamily\\${this.options.width < 32 ? 'tiny' : 'small'}\n${lines.join('\\\\\n')}\n\\end{flushleft}`;
      }
      case 'statement':
        return this.statement(block);
      case 'table':
        return this.layout
          .tables(block)
          .map((table) => this.table(table))
          .join('\n\n');
    }
  }

  private math({ items }: Line, style = ''): string {
    const tex = texOf({ kind: 'row', items }, (text, wordStyle) => this.text.word(text, wordStyle));
    // The papers' arrow is longer than TeX's own.
    return `$${style}${tex.replaceAll('\\twoheadrightarrow', '\\mathrel{\\relbar\\joinrel$&}')}$`;
  }

  private inline(text: Text, width?: number): string {
    const longest = width ?? this.options.width / 2;
    const parts = text.map((inline) => {
      if (typeof inline === 'string') return this.text.prose(inline, longest);
      if (!isFormula(inline)) return `\\texttt{${this.text.breakable(inline.text, longest / 1.5)}}`;
      const lines = this.layout
        .inline(inline, width)
        .map((line) => (line.indent > 0 ? `\\hspace*{${line.indent}em}` : '') + this.math(line));
      return lines.join(width === undefined ? ' ' : '\\newline ');
    });
    return parts.join('');
  }

  /** Each line is a formula of its own, so that a page can end between two, and TeX can break one in a narrower column. */
  private statement({ label, informal, formulas }: Statement): string {
    const words = [label && `\\textbf{${this.text.prose(label, this.options.width * 0.7)}.}`, this.inline(informal)]
      .filter(Boolean)
      .join(' ');
    const displays = formulas.map((formula) => {
      const lines = this.layout.display(formula);
      const written = lines.map((line, i) => {
        const ending =
          i === lines.length - 1 ? '\\par' : lines.length > 6 && i > 1 && i < lines.length - 3 ? '\\\\' : '\\\\*';
        return `\\hspace*{${FORMULA_INDENT + line.indent}em}${this.math(line, line.items.some(isTall) || /\\underset/.test(this.math(line)) ? '\\displaystyle ' : '')}${ending}`;
      });
      return written.join('\n');
    });
    return [
      `${formulas.length === 0 ? keepRoom(8) : ''}\\begin{list}{}{\\leftmargin=0pt \\topsep=4pt plus 2pt \\partopsep=0pt \\parsep=0pt}\\item\\relax`,
      ...(words ? [`{\\sloppy ${words}\\par}\\nopagebreak\\vspace{2pt}`] : []),
      ...(displays.length > 0
        ? ['\\raggedright\\lineskip=3pt \\lineskiplimit=3pt', displays.join('\\vspace{2pt}\n')]
        : []),
      '\\end{list}',
    ].join('\n');
  }

  private table({ columns, rows, widths: needed, wraps, caption, heights, isCramped, room }: FittedTable): string {
    const hasHeadings = rows.some((each) => 'heading' in each);
    // A table without a caption spans the text, as its neighbours do.
    const stretch = caption && !hasHeadings ? 1 : room / sum(needed);
    const widths = needed.map((width) => width * stretch);
    const size = isCramped ? '\\scriptsize\\setlength{\\tabcolsep}{2.5pt}' : '\\small';
    const specification = columns.map(({ isNumeric }, i) => {
      if (caption && !wraps[i] && !hasHeadings) return isNumeric ? 'r' : 'l';
      const width = `\\dimexpr(\\linewidth-${2 * (columns.length - 1)}\\tabcolsep)*${Math.floor((widths[i] / room) * 1000)}/1000\\relax`;
      return `>{\\ragged${isNumeric ? 'left' : 'right'}\\arraybackslash\\hspace{0pt}}p{${width}}`;
    });
    const cellsOf = (cells: readonly Text[]): string =>
      cells.map((cell, i) => this.inline(cell, widths[i])).join(' & ');
    const lineOf = (row: Row, i: number): string => {
      if ('cells' in row) return `${cellsOf(row.cells)} \\\\`;
      const heading = `\\multicolumn{${columns.length}}{@{}>{\\raggedright\\arraybackslash}p{\\linewidth}@{}}{\\itshape ${this.inline(row.heading)}}`;
      return `${i > 0 ? '\\addlinespace' : ''}${heading} \\\\*`;
    };
    const opening = `{@{}${specification.join('')}@{}}`;
    const head = `\\toprule\n${cellsOf(columns.map(({ title }) => title))} \\\\\n\\midrule`;
    const titled = caption && `\\caption{${this.inline(caption)}}`;
    if (sum(heights) > (caption ? LONGEST_FLOAT : LONGEST_IN_TEXT) && this.options.width >= NARROW) {
      const first = titled ? [`${titled}\\\\`, head, '\\endfirsthead'] : [];
      const lines = [...first, head, '\\endhead', '\\bottomrule', '\\endfoot', ...rows.map(lineOf)];
      return `{${size}\\setlength{\\LTpre}{\\medskipamount}\\setlength{\\LTpost}{\\medskipamount}\\setlength{\\LTcapwidth}{\\linewidth}\n\\begin{longtable}${opening}\n${lines.join('\n')}\n\\end{longtable}}`;
    }
    const pieces = inPieces(rows, heights).map((chunk, i) => {
      const tabular = `\\begin{tabular}${opening}\n${head}\n${chunk.map(lineOf).join('\n')}\n\\bottomrule\n\\end{tabular}`;
      if (!titled) return `\\begin{flushleft}${size}\n${tabular}\n\\end{flushleft}`;
      return `\\begin{table}[!htbp]\n\\centering\n${i > 0 ? '' : `${titled}\\smallskip\n`}${size}\n${tabular}\n\\end{table}`;
    });
    return pieces.join('\n\n');
  }
}

/** Where a table cannot break, it is cut into several. */
function inPieces(rows: readonly Row[], heights: readonly number[]): Row[][] {
  const pieces: Row[][] = [[]];
  let height = 0;
  for (const [i, row] of rows.entries()) {
    if (i > 0 && height + heights[i] > LONGEST_FLOAT && 'cells' in rows[i - 1]) {
      pieces.push([]);
      height = 0;
    }
    pieces.at(-1)!.push(row);
    height += heights[i];
  }
  return pieces;
}

/** Ends the page here if fewer than some lines are left on it, since a longtable may start with a page break. */
function keepRoom(lines: number): string {
  return `\\par\\penalty0 \\ifdim\\dimexpr\\pagegoal-\\pagetotal\\relax<${lines}\\baselineskip\\newpage\\fi\n`;
}
