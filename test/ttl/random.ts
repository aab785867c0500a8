// Seeded random traces and formulas. A time is written as ‹3›, so that one case can be tried in any unit.
import { DrawKey } from '../../src/core/random.js';
import { parsePattern } from '../../src/core/parse-term.js';
import { traceOf } from './support.js';

export const DECLARATIONS = `
sort Agent = a, b
state p, q, r(Agent), n(integer), x: real, y(Agent): real
open state w, v(Agent)
closed v(a)
`;

/** With each time divided by `parts`. */
export const inUnit = (text, parts = 1) => text.replace(/‹(-?\d+)›/g, (_, time) => String(time / parts));

export function chanceOf(seed) {
  let draws = 0;
  const below = (count) => Math.floor(DrawKey.ofSeed(seed).withNumber(draws++).uniform() * count);
  const pick = (...options) => {
    const option = options[below(options.length)];
    return typeof option === 'function' ? option() : option;
  };
  return { below, pick };
}

/** Gives a function of the unit. */
export function randomTrace({ below, pick }, start = 0, end = 6, levels = 3) {
  const rows = [];
  const fill = (choose) => {
    for (let from = start, to; from < end; from = to) {
      to = Math.min(end, from + 1 + below(3));
      const [atom, truth = 'true'] = choose();
      if (atom) rows.push(`${atom} ‹${from}› ‹${to}› ${truth}`);
    }
  };
  for (const atom of ['p', 'q', 'r(a)', 'r(b)', 'n(1)', 'n(2)']) fill(() => pick([atom], []));
  for (const atom of ['w', 'v(a)', 'v(b)']) fill(() => pick([atom], [atom, 'false'], []));
  for (const key of ['x(', 'y(a,', 'y(b,']) fill(() => (below(6) > 0 ? [`${key}${below(levels)})`] : []));
  const closed = ['p', 'q', 'r(_)', 'n(_)', 'x(_)', 'y(_,_)', 'v(a)'].map((text) => parsePattern(text));
  return (parts = 1) => {
    const [from, to] = [start, end].map((time) => Number(inUnit(`‹${time}›`, parts)));
    return traceOf(inUnit(rows.join(', '), parts), { start: from, end: to, closed });
  };
}

const OPERATORS = ['<', '<=', '=', '!=', '>=', '>'];

