import { describe, expect, test } from 'vitest';
import { formatTerm } from '../../src/core/term.js';
import * as paper from './paper.js';
import { run } from './support.js';

const on = (...instances) => instances.map((instance) => `given raw(ann, ${instance}) = 1\n`).join('');

describe('concepts', () => {
  test('each agent makes its own instances, as they are needed', () => {
    const { trace, level, history } = run('c eats {A B}', "given raw(ann, eats('Fred', 'L19')) = 0.7 from 5");
    expect(level("eats('Fred','L19')")).toBe(0.7);
    expect(history("activation(ann,eats('Fred','L19'))")[0].start).toBe(5.125);
    const instances = [...trace.intervals()].filter(({ atom }) => atom.name === 'activation');
    expect(new Set(instances.map(({ atom }) => formatTerm(atom.args[0])))).toEqual(new Set(['ann']));
  });

  test('the activation functions are min(x, 1), and 1 + atan(x - 1) above 1', () => {
    const model = 'given raw(ann, big) = 2, raw(ann, small) = 0.6, raw(ann, negative) = -1';
    const concepts = 'c big {} c small {} c negative {}';
    const [first, second] = [run(concepts, model), run(`${concepts} set activation atan`, model)];
    expect([first.level('big'), first.level('small'), first.level('negative')]).toEqual([1, 0.6, 0]);
    expect(second.level('big')).toBeCloseTo(1.785398, 6);
    expect(second.level('small')).toBe(0.6);
  });

  test('an instance updates at 8 Hz at rest, and at up to 13 Hz as it grows active', () => {
    const rows = run('c x {} rise x 2', on('x')).history('activation(ann,x)').slice(0, -1);
    const rates = rows.map(({ start, end }) => 1 / (end - start));
    expect(1 / rows[0].start).toBe(8);
    rows.forEach(({ value }, i) => expect(Math.abs(rates[i] - (8 + 5 * value))).toBeLessThan(0.09));
    expect(rates.at(-1)).toBeGreaterThan(12.9);
    expect(Math.max(...rates)).toBeLessThanOrEqual(13);
  });

  test('rise and decay are exponential, and a concept may have its own', () => {
    const model = 'given raw(ann, slow(1)) = 1, raw(ann, usual) = 1 during 0 to 10';
    const { history, level } = run('c slow {X} c usual {} rise slow 1 decay slow 5', model);
    const rows = history('activation(ann,slow(1))');
    for (const { start, value } of rows.slice(0, 30)) expect(value).toBeCloseTo(1 - Math.exp(-start), 9);
    expect(level('slow(1)', 15)).toBeCloseTo(Math.exp(-1), 1);
    expect([level('usual', 9), level('usual', 12)]).toEqual([1, 0]);
  });

  test('a dormant agent stands still', () => {
    const { level } = run('c x {}', 'given raw(ann, x) = 1\ngiven dormant(ann) during 0 to 10');
    expect([level('x', 9), level('x', 15)]).toEqual([0, 1]);
  });
});

