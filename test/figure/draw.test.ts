import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parsePattern } from '../../src/core/parse-term.js';
import { simulate } from '../../src/engine/simulate.js';
import { valueScale } from '../../src/figure/axis.js';
import { drawMeasure } from '../../src/figure/draw-measure.js';
import { drawTraces } from '../../src/figure/draw.js';
import { layOutGraph } from '../../src/figure/graph-layout.js';
import { choosePanels, isTimePanel, type Selection } from '../../src/figure/panels.js';
import { parseRunTable } from '../../src/figure/read-run-table.js';
import { estimate } from '../../src/figure/run-table.js';
import { classicModel } from '../support/models.js';
import { chase, stepsOf, sweep, textsOf, traceOf, weather } from './samples.js';

const outline = (trace, selection?: Selection) =>
  choosePanels([trace], selection).map((panel) =>
    isTimePanel(panel) ? `${panel.kind}: ${panel.series.map(({ label }) => label).join(' ')}` : panel.kind,
  );

describe('what is drawn', () => {
  test('without hints, atoms get rows and changing numbers get curves', () => {
    expect(outline(weather())).toEqual(["timeline: rain says(zoë,'Ἀθηνᾶ') wind", 'curves: temperature']);
  });

  test('a number that has several values at once is part of a name', () => {
    expect(outline(traceOf([['lit(1)', 0, 5], ['lit(2)', 2, 6]]))).toEqual(['timeline: lit(1) lit(2)']); // prettier-ignore
  });

  test('patterns reach past the hints, and leave out planes and graphs', () => {
    const only = ['breath(hare)', 'does(fox,_)'].map((text) => parsePattern(text));
    expect(outline(chase(1), { only })).toEqual(['timeline: does(fox,stalk)', 'curves: breath(hare)']);
  });

  test('an atom that a hint names in full has a row even if it never holds', () => {
    const patterns = ['does(hare,hide)', 'hides(_)'].map((text) => parsePattern(text));
    expect(outline(chase(1).with({ hints: { panels: [{ kind: 'timeline', patterns }] } }))).toEqual([
      'timeline: does(hare,hide)',
    ]);
  });

  test('atoms that never change can be left out', () => {
    const trace = traceOf([['calm', 0, 9], ['gust', 2, 3], ['height(4)', 0, 9]]); // prettier-ignore
    expect(outline(trace, { changing: true })).toEqual(['timeline: gust']);
  });

  const MODEL = `end_time(9). cwa(_). interval([], range(5, 6), a). interval([], range(1, 2), b).
    interval([], range(3, 4), c). interval([], range(0, 4), level(x, 1)). interval([], range(4, 9), level(x, 3)).`;
  test.each([
    ['display(_, show_atoms(c)). display(_, show_atoms(a)).', ['timeline: c a']],
    ['display(_, no_show_atoms(level(_, _))). display(_, no_show_atoms(b)).', ['timeline: a c']],
    ['display(_, no_show_atoms(level(_, _))). display(_, sort_atoms_time_global).', ['timeline: b c a']],
    ["display_number_range(level(x, v), v, 'Level', metres).", ['timeline: a b c', 'curves: level(x)']],
  ])('a classic model with %s', (directives, panels) => {
    expect(outline(simulate(classicModel(`${MODEL} ${directives}`)))).toEqual(panels);
  });
});

