import { drawMeasure } from '../../src/figure/draw-measure.js';
import { drawTraces } from '../../src/figure/draw.js';
import { chase, stepsOf, sweep, tableOf, traceOf, weather, type Row } from './samples.js';

const repeats = () =>
  [1, 2].flatMap((pace) =>
    [1, 2, 3, 4].map((k) => chase(pace + k / 10, `pace=${pace}, repeat ${k}`).with({ parameters: { pace } })),
  );

/** One figure of every kind. */
export const GALLERY = {
  timeline: () => drawTraces([weather()]),
  hints: () => drawTraces([chase(1)]),
  'side-by-side': () => drawTraces([chase(1), chase(1.5), chase(2)]),
  overlay: () => drawTraces([chase(1), chase(2)], { compare: 'overlay' }),
  mean: () => drawTraces(repeats(), { compare: 'mean' }),
  'mean-overlay': () => drawTraces(repeats(), { compare: 'mean-overlay', yLabel: 'strength', yRange: [0, 0.8] }),
  'two-measures': () =>
    drawMeasure(sweep(), {
      measure: ['delay', 'in_time'],
      against: ['rate'],
      by: ['mode'],
      xLabel: 'Rate (1/s)',
      yLabel: 'Delay (s)',
      xRange: [0, 0.3],
    }),
  'window-dark': () => drawTraces([chase(1)], { from: 10, to: 30, at: 20, dark: true, width: 340 }),
  measure: () => drawMeasure(sweep(), { measure: 'delay', against: ['rate'] }),
  share: () => drawMeasure(sweep(), { measure: 'in_time', against: ['mode'], by: ['gain'] }),
  'heat-map': () => drawMeasure(sweep(), { measure: 'delay', against: ['rate', 'gain'] }),
};

const LONG = 'a_belief_about_the_approaching_missile_of_the_other_side';

const awkward = (name: string, start = 0) =>
  traceOf(
    [
      [`believes(the_first_agent,future(${LONG}))`, 1, 4],
      ["'</script><b>'", 2, 3],
      ['WWWWWWWWWWWW'.toLowerCase().repeat(9), 0, 9],
      ...stepsOf('tiny(#)', 10, (t) => t / 1000),
      ...[1, 2, 3, 4, 5, 6, 7].flatMap((k) => stepsOf(`huge(${LONG}_${k},#)`, 10, (t) => -1e9 * k * t)),
    ].map(([atom, from, to]): Row => [atom as string, start + (from as number), start + (to as number)]),
    { name },
  );

/** Figures in which labels have little room. */
export const CROWDED = {
  'long names': () => drawTraces([awkward(LONG), awkward(`${LONG} again`)], { title: `${LONG} ${LONG} ${LONG}` }),
  'one column of a journal': () => drawTraces([awkward('a')], { width: 320 }),
  'Unix time': () => drawTraces([1, 2, 3, 4].map((k) => awkward(`run ${k}`, 1_700_000_000))),
  'a fixed height': () => drawTraces([chase(1), chase(2)], { width: 500, height: 300 }),
  'nine runs': () => drawTraces([1, 2, 3, 4, 5, 6, 7, 8, 9].map((k) => chase(1 + k / 5))),
  'fourteen overlaid': () =>
    drawTraces(
      Array.from({ length: 14 }, (_, k) => chase(1 + k / 5)),
      { compare: 'overlay' },
    ),
  'a narrow chart': () => drawMeasure(sweep(), { measure: 'in_time', against: ['rate'], width: 260 }),
  'sixty names': () =>
    drawMeasure(
      tableOf(
        'who',
        Array.from({ length: 60 }, (_, k) => [`participant_${k}`, k]),
      ),
      { measure: 'm', width: 320 },
    ),
  'long names across': () =>
    drawMeasure(
      tableOf(
        'who,rate',
        [1, 2, 3, 4, 5].map((k) => [`${LONG}_${k}`, k, 1e9 + k]),
      ),
      { measure: 'm', width: 320 },
    ),
  'twenty doublings': () =>
    drawMeasure(
      tableOf(
        'size',
        Array.from({ length: 20 }, (_, k) => [2 ** k, k]),
      ),
      { measure: 'm', width: 320 },
    ),
  'a narrow map': () => drawMeasure(sweep(), { measure: 'in_time', against: ['mode', 'rate'], width: 260 }),
};
