import { extname } from 'node:path';
import { Option, type Command } from 'commander';
import { commandLine } from '../../core/command-line.js';
import { fail } from '../../core/diagnostic.js';
import { SECTIONS, TYPESET_FORMATS, type PageOptions } from '../../library/typeset.js';
import { typesetFile, type TypesetFileOptions } from '../../node/typeset.js';
import { checkOutput, writeWhole } from '../../node/write.js';
import { limitsOf, parsePositive, repeated, withExamples, withLimits } from '../flags.js';
import { inform, report, write } from '../output.js';
import { setOption } from '../term-flags.js';

interface TypesetFlags extends Pick<
  TypesetFileOptions,
  'format' | 'standalone' | 'title' | 'width' | 'expand' | 'arrows' | 'libraries' | 'without'
> {
  readonly output?: string;
  readonly rule?: readonly string[];
  readonly property?: readonly string[];
  readonly section?: TypesetFileOptions['sections'];
  readonly table?: readonly string[];
  readonly set?: TypesetFileOptions['settings'];
}

const FORMATS = new Map(
  Object.entries({
    '.tex': 'latex',
    '.md': 'markdown',
    '.markdown': 'markdown',
    '.html': 'html',
    '.htm': 'html',
  } as const),
);

export default function define(command: Command): void {
  command
    .description('write a model, or the results of an experiment or a fit, as LaTeX, Markdown or HTML')
    .argument('<model>', 'a .leadsto, .lt, .fm, .m or .scream file, or the folder of an experiment or a fit')
    .option('-o, --output <file>', 'a .tex, .md or .html file (default: standard output)')
    .addOption(
      new Option('--format <name>', 'the format, where no extension gives it (default: latex)').choices(
        TYPESET_FORMATS,
      ),
    )
    .option('--standalone', 'a whole document, rather than a part to put in one')
    .option('--title <text>', 'the title of a whole document')
    .option('--width <ems>', 'the width of the text, such as 24 for one of two columns', parsePositive)
    .option('--rule <name>', 'only this rule, function or defined state (repeatable)', repeated(String))
    .option('--property <name>', 'only this property (repeatable)', repeated(String))
    .option('--section <name>', `only this section (repeatable): ${SECTIONS.join(', ')}`, repeated(String))
    .option(
      '--table <name>',
      'only this table of results, such as measures or estimates (repeatable)',
      repeated(String),
    )
    .option('--expand', 'show each pattern as the formula that it stands for')
    .option('--arrows', 'show difference equations as leads-to rules')
    .option('--no-libraries', 'leave out what the standard library declares')
    .option('--without <file>', 'leave out what this used file or library declares (repeatable)', repeated(String))
    .addOption(setOption())
    .action(typeset);
  withLimits(command, ['nesting', 'fileSize', 'expansion']);
  withExamples(command, [
    'leadsto typeset model.leadsto -o appendix.tex --standalone',
    'leadsto typeset model.leadsto --rule contagion -o contagion.tex',
    'leadsto typeset model.leadsto --expand -o appendix.md',
    'leadsto typeset results -o tables.tex',
  ]);
}

function typeset(path: string, flags: TypesetFlags): void {
  const { output, rule, property, section, table, set } = flags;
  const format = output === undefined ? flags.format : formatOf(path, output, flags.format);
  if (output !== undefined) checkOutput(output, [path]);
  const text = typesetFile(path, {
    ...flags,
    ...{ format, rules: rule, properties: property, settings: set, tables: table },
    ...(section && { sections: section }),
    limits: limitsOf(flags),
    onWarning: (found) => report([found]),
  });
  if (output === undefined) return write('out', text);
  writeWhole(output, text);
  inform(`Wrote ${output}.`);
}

/** The extension decides, so that a slip of the hand cannot write over a model or a table. */
function formatOf(path: string, output: string, asked: PageOptions['format']): PageOptions['format'] {
  const extension = extname(output).toLowerCase();
  const format = FORMATS.get(extension);
  if (format && asked && format !== asked)
    fail('bad-usage', `${output} is not named as ${asked}.`, { suggestion: 'Leave out --format.' });
  if (format) return format;
  const through = (ending: string): string => `${output.slice(0, -extension.length)}${ending}`;
  const first = (ending: string): string => commandLine('typeset', path, '--standalone', '-o', through(ending));
  const suggestion =
    extension === '.pdf'
      ? `Write LaTeX, and compile that with pdflatex: ${first('.tex')}`
      : extension === '.docx'
        ? `Write Markdown, and convert that with pandoc: ${first('.md')}`
        : 'It ends in .tex, .md or .html.';
  return fail('unknown-format', `${output} is not named as LaTeX, Markdown or HTML.`, { suggestion });
}
