import { fail, LeadstoError, type Span } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import { isTableFile } from '../../core/table-file.js';
import { parseReadingFlags } from '../../trace/reading-flags.js';
import type { Report } from '../report.js';
import type { Cursor } from './cursor.js';
import type { ExperimentLine, InputSyntax, SettingSyntax, Vocabulary } from './declarations.js';
import { EXPERIMENT_WORDS } from './keywords.js';
import { parseExpression, parseRangeOrExpression } from './parse-expression.js';
import { parseMeasure } from './parse-measure.js';
import type { Node, Word } from './tree.js';

const CONTINUES_EXPRESSION = new Set(['+', '-', '*', '/', '^', 'mod', 'otherwise']);

type WithoutSpan<Line> = Line extends unknown ? Omit<Line, 'span'> : never;

export function parseSetting(cursor: Cursor): SettingSyntax {
  const word = cursor.word('the name of a parameter');
  cursor.expect('=');
  return { ...word, value: parseTableFile(cursor) ?? parseExpression(cursor) };
}

/** The value of a table's name is its file, which takes double quotes as any path does. */
function parseTableFile(cursor: Cursor): Node | undefined {
  if (cursor.peek().kind !== 'string' || !isTableFile(cursor.peek().text)) return undefined;
  return { kind: 'name', spelling: 'quoted', args: [], ...cursor.string('a path') };
}

/** `with "--time-unit days"`, if it follows. */
export function parseFlags(cursor: Cursor): string {
  if (!cursor.accept('with')) return '';
  const { name, span } = cursor.string('flags for reading the file');
  try {
    parseReadingFlags(name);
  } catch (thrown) {
    throw thrown instanceof LeadstoError ? new LeadstoError([{ ...thrown.diagnostics[0], span }]) : thrown;
  }
  return name;
}

export function parseExperiment(cursor: Cursor, vocabulary: Vocabulary, report: Report): ExperimentLine[] {
  return parseLines(cursor, EXPERIMENT_WORDS, report, () => parseExperimentLine(cursor, vocabulary));
}

/** An error ends its own line only. `openers` are the words with which the next can start. */
export function parseLines<Line>(
  cursor: Cursor,
  openers: ReadonlySet<string>,
  report: Report,
  parseLine: () => Line,
): (Line & { span: Span })[] {
  cursor.expect(':');
  const lines: (Line & { span: Span })[] = [];
  const depth = cursor.enter(0);
  while (cursor.peek().kind !== 'end') {
    const first = cursor.peek();
    const line = report.attempt(parseLine, cursor.here());
    cursor.vocabulary = undefined;
    cursor.leave(depth);
    if (line) lines.push({ ...line, span: cursor.since(first) });
    else skipLine(cursor, openers, cursor.peek() === first);
  }
  return lines;
}

function opensLine(cursor: Cursor, openers: ReadonlySet<string> = EXPERIMENT_WORDS): boolean {
  return cursor.peek().indent >= 0 && openers.has(cursor.key());
}

function skipLine(cursor: Cursor, openers: ReadonlySet<string>, atItsStart: boolean): void {
  if (atItsStart) cursor.next();
  while (cursor.peek().kind !== 'end' && !opensLine(cursor, openers)) cursor.next();
}

export function parseExperimentLine(cursor: Cursor, vocabulary: Vocabulary): WithoutSpan<ExperimentLine> {
  const kind = cursor.key();
  if (!EXPERIMENT_WORDS.has(kind)) {
    const all = `A line starts with one of: ${[...EXPERIMENT_WORDS].join(', ')}.`;
    cursor.unexpected('a line of an experiment', didYouMean(kind, EXPERIMENT_WORDS) ?? all);
  }
  cursor.next();
  switch (kind) {
    case 'set':
      return { kind, settings: cursor.list(parseSetting) };
    case 'input':
      return { kind, inputs: cursor.list(parsePath) };
    case 'variant':
      return parseVariant(cursor);
    case 'vary': {
      const parameter = cursor.word('the name of a parameter');
      cursor.expect('=');
      if (cursor.peek().kind === 'end' || opensLine(cursor)) {
        fail('syntax', `This gives ${parameter.name} no values.`, {
          span: parameter.span,
          suggestion: `As in: vary ${parameter.name} = 1, 2, 5`,
        });
      }
      const values = cursor.list(() => ({
        value: parseTableFile(cursor) ?? parseRangeOrExpression(cursor),
        step: cursor.after('by', parseExpression),
      }));
      return { kind, parameter, values };
    }
    case 'sample': {
      const count = parseExpression(cursor);
      cursor.expect(':');
      return { kind, count, ranges: cursor.list(parseSampleRange) };
    }
    case 'measure':
      cursor.vocabulary = vocabulary;
      return { kind, measures: cursor.list(parseNamedMeasure) };
    case 'check':
      return { kind, properties: cursor.list(parsePropertyName) };
    case 'expect':
      return parseExpectation(cursor);
    case 'baseline':
      return parseBaseline(cursor);
    case 'claim':
      return parseClaim(cursor);
    default:
      return { kind: kind as 'repeat' | 'seed' | 'until', value: parseExpression(cursor) };
  }
}