describe('priming', () => {
  const noon = paper.DECLARATIONS + paper.SPREADING;
  const eating = 'given raw(ann, eats(1, 2)) = 0.5\n';

  test('spreading adds weight times gain to the raw activation', () => {
    expect(run(noon, on('noon') + eating).level('eats(1,2)')).toBeCloseTo(0.7, 9);
    expect(run(`${noon} set spreading-gain 0.5`, on('noon') + eating).level('eats(1,2)')).toBeCloseTo(0.6, 9);
    expect(run(noon, eating).level('eats(1,2)')).toBe(0.5);
  });

  test('the instances of a concept share its priming, and add up in its own', () => {
    const model = `${on('noon')}${eating}given raw(ann, eats(1, 3)) = 0.2`;
    const { level } = run(`${noon} c hunger {} sa eats {hunger 0.5}`, model);
    expect(level('eats(1,2)')).toBeCloseTo(0.6, 9);
    expect(level('eats(1,3)')).toBeCloseTo(0.3, 9);
    expect(level('hunger')).toBeCloseTo(0.45, 9);
  });

  test('priming from several concepts adds up, and the wiring grows with the instances, not with their pairs', () => {
    const mind = 'c dog {X} c cat {X} c noon {} sa dog {cat 0.5} sa noon {cat 2}';
    const { level, trace } = run(
      mind,
      `${on('noon')}given forall K: 1 to 20: raw(ann, dog(K)) = 0.2, raw(ann, cat(K)) = 0.1`,
    );
    expect(level('cat(7)')).toBeCloseTo(0.1 + (0.5 * 20 * 0.2 + 2) / 20, 9);
    expect(trace.table('scream_spreads', 4).length).toBe(21);
  });

  test('a context primes the cues that speak for it, given a top-down gain', () => {
    const circus = 'c clown {} c popcorn {} c tie {} S Circus {} {clown {{} 1} popcorn {{} 0.5} tie {{} -1}}';
    const { level } = run(`${circus} set top-down-gain 0.4`, on('clown'));
    expect(level('popcorn')).toBeCloseTo(0.2, 9);
    expect(level('tie')).toBe(0);
    expect(run(circus, on('clown')).level('popcorn')).toBe(0);
    expect(run(circus, `${on('clown')}given tuning(ann, 'top-down-gain') = 0.2`).level('popcorn')).toBeCloseTo(0.1, 9);
  });
});

describe('contexts', () => {
  const pair = 'c a {} c b {} S Both {} {a {{} 1.5} b {{} 2}} {ii 1}';

  test('the immediate activation is the weighted sum less the bias, and never negative', () => {
    expect(run(pair, 'given raw(ann, a) = 0.4, raw(ann, b) = 0.5').level("'Both'")).toBeCloseTo(0.6, 9);
    expect(run(pair, 'given raw(ann, a) = 0.4').level("'Both'")).toBe(0);
    expect(
      run(`${pair} set activation atan`, 'given raw(ann, a) = 1, raw(ann, b) = 0.75').value("context(ann,'Both')"),
    ).toBeCloseTo(1.785398, 6);
  });

  test('all move together at 5 Hz, through a normalised leaky integrator', () => {
    const mind = 'c a {X} S Seen {X} {a {{X} 1}} set rise 0 set integration 1';
    const { history } = run(mind, 'given raw(ann, a(1)) = 1\ngiven raw(ann, a(2)) = 1 from 1.03');
    const [first, second] = [history("context(ann,'Seen'(1))"), history("context(ann,'Seen'(2))")];
    expect(first.slice(0, 3).map(({ start }) => start)).toEqual([0.4, 0.6, 0.8]);
    expect(second.slice(0, 3).map(({ start }) => start)).toEqual([1.4, 1.6, 1.8]);
    expect(first[4].value).toBeCloseTo(1 - Math.exp(-1), 9);
    expect(first.at(-1).value).toBe(1);
  });

  test('unification joins cues on their shared slots, whichever of them fill the slots', () => {
    const mind = `c dog {X} c cat {X} c chases {X Y}
      S Hunt {A B} {dog {{A} 0.25} cat {{B} 0.25} chases {{A B} 0.4}}`;
    const { trace, level } = run(
      mind,
      on('dog(1)', 'cat(2)', 'cat(3)', 'chases(1, 2)', 'chases(4, 5)', 'chases(6, 3)'),
    );
    const made = [...trace.intervals()]
      .filter(({ atom }) => atom.name === 'context')
      .map(({ atom }) => formatTerm(atom.args[1]));
    const levels = Object.fromEntries(made.map((instance) => [instance, level(instance)]));
    expect(levels).toEqual({ "'Hunt'(1,2)": 0.9, "'Hunt'(1,3)": 0.5, "'Hunt'(4,5)": 0.4, "'Hunt'(6,3)": 0.65 });
  });

  test('a slot that only a negative cue fills is filled all the same', () => {
    const mind = 'c alarm {} c guarded {X} S Risk {X} {alarm {{} 1} guarded {{X} -0.25}}';
    expect(run(mind, on('alarm', 'guarded(1)')).level("'Risk'(1)")).toBe(0.75);
  });

  test('two cues that name one instance both count', () => {
    const mind = 'c likes {A B} S Friends {A B} {likes {{A B} 0.3} likes {{B A} 0.3}}';
    expect(run(mind, on('likes(1, 1)')).level("'Friends'(1,1)")).toBe(0.6);
  });

  test('an XQ pattern sums the instances that match, and a fixed entity narrows them', () => {
    const mind = 'c eats {A B} XQ Fed {A} {eats {{A B} 0.25}} XQ Eggs {} {eats {{A "egg"} 0.1}}';
    const { level } = run(mind, on('eats(1, egg)', 'eats(1, ham)', 'eats(1, jam)', 'eats(2, egg)'));
    expect([level("'Fed'(1)"), level("'Fed'(2)"), level("'Eggs'")]).toEqual([0.75, 0.25, 0.2]);
  });

  test('only the most active reach their concepts, ties go by the order of terms, and room is given back', () => {
    const model = `given raw(ann, a(1)) = 0.3, raw(ann, a(2)) = 0.5, raw(ann, a(3)) = 0.5
given raw(ann, a(4)) = 0.9 during 0 to 10`;
    const { level, value } = run('c a {X} S Seen {X} {a {{X} 1}} set capacity 2', model);
    const levels = (time) => [1, 2, 3, 4].map((entity) => level(`'Seen'(${entity})`, time));
    expect(levels(9)).toEqual([0, 0.5, 0, 0.9]);
    expect(levels(19)).toEqual([0, 0.5, 0.5, 0]);
    expect(value("context(ann,'Seen'(1))")).toBe(0.3);
  });
});

