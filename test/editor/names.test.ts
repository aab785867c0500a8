import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { load, simulate, writeTraces } from '../../src/index.js';
import { ROOT } from '../support/cli.js';
import { apply, lineOf, MOODS, open, renamed } from './support.js';

const ask = (method: string, given) => {
  const { service, file, offset } = open(given);
  return service[method](file, offset);
};

describe('hover', () => {
  test('gives a state, its comment, and what produces and reads it', () => {
    const { declaration, comment, usage } = ask('hover', `${MOODS}draw curves: mo‸od(_)`);
    expect([declaration, comment]).toEqual(['state mood(Agent): real', 'From 0 to 1.']);
    expect(usage.producers.map(({ label }) => label)).toEqual(['given mood(A)', 'rule contagion']);
    expect(usage.readers.map(({ label, through }) => [label, through])).toEqual([
      ['function gap(A, B)', undefined],
      ['rule contagion', undefined],
      ['rule song', 'gap'],
      ['property happy', undefined],
    ]);
  });

  test.each([
    ['rule: where_‸is(A) = home ->> sings(A)', 'state where_is(Agent): Place', ''],
    ['set ra‸te = 0.5', 'param rate = 0.3 in 0 to 1', 'How fast moods spread.'],
    ['rule: where_is(A) = ‸P ->> sings(A)', 'P: Place', 'A variable.'],
    ['given where_is(ann) = ‸work', 'sort Place = home, work, road(Place, Place)', ''],
    ['rule: mood(A) > ‸dt ->> sings(A)', 'dt', 'The step of the model.'],
    ['rule: si‸ngs(A) and and', 'state sings(Agent)', ''],
  ])('%s', (line, declaration, comment) => expect(ask('hover', MOODS + line)).toMatchObject({ declaration, comment }));

  test('gives the value that another file sets', () => {
    const files = { 'm.leadsto': MOODS.replace('rate *', 'ra‸te *'), 'e.leadsto': 'use "m.leadsto"\nset rate = 0.9' };
    expect(ask('hover', files).note).toBe('e.leadsto sets it to 0.9.');
  });

  test("takes a part's state for a state", () => {
    const text =
      'sort R = r\nstate input(R)|asks(R), input(R)|tells(R)\nrule a: input(r)|asks(r) ->> input(r)|te‸lls(r)';
    expect(ask('usage', text)).toMatchObject({ producers: [{ label: 'rule a' }], readers: [] });
  });
});

describe('definitions and references', () => {
  test.each([
    [
      'a used file',
      { 'a/m.leadsto': MOODS, 'b/e.leadsto': 'use "../a/m.leadsto"\nproperty p: never ‸sings(_)' },
      'a/m.leadsto:7',
    ],
    ['the file of a use', { 'm.leadsto': MOODS, 'e.leadsto': 'use "m.l‸eadsto"' }, 'm.leadsto:1'],
    [
      'a name that only the using file declares',
      { 'part.leadsto': 'given ‸p', 'm.leadsto': 'use "part.leadsto"\nstate p' },
      'm.leadsto:2',
    ],
    [
      'a SCREAM concept',
      {
        'm.leadsto': 'sort A = a\nuse "x.scream" for A\ngiven raw(a, ‸\'noon\') = 1',
        'x.scream': 'c dawn {}\nc noon {}',
      },
      'x.scream:2',
    ],
    ['a declaration that is half typed', 'sort A = a\nstate p(A), q(A,\nrule: ‸p(X) ->> p(X)', 'm.leadsto:2'],
    ['the inner of two variables', 'state p(1 to 3)\nproperty x: forall K:\n exists K:\n p(‸K) at 1', 'm.leadsto:3'],
    ['the inner one in broken text', 'state p(1 to 3)\nproperty x: forall K:\n (exists K:\n p(‸K) at', 'm.leadsto:3'],
    [
      'the outer one in broken text',
      'state p(1 to 3)\nproperty x: forall K:\n (exists K: p(K))\n and p(‸K) at',
      'm.leadsto:2',
    ],
  ])('finds %s', (_, given, place) => expect(ask('definitions', given).map(lineOf)).toEqual([place]));

  test('finds a name of the standard library', () => {
    const [{ source, from }] = ask('definitions', 'use networks\nsort Node += x\ngiven ‸level(x) = 1');
    expect([source.name, source.text.slice(from, from + 11)]).toEqual(['std:networks', 'level(Node)']);
  });

  test('reaches every file that shares a name, and no other', () => {
    const found = ask('references', {
      'lib.leadsto': 'state p',
      'a.leadsto': 'use "lib.leadsto"\ngiven ‸p',
      'b.leadsto': 'use "lib.leadsto"\nproperty x: never p',
      'other.leadsto': 'state p\ngiven p',
    });
    expect(found.map(({ span, role }) => `${lineOf(span)} ${role}`).sort()).toEqual([
      'a.leadsto:2 produces',
      'b.leadsto:2 reads',
      'lib.leadsto:1 declares',
    ]);
  });
});