const parsePath = (cursor: Cursor): InputSyntax => ({ ...cursor.string('a path'), flags: parseFlags(cursor) });
const parsePropertyName = (cursor: Cursor): Word => cursor.word('the name of a property');
const parseVariantName = (cursor: Cursor): Word => cursor.word('the name of a variant');

function parseVariant(cursor: Cursor): WithoutSpan<ExperimentLine> {
  const { name } = parseVariantName(cursor);
  const settings: SettingSyntax[] = [];
  const inputs: InputSyntax[] = [];
  const endsHere = (): boolean =>
    cursor.peek().kind === 'end' || (cursor.peek().indent >= 0 && cursor.key(1) !== '=' && cursor.key() !== 'input');
  if (cursor.accept(':') && !endsHere()) {
    cursor.list(() => {
      if (cursor.key(1) !== '=' && cursor.accept('input')) inputs.push(parsePath(cursor));
      else settings.push(parseSetting(cursor));
    });
  }
  return { kind: 'variant', name, settings, inputs };
}

function parseBaseline(cursor: Cursor): WithoutSpan<ExperimentLine> {
  const parts = cursor.list(() =>
    cursor.key(1) === '=' ? parseSetting(cursor) : cursor.word('the name of a variant, or a parameter and its value'),
  );
  const settings = parts.filter((part): part is SettingSyntax => 'value' in part);
  return { kind: 'baseline', names: parts.filter((part) => !('value' in part)), settings };
}

function parseSampleRange(cursor: Cursor): SettingSyntax {
  const word = cursor.word('the name of a parameter');
  cursor.expect('in', 'As in: sample 50: rate in 0 to 1');
  return { ...word, value: parseRangeOrExpression(cursor) };
}

function parseNamedMeasure(cursor: Cursor): SettingSyntax {
  const word = cursor.word('the name of the measure');
  cursor.expect('=');
  const start = cursor.index;
  const alone = parseMeasure(cursor, true);
  if (alone && !CONTINUES_EXPRESSION.has(cursor.key())) return { ...word, value: alone };
  cursor.index = start;
  return { ...word, value: parseExpression(cursor) };
}

function parseExpectation(cursor: Cursor): WithoutSpan<ExperimentLine> {
  const properties = cursor.list(parsePropertyName);
  const verdict = cursor.accept('fails') || cursor.accept('fail') ? 'fails' : 'holds';
  if (verdict === 'holds' && !cursor.accept('holds')) cursor.accept('hold');
  const variants = cursor.accept('in') ? cursor.list(parseVariantName) : undefined;
  const where = cursor.accept('where') ? [parseSetting(cursor)] : undefined;
  while (where && (cursor.accept(',') || cursor.accept('and'))) where.push(parseSetting(cursor));
  return { kind: 'expect', properties, verdict, variants, where };
}

function parseClaim(cursor: Cursor): WithoutSpan<ExperimentLine> {
  const shape = 'As in: claim survives in at least 90% of runs with 95% confidence';
  const expectAll = (...keys: string[]): void => keys.forEach((key) => cursor.expect(key, shape));
  const percentage = (): Node => {
    const value = parseExpression(cursor);
    expectAll('%');
    return value;
  };
  const property = parsePropertyName(cursor);
  cursor.accept('holds');
  expectAll('in', 'at');
  const bound = cursor.accept('most') ? 'at most' : 'at least';
  if (bound === 'at least') expectAll('least');
  const share = percentage();
  expectAll('of', 'runs');
  cursor.accept(',');
  const confidence = cursor.after('with', percentage);
  if (confidence) expectAll('confidence');
  return { kind: 'claim', property, bound, share, confidence };
}
