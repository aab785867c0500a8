import { scaleLinear } from 'd3';
import { describe, expect, test } from 'vitest';
import { horizontalTicks, labelsOf, valueScale } from '../../src/figure/axis.js';
import { drawMeasure } from '../../src/figure/draw-measure.js';
import { drawTraces } from '../../src/figure/draw.js';
import { parameterAxis } from '../../src/figure/parameter-axis.js';
import { wrap } from '../../src/figure/text.js';
import { LIGHT } from '../../src/figure/theme.js';
import { renderFigure } from '../../src/node/figures.js';
import { chase, stepsOf, tableOf, textsOf, traceOf, valued } from './samples.js';

const chart = (parameters: string, rows: (string | number)[][], width?: number) =>
  drawMeasure(tableOf(parameters, rows), { measure: 'm', width });

describe('numbers', () => {
  test.each([
    [0, 2e6, '0 500000 1000000 1500000 2000000'],
    [0, 2e9, '0 5e8 1e9 1.5e9 2e9'],
    [0, 2e-6, '0 5e−7 1e−6 1.5e−6 2e−6'],
    [1.7e9, 1.7e9 + 20, '1700000000 1700000010 1700000020'],
  ])('from %d to %d, an axis has one notation', (from, to, labels) => {
    expect(labelsOf(horizontalTicks(scaleLinear([from, to], [0, 260]))).join(' ')).toBe(labels);
  });

  test('rounding noise, and what is left of a long decay, are flat', () => {
    expect(valueScale([1 - Number.EPSILON, 1], 60).domain()).toEqual([0, 1]);
    expect(valueScale([0, 1e-320], 60).domain()).toEqual([0, 1]);
  });

  test("a row's label tells the ends of its range apart, and makes up no zeros", () => {
    const trace = traceOf([['c(1234567.891)', 0, 2], ...stepsOf('x(#)', 2, (t) => 1000.25 + t / 2)]);
    expect(textsOf(drawTraces([trace], { group: 'state' }))).toEqual(
      expect.arrayContaining(['c = 1234568', 'x [1000.25, 1000.75]']),
    );
  });

  test("a heat map's cells and bins differ where their values do", () => {
    const cells = textsOf(
      chart('a,b', [
        [1, 1, 20.01],
        [2, 2, 20.04],
      ]),
    );
    expect(cells).toEqual(expect.arrayContaining(['20.01', '20.04']));
    const sample = Array.from({ length: 11 }, (_, k) => [k, 1000 + k / 10, k]);
    expect(textsOf(chart('a,b', sample))).toEqual(expect.arrayContaining(['1000–1000.5', '1000.5–1001']));
  });

  test('a tiny value beside a plane is not 0, and a proper name has no quotes', () => {
    const layers = [
      { kind: 'marker', patterns: [valued('x(A)'), valued('x(A)')], showing: [valued('dose(A)')] },
    ] as const;
    const trace = traceOf(
      [
        ["x('Zoë',1)", 0, 1],
        ["dose('Zoë',0.00032)", 0, 1],
      ],
      { hints: { panels: [{ kind: 'plane', layers }] } },
    );
    expect(textsOf(drawTraces([trace]))).toEqual(expect.arrayContaining(['0.00032', 'Zoë']));
  });
});

describe('a chart of a measure', () => {
  test('spaces powers evenly, and equal steps too', () => {
    const places = (levels: string[]) =>
      levels.map((level) => Math.round(parameterAxis(levels, 320, LIGHT).place(level)));
    expect(places(['0.01', '0.1', '1', '10'])).toEqual([10, 110, 210, 310]);
    expect(places(['1', '34', '67', '100'])).toEqual([10, 110, 210, 310]);
    expect(
      textsOf(
        chart('a', [
          [0.01, 1],
          [0.1, 2],
          [1, 3],
        ]),
      ),
    ).toContain('a (log scale)');
  });

  test('counts the runs that it leaves out, and draws no line across them', () => {
    const svg = chart('a', [
      [1, 1],
      [2, 2],
      [3, ''],
      [4, 4],
      [5, 5],
    ]);
    expect(textsOf(svg)).toContain('Left out: 1 of 5 runs, which have no value.');
    expect(/<path d="([^"]*)"[^>]*stroke-width="1.3"/.exec(svg)?.[1].replace(/[^ML]/g, '')).toBe('MLML');
  });

  test('keeps the words of its names whole', () => {
    const names = ['overconfident', 'hypervigilant', 'disappointed', 'apprehensive', 'enthusiastic', 'melancholic'];
    expect(
      textsOf(
        chart(
          'mood',
          names.map((name) => [name, 1]),
          320,
        ),
      ),
    ).toEqual(expect.arrayContaining(names));
  });
});

test('a double name breaks at its hyphen', () => {
  expect(wrap('Westhuizen-Oppenheimer', 80)).toEqual(['Westhuizen-', 'Oppenheimer']);
});

test('bands do not bury a crowd of means', () => {
  const run = (k: number) =>
    traceOf(Array.from({ length: 30 }, (_, a) => stepsOf(`v(p${a},#)`, 3, (t) => a + k * t)).flat());
  const svg = drawTraces([run(1), run(2)], { compare: 'mean' });
  expect(textsOf(svg)).toContain('30 means');
  expect(svg).not.toContain('fill-opacity');
});

test('text that is reduced too far for print gets a warning', async () => {
  const warningsAt = async (width: number) => {
    const messages: string[] = [];
    await renderFigure(drawTraces([chase(1)], { width }), '.svg', {
      onWarning: ({ message }) => messages.push(message),
    });
    return messages;
  };
  // Text is 7.5 pt at 260 pixels.
  expect(await warningsAt(156)).toEqual(['To fit this size, the text is reduced to 4.5 pt.']);
  expect(await warningsAt(260)).toEqual([]);
});
