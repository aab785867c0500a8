import { fail } from '../../core/diagnostic.js';
import type { Cursor } from './cursor.js';
import type {
  FunctionSyntax,
  ParameterSyntax,
  PropertySyntax,
  SortSyntax,
  StateSyntax,
  TableSyntax,
  TimeSyntax,
  UseSyntax,
} from './declarations.js';
import { STATE_WORDS } from './keywords.js';
import type { Token } from './lexer.js';
import { parseBinders } from './parse-binders.js';
import { parseFlags, parseSetting } from './parse-experiment.js';
import { parseExpression, parsePrimary, parseRangeOrExpression } from './parse-expression.js';
import { parseFormula } from './parse-formula.js';
import type { Binder, Word } from './tree.js';

function parseSortName(cursor: Cursor): Word {
  const { kind, text } = cursor.peek();
  if (kind === 'name') {
    cursor.fail("A sort's name starts with a capital.", `Write ${text[0].toUpperCase()}${text.slice(1)}.`);
  }
  return kind === 'variable' ? cursor.word('the name of a sort') : cursor.unexpected('the name of a sort');
}

/** A name with a capital would be taken for a variable wherever it is used. */
function refuseCapital(cursor: Cursor, what: string): void {
  const { kind, text } = cursor.peek();
  if (kind !== 'variable') return;
  const lower = `${text[0].toLowerCase()}${text.slice(1)}`;
  cursor.fail(`A ${what}'s name starts with a small letter.`, lower === text ? undefined : `Write ${lower}.`);
}

export function parseSort(cursor: Cursor): SortSyntax {
  const word = parseSortName(cursor);
  const adds = cursor.accept('+=');
  if (cursor.key() === ':') cursor.unexpected('"="');
  return { ...word, adds, members: adds || cursor.accept('=') ? cursor.list(parseRangeOrExpression) : [] };
}

export function parseParameter(cursor: Cursor): ParameterSyntax {
  refuseCapital(cursor, 'parameter');
  const quoted = cursor.peek().kind === 'quoted';
  const setting = parseSetting(cursor);
  cursor.refuseDecimalComma();
  const domain = cursor.accept('in') ? [parseRangeOrExpression(cursor)] : undefined;
  while (domain && cursor.key(2) !== '=' && cursor.accept(',')) domain.push(parseRangeOrExpression(cursor));
  return { ...setting, quoted, domain };
}

export function parseTimeSpan(cursor: Cursor, first: Token): TimeSyntax {
  const start = cursor.key() === 'step' && cursor.key(1) !== 'to' ? undefined : parseExpression(cursor);
  if (start) cursor.expect('to', 'As in: time 0 to 50 step 0.5');
  const end = start && parseExpression(cursor);
  const step = cursor.after('step', parseExpression);
  return { start, end, step, span: cursor.since(first) };
}

/** The cursor is at `state`, or at the first word before it. */
export function parseStates(cursor: Cursor): StateSyntax[] {
  const words = new Set<string>();
  while (STATE_WORDS.has(cursor.key())) words.add(cursor.next().text);
  if (words.has('open') && words.has('closed')) cursor.fail('A state cannot be both open and closed.');
  cursor.expect('state');
  return cursor.list(() => {
    const first = cursor.peek();
    if (cursor.key(1) !== '|') refuseCapital(cursor, 'state');
    const head =
      cursor.isWord() || cursor.key() === '(' ? parsePrimary(cursor) : cursor.unexpected('the name of a state');
    if (head.kind !== 'name') return fail('syntax', 'Expected the name of a state.', { span: head.span });
    if (cursor.key() === '=')
      cursor.unexpected('":"', 'A state declares the sort of its value, and given supplies one.');
    const value = cursor.after(':', parseRangeOrExpression);
    return {
      head,
      value,
      open: words.has('open'),
      persistent: words.has('persistent'),
      input: words.has('input'),
      span: cursor.since(first),
    };
  });
}

function parseFormals(cursor: Cursor): Binder[] {
  const bracket = cursor.peek();
  if (!cursor.accept('(')) return [];
  const binders = cursor.key() === ')' ? [] : parseBinders(cursor, 'sort');
  const bounded = binders.find((binder) => binder.bound);
  if (bounded) fail('syntax', 'A parameter takes no bound.', { span: bounded.span });
  cursor.close(bracket);
  return binders;
}

export function parseFunction(cursor: Cursor): FunctionSyntax {
  refuseCapital(cursor, 'function');
  const word = cursor.word('the name of a function');
  const binders = parseFormals(cursor);
  cursor.expect('=');
  const body = parseExpression(cursor);
  if (['<', '<=', '>', '>=', '=', '!=', 'and', 'or'].includes(cursor.key())) {
    cursor.fail('A function gives a value, not a condition.', 'Name a condition with a state and define.');
  }
  return { ...word, binders, body };
}

export function parseProperty(cursor: Cursor, first: Token): PropertySyntax {
  const binders = parseFormals(cursor);
  cursor.expect(':');
  const body = parseFormula(cursor);
  return { binders, body, span: cursor.since(first) };
}

export function parseUse(cursor: Cursor): UseSyntax | TableSyntax {
  if (cursor.peek().kind === 'string' && cursor.key(1) === 'as') {
    const path = cursor.string('a path');
    cursor.next();
    refuseCapital(cursor, 'table');
    return { ...cursor.word('the name of the table'), path, flags: parseFlags(cursor) };
  }
  const first = cursor.peek();
  const quoted = first.kind === 'string' || first.kind === 'quoted';
  let path = quoted ? cursor.next().text : cursor.word('the name of a library, or a path in double quotes').name;
  while (!quoted && cursor.accept('-')) path += `-${cursor.word('the name of a library').name}`;
  if (!quoted && (cursor.key() === '.' || cursor.key() === '/')) {
    cursor.fail('A path takes double quotes.', 'As in: use "world.leadsto"');
  }
  const span = cursor.since(first);
  return { path, standard: !quoted, sort: cursor.after('for', parseSortName), span };
}
