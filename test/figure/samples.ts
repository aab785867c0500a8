import { VALUE, type Hints } from '../../src/core/hints.js';
import { parseAtom, parsePattern } from '../../src/core/parse-term.js';
import { WILDCARD, type CompoundPattern, type Pattern } from '../../src/core/pattern.js';
import { parseRunTable } from '../../src/figure/read-run-table.js';
import { TraceBuilder } from '../../src/trace/builder.js';
import type { Truth } from '../../src/trace/table.js';
import type { TraceData } from '../../src/trace/trace.js';

export type Row = [atom: string, start: number, end: number, truth?: Truth];

export function traceOf(rows: Row[], details: Partial<TraceData> = {}) {
  const builder = new TraceBuilder();
  for (const [atom, start, end, truth] of rows) builder.add(parseAtom(atom), start, end, truth);
  return builder.build({ closed: [WILDCARD], ...details });
}

/** A row for each step, with `#` in the atom replaced by the value. */
export function stepsOf(atom: string, count: number, value: (step: number) => number): Row[] {
  return Array.from({ length: count }, (_, t) => [atom.replace('#', value(t).toFixed(3)), t, t + 1]);
}

/** `mood(A)` as a hint means it. */
export function valued(text: string): Pattern {
  const { name, args } = parsePattern(text) as CompoundPattern;
  return { name, args: [...args, VALUE] };
}

export function weather() {
  return traceOf(
    [
      ['rain', 2, 5],
      ['wind', 0, 3, 'false'],
      ['wind', 6, 8],
      ["says(zoë,'Ἀθηνᾶ')", 4, 9],
      ...stepsOf('temperature(#)', 10, (t) => 12 + 5 * Math.sin(t / 2)),
    ],
    { closed: [parsePattern('rain'), parsePattern('says(_,_)')] },
  );
}

const CHASE_HINTS: Hints = {
  title: 'A chase',
  panels: [
    { kind: 'curves', title: 'Beliefs', axisLabel: 'activation', patterns: [valued('belief(hare,_)')] },
    { kind: 'timeline', title: 'Actions', patterns: [parsePattern('does(_,_)')] },
    {
      kind: 'plane',
      title: 'Field',
      layers: [
        { kind: 'cells', label: 'scent', patterns: [valued('scent(X,Y)')] },
        { kind: 'circle', label: 'sight', patterns: [valued('x(fox)'), valued('y(fox)'), 2] },
        { kind: 'path', patterns: [valued('x(A)'), valued('y(A)')], showing: [valued('breath(A)')] },
      ],
    },
    { kind: 'graph', title: 'Network', nodes: valued('belief(hare,B)'), edges: valued('weight(B,C)') },
  ],
};

export function chase(pace: number, name = `pace ${pace}`) {
  const rise = (from: number) => (t: number) => 1 / (1 + Math.exp((from - t * pace) / 3));
  return traceOf(
    [
      ...stepsOf('belief(hare,rustle,#)', 40, rise(8)),
      ...stepsOf('belief(hare,fox_near,#)', 40, rise(18)),
      ...stepsOf('belief(hare,safe,#)', 40, (t) => 1 - rise(22)(t)),
      ['weight(rustle,fox_near,0.8)', 0, 40],
      ['weight(fox_near,safe,-0.5)', 0, 40],
      ['does(hare,graze)', 0, 20 / pace],
      ['does(hare,flee)', 20 / pace, 40],
      ['does(fox,stalk)', 5, 25],
      ...stepsOf('x(hare,#)', 40, (t) => 5 + (t * pace) / 8),
      ...stepsOf('y(hare,#)', 40, (t) => 4 + 2 * Math.sin((t * pace) / 8)),
      ...stepsOf('x(fox,#)', 40, (t) => t / 5),
      ...stepsOf('y(fox,#)', 40, (t) => t / 10),
      ...stepsOf('breath(hare,#)', 40, (t) => 1 - (t * pace) / 100),
      ['breath(fox,0.9)', 0, 40],
      ...[1, 2, 3, 4].map((x): Row => [`scent(${x + 3},5,${x / 4})`, x, 40]),
    ],
    { name, hints: CHASE_HINTS, parameters: { pace } },
  );
}

export function sweep() {
  const rows = ['on', 'off'].flatMap((mode) =>
    [0.1, 0.2, 0.3, 0.4].flatMap((rate) =>
      [1, 2, 3].flatMap((gain) =>
        [1, 2, 3].map((seed) => {
          const delay = (mode === 'on' ? 10 : 14) / gain + 20 * rate + seed;
          return [mode, rate, gain, seed, 'ok', delay, delay < 14 ? 'holds' : 'fails'].map(String);
        }),
      ),
    ),
  );
  return parseRunTable(['mode,rate,gain,seed,status,delay,in_time', ...rows].join('\n'), 'runs.csv');
}

/** An experiment with one run for each row of settings, which ends in the measure `m`. */
export function tableOf(parameters: string, rows: (string | number)[][]) {
  const lines = rows.map((row) => [...row.slice(0, -1), 1, 'ok', row.at(-1)].join());
  return parseRunTable([`${parameters},seed,status,m`, ...lines].join('\n'), 'runs.csv');
}

const ENTITIES = { amp: '&', lt: '<', gt: '>', quot: '"' };

/** What a figure says, line by line. */
export function textsOf(svg: string) {
  return [...svg.matchAll(/<text[^>]*>([^<]*)<\/text>/g)].map(([, text]) =>
    text.replace(/&(\w+);/g, (_, name) => ENTITIES[name]),
  );
}
