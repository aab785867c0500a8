import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LeadstoError } from '../../src/index.js';
import { ROOT } from '../support/cli.js';
import { apply, MOODS, open } from './support.js';

function offered(line: string) {
  const { service, file, offset } = open({ 'm.leadsto': MOODS + line, 'sub/world.leadsto': '' });
  return service.complete(file, offset)?.items.map(({ text }) => text) ?? [];
}

describe('completion', () => {
  test.each([
    ['given hears(‸', ['ann', 'bo'], ['home', 'mood', 'rate']],
    ['rule: hears(A, B) and where_is(A) = ‸', ['A', 'B', 'home', 'work', 'road', 'where_is'], ['ann', 'rate']],
    ['given where_is(ann) = road(home, w‸', ['home', 'work', 'road'], ['ann']],
    ['rule: mode = ‸', ['calm', 'tense'], ['ann']],
    ['rule: mo‸', ['mood', 'hears', 'where_is', 'sings', 'rate'], ['happy', 'always', 'contagion']],
    ['property p: forall A, t: (exists u: sings(A) at u) and sings(A) at ‸', ['t', 'A'], ['u']],
    ['function f(x, y) = sum(‸ for Z) + 1', ['Z', 'y', 'x'], ['A']],
    ['property p: obeys ‸', ['contagion', 'song', 'model'], ['mood']],
    ['state likes(Agent, ‸', ['Agent', 'Place', 'real'], ['mood']],
    ['experiment e:\n  vary ‸', ['rate', 'mode'], ['mood']],
    ['experiment e:\n  repeat 2\n  expect ‸', ['happy'], ['rate']],
    ['experiment e:\n  repeat 2\n  ‸', ['set', 'input', 'variant'], ['rule']],
    ['fit f:\n  free r‸', ['rate', 'mode'], ['mood']],
    ['ru‸', ['sort', 'param'], ['mood']],
    ['use "‸', ['sub/world.leadsto'], ['m.leadsto']],
    ['use ‸', ['awareness'], ['mood']],
    ['rule: sings(A) # ‸', [], ['mood']],
    ['state ‸', [], ['mood']],
  ])('%j', (line, first, absent) => {
    const found = offered(line);
    expect(found.slice(0, first.length)).toEqual(first);
    expect(found.filter((text) => absent.includes(text))).toEqual([]);
  });

  test('marks the argument that is being typed', () => {
    const { service, file, offset } = open(`${MOODS}rule: gap(ann, (‸`);
    const { label, active, arguments: ranges } = service.signature(file, offset);
    expect([label, label.slice(...ranges[active])]).toEqual(['gap(A, B)', 'B']);
  });
});

describe('a quick fix', () => {
  function fixed(name: string, text: string) {
    const { service, texts } = open({ [name]: text });
    apply(texts, [service.check(name).problems.flatMap(({ fixes }) => fixes)[0]]);
    expect(service.check(name).problems.filter(({ severity }) => severity === 'error')).toEqual([]);
    return texts.get(name);
  }

  test.each([
    ['rule: snigs(A) ->> sings(A)', 'rule: sings(A) ->> sings(A)'],
    ['rule: moood(A) > rate ->> sings(A)', 'rule: mood(A) > rate ->> sings(A)'],
    ['given where_is(ann) = hme', 'given where_is(ann) = home'],
    ['given sings(Ann)', 'given sings(ann)'],
    ['property p: forall traces g: g.rat > 0', 'property p: forall traces g: g.rate > 0'],
    ['state tired(Agnet)', 'state tired(Agent)'],
    ["sort T = 'Blue'\nstate t(T)\ngiven t(blue)", "sort T = 'Blue'\nstate t(T)\ngiven t('Blue')"],
    ['sort colour = red', 'sort Colour = red'],
    ['rul r: sings(A) ->> sings(A)', 'rule r: sings(A) ->> sings(A)'],
    ['rule: sings(A) -> sings(A)', 'rule: sings(A) ->> sings(A)'],
    ['rule: mode == calm ->> sings(bo)', 'rule: mode = calm ->> sings(bo)'],
    ['rule: sings(ann), sings(bo) ->> sings(bo)', 'rule: sings(ann) and sings(bo) ->> sings(bo)'],
    ['rule: NOT sings(ann) ->> sings(bo)', 'rule: not sings(ann) ->> sings(bo)'],
    ['function f(x) = ln(x)', 'function f(x) = log(x)'],
    ['param k = 1 in 2 to 0', 'param k = 1 in 0 to 2'],
  ])('mends %j', (wrong, right) => expect(fixed('m.leadsto', MOODS + wrong)).toBe(MOODS + right));

  test.each([
    ['rule: sings(A) ->> tiredness(A, home) = 1', 'sings(Agent)\nstate tiredness(Agent, Place): real\nfunction'],
    ['given sings(cyrus)', 'Place)\nsort Agent += cyrus\nparam'],
    ['rule: mood(A) > threshold ->> sings(A)', 'tense\nparam threshold = 0\n# From'],
  ])('declares what %j lacks', (line, part) => expect(fixed('m.leadsto', MOODS + line)).toContain(part));

  test("keeps a file's CRLF, and a comment with its declaration", () =>
    expect(fixed('m.leadsto', '# Why.\r\ngiven rain\r\n')).toBe('state rain\r\n# Why.\r\ngiven rain\r\n'));

  test('works in the other notations', () => {
    expect(fixed('m.lt', 'end_tme(5).\ninterval([], range(0, 1), a).')).toContain('end_time(5).');
    expect(fixed('m.scream', 'c morning {}\nS Day {} {mornin {{} 1.0}} {ii 1.0}')).toContain('{morning {{}');
  });
});