describe('rename', () => {
  /** `[name]` marks what has to change. */
  test.each([
    [
      'a member and a parameter of one name',
      'sort C = blue\nparam [‸blue] = 1\nstate f(C), g\nrule: f(blue) and [blue] = 1 ->> g',
    ],
    ['a parameter that a formal hides', 'param [‸k] = 1\nfunction f(k) = k + 1\nfunction g(x) = x + [k] # k'],
    ['a formal that hides a parameter', 'param k = 1\nfunction f([k]) = [‸k] + 1\nfunction g(x) = x + k'],
    ['one of two states of one name', 'state [‸p], p(1 to 2, 1 to 2)\nrule: [p] ->> p(1, 2)'],
    ['a state named as a keyword', 'time 0 to 9 step 1\nstate [‸step]\nrule r each step: [step] ->> [step]'],
    ['a state and not its property', 'state [‸wet]\nproperty wet: eventually [wet]\nexperiment e:\n  check wet'],
    ['a rule', 'state p\nrule [‸r]: p ->> p\nproperty o: obeys [r]'],
    [
      'a property',
      'state p\nproperty [‸a]: never p\nproperty b: [a]\nrelation b: [a]\nexperiment e:\n  expect [a] fails\nsearch s:\n  falsify [a]',
    ],
    [
      'a parameter in studies',
      'param [‸r] = 1\nstate x: real\nproperty p: forall traces g: g.[r] > 0\nexperiment e:\n  vary [r] = 1, 2\n  baseline [r] = 1\nfit f:\n  free [r] in 0 to 2\n  column r = time',
    ],
    [
      'a state in analyses',
      'state [‸x](1 to 2): real\nsensitivity s:\n  over time [x](1)\nsearch t:\n  shift [x](_) in 0 to 1',
    ],
    ['a measure', 'state x: real\nfit f:\n  measure [‸top] = peak of x\n  target [top] = 3'],
    [
      'a variant',
      'param k = 1\nstate p\nproperty a: p at 1 in [calm]\nexperiment e:\n  variant [‸calm]: k = 2\n  expect a in [calm]',
    ],
    ['a bound time', 'state p\nproperty a: forall t: exists [u] < t: p at [‸u]\nproperty b: exists u: p at u'],
    [
      'a table',
      'use "t.csv" as [‸people]\nsort A = [people].people\nstate p(A)\ngiven forall R in [people]: p(R.people)',
    ],
    ['a name in a rule that is half typed', 'state [‸p], q\nrule a: [p] and ( ->>\nrule b: q ->> [p]'],
  ])('changes %s', (_, text) => {
    const given = { 'm.leadsto': text.replace(/[[\]]/g, ''), 't.csv': 'people\nann\n' };
    expect(renamed(given, 'fresh')['m.leadsto']).toBe(text.replace(/\[.*?\]/g, 'fresh'));
  });

  test('tells a sort from a variable, and a free variable from a bound one', () => {
    const text = 'sort A = a\nstate p(A), q\nrule r for X: A: p(X) and p(A) and (exists A: p(A)) ->> p(A)';
    expect(renamed(text.replace('A', '‸A'), 'B')).toBe(text.replace(/(sort |state p\(|X: )A/g, '$1B'));
    expect(renamed(text.replace(/A\)$/, '‸A)'), 'B')).toContain('p(X) and p(B) and (exists A: p(A)) ->> p(B)');
  });

  test('quotes a name that needs it', () =>
    expect(renamed('sort A = ‸a\nstate p(A)\ngiven p(a)', 'Deep Blue')).toContain("given p('Deep Blue')"));

  test.each([
    ['state ‸p, q', 'q', 'declared twice'],
    ['param ‸k = 1\nfunction g(x) = x + k', 'x', 'is taken'],
    ['sort A = a\nstate p(A, A)\nrule: p(‸X, Y) ->> p(Y, X)', 'Y', 'is taken'],
    ['sort A = ‸a, b', 'b', 'is taken'],
    ['state ‸x: real\nrule: x > dt ->> x = 1', 'dt', 'is taken'],
    ['sort ‸A = a', 'small', 'capital'],
    ['use networks\nsort Node += x\ngiven ‸level(x) = 1', 'height', 'standard library'],
    ['state x: real\ngiven x = ‸exp(1)', 'e', 'no name of yours'],
    ['use "t.csv" as t\nsort A = ‸ann\nstate p(A)\ngiven forall R in t: p(R.who)', 'anne', 'would give an error'],
    ['sort A = a\nuse "x.scream" for A\ngiven raw(a, ‸noon) = 1', 'midday', 'x.scream'],
  ])('refuses to turn %j into %s', (text, name, why) => {
    expect(() => renamed({ 'm.leadsto': text, 't.csv': 'who\nann\n', 'x.scream': 'c noon {}' }, name)).toThrow(why);
  });

  test.each(['contagion', 'organisation'])('leaves the run of %s as it was, with every name changed', (example) => {
    const folder = join(ROOT, 'specs', example);
    const names = readdirSync(folder).filter((name) => name.endsWith('.leadsto'));
    const { service, texts } = open(
      Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), 'utf8')])),
    );
    // Draws go by names, so the delays are fixed.
    const run = () =>
      writeTraces('t.csv', simulate(load(`${texts.get('model.leadsto')}\nlambda 0.5`)))
        .replaceAll('_2nd', '')
        .split('\n')
        .sort();
    const before = run();
    const textOf = ({ span }) => span.source.text.slice(span.from, span.to);
    const isLeft = (word) =>
      !/keyword|comment|string|number|builtin/.test(word.kind) && !/_2nd$|^_|^'/.test(textOf(word));
    let count = 0;
    for (let word; (word = service.words('model.leadsto').find(isLeft)); count++)
      apply(texts, service.rename('model.leadsto', word.span.from, `${textOf(word)}_2nd`));
    expect(count).toBeGreaterThan(20);
    expect(run()).toEqual(before);
    for (const name of names) expect(service.check(name).problems).toEqual([]);
  });
});

test('the outline has every declaration, the broken ones too', () => {
  const text =
    'sort A = a, b\nstate p(A), x: real\ngiven p(a)\nrule r: p( ->>\ndefine p(b): x > 1\nexperiment e:\n  variant v\n  measure m = final x';
  const items = ask('outline', text).map(({ kind, name, children }) =>
    [kind, name, ...children.map((each) => each.name)].join(' '),
  );
  expect(items).toEqual([
    'sort A a b',
    'state p',
    'state x',
    'given given p(a)',
    'rule r',
    'define define p(b)',
    'experiment e v m',
  ]);
});
