import { describe, expect, test } from 'vitest';
import { parsePattern } from '../../src/core/parse-term.js';
import { simulate } from '../../src/engine/simulate.js';
import { atomsAt } from '../../src/trace/queries.js';
import { coarseHistory } from '../support/history.js';
import { model } from '../support/models.js';
import { directLoop, th } from './paper-formulas.js';

const valueAt = (trace, key, time) => atomsAt(trace, time, [parsePattern(`${key.slice(0, -1)},_)`)])[0]?.args.at(-1);

const CONNECTIONS = [
  ['present(flash)', 'present(storm)', 0.7],
  ['present(position(cat,roof))', 'present(storm)', 0.3],
  ['present(storm)', 'present(thunder)', 0.9],
  ['present(storm)', 'past(thunder)', 0.35],
  ['present(thunder)', 'past(thunder)', 0.2],
  ['present(thunder)', 'future(lightning)', 0.8],
  ['future(lightning)', 'future(fire)', 0.9],
];
const SEEN = { flash: [2, 14, 0.9], 'position(cat,roof)': [0, 9, 0.8], 'position(cat,sofa)': [5, 12, 1] };

// Both of the paper's examples of a disconfirmation specification.
const HOUSE = `use surprise
time 0 to 30 step 0.5
param limit = 1
sort Agent += ann
sort Pet = cat
sort Place = roof, sofa
sort Event = lightning, thunder
sort Info += flash, storm, fire, Event, position(Pet, Place), before(Event, Event)
sort Disconfirmation += two_places(Pet, Place, Place), out_of_order(Event, Event)

define involves(A, two_places(X, L1, L2), present(position(X, L))):
  in_graph(A, present(position(X, L1))) and in_graph(A, present(position(X, L2))) and L1 != L2 and (L = L1 or L = L2)
define involves(A, out_of_order(X, Y), B):
  in_graph(A, always(before(X, Y))) and (B = future(X) or B = present(Y) or B = always(before(X, Y)))

given prior(ann, always(before(lightning, thunder))) = 0.95
given importance(ann, out_of_order(lightning, thunder)) = 0.4
given forall P: Phase: time_limit(ann, P) = limit
${CONNECTIONS.map(([from, to, weight]) => `given connection(ann, ${from}, ${to}) = ${weight}`).join('\n')}
${Object.entries(SEEN)
  .map(
    ([x, [from, to, level]]) =>
      `given perceives(ann, ${x})\ngiven observation(ann, ${x}) = ${level} during ${from} to ${to}`,
  )
  .join('\n')}`;

const TWO_PLACES = { beliefs: ['present(position(cat,roof))', 'present(position(cat,sofa))'], importance: 1 };
const OUT_OF_ORDER = {
  beliefs: ['future(lightning)', 'present(thunder)', 'always(before(lightning,thunder))'],
  importance: 0.4,
};

test.each([
  [{}, true],
  [{ disconfirmation_combination: 'logistic', importance_weight: 0.2 }, true],
  [{ novelty_combination: 'logistic', surprise_slowdown: 3, minimal_activation: 0.3 }, true],
  [{ limit: 0.02 }, true],
  [{ limit: 0.01 }, false],
  [{ surprise: 'off' }, false],
])("with %o, the rules give the values of a direct loop over the paper's formulas", (settings, surprises) => {
  const loaded = model(HOUSE, { settings });
  const trace = simulate(loaded);
  const history = directLoop({
    phases: [
      Object.keys(SEEN).map((x) => `present(${x})`),
      ['present(storm)', 'present(thunder)', 'past(thunder)'],
      ['future(lightning)', 'future(fire)'],
    ],
    limits: Array(3).fill(Math.round((settings.limit ?? 1) * 100)),
    connections: CONNECTIONS,
    priors: { 'always(before(lightning,thunder))': 0.95 },
    observe: (name, time) => {
      const [from, to, level] = SEEN[name.slice('present('.length, -1)];
      return from <= time && time < to ? level : 0;
    },
    specifications: [TWO_PLACES, TWO_PLACES, OUT_OF_ORDER],
    steps: 60,
    dt: 0.5,
    p: loaded.parameters,
  });
  history.forEach(({ belief, si }, step) => {
    for (const [name, value] of Object.entries(belief)) {
      expect(valueAt(trace, `belief(ann,${name})`, step / 2), `${name} in step ${step}`).toBeCloseTo(value, 12);
    }
    expect(valueAt(trace, 'surprise_intensity(ann)', step / 2)).toBeCloseTo(si, 12);
  });
  const peak = Math.max(...history.map(({ si }) => si));
  expect(peak > 0.3).toBe(surprises);
  expect(history.at(-1).si).toBeLessThanOrEqual(peak / 2);
});

describe('fixed points', () => {
  const steady = simulate(
    model(`use surprise
      time 0 to 200
      set surprise_slowdown = 0
      sort Agent += ann
      sort Info += smoke, a, b
      sort Disconfirmation += clash
      state probe(real, real, real): real
      given probe(7, 0.3, 0) = th(7, 0.3, 0), probe(10, 0.5, 1) = th(10, 0.5, 1)
      given perceives(ann, smoke), observation(ann, smoke) = 0.6
      given prior(ann, always(a)) = 0.8, prior(ann, always(b)) = 0.6, importance(ann, clash) = 0.9
      given involves(ann, clash, always(a)), involves(ann, clash, always(b)), involves(ann, clash, present(smoke))`),
  );
  const belief = (0.8 * th(10, 0.5, 0.6)) / (0.8 + 0.05);

  test('of the threshold function', () => {
    expect(valueAt(steady, 'probe(7,0.3,0)', 0)).toBe(0);
    expect(valueAt(steady, 'probe(10,0.5,1)', 0)).toBeCloseTo(0.993262, 6);
  });

  test('a belief settles at α·th / (α + γ)', () => {
    expect(valueAt(steady, 'belief(ann,present(smoke))', 199)).toBeCloseTo(belief, 12);
  });

  test('surprise settles at k / (k + ζ)', () => {
    const k = ((0.8 + 0.6 + belief) / 3) * (0.5 * 0.9 + 0.5 * belief);
    expect(valueAt(steady, 'surprise_intensity(ann)', 199)).toBeCloseTo(k / (k + 0.1), 12);
  });
});

test('a cyclic belief graph is refused, with the cycle named', () => {
  const cyclic = model(`${HOUSE}\ngiven connection(ann, present(thunder), present(storm)) = 0.1`);
  expect(() => simulate(cyclic)).toThrow(
    /depends on itself.*present\(storm\).*present\(thunder\)|depends on itself.*present\(thunder\).*present\(storm\)/,
  );
});

test.each([
  [{ belief_speed: 0.5, belief_decay: 0.2, surprise_decay: 0.3, surprise_slowdown: 3, surprise_threshold: 0.2 }],
  [{ importance_weight: 0.2 }],
  [{ importance_weight: 0.2, novelty_weight: 0.3 }],
  [{ surprise: 'off' }],
])("an agent's own values act as the parameters %o would", (settings) => {
  const own = Object.entries(settings).map(([name, value]) => `\ngiven ${name}_of(ann) = ${value}`);
  const mind = (loaded) =>
    Object.entries(coarseHistory(simulate(loaded))).filter(([key]) =>
      /^(belief|surprised|surprise_intensity)\(/.test(key),
    );
  const expected = mind(model(HOUSE, { settings }));
  expect(mind(model(HOUSE + own.join('')))).toEqual(expected);
  expect(mind(model(HOUSE))).not.toEqual(expected);
});