describe('emotions', () => {
  const clown = `c clown {} c base {} ${paper.CLOWN}`;

  test('clown alone gives anger 0.9', () => {
    const { value } = run(clown, on('clown'));
    expect(value('emotion(ann,anger)')).toBeCloseTo(0.9, 12);
    expect(value('emotion(ann,fear)')).toBeCloseTo(0.7, 12);
    expect(value('emotion(bo,anger)')).toBe(0);
  });

  test('with a base concept it gives fear 0.55', () => {
    const { value } = run(`${clown} raw base 1 cee base 1 fear 0.2 0.1`, on('clown'));
    expect(value('emotion(ann,fear)')).toBeCloseTo(0.55, 12);
    expect(value('emotion(bo,fear)')).toBeCloseTo(0.1, 12);
  });

  test('every instance adds its own mass', () => {
    const mind = 'c dog {X} c base {} raw base 1 cee base 1 fear 1 0 cee dog 1 fear 2 1';
    const { value } = run(mind, 'given raw(ann, dog(1)) = 1, raw(ann, dog(2)) = 0.5');
    expect(value('emotion(ann,fear)')).toBeCloseTo(0.75, 12);
  });

  test('normalised Gaussian sets come back as concepts, which can be cues', () => {
    const { level } = run(`${clown} S Rage {} {anger::High {{} 1}} {ii 0.5}`, on('clown'));
    const [low, medium, high] = [0, 0.5, 1].map((centre) => Math.exp(-((0.9 - centre) ** 2) / (2 * 0.2 ** 2)));
    expect(level("'anger::High'")).toBeCloseTo(high / (low + medium + high), 9);
    expect(level("'anger::Medium'")).toBeCloseTo(medium / (low + medium + high), 9);
    expect(level("'anger::Low'")).toBe(0);
    expect(level("'Rage'")).toBeCloseTo(high / (low + medium + high) - 0.5, 9);
  });

  test('a level far beyond every set belongs to the nearest', () => {
    const { level } = run('c x {} cee x 1 joy 1 500 fuzzy joy {Some 1 Much 2} {width 0.01}', on('x'));
    expect([level("'joy::Some'"), level("'joy::Much'")]).toEqual([0, 1]);
  });

  test('an emotion may fade more slowly than its cause', () => {
    const { value } = run(`${clown} decay anger 8`, 'given raw(ann, clown) = 1 during 0 to 8');
    expect(value('emotion(ann,fear)', 17.4)).toBe(0);
    expect(value('emotion(ann,anger)', 17.4)).toBeCloseTo(0.9 / Math.E, 1);
  });

  test('a profile replaces the file, a later profile an earlier, and an association them all', () => {
    const mind = `${clown} raw clown 1 raw base 0.2
      profile timid {cee clown 1 fear 1 0.95 raw base 0.4}
      profile bold {cee clown 1 fear 1 0.05}`;
    const feelings = (model) => {
      const { value, level } = run(mind, model);
      const states = ['emotion(ann,fear)', 'emotion(ann,anger)', 'emotion(bo,fear)'];
      return [...states.map((state) => Number(value(state).toFixed(9))), level('base')];
    };
    expect(feelings('given profile(ann, timid)')).toEqual([0.95, 0.9, 0.7, 0.4]);
    expect(feelings('given profile(ann, bold), profile(ann, timid)')).toEqual([0.05, 0.9, 0.7, 0.4]);
    expect(feelings('given profile(ann, timid), association(ann, clown, fear, 1, 0.3), raw(ann, base) = 0')).toEqual([
      0.3, 0.9, 0.7, 0,
    ]);
  });
});

