import { TraceBuilder } from '../../src/trace/builder.js';
import { dice } from './support.js';

const DEFINITIONS = `sortdef(side, [left, right]). constant(limit, 2).
denotes(lit(m:'TRACE', s:side, t:interval), holds(state(m:'TRACE', time(t:interval)), on(s:side), true)).
denotes(later(t:interval), exists([u:interval > t:interval], holds(state(trace1, time(u:interval)), p, true))).
denotes(by_now(t:interval), exists([u:interval =< t:interval], holds(state(trace1, time(u:interval)), q, false))).
denotes(kind(left, t:interval), holds(state(trace1, time(t)), p, true)).
denotes(kind(right, t:interval), holds(state(trace2, time(t)), q, true)).`;

/** Two traces of one span, with unknown stretches. */
export function randomTraces(seed) {
  const { below, pick, times } = dice(seed);
  const atoms = [
    'p',
    'q',
    ...['left', 'right'].map((side) => ({ name: 'on', args: [side] })),
    ...[1, 2.5].map((x) => ({ name: 'level', args: [x] })),
  ];
  return times(2, () => {
    const builder = new TraceBuilder();
    for (const atom of atoms) {
      for (let from = 0, to; from < 8; from = to)
        builder.add(
          atom,
          from,
          (to = from + 0.5 + below(8) / 2),
          pick(['true', 'false', ...(atom === 'q' ? ['unknown'] : [])]),
        );
    }
    return builder.build({ start: 0, end: 8, closed: ['p', { name: 'on', args: [{ variable: '_' }] }] });
  });
}

/** A `.fm` file with `count` properties over numbered intervals. */
export function randomProperties(seed, count) {
  const { below, pick, times } = dice(seed);
  const operator = () => pick(['<', '=<', '=<', '>', '>=', '>=', '=', '\\=']);

  function formula(scope, depth) {
    const of = (sort) => scope.filter((variable) => variable.sort === sort).map(({ name }) => name);
    const interval = () => pick(of('interval'));
    const piece = () =>
      below(5) > 0
        ? interval()
        : pick([
            `${interval()}+1`,
            `${interval()}-1`,
            'last_interval',
            'last_interval-1',
            '0',
            '2',
            'interval(limit)',
            'interval(9)',
          ]);
    const trace = () => pick([...of("'TRACE'"), 'trace1', 'trace1', 'trace2']);
    const side = () => pick([...of('side'), 'left']);
    const holds = (at = piece()) =>
      `holds(state(${trace()}, time(${at})), ${pick(['p', 'q', `on(${side()})`])}, ${pick(['true', 'true', 'false'])})`;
    const bound = () => `${pick(['begin', 'begin', 'end'])}(${piece()})`;
    if (of('interval').length === 0 || (depth > 0 && below(5) < 2)) {
      const variable = {
        name: `v${scope.length}`,
        sort: pick(['interval', 'interval', 'interval', 'side', "'TRACE'"]),
      };
      const limit =
        variable.sort === 'interval' && of('interval').length > 0 && below(3) > 0 ? ` ${operator()} ${interval()}` : '';
      return `${pick(['forall', 'exists'])}([${variable.name}:${variable.sort}${limit}], ${formula([...scope, variable], depth - 1)})`;
    }
    const inner = () => formula(scope, depth - 1);
    if (depth > 0)
      return below(5) === 0 ? `not(${inner()})` : `${pick(['and', 'or', 'implies'])}(${inner()}, ${inner()})`;
    return pick([
      holds,
      holds,
      holds,
      () => `lit(${trace()}, ${side()}, ${piece()})`,
      () => pick([`later(${piece()})`, `by_now(${piece()})`, `kind(${side()}, ${interval()})`]),
      () => `${interval()} ${operator()} ${piece()}`,
      () => `${bound()} ${operator()} ${pick(['limit', '4', `${bound()}+1`])}`,
      () =>
        `'|='(state(${trace()}, time(${piece()})), ${pick(['or(p, not(q))', 'forall([s:side], on(s))', 'implies(q, p)'])})`,
      () => `exists([x:real], and(holds(state(trace1, time(${interval()})), level(x), true), x > limit))`,
      () => `sum([w:interval], case(${holds('w')}, ${pick(['1', 'end(w)-begin(w)'])}, 0)) ${operator()} 3`,
    ])();
  }

  return [DEFINITIONS, ...times(count, (i) => `denotes(claim${i}, ${formula([], 2 + below(3))}).`), ''].join('\n');
}
