import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parsePattern } from '../../src/core/parse-term.js';
import { readNativeTraces, readTraces } from '../../src/load/traces.js';
import { TraceBuilder } from '../../src/trace/builder.js';
import { firstDifference } from '../../src/trace/queries.js';
import { SEEDED, traces } from './arbitrary.js';
import { faultOf, shown, traceOf, written } from './support.js';

/** Users keep their traces, so this file never changes, and every release must read it. */
const VERSION_1 = readFileSync(new URL('fixtures/version-1.jsonl', import.meta.url), 'utf8');
const read = (content, options = {}) => readTraces('a.jsonl', content, options);

describe('a trace of format version 1', () => {
  const [first, second] = read(VERSION_1);

  test('has its intervals, in every kind of column', () => {
    const levels = Array.from({ length: 20 }, (_, step) =>
      ['ann', 'bo', 'cy'].map((agent, i) => `level(${agent},${step + i / 4}) ${step / 2} ${(step + 1) / 2}`),
    );
    const others = ['rain 0.1 0.3', "says('Zoë',at(home,'x,y')) 1 2", 'says(bo,-7) 2 3 unknown', 'wind 6 8 false'];
    expect(shown(first)).toEqual(['0..10', ...[...levels.flat(), ...others].sort()]);
    expect(['rain', 'wind'].map((atom) => first.truthAt(atom, 5))).toEqual(['false', 'unknown']);
    expect([second.name, ...shown(second)]).toEqual(['empty', '1700000000.125..1700000001']);
  });

  test('has its run, its hints and what it takes to replay it', () => {
    const { name, seed, parameters, valued, hints, replay, resolution } = first.data;
    expect({ name, seed, parameters, valued, decimals: resolution.decimals }).toEqual({
      ...{ name: 'calm', seed: 7, parameters: { rate: 0.5, mode: 'on' }, valued: ['level/2'], decimals: 9 },
    });
    expect(hints.panels.map(({ kind }) => kind)).toEqual(['curves', 'plane', 'graph']);
    expect(replay).toMatchObject({ settings: { rate: 0.5 }, until: 10, only: [parsePattern('_')] });
    expect(replay.sources).toEqual([{ name: 'model.leadsto', text: 'param rate = 0.3\n' }]);
    expect(replay.inputs.map(shown)).toEqual([['0.1..0.3', 'rain 0.1 0.3']]);
  });

  test.each([
    ['Windows line ends', VERSION_1.replaceAll('\n', '\r\n')],
    ['old Mac line ends', VERSION_1.replaceAll('\n', '\r')],
    ['a byte order mark', `\ufeff${VERSION_1}`],
    ['UTF-16', Buffer.from(`\ufeff${VERSION_1}`, 'utf16le')],
    ['fields that a later release adds', VERSION_1.replace('"type":"trace"', '"type":"trace","later":[1]')],
  ])('reads alike with %s', (_, content) => {
    expect(written('a.jsonl', read(content))).toBe(written('a.jsonl', [first, second]));
  });

  test('reads alike in pieces of any size', () => {
    const bytes = Buffer.from(VERSION_1);
    for (const size of [1, 7, 500]) {
      const pieces = Array.from({ length: Math.ceil(bytes.length / size) }, (_, i) =>
        bytes.subarray(i * size, (i + 1) * size),
      );
      expect(readNativeTraces('a.jsonl', pieces, {}).map(shown)).toEqual([first, second].map(shown));
    }
  });
});

test('any traces read back the same, and are written again byte for byte', () => {
  fc.assert(
    fc.property(fc.array(traces, { minLength: 1, maxLength: 2 }), (all) => {
      const text = written('a.jsonl', all);
      expect(read(text).map(shown)).toEqual(all.map(shown));
      expect(written('a.jsonl', read(text))).toBe(text);
    }),
    SEEDED,
  );
});

test('a state with more rows than a line holds reads back', () => {
  const builder = new TraceBuilder();
  for (let i = 0; i < 70_000; i++)
    builder.add({ name: 'x', args: [`a${i % 7}`, Math.sin(i)] }, Math.floor(i / 7), Math.floor(i / 7) + 1);
  const trace = builder.build();
  const [again] = read(written('a.jsonl', [trace]));
  expect([again.table('x', 2).length, firstDifference(trace, again)]).toEqual([70_000, undefined]);
});

test('files joined end to end are one file', () => {
  expect(read(VERSION_1 + written('a.jsonl', [traceOf([['p', 0, 1]])]))).toHaveLength(3);
});

test('a file that is cut short anywhere is refused as truncated', () => {
  const codes = new Set();
  for (let length = 1; length < VERSION_1.length - 1; length++)
    codes.add(faultOf(() => read(VERSION_1.slice(0, length))).code);
  expect([...codes]).toEqual(['truncated-trace']);
});

test.each([
  ['a newer format', VERSION_1.replace('"version":1', '"version":2'), 'newer-format', /version 2, which is newer/],
  ['nothing', '', 'not-a-trace', /empty/],
  ['other JSON', '{"time":0,"atom":"p"}\n', 'not-a-trace', /not a leadsto trace/],
  ['a lost line', VERSION_1.replace(/.*"state","name":"wind".*\n.*\n/, ''), 'damaged-trace', /last line counts/],
  ['a broken line', VERSION_1.replace('"type":"state"', '"type:'), 'damaged-trace', /not a JSON object/],
  ['a row outside the span', VERSION_1.replace('"end":[8]', '"end":[80]'), 'damaged-trace', /out of the span/],
  ['a short column', VERSION_1.replace('"end":[8]', '"end":[]'), 'damaged-trace', /"end" is not valid/],
  ['more rows than memory', VERSION_1.replace('"rows":60', '"rows":2000000000'), 'file-too-large', /unpacked/],
])('refuses %s', (_, text, code, message) => {
  expect(faultOf(() => read(text))).toMatchObject({ code, file: 'a.jsonl', message: expect.stringMatching(message) });
});
