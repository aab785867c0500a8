import { fail, type Source, type Span } from '../core/diagnostic.js';
import { didYouMean } from '../core/suggest.js';
import { DEFAULT_FUZZY_WIDTH, parseSettingValue } from './settings.js';
import type { Argument, EmotionStatement, Link, Name, NamedQuantity, Statement } from './syntax.js';
import { Cursor } from './tokens.js';

type Keyword = Statement['kind'];

/** Every statement, by an example that messages show. */
const EXAMPLES: Record<Keyword, string> = {
  c: 'c eats {ID1 ID2}',
  sa: 'sa noon {eats 0.2}',
  S: 'S Breakfasts {ID} {Eats-meal {{ID} 1.0} morning {{} 1.0}} {ii 1.0}',
  XQ: 'XQ Eats-meal {ID1} {eats {{ID1 ID2} 1.0}} {ii 2}',
  cee: 'cee clown 2 fear 0.6 0.7 anger 1.5 0.9',
  ca: 'ca Breakfasts {ID} {greet {{ID} 1.0}}',
  raw: 'raw base-mood 1',
  rise: 'rise clown 0.5',
  decay: 'decay clown 30',
  fuzzy: 'fuzzy fear {Low 0 Medium 0.5 High 1} {width 0.2}',
  set: 'set capacity 7',
  profile: 'profile timid {cee clown 1 fear 2 0.9}',
  include: 'include "emotions.scream"',
};
export const KEYWORDS = Object.keys(EXAMPLES) as Keyword[];
const PROFILE_KEYWORDS: readonly Keyword[] = ['cee', 'raw'];

/** The statements of one file. Line breaks mean nothing, and a statement may end in a full stop, as in the paper. */
export function parseScream(source: Source): Statement[] {
  const cursor = new Cursor(source);
  const statements: Statement[] = [];
  while (cursor.peek().kind !== 'end') statements.push(parseStatement(cursor, KEYWORDS));
  return statements;
}

function parseStatement(cursor: Cursor, allowed: readonly Keyword[]): Statement {
  const { text, span } = cursor.peek();
  const kind = allowed.find((keyword) => keyword === text);
  if (kind === undefined) {
    const choices = `A statement${allowed === KEYWORDS ? '' : ' in a profile'} starts with one of: ${allowed.join(', ')}.`;
    fail('scream-syntax', text === '}' ? 'This brace closes nothing.' : `Expected a statement, but found "${text}".`, {
      span,
      suggestion: (/^\w\w|^[sC]$/.test(text) && didYouMean(text, allowed)) || choices,
    });
  }
  cursor.accept('name');
  const name = kind === 'include' ? parsePath(cursor) : cursor.name('a name', EXAMPLES[kind]);
  const statement = parseBody(cursor, kind, name, cursor.since(span));
  cursor.accept('.');
  return statement;
}

function parseBody(cursor: Cursor, kind: Keyword, name: Name, span: Span): Statement {
  const example = EXAMPLES[kind];
  const head = { name, span };
  switch (kind) {
    case 'c':
      return { kind, ...head, slots: parseSlots(cursor, example) };
    case 'S':
    case 'XQ': {
      const [slots, links] = [parseSlots(cursor, example), parseLinks(cursor, 'the cues', example)];
      return { kind, ...head, slots, links, bias: parseOption(cursor, 'ii', 'a bias', example) ?? 0 };
    }
    case 'ca':
      return { kind, ...head, slots: parseSlots(cursor, example), links: parseLinks(cursor, 'the actions', example) };
    case 'sa':
      return { kind, ...head, targets: parsePairs(cursor, 'the primed concepts', 'a weight', example) };
    case 'cee':
      return { kind, ...head, effects: parseEffects(cursor, example) };
    case 'raw':
      return { kind, ...head, value: cursor.nonNegative('an activation', example) };
    case 'rise':
    case 'decay':
      return { kind, ...head, value: cursor.nonNegative('a time', example) };
    case 'fuzzy': {
      const sets = parsePairs(cursor, 'the fuzzy sets', 'a centre', example);
      return { kind, ...head, sets, width: parseOption(cursor, 'width', 'a width', example) ?? DEFAULT_FUZZY_WIDTH };
    }
    case 'set':
      return { kind, ...head, value: parseSettingValue(cursor, name) };
    case 'profile':
      return {
        kind,
        ...head,
        body: cursor.list('the profile', example, () => parseStatement(cursor, PROFILE_KEYWORDS)),
      };
    case 'include':
      return { kind, ...head };
  }
}

function parsePath(cursor: Cursor): Name {
  const { text, span } = cursor.expect('quoted', 'a path in double quotes', EXAMPLES.include);
  return { text: text.slice(1, -1), span };
}

function parseSlots(cursor: Cursor, example: string): Name[] {
  return cursor.list('the slots', example, () => {
    const slot = cursor.name("a slot's name or }", example);
    cursor.accept(',');
    return slot;
  });
}

function parseLinks(cursor: Cursor, what: string, example: string): Link[] {
  return cursor.list(what, example, () => {
    const name = cursor.name('a name or }', example);
    cursor.expect('{', `{ to open the slots and weight of ${name.text}`, example);
    const args = cursor.list(`the slots of ${name.text}`, example, () => parseArgument(cursor, example));
    const weight = cursor.quantity('a weight', example);
    cursor.expect('}', '} after the weight', example);
    return { name, args, weight, span: cursor.since(name.span) };
  });
}

function parseArgument(cursor: Cursor, example: string): Argument {
  const { kind, text, span } = cursor.peek();
  let argument: Argument;
  if (kind === 'number') argument = { entity: cursor.quantity('an entity', example).value, span };
  else if (cursor.accept('quoted')) argument = { entity: text.slice(1, -1), span };
  else argument = cursor.name("a slot's name or }", example);
  if (kind !== 'number' || cursor.peek(1).span.from > span.to + 1) cursor.accept(',');
  return argument;
}

function parsePairs(cursor: Cursor, what: string, quantity: string, example: string): NamedQuantity[] {
  return cursor.list(what, example, () => ({
    name: cursor.name('a name or }', example),
    quantity: cursor.quantity(quantity, example),
  }));
}

/** `{ii 1.0}` */
function parseOption(cursor: Cursor, option: string, what: string, example: string): number | undefined {
  if (!cursor.accept('{') || cursor.accept('}')) return undefined;
  const { text, span } = cursor.name(option, example);
  if (text !== option) {
    fail('scream-unknown-name', `There is no option ${text}.`, {
      span,
      suggestion: `The one option here is ${option}.`,
    });
  }
  const value = cursor.nonNegative(what, example);
  cursor.expect('}', `} after ${what}`, example);
  return value;
}

/** The emotions are read by their shape, a name and then a number, so that a wrong count can be named as such. */
function parseEffects(cursor: Cursor, example: string): EmotionStatement['effects'] {
  const count = cursor.quantity('the number of emotions', example);
  const effects = [];
  while (cursor.peek().kind === 'name' && cursor.peek(1).kind === 'number') {
    effects.push({
      emotion: cursor.name('an emotion', example),
      weight: cursor.nonNegative('a weight', example),
      target: cursor.nonNegative('a target', example),
    });
  }
  if (effects.length !== count.value) {
    fail('scream-count', `This announces ${count.value} emotions, and lists ${effects.length}.`, {
      span: count.span,
      suggestion: `Each emotion takes a name, a weight and a target: ${example}`,
    });
  }
  return effects;
}
