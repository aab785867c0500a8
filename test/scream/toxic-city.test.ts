import { beforeAll, describe, expect, test } from 'vitest';
import {
  atomsAt,
  check,
  formatTerm,
  intervals,
  readTraces,
  runExperiment,
  simulate,
  valueAt,
} from '../../src/index.js';
import { assetPath } from '../../src/node/assets.js';
import { loadFile } from '../../src/node/sources.js';
import { readTraceFile } from '../../src/node/traces.js';

// The whole design is 24 runs of twenty minutes. These are its first ten minutes, in which every finding is decided.
const UNTIL = 620;
const LAST = UNTIL - 1;

const file = { ...loadFile(assetPath('specs/toxic-city/experiment.leadsto')), options: {} };
const reckless = readTraceFile(assetPath('specs/toxic-city/reckless.csv'));

const play = (settings, until, inputs = reckless) => simulate(file, { settings, until, inputs });
const rows = (...lines) => readTraces('rows.csv', ['atom,start,end,value', ...lines].join('\n'));
const verdict = (property, trace) => check(file, trace, { properties: [property] })[0].verdict;
const history = (trace, pattern) => intervals(trace, pattern).map(({ atom }) => formatTerm(atom.args.at(-1)));

function witness(property, trace) {
  const [{ witnesses }] = check(file, trace, { properties: [property] });
  return Object.fromEntries(witnesses[0].bindings.map(({ name, value }) => [name, value]));
}

describe('steady units', () => {
  let result;
  const traceOf = (commander, agents) =>
    result.runs.find(({ variant, values }) => variant === commander && values.agents === agents).trace;

  beforeAll(() => {
    const options = { vary: { personality: ['steady'] }, until: UNTIL, traces: 'all', readInput: readTraceFile };
    result = runExperiment(file, options);
  });

  test("meet the experiment's expectations, and no comparison of runs is vacuous", () => {
    expect([result.runs.length, result.errors, result.unmet]).toEqual([6, 0, 0]);
    expect(Object.fromEntries(result.across.map(({ property, verdict }) => [property, verdict]))).toEqual({
      forcing_costs_health: 'holds',
      forcing_costs_score: 'holds',
      forcing_costs_willingness: 'holds',
      careful_saves_more_lives: 'holds',
    });
  });

  test('have the witnesses that the manual names', () => {
    const sherca = traceOf('reckless', 'sherca');
    expect(witness('resists_order_into_cloud', sherca)).toMatchObject({ U: 'police1', X: 4, Y: 3 });
    expect(witness('fear_prompts_equipment', sherca)).toMatchObject({ U: 'fire1' });
    expect(witness('stops_evacuation_in_cloud', sherca)).toMatchObject({ U: 'fire2', X: 4, Y: 4 });
  });

  test('resist an order, give way when pressed, and then refuse a safe one', () => {
    const shelter = 'shelter(block(4,3))';
    const tasks = (commander, agents) =>
      history(traceOf(commander, agents), 'task(police1,_)').filter((task) => task !== 'none');
    expect(tasks('reckless', 'reactive')).toEqual([shelter, 'barricade(block(7,0))']);
    expect(tasks('relenting', 'sherca')).toEqual([shelter, 'resist', 'barricade(block(7,0))']);
    expect(tasks('reckless', 'sherca')).toEqual([shelter, 'resist', shelter, 'withdraw', 'refuse']);
  });

  test('word a report by how they feel', () => {
    const said = (commander, agents, pattern) => history(traceOf(commander, agents), pattern)[0];
    expect(said('careful', 'sherca', 'report(fire1,suiting_up,_)')).toBe("'Putting on protective equipment.'");
    expect(said('reckless', 'sherca', 'report(fire1,suiting_up,_)')).toBe("'I need my suit, now!'");
    expect(said('reckless', 'sherca', 'report(police1,complying,_)')).toBe("'I am in. This is on you.'");
  });

  test('chain action states into a plan, which stops the leak', () => {
    const [careful, late] = [traceOf('careful', 'reactive'), traceOf('reckless', 'reactive')];
    expect(history(careful, 'doing(hazmat1,_)').slice(0, 3)).toEqual(["'PutOnPPE'", "'MoveTo'", "'Contain'"]);
    expect([valueAt(careful, 'containment', LAST), valueAt(late, 'containment', LAST)]).toEqual([1, 0]);
    expect(valueAt(careful, 'gas(1,3)', LAST)).toBeLessThan(valueAt(late, 'gas(1,3)', LAST) / 10);
  });

  test('shelter a block, empty another, and turn traffic aside', () => {
    const [careful, late] = [traceOf('careful', 'reactive'), traceOf('reckless', 'reactive')];
    const both = (state) => [careful, late].map((trace) => valueAt(trace, state, LAST));
    const [sheltered, exposed] = both('indoors(3,3)').map((left) => 200 - left);
    expect(sheltered).toBeLessThan(exposed / 5);
    expect(both('indoors(6,3)')[0]).toBe(0);
    // Half a commuter a second, and twenty seconds to cross a block.
    expect(both('in_street(5,1)')).toEqual([expect.closeTo(0, 3), expect.closeTo(10, 3)]);
  });

  test('show the commander only the cloud that they have seen', () => {
    const trace = traceOf('reckless', 'reactive');
    expect(atomsAt(trace, 100, 'cloud(_,_)').length).toBeGreaterThan(0);
    expect(atomsAt(trace, 100, 'known_cloud(_,_)')).toEqual([]);
    expect(atomsAt(trace, 400, 'known_cloud(4,3)')).toHaveLength(1);
  });
});

describe('only emotional parameters and goal levels differ', () => {
  test('a fearless firefighter sees the cloud, and does not suit up', () => {
    const trace = play({ personality: 'fearless' }, 320);
    expect(valueAt(trace, "activation(fire1,'Goal-get-protected')", 300)).toBeGreaterThan(0.9);
    expect(verdict('suits_up_unprompted', trace)).toBe('fails');
  });

  test.each([
    ['volatile', 'panics_and_flees'],
    ['disciplined', 'nobody_panics'],
  ])('fear and anger run high in a %s unit, and %s', (personality, outcome) => {
    const trace = play({ personality }, 450);
    expect([verdict('fear_and_anger_run_high', trace), verdict(outcome, trace)]).toEqual(['holds', 'holds']);
  });

  test('without the goal of saving lives, the evacuation goes on in the cloud', () => {
    const trace = play({}, 240, [...reckless, ...rows(`"raw(fire2,'save-lives',0)",0,240,true`)]);
    expect(atomsAt(trace, 235, 'cloud(4,4)')).toHaveLength(1);
    expect(valueAt(trace, 'doing(fire2)', 235)).toBe('Evacuate');
  });
});

test('a unit says so when it is not trained for an order, and keeps to its task', () => {
  const orders = rows('"order(police1,move_to(block(8,7)))",1,4,true', '"order(police1,put_on_ppe)",10,13,true');
  const trace = play({ agents: 'reactive' }, 20, orders);
  expect(history(trace, 'report(police1,unable,_)')).toEqual(["'We are not equipped for that.'"]);
  expect(valueAt(trace, 'doing(police1)', 19)).toBe('MoveTo');
});
