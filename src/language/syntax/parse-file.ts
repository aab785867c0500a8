import { didYouMean, nearest } from '../../core/suggest.js';
import { ANALYSIS_LINES, type AnalysisKind } from '../../model/analysis.js';
import type { Report } from '../report.js';
import { Cursor, type Grammar, type TokenStream } from './cursor.js';
import { FileSyntax, type Deferred, type Vocabulary } from './declarations.js';
import { DECLARATION_WORDS, EXPERIMENT_WORDS, STATE_WORDS } from './keywords.js';
import type { Token } from './lexer.js';
import { opensAnalysis, opensRelation, parseAnalysis } from './parse-analysis.js';
import {
  parseFunction,
  parseParameter,
  parseProperty,
  parseSort,
  parseStates,
  parseTimeSpan,
  parseUse,
} from './parse-declaration.js';
import { parseExperiment, parseSetting } from './parse-experiment.js';
import { parseExpression, parsePrimary, parseRangeOrExpression, parseTime } from './parse-expression.js';
import { parseFormula, parseLiteral, parseStateFormula } from './parse-formula.js';
import { parseAtomPattern, parseHint } from './parse-hint.js';
import { parseDefinition, parseFacts, parseRule } from './parse-rule.js';
import type { Node } from './tree.js';

const GRAMMAR: Grammar = {
  parseFormula,
  parseStateFormula,
  parseLiteral,
  parseExpression,
  parseRangeOrExpression,
  parsePrimary,
  parseTime,
};

const DECLARES_NO_NAMES = new Set(['given', 'define', 'draw', 'set', 'time', 'lambda']);

/** An error ends its own declaration only. */
export function parseFile(stream: TokenStream, report: Report): FileSyntax {
  const file = new FileSyntax();
  const { tokens } = stream;
  for (let start = 0; tokens[start].kind !== 'end';) {
    const cursor = new Cursor(GRAMMAR, stream, start, endOfDeclaration(tokens, start));
    const read = report.attempt(() => {
      const ended = <Syntax>(syntax: Syntax): Syntax => {
        if (!opensDeclaration(tokens, cursor.index) && !opensMisspeltDeclaration(cursor, tokens[start]))
          expectEnd(cursor);
        return syntax;
      };
      parseDeclaration(cursor, file, report, ended);
      return ended(true);
    }, cursor.here());
    if (!read) excuseNames(tokens.slice(start, cursor.limit), report);
    start = read ? cursor.index : cursor.limit;
  }
  return file;
}

function excuseNames(tokens: readonly Token[], report: Report): void {
  const keyword = tokens[0].text;
  if (DECLARES_NO_NAMES.has(keyword)) return;
  const names = keyword === 'rule' || keyword === 'function' ? tokens.slice(1, 2) : tokens;
  for (const { text } of names)
    report.excused
      .add(text)
      .add(text.charAt(0).toUpperCase() + text.slice(1))
      .add(text.charAt(0).toLowerCase() + text.slice(1));
}

/** A keyword that is first on its line opens a declaration, unless it is plainly a name, as in `open(door)`. */
function opensDeclaration(tokens: readonly Token[], index: number): boolean {
  const { kind, text, indent, to } = tokens[index];
  if (kind !== 'name' || indent < 0) return false;
  if (!DECLARATION_WORDS.has(text)) return opensAnalysis(tokens, index) || opensRelation(tokens, index);
  const next = tokens[index + 1];
  if (text === 'input') return next.kind === 'name' && continuesStates(next.text);
  if (next.kind === 'name') return next.text !== 'and' && next.text !== 'or';
  return next.kind !== 'symbol' || (next.text === '(' ? next.from > to : next.text === ':' || next.text === '-');
}

function continuesStates(word: string): boolean {
  return word === 'state' || STATE_WORDS.has(word);
}

function opensMisspeltDeclaration(cursor: Cursor, keyword: Token): boolean {
  const { kind, indent } = cursor.peek();
  return (kind === 'name' || kind === 'variable') && indent >= 0 && indent <= keyword.indent;
}

/** An indented keyword may belong to the declaration, as `set` does to an experiment. */
export function endOfDeclaration(tokens: readonly Token[], start: number): number {
  const { indent, text } = tokens[start];
  const hasLines = text === 'experiment' || opensAnalysis(tokens, start);
  let index = start + 1;
  for (; tokens[index].kind !== 'end'; index++) {
    if (!opensDeclaration(tokens, index)) continue;
    const next = tokens[index + 1];
    const mayBeName = next.indent >= 0 || next.text === '-' || next.text === 'at';
    const isLine =
      tokens[index].text === 'set' || (text === 'fit' && tokens[index].text === 'time' && next.text === 'unit');
    if (tokens[index].indent <= indent || !(mayBeName || (hasLines && isLine))) break;
  }
  return index;
}