describe('problems', () => {
  const codes = ({ service, file }) => service.check(file).problems.map(({ code }) => code);

  test('of a part are those that it has in the whole', () => {
    const part = 'state q\nrule: p ->> q';
    expect(codes(open({ 'part.leadsto': part }))).toEqual(['unknown-state']);
    expect(codes(open({ 'part.leadsto': part, 'm.leadsto': 'use "part.leadsto"\nstate p\ngiven p' }))).toEqual([]);
  });

  test('are not hidden by a using file that is broken', () => {
    for (const user of ['use "m.leadsto", "gone.leadsto"', 'use "m.leadsto"\nrule: ('])
      for (const [text, code] of [
        ['given p', 'unknown-state'],
        ['state p, q\nrule: p ->> q', 'never-produced'],
      ])
        expect(codes(open({ 'm.leadsto': text, 'e.leadsto': user }))).toContain(code);
  });

  test('of a used file show at the use, and go when its text is mended', () => {
    const opened = open({ 'm.leadsto': 'state p\nuse "w.leadsto"', 'w.leadsto': '\ngiven q' });
    const [{ span, message }] = opened.service.check('m.leadsto').problems;
    expect([span.from, message]).toEqual([12, '1 error in a used file. w.leadsto:2: There is no state named q.']);
    opened.texts.set('w.leadsto', 'given p');
    expect(codes(opened)).toEqual([]);
  });

  test('of a table show where the model reads it', () => {
    const text = 'use "t.csv" as t\nsort A = ann\nstate p(A)\ngiven forall R in t: p(R.who)';
    const { service } = open({ 'm.leadsto': text, 't.csv': 'who\nann\nzoe\n' });
    expect(service.check('m.leadsto').problems.map(({ message }) => message)).toEqual([
      expect.stringMatching(/^t.csv:3: .*zoe/),
    ]);
  });
});

test('no half-typed text makes a question throw', () => {
  const whole = readFileSync(join(ROOT, 'specs/organisation/model.leadsto'), 'utf8') + MOODS + 'fit f:\n  free rate\n';
  const scrap = fc.constantFrom(
    '',
    '(',
    ')',
    "'",
    '"',
    '\nstate ',
    '\nrule ',
    '\nuse ',
    ' forall ',
    '|',
    ',',
    ' = ',
    '.',
    '😀',
  );
  const edit = fc.tuple(fc.nat(whole.length), fc.oneof(fc.nat(12), fc.constant(whole.length)), scrap);
  const property = fc.property(edit, ([at, cut, text]) => {
    const { service, file, offset } = open(`${whole.slice(0, at)}${text}‸${whole.slice(at + cut)}`);
    for (const method of ['hover', 'complete', 'signature', 'definitions', 'references', 'usage', 'outline', 'words'])
      service[method](file, offset);
    // VS Code drops a whole outline for one item that has no name, or whose name lies outside it.
    const items = service.outline(file).flatMap((item) => [item, ...item.children]);
    expect(
      items.filter(({ name, span, nameSpan }) => !name.trim() || nameSpan.from < span.from || nameSpan.to > span.to),
    ).toEqual([]);
    expect(service.check(file).problems.filter(({ code }) => code === 'internal')).toEqual([]);
    try {
      service.rename(file, offset, 'other');
    } catch (thrown) {
      if (!(thrown instanceof LeadstoError)) throw thrown;
    }
  });
  fc.assert(property, { seed: 20, numRuns: Number(process.env.LEADSTO_RUNS ?? 60) });
});

test('thousands of errors, or of open brackets, are no trouble', () => {
  const { service, file, offset } = open(`state p\n${'rule: q ->> p\n'.repeat(2000)}rule: ${'f('.repeat(20_000)}‸`);
  expect(service.check(file, { quick: true }).problems).toHaveLength(200);
  expect(service.complete(file, offset).items).toContainEqual(expect.objectContaining({ text: 'p' }));
});
