import { didYouMean } from '../../core/suggest.js';
import type { Cursor } from './cursor.js';
import type { ControlSyntax, HintSyntax, LayerSyntax } from './declarations.js';
import { parseExpression, parsePrimary } from './parse-expression.js';
import type { Node } from './tree.js';

const HINTS = ['title', 'hide', 'order', 'timeline', 'curves', 'plane', 'graph', 'levels', 'controls'] as const;
const CONTROLS = ['button', 'hold', 'click'] as const;
const LAYERS = ['path', 'marker', 'circle', 'cells'] as const;

export function parseHint(cursor: Cursor): HintSyntax {
  const kind = oneOf(cursor, HINTS);
  if (kind === 'title') return { kind, title: cursor.string('a title').name };
  if (kind === 'hide') return { kind, patterns: cursor.list(parseAtomPattern) };
  if (kind === 'levels') return { kind, pattern: parsePrimary(cursor) };
  if (kind === 'order') return { kind, order: oneOf(cursor, ['name', 'time']) };
  if (kind === 'controls') {
    cursor.expect(':');
    const controls = [parseControl(cursor)];
    while (cursor.peek().kind !== 'end') controls.push(parseControl(cursor));
    return { kind, controls };
  }
  const title = cursor.optionalString();
  const axisLabel = kind === 'curves' && cursor.accept('label') ? cursor.string('a label').name : undefined;
  cursor.expect(':');
  if (kind === 'plane') {
    const layers = [parseLayer(cursor)];
    while (cursor.peek().kind !== 'end') layers.push(parseLayer(cursor));
    return { kind, title, layers };
  }
  if (kind !== 'graph') return { kind, title, axisLabel, patterns: cursor.list(parseAtomPattern) };
  cursor.expect('nodes');
  const nodes = parsePrimary(cursor);
  cursor.accept(',');
  cursor.expect('edges');
  return { kind, title, nodes, edges: parsePrimary(cursor) };
}

/** `busy(_)`, `task(_) = none` */
export function parseAtomPattern(cursor: Cursor): Node {
  const first = cursor.peek();
  const atom = parsePrimary(cursor);
  if (!cursor.accept('=')) return atom;
  return { kind: 'compare', operators: ['='], operands: [atom, parseExpression(cursor)], span: cursor.since(first) };
}

function parseLayer(cursor: Cursor): LayerSyntax {
  const first = cursor.peek();
  const kind = oneOf(cursor, LAYERS);
  const label = cursor.optionalString();
  const patterns = cursor.list(parseAtomPattern);
  const showing = cursor.accept('showing') ? cursor.list(parsePrimary) : undefined;
  return { kind, label, patterns, showing, span: cursor.since(first) };
}

/** `hold "Turn left" key "left" stick = 1` */
function parseControl(cursor: Cursor): ControlSyntax {
  const [kind, label] = [oneOf(cursor, CONTROLS), cursor.string('a label').name];
  const key = cursor.peek(1).kind === 'string' && cursor.accept('key') ? cursor.string('a key') : undefined;
  return { kind, label, key, patterns: cursor.list(parseAtomPattern) };
}

function oneOf<Key extends string>(cursor: Cursor, keys: readonly Key[]): Key {
  const expected = `${keys.slice(0, -1).join(', ')} or ${keys.at(-1)}`;
  return keys.find((key) => cursor.accept(key)) ?? cursor.unexpected(expected, didYouMean(cursor.key(), keys));
}
