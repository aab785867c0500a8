import { textOf } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import { ANALYSIS_LINES, type AnalysisKind, type AnalysisLine, type ItemForm } from '../../model/analysis.js';
import type { Report } from '../report.js';
import type { Cursor } from './cursor.js';
import type { AnalysisItemSyntax, AnalysisLineSyntax, ExperimentLine, Vocabulary } from './declarations.js';
import type { Token } from './lexer.js';
import { parseExperimentLine, parseLines } from './parse-experiment.js';
import { parseExpression, parseRangeOrExpression } from './parse-expression.js';
import { parseAtomPattern } from './parse-hint.js';
import type { Word } from './tree.js';

const SHARED_LINES = ['set', 'input', 'repeat', 'seed', 'until', 'measure', 'check'];

export function opensAnalysis(tokens: readonly Token[], index: number): boolean {
  return Object.hasOwn(ANALYSIS_LINES, tokens[index].text) && opensWithName(tokens, index);
}

export function opensRelation(tokens: readonly Token[], index: number): boolean {
  return tokens[index].text === 'relation' && opensWithName(tokens, index);
}

/** `fit name:` has no other meaning at the start of a line, so a model may go on using such words as names. */
function opensWithName(tokens: readonly Token[], index: number): boolean {
  if (tokens[index].kind !== 'name' || tokens[index + 1].kind === 'end') return false;
  const [name, colon] = [tokens[index + 1], tokens[index + 2]];
  return ['name', 'variable', 'quoted'].includes(name.kind) && colon.kind === 'symbol' && colon.text === ':';
}

export function parseAnalysis(
  kind: AnalysisKind,
  cursor: Cursor,
  vocabulary: Vocabulary,
  report: Report,
): (ExperimentLine | AnalysisLineSyntax)[] {
  const own = Object.entries(ANALYSIS_LINES[kind]) as [AnalysisLine, ItemForm][];
  const shared = kind === 'search' ? SHARED_LINES : [...SHARED_LINES, 'variant'];
  const all = [...own.map(([line]) => line), ...shared];
  return parseLines(cursor, new Set(all.map((line) => line.split(' ')[0])), report, () => {
    if (shared.includes(cursor.key())) return parseExperimentLine(cursor, vocabulary);
    const found = own.find(([line]) => cursor.accept(...(line.split(' ') as [string])));
    if (!found) {
      const listed = `A line starts with one of: ${all.join(', ')}.`;
      return cursor.unexpected(`a line of a ${kind} declaration`, didYouMean(cursor.key(), all) ?? listed);
    }
    const [line, form] = found;
    return { kind: 'analysis' as const, line, form, items: cursor.list(() => parseItem(cursor, form)) };
  });
}

function parseItem(cursor: Cursor, form: ItemForm): AnalysisItemSyntax {
  if (form === 'count' || form === 'number') {
    const value = parseExpression(cursor);
    return { name: '', span: value.span, values: [value] };
  }
  if (form === 'atom' || form === 'atom range') {
    const { span } = parseAtomPattern(cursor);
    return {
      name: textOf(span),
      span,
      values: form !== 'atom' && cursor.accept('in') ? [parseRangeOrExpression(cursor)] : [],
    };
  }
  const word = parseLabel(cursor);
  if (form === 'pair') return { ...word, values: [], partner: cursor.after('=', parseLabel)?.name };
  if (form === 'range' && cursor.accept('in')) return { ...word, values: [parseRangeOrExpression(cursor)] };
  if (form !== 'amount' || !cursor.accept('=')) return { ...word, values: [] };
  const [amount, error] = [parseExpression(cursor), cursor.after('within', parseExpression)];
  return { ...word, values: error ? [amount, error] : [amount] };
}

/** A path, a column or a participant may be any text. */
function parseLabel(cursor: Cursor): Word {
  const token = cursor.peek();
  if (token.kind !== 'string' && token.kind !== 'number') return cursor.word('a name');
  return { name: cursor.next().text, span: cursor.since(token) };
}
