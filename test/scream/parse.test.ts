import { describe, expect, test } from 'vitest';
import { textOf } from '../../src/core/diagnostic.js';
import { parseScream } from '../../src/scream/parse.js';
import * as paper from './paper.js';

/** The statements without their spans, and with names and quantities as bare values. */
function parse(text) {
  const plain = (key, value) =>
    key === 'span' ? undefined : (value?.text ?? (value?.kind ? value : value?.value) ?? value);
  return JSON.parse(JSON.stringify(parseScream({ name: 'mind.scream', text }), plain));
}

describe("the paper's examples, as printed", () => {
  test('concepts', () => {
    expect(parse(paper.DECLARATIONS)).toEqual([
      { kind: 'c', name: 'morning', slots: [] },
      { kind: 'c', name: 'afternoon', slots: [] },
      { kind: 'c', name: 'noon', slots: [] },
      { kind: 'c', name: 'eats', slots: ['ID1', 'ID2'] },
    ]);
  });

  test('spreading activation', () => {
    expect(parse(paper.SPREADING)).toEqual([{ kind: 'sa', name: 'noon', targets: [{ name: 'eats', quantity: 0.2 }] }]);
  });

  test('an S pattern', () => {
    const links = [
      { name: 'Eats-meal', args: ['ID'], weight: 1 },
      { name: 'Breakfast-time', args: [], weight: 1 },
      { name: 'morning', args: [], weight: 1 },
      { name: 'afternoon', args: [], weight: -10 },
    ];
    expect(parse(paper.BREAKFASTS)).toEqual([{ kind: 'S', name: 'Breakfasts', slots: ['ID'], links, bias: 1 }]);
  });

  test('XQ patterns, with a bare decimal point and a full stop', () => {
    expect(parse(paper.QUANTITIES)).toEqual([
      {
        kind: 'XQ',
        name: 'Eats-meal',
        slots: ['ID1'],
        links: [{ name: 'eats', args: ['ID1', 'ID2'], weight: 1 }],
        bias: 2,
      },
      {
        kind: 'XQ',
        name: 'Breakfast-time',
        slots: [],
        links: [{ name: 'Breakfasts', args: ['ID'], weight: 1 }],
        bias: 0.5,
      },
    ]);
  });

  test('emotional parameters', () => {
    const effects = [
      { emotion: 'fear', weight: 0.6, target: 0.7 },
      { emotion: 'anger', weight: 1.5, target: 0.9 },
    ];
    expect(parse(paper.CLOWN)).toEqual([{ kind: 'cee', name: 'clown', effects }]);
  });

  test('a pattern with no bias', () => {
    const [{ links, bias }] = parse(paper.MOVE_TO);
    expect(links.map(({ weight }) => weight)).toEqual([1, 1, -5, -10]);
    expect(bias).toBe(0);
  });
});

test.each([
  ['Windows line ends and a byte-order mark', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['old Mac line ends after comments', (text) => text.replaceAll('\n', '# note\r')],
  ['one line', (text) => text.replaceAll('\n', ' ')],
  ['tabs and no-break spaces', (text) => text.replaceAll('  ', '\t').replaceAll(' ', '\u00a0')],
  ['typeset minus signs', (text) => text.replaceAll('-10', '−10')],
  ['commas between slots', (text) => text.replaceAll('ID1 ID2', 'ID1, ID2')],
  ['a full stop after a number', (text) => text.replace('1.5 0.9', '1.5 0.9.')],
])('%s change nothing', (_, change) => {
  expect(parse(change(paper.EVERY_EXAMPLE))).toEqual(parse(paper.EVERY_EXAMPLE));
});

test('a keyword is a name like any other where a name is due', () => {
  expect(parse('c c {S} cee c 1 set 1 0.5 raw raw 1').map(({ kind, name }) => [kind, name])).toEqual([
    ['c', 'c'],
    ['cee', 'c'],
    ['raw', 'raw'],
  ]);
});

test('a cue may name a fixed entity', () => {
  const [{ links }] = parse('S Likes {ID} {eats {{ID, 19, "fried egg"} 1}}');
  expect(links[0].args).toEqual(['ID', { entity: 19 }, { entity: 'fried egg' }]);
});

test('spans hold the words that messages and explanations quote', () => {
  const [pattern] = parseScream({ name: 'mind.scream', text: paper.BREAKFASTS });
  expect(textOf(pattern.span)).toBe('S Breakfasts');
  expect(textOf(pattern.links[3].span)).toBe('afternoon {{} -10.0}');
});