/** Writers of the new notation. A scope lists the names of the times, agents, numbers and traces that are bound. */
export function writersOf({ below, pick }, { looksBack = false } = {}) {
  let names = 0;
  const operator = () => pick(...OPERATORS);
  const agent = ({ agents = [] }) => pick('a', 'b', ...agents, ...agents);
  const where = ({ traces = [] }) => (traces.length > 0 ? ` in ${pick(...traces)}` : '');
  const adding = (scope, kind, name) => ({ ...scope, [kind]: [...(scope[kind] ?? []), name] });

  const level = (scope, depth = 1) =>
    pick(
      'x',
      'x',
      () => `y(${agent(scope)})`,
      () => {
        if (depth === 0) return 'x';
        const name = `A${names++}`;
        return pick(
          () => `(${level(scope, 0)} otherwise 1)`,
          () => `(${level(scope, 0)} + ${level(scope, 0)})`,
          () => `(if ${state(scope, 0)} then ${level(scope, 0)} else 2)`,
          () =>
            `${pick('sum', 'min', 'max')}(y(${name}) for ${name}: Agent where ${state(adding(scope, 'agents', name), 0)})`,
          () => `count(${name}: Agent where ${pick('r', 'v', 'not v')}(${name}))`,
        );
      },
    );

  function state(scope, depth = 2) {
    const inner = () => state(scope, depth - 1);
    if (depth === 0 || below(3) === 0) {
      return pick(
        'p',
        'q',
        'w',
        () => `r(${agent(scope)})`,
        () => `v(${agent(scope)})`,
        () => `n(${pick(1, '_', ...(scope.numbers ?? []))})`,
        () => `(${level(scope, depth)} ${operator()} ${pick(1, ...(scope.numbers ?? []))})`,
      );
    }
    const name = `A${names++}`;
    if (looksBack && below(2)) {
      const window = pick(`‹${below(3)}›`, `‹${below(3)}› to ‹${1 + below(3)}›`);
      return pick(`(${inner()} within the last ${window})`, `(${inner()} since ${inner()})`);
    }
    return pick(
      () => `(not ${inner()})`,
      () => `(${inner()} ${pick('and', 'or', 'implies')} ${inner()})`,
      () => `(${inner()} ${pick('and', 'or')} ${inner()})`,
      () => `(${pick('forall', 'exists')} ${name}: Agent: ${state(adding(scope, 'agents', name), depth - 1)})`,
      () => pick(`(${inner()} becomes ${pick('true', 'false')})`, `(${level(scope, 0)} ${pick('rises', 'falls')})`),
    );
  }

  const time = ({ times = [] }) => {
    if (times.length === 0 || below(8) === 0) return `‹${below(8)}›`;
    return pick(times.at(-1), pick(...times), pick(...times), `${pick(...times)} ${pick('+', '-')} ‹${1 + below(2)}›`);
  };
  const window = (scope) =>
    pick(
      '',
      () => ` from ${time(scope)} to ${time(scope)}`,
      () => pick(` from ${time(scope)} to end`, ` from start to ${time(scope)}`),
    );

  const comparison = (scope) =>
    pick(
      () => `${time(scope)} ${operator()} ${time(scope)}`,
      () => `${pick('abs', '')}(${time(scope)} - (${time(scope)})) ${operator()} ‹${below(3)}›`,
      () =>
        `(${level(scope)} at ${time(scope)}${where(scope)}) ${operator()} (${level(scope)} at ${time(scope)}${where(scope)})`,
      () =>
        `(${pick('first', 'last')} time (${state(scope, 1)})${window(scope)}${where(scope)}) ${operator()} ${time(scope)}`,
      () => `(duration of (${state(scope, 1)})${window(scope)}${where(scope)}) ${operator()} ‹${below(4)}›`,
      () => `(episodes of (${state(scope, 1)})${window(scope)}${where(scope)}) ${operator()} ${below(3)}`,
      () =>
        `(${pick('start', 'end')} of (${state(scope, 1)}) at ${time(scope)}${where(scope)}) ${operator()} ${time(scope)}`,
      () =>
        `(${pick('peak of', 'lowest of', 'initial', 'final')} ${level(scope, 0)}${window(scope)}${where(scope)}) ${operator()} 1`,
    );

  const holds = (scope) =>
    `${state(scope)}${pick('', '', '', ' is false', ' is unknown')} at ${time(scope)}${where(scope)}`;

  function formula(scope, depth) {
    if (depth === 0) return `(${below(3) > 0 ? holds(scope) : comparison(scope)})`;
    const inner = (within = scope) => formula(within, depth - 1);
    const quantifier = pick('forall', 'exists');
    const link = quantifier === 'forall' ? 'implies' : 'and';
    const [t, A, N] = ['t', 'A', 'N'].map((letter) => `${letter}${names++}`);
    const timed = adding(scope, 'times', t);
    const overTime = () => {
      const earlier = scope.times?.at(-1);
      const bounded = earlier && `${earlier} ${pick('<', '<=')} ${t} ${pick('<', '<=')} ${earlier} + ‹${below(4)}›`;
      const guard = pick('', holds(timed), ...(earlier ? [bounded, `${t} ${operator()} ${earlier}`] : []));
      return `(${quantifier} ${t}: time: ${guard && `${guard} ${link} `}${inner(timed)})`;
    };
    if (!scope.times && below(4) > 0) return overTime();
    return pick(
      ...((scope.times?.length ?? 0) < 3 ? [overTime, overTime] : []),
      () => `(not ${inner()})`,
      () => `(${inner()} ${pick('and', 'or', 'implies')} ${formula(scope, below(depth))})`,
      () => `(${quantifier} ${A}: Agent: ${inner(adding(scope, 'agents', A))})`,
      () =>
        `(${quantifier} ${N}: integer: n(${N}) at ${time(scope)}${where(scope)} ${link} ${inner(adding(scope, 'numbers', N))})`,
    );
  }

  /** A measure over a window that the times bound, compared in a way that nearly every value passes, or fails. */
  const windowed = (scope) => {
    const bounds = pick(
      ` from ${time(scope)} to end`,
      ` from start to ${time(scope)}`,
      ` from ${time(scope)} to ${time(scope)}`,
    );
    return pick(
      () =>
        `(${pick('peak of', 'lowest of', 'initial', 'final', 'final')} (x otherwise 1)${bounds}) ${pick('>= 0', '> 0', '< 2', '<= 2')}`,
      () => `(${pick('first', 'last')} time (${state(scope, 1)})${bounds}) ${operator()} ${time(scope)}`,
      () =>
        `(${pick('duration', 'episodes')} of (${state(scope, 1)})${bounds}) ${operator()} ${pick(0, 0, '‹1›')}`.replace(
          /(episodes.*)‹1›$/,
          '$11',
        ),
    );
  };

  /** A formula about `s` and further times, of the shapes that would be quadratic if each pair were tried. */
  function pairs(scope, { hasEvents }) {
    const plain = () => pick('p', 'q', 'w', `r(${agent(scope)})`, '(not p)', '(x > 0)', '(p or q)', '(q and not p)');
    const when = () => (hasEvents && below(2) ? `(${plain()} becomes ${pick('true', 'false')})` : plain());
    const shifted = (name) => pick(name, name, `${name} + ‹${1 + below(2)}›`, `${name} - ‹1›`);
    const before = (a, b) =>
      pick(`${shifted(a)} ${pick('<', '<=')} ${b}`, `not (${shifted(a)} ${pick('>', '>=')} ${b})`);
    const ordered = (a, b) =>
      pick(before(a, b), before(a, b), before(b, a), 'true', `${a} != ${b}`, `abs(${a} - ${b}) ${operator()} ‹2›`);
    const value = pick('x', 'x', `y(${agent(scope)})`, `(x + y(${agent(scope)}))`, '(x otherwise 1)');
    const [here, there] = [`(${value} at ${shifted('s')})`, `(${value} at ${shifted('u')})`];
    const compared = pick(
      `${here} ${operator()} ${there}`,
      `${there} ${operator()} ${here} + ${below(3)}`,
      `abs(${here} - ${there}) ${operator()} ${below(4)}`,
      `${there} * (${there} - 2) ${operator()} 2 * ${here}`,
      `(${value} ${operator()} ${here}) at u`,
    );
    const [from, to] = pick(['s', 'u'], ['u', 's']);
    const inside = `${before(from, 'z')} and ${before('z', to)}`;
    const between = pick(
      `(exists z: time: ${inside} and ${when()} at z)`,
      `(forall z: time: ${inside} implies ${plain()} at z)`,
    );
    const order = () => pick('<', '<=', '>=', '>');
    const span = () => `from ${shifted(from)} to ${shifted(to)}`;
    const measured = () =>
      pick(
        `(duration of ${plain()} ${span()}) ${order()} ${pick('0', '‹1›', '‹2›', `${to} - ${from} - ‹1›`)}`,
        `(episodes of ${when()} ${span()}) ${order()} ${below(3)}`,
        `(${pick('first', 'last')} time ${plain()} ${span()}) ${order()} ${shifted(pick(from, to))}`,
        `(${pick('peak', 'lowest')} of ${value} ${span()}) ${order()} ${pick(1, here)}`,
        `(${pick('exists', 'not exists')} z: time: ${inside} and (${value} at z) ${order()} ${pick(here, there)})`,
        `(exists z: time: ${inside} and z <= ${from} + ‹2› and ${plain()} at z)`,
      );
    const claim = pick(
      ...[compared, compared, between, between, measured, measured, measured],
      () => `(${between} ${pick('and', 'or')} ${measured()})`,
      () => windowed({ ...scope, times: ['s', 'u'] }),
    );
    const guard = `${ordered(from, to)} and ${pick('true', `${when()} at u`, `${when()} at u and ${plain()} at u`)}`;
    const all = `(forall u: time: ${guard} implies ${claim})`;
    return pick(
      all,
      all,
      `(exists u: time: ${guard} and ${claim})`,
      () => pick(all, `(forall u: time, z: time: ${guard} and ${inside} implies ${plain()} at z)`),
      () =>
        `(x = 1) at s or (exists V: real: (x = V) at s and (forall u: time: ${guard} implies (x ${operator()} V) at u))`,
    );
  }

  return { state, formula, windowed, pairs };
}