describe('a figure', () => {
  test('tells true, false and unknown apart, and names unknown only where it occurs', () => {
    expect(textsOf(drawTraces([weather()]))).toEqual(expect.arrayContaining(['true', 'false', 'unknown']));
    expect(textsOf(drawTraces([traceOf([['rain', 1, 2]], { start: 0 })]))).not.toContain('unknown');
  });

  test("shows users' text as text", () => {
    const trace = traceOf([["'</script><b>'", 0, 1], ...stepsOf(`'a"&'(#)`, 3, (t) => t)]);
    const svg = drawTraces([trace], { title: '<i>\u0007', labels: ['<u>'] });
    expect(textsOf(svg)).toEqual(expect.arrayContaining(["'</script><b>'", `'a"&'`, '<i>\ufffd', '<u>']));
    expect(svg).not.toMatch(/<(\/script|b|i|u)>/);
  });

  test.each([
    [400, 200],
    [900, 1200],
    [120, 90],
  ])('has just the size %i by %i', (width, height) => {
    expect(drawTraces([chase(1), chase(2)], { width, height })).toContain(`width="${width}" height="${height}"`);
  });

  test('shows the instant that is asked for', () => {
    expect(textsOf(drawTraces([chase(1)], { at: 10 }))).toEqual(expect.arrayContaining(['time 10', '0.9']));
  });

  test.each([
    [{ from: 50 }, 'There is nothing to draw from 50 to 40.'],
    [{ at: 41 }, 'The time 41 is not between 0 and 40.'],
    [{ panels: ['Belifs'] }, 'Beliefs'],
    [{ only: [parsePattern('doez(_,_)')] }, 'Did you mean does'],
  ])('is refused with %j', (options, message) => {
    expect(() => drawTraces([chase(1)], options)).toThrow(message);
  });

  test('wastes no room on values that just pass a round number', () => {
    expect(valueScale([-0.02, 1.03], 90).domain()).toEqual([-0.02, 1.03]);
    expect(valueScale([0.03, 0.97], 90).domain()).toEqual([0, 1]);
  });
});

describe("an experiment's results", () => {
  test('a heat map has the mean of each cell', () => {
    const texts = textsOf(drawMeasure(sweep(), { measure: 'delay', against: ['rate', 'gain'] }));
    // 10 / 3 + 20 * 0.1 + 2, and 14 / 1 + 20 * 0.4 + 2.
    expect(texts).toEqual(expect.arrayContaining(['7.33', '24', 'mode = on', 'mode = off']));
  });

  test("a property gives its share with Wilson's interval, and empty cells count for nothing", () => {
    const rows = [...Array(8).fill('holds'), 'fails', 'fails', ''].map((p) => ({ p }));
    const { mean, low, high } = estimate(rows, 'p', 'ci')!;
    expect([mean, low, high].map((share) => share.toFixed(4))).toEqual(['0.8000', '0.4902', '0.9433']);
  });

  test('the remarks on a run are no outcomes', () => {
    const table = parseRunTable('run,rate,seed,status,top,low,vacuous,message\n1,1,1,ok,2,holds,,\n', 'runs.csv');
    expect(table.outcomes).toEqual(['top', 'low']);
  });

  test('an unknown name gets a suggestion', () => {
    expect(() => drawMeasure(sweep(), { measure: 'delya' })).toThrow('Did you mean delay');
    expect(() => drawMeasure(sweep(), { measure: 'delay', against: ['rat'] })).toThrow('Did you mean rate');
  });
});

test("a graph's links pass between its nodes, never through them", () => {
  const graphs = fc.integer({ min: 4, max: 12 }).chain((count) => {
    const [node, side] = [fc.nat(count - 1), fc.integer({ min: 20, max: 90 })];
    const sizes = fc.array(fc.record({ width: side, height: side }), { minLength: count, maxLength: count });
    return fc.record({ sizes, links: fc.array(fc.tuple(node, node), { maxLength: count + 2 }) });
  });
  const passesClear = fc.property(graphs, fc.constantFrom(200, 2000), (shape, room) => {
    const { boxes, routes } = layOutGraph(shape, room);
    const along = routes.flatMap((route) =>
      route.slice(1).map(([x, y], i) => [(x + route[i][0]) / 2, (y + route[i][1]) / 2]),
    );
    return along.every(([x, y]) =>
      boxes.every((box) => x <= box.x || y <= box.y || x >= box.x + box.width || y >= box.y + box.height),
    );
  });
  fc.assert(passesClear, { seed: 3, numRuns: 40 });
});