test('contexts expand to ranked actions, and the first above the threshold is chosen', () => {
  const mind = `c sees {X} S Stranger {X} {sees {{X} 1}} ca Stranger {X} {greet {{X} 1} hide {{} 0.5}}`;
  const model = `given raw(ann, sees(1)) = 0.6 during 0 to 10
given raw(ann, sees(2)) = 0.8 during 0 to 5
given raw(ann, sees(3)) = 0.2
state place(ScreamAction): integer
define place(Action) = action_rank(ann, Action): urge(ann, Action) > 0`;
  const { value } = run(mind, model);
  const actions = ['greet(2)', 'greet(1)', 'hide', 'greet(3)'];
  expect(actions.map((action) => value(`urge(ann,${action})`, 4.9))).toEqual([0.8, 0.6, 0.4, 0.2]);
  expect(actions.map((action) => value(`place(${action})`, 4.9))).toEqual([1, 2, 3, 4]);
  expect([4, 9, 19].map((time) => formatTerm(value('choice(ann)', time)))).toEqual(['greet(2)', 'greet(1)', 'none']);
});

test('two sorts can have different minds that share names', () => {
  const model = `sort Pet = rex\nuse "pet.scream" for Pet\n${on('bell')}given raw(rex, bell) = 1`;
  const { value } = run('c bell {} S Dinner {} {bell {{} 0.3}}', model, {
    'pet.scream': 'c bell {} S Dinner {} {bell {{} 0.8}}',
  });
  expect([value("activation(ann,'Dinner')"), value("activation(rex,'Dinner')")]).toEqual([0.3, 0.8]);
});

test("names that are the notation's own words stay names", () => {
  const mind =
    'c not {} c dt {} c raw {A} c Größe? {} S rule {A} {not {{} 0.1} dt {{} 0.2} raw {{A} 0.3} Größe? {{} 0.2} raw {{"it\'s \\"} 0.1}}';
  const { level } = run(mind, on("'not'", "'dt'", "'raw'(1)", "'Größe?'", "'raw'('it\\'s \\\\')"));
  expect(level('rule(1)')).toBeCloseTo(0.9, 9);
});