/** A closed classic formula, about two traces. */
export function classicFormula({ below, pick }, depth, scope = { pieces: [], agents: [], numbers: [], traces: [] }) {
  const chance = { below, pick };
  const { pieces, agents, numbers, traces } = scope;
  const operator = () => pick('<', '=<', '=', '\\=', '>=', '>');
  const piece = () =>
    pieces.length === 0
      ? pick('0', 'last_interval', 'interval(3)')
      : pick(pieces.at(-1), pick(...pieces), `${pick(...pieces)}${pick('+', '-')}1`);
  const holds = (atom, truth = 'true') =>
    `holds(state(${pick('trace1', 'trace2', ...traces, ...traces)}, time(${piece()})), ${atom}, ${truth})`;
  const anyHolds = () =>
    holds(
      pick('p', 'w', `${pick('r', 'v')}(${pick('a', ...agents)})`, `n(${pick(1, ...numbers)})`),
      pick('true', 'true', 'false'),
    );
  if (depth === 0) {
    const bound = () => `${pick('begin', 'end')}(${piece()})`;
    const total = () =>
      `sum([s:interval], case(${classicFormula(chance, 0, { ...scope, pieces: ['s'] })}, end(s)-begin(s), 0))`;
    return pick(
      anyHolds,
      anyHolds,
      anyHolds,
      () => `${piece()} ${operator()} ${piece()}`,
      () => `${bound()} ${operator()} ${bound()}+${below(3)}`,
      () => (pieces.includes('s') ? anyHolds() : `${total()} ${operator()} 3`),
    );
  }
  const name = `z${depth}`;
  const inner = (kind) =>
    classicFormula(chance, depth - 1, kind ? { ...scope, [kind]: [...scope[kind], name] } : scope);
  const [quantifier, link] = pick(['forall', 'implies'], ['exists', 'and']);
  const overPieces = () =>
    `${quantifier}([${name}:interval${pieces.length > 0 ? pick('', ` ${pick('<', '>', '>=')} ${pieces[0]}`) : ''}], ${inner('pieces')})`;
  /** Something at every piece, or at some piece, between the last one and a further one. */
  const overBetween = () => {
    const before = (a, b) =>
      pick(
        `${a} ${pick('<', '=<')} ${b}`,
        `not(${a} > ${b})`,
        `${a}+1 < ${b}`,
        `end(${a}) < begin(${b})+1`,
        `${a} \\= ${b}`,
      );
    const [from, to] = pick([pieces.at(-1), name], [name, pieces.at(-1)]);
    const at = (time) =>
      `holds(state(trace1, time(${time})), ${pick('p', 'q', 'w', 'r(a)')}, ${pick('true', 'true', 'false')})`;
    const [word, joint] = pick(['forall', 'implies'], ['exists', 'and']);
    const inside = `${word}([m:interval], ${joint}(and(${before(from, 'm')}, ${before('m', to)}), ${at('m')}))`;
    return `${quantifier}([${name}:interval], ${link}(and(${before(from, to)}, ${at(name)}), ${inside}))`;
  };
  return pick(
    ...(pieces.length > 0 ? [overBetween, overBetween, overBetween] : []),
    overPieces,
    overPieces,
    overPieces,
    () => `not(${inner()})`,
    () => `${pick('and', 'or', 'implies')}(${inner()}, ${inner()})`,
    () => `${pick('and', 'or', 'implies')}(${anyHolds()}, ${inner()})`,
    () => `${quantifier}([${name}:agent], ${inner('agents')})`,
    () => `${quantifier}([${name}:'TRACE'], ${inner('traces')})`,
    () => `${quantifier}([${name}:integer], ${link}(${holds(`n(${name})`)}, ${inner('numbers')}))`,
  );
}