function expectEnd(cursor: Cursor): void {
  if (cursor.peek().kind === 'end') return;
  const isPattern = ['until', 'since', 'before', 'within', 'at'].includes(cursor.key());
  const misplaced = cursor.vocabulary
    ? 'Put brackets around each pattern and its parts.'
    : 'This word belongs in a property.';
  const guess = didYouMean(cursor.key(), [
    'initially',
    'during',
    'every',
    'and',
    'implies',
    'otherwise',
    'within',
    'step',
  ]);
  cursor.unexpected('the end of the declaration', isPattern ? misplaced : guess);
}

/** `ended` keeps out a rule or a fact that was read only in part, which would give further errors. */
function parseDeclaration(
  cursor: Cursor,
  file: FileSyntax,
  report: Report,
  ended: <Syntax>(syntax: Syntax) => Syntax,
): unknown {
  const keyword = cursor.key();
  if (opensRelation(cursor.stream.tokens, cursor.index)) {
    cursor.next();
    return file.relations.push(defer(cursor, 'the name of a property', report, parseChildren));
  }
  if (opensAnalysis(cursor.stream.tokens, cursor.index)) {
    const kind = cursor.next().text as AnalysisKind;
    const lines = defer(cursor, 'a name', report, (body, vocabulary) => parseAnalysis(kind, body, vocabulary, report));
    return file.analyses.push({ ...lines, kind });
  }
  if (!DECLARATION_WORDS.has(keyword) || (keyword === 'input' && cursor.peek(1).kind === 'string'))
    cursor.unexpected('a declaration', suggestDeclaration(cursor));
  const closesAtoms = keyword === 'closed' && !continuesStates(cursor.key(1));
  if (!closesAtoms && continuesStates(keyword)) {
    return addAll(file.states, parseStates(cursor));
  }
  const first = cursor.next();
  switch (keyword) {
    case 'use':
      return cursor.list(parseUse).map((use) => ('flags' in use ? file.tables.push(use) : file.uses.push(use)));
    case 'sort':
      return file.sorts.push(parseSort(cursor));
    case 'param':
      return addAll(file.parameters, cursor.list(parseParameter));
    case 'set':
      return addAll(file.settings, cursor.list(parseSetting));
    case 'time':
      return file.times.push(parseTimeSpan(cursor, first));
    case 'lambda':
      return file.lambdas.push(parseExpression(cursor));
    case 'closed':
      return addAll(file.closed, cursor.list(parseAtomPattern));
    case 'function':
      return file.functions.push(parseFunction(cursor));
    case 'given':
      return addAll(file.facts, ended(parseFacts(cursor, first)));
    case 'rule':
      return file.rules.push(ended(parseRule(cursor, first)));
    case 'define':
      return file.rules.push(ended(parseDefinition(cursor, first)));
    case 'draw':
      return file.hints.push(parseHint(cursor));
    case 'property':
      return file.properties.push(
        defer(cursor, 'the name of a property', report, (body, vocabulary) => {
          body.vocabulary = vocabulary;
          return parseProperty(body, first);
        }),
      );
    default:
      return file.experiments.push(
        defer(cursor, 'the name of an experiment', report, (body, vocabulary) =>
          parseExperiment(body, vocabulary, report),
        ),
      );
  }
}

function parseChildren(cursor: Cursor, vocabulary: Vocabulary): Node[] {
  cursor.vocabulary = vocabulary;
  cursor.expect(':');
  return cursor.list(parseFormula);
}

function addAll<Item>(list: Item[], items: readonly Item[]): void {
  for (const item of items) list.push(item);
}

function defer<Body>(
  cursor: Cursor,
  what: string,
  report: Report,
  parseBody: (cursor: Cursor, vocabulary: Vocabulary) => Body,
): Deferred<Body> {
  const word = cursor.word(what);
  const { stream, index, limit } = cursor;
  cursor.index = limit;
  const parse = (vocabulary: Vocabulary): Body => {
    const rest = new Cursor(GRAMMAR, stream, index, limit);
    const body = parseBody(rest, vocabulary);
    expectEnd(rest);
    return body;
  };
  // The vocabulary is the same under all settings, so the body is parsed once.
  let body: Body | undefined;
  return { ...word, parse: (vocabulary) => (body ??= report.attempt(() => parse(vocabulary), word.span)) };
}

function suggestDeclaration(cursor: Cursor): string {
  const { text } = cursor.peek();
  if (EXPERIMENT_WORDS.has(text)) return 'This line belongs in an experiment, indented under it.';
  if (text === 'relation')
    return 'It names a property and those that imply it, as in: relation safe: alert, obeys brake';
  if (Object.hasOwn(ANALYSIS_LINES, text)) return `It takes a name and a colon, as in: ${text} first:`;
  const keyword = text === 'parameter' ? 'param' : nearest(text, DECLARATION_WORDS);
  if (keyword) return `Did you mean ${keyword}?`;
  for (let ahead = 0; cursor.peek(ahead).kind !== 'end'; ahead++) {
    if (cursor.key(ahead) === '->>') return 'A rule starts with its keyword: rule name: antecedent ->> consequent';
  }
  return `A declaration starts with one of: ${[...DECLARATION_WORDS].join(', ')}.`;
}
