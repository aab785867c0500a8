// A plain, slow evaluator of TTL, read straight off docs/ttl.md: try every binding, at every kind of time.
// It is exact where the traces change at whole times and offsets are whole. A time then matters only by its whole part,
// and by how its fraction lies among those of the times that are bound already.
// It imports nothing, and reads only the rows of a trace, so that it shares no mistake with what it judges.

const MATHS = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  negate: (a) => 0 - a,
  abs: Math.abs,
  min: Math.min,
  max: Math.max,
};
const ORDERS = { '<': (a, b) => a < b, '<=': (a, b) => a <= b, '>': (a, b) => a > b, '>=': (a, b) => a >= b };

/** The terms here are names and numbers. */
function compare(operator, left, right) {
  if (operator === '=' || operator === '!=') return (left === right) === (operator === '=');
  return typeof left === 'number' && typeof right === 'number' && ORDERS[operator](left, right);
}

const ascending = (a, b) => a - b;
const split = (atom) => (typeof atom === 'string' ? { name: atom, args: [] } : atom);

function matches(pattern, atom) {
  if (pattern.variable) return true;
  const [wanted, { name, args }] = [split(pattern), split(atom)];
  const fits = (arg, i) => arg.variable || arg === args[i];
  return wanted.name === name && wanted.args.length === args.length && wanted.args.every(fits);
}

const not = (truth) => (truth === undefined ? undefined : !truth);
const range = (from, to, step = 1) =>
  Array.from({ length: Math.max(0, Math.ceil((to - from) / step)) }, (_, i) => from + i * step);

function some(items, truthOf) {
  let result = false;
  for (const item of items) {
    const truth = truthOf(item);
    if (truth) return true;
    if (truth === undefined) result = undefined;
  }
  return result;
}

const every = (items, truthOf) => not(some(items, (item) => not(truthOf(item))));

const [NODES, ROWS] = [new WeakMap(), new WeakMap()];

function nodesIn(node) {
  if (typeof node !== 'object' || node === null) return [];
  const partsOf = ([key, part]) => (key === 'span' || key === 'sort' ? [] : nodesIn(part));
  if (!NODES.has(node)) NODES.set(node, [node, ...Object.entries(node).flatMap(partsOf)]);
  return NODES.get(node);
}

const mentions = (node, name) => nodesIn(node).some((each) => each.kind === 'variable' && each.name === name);

/** Whether a property holds. One that names no trace is about the first. */
export function referenceHolds({ formula }, traces) {
  const names = traces.map((_, i) => `trace${i + 1}`);
  for (const trace of traces) if (!ROWS.has(trace)) ROWS.set(trace, [...trace.intervals()]);
  const rows = new Map(traces.map((trace) => [trace, ROWS.get(trace)]));
  const numbers = [...new Set([...rows.values()].flat().flatMap(({ atom }) => split(atom).args))].filter(
    Number.isFinite,
  );
  const traceOf = (node, env) => (node.trace ? traces[names.indexOf(valueOf(node.trace, env))] : env.trace);
  const at = (node, env, now) => ({ ...env, trace: traceOf(node, env), now });
  const known = new Map();
  const present = new Map();
  const cuts = cutsOf(formula, traces, rows);

  /** The rows of a state that hold now. */
  function rowsNow(name, { trace, now }) {
    const key = `${traces.indexOf(trace)} ${name} ${Math.floor(2 * now)}`;
    const holds = ({ atom, start, end }) => split(atom).name === name && start <= now && now < end;
    if (!present.has(key)) present.set(key, rows.get(trace).filter(holds));
    return present.get(key);
  }

  function truthOf(node, env) {
    const inner = (part) => truthOf(part, env);
    switch (node.kind) {
      case 'truth':
        return node.value;
      case 'not':
        return not(inner(node.operand));
      case 'and':
        return every(node.operands, inner);
      case 'or':
        return some(node.operands, inner);
      case 'implies':
        return some([{ kind: 'not', operand: node.premise }, node.conclusion], inner);
      case 'forall':
      case 'exists':
        return (node.kind === 'forall' ? every : some)(bindings(node.variables, node.body, env), (each) =>
          truthOf(node.body, each),
        );
      case 'named': {
        const values = node.parameters.map(({ name }, i) => [name, valueOf(node.args[i], env)]);
        const fractions = values.flatMap(([, value]) => (Number.isFinite(value) ? [value - Math.floor(value)] : []));
        return truthOf(node.body, {
          ...env,
          trace: traceOf(node, env),
          names: new Map(values),
          fractions: [...env.fractions, ...fractions],
        });
      }
      case 'compare': {
        const [left, right] = [node.left, node.right].map((side) => valueOf(side, env));
        return left !== undefined && right !== undefined && compare(node.operator, left, right);
      }
      case 'atom': {
        if (!(env.now >= env.trace.start && env.now < env.trace.end)) return undefined;
        const args = node.atom.args.map((arg) => valueOf(arg, env));
        if (args.includes(undefined)) return false;
        const atom = { name: node.atom.name, args };
        const row = rowsNow(atom.name, env).find((each) => matches(atom, each.atom));
        if (row) return { true: true, false: false }[row.truth];
        return env.trace.data.closed.some((pattern) => matches(pattern, atom)) ? false : undefined;
      }
      case 'holds': {
        const time = valueOf(node.time, env);
        if (time === undefined) return false;
        const now = node.numbered ? (time < cuts.length - 1 ? cuts[time] : undefined) : time;
        return String(truthOf(node.state, at(node, env, now)) ?? 'unknown') === node.truth;
      }
      case 'becomes': {
        const isInSpan = env.now >= env.trace.start && env.now < env.trace.end;
        return isInSpan && episodes(node.operand, env).some((each) => (node.truth ? each.from : each.to) === env.now);
      }
      case 'recently': {
        const [from, to] = [node.within, node.notBefore].map((length) => env.now - (length ? valueOf(length, env) : 0));
        const cells = range(cellOf(from), cellOf(to) + 0.5, 0.5);
        return env.now < env.trace.end && from <= to && cells.some((now) => truthOf(node.operand, { ...env, now }));
      }
      case 'since': {
        // Back through time, until the event is found or the state is broken.
        for (let now = cellOf(env.now); now >= env.trace.start && env.now < env.trace.end; now -= 0.5) {
          if (truthOf(node.right, { ...env, now })) return true;
          if (!truthOf(node.left, { ...env, now })) break;
        }
        return false;
      }
      case 'rises':
      case 'falls': {
        const [before, now] = [env.now - 0.5, env.now].map((time) => valueOf(node.value, { ...env, now: time }));
        const hasBoth = before !== undefined && now !== undefined && Number.isInteger(env.now);
        return hasBoth && (node.kind === 'rises' ? now > before : now < before);
      }
    }
    throw new Error(`The reference has no ${node.kind}`);
  }

  /** The maximal intervals of a state formula. It is the same all the way between two whole times. */
  function episodes(state, env) {
    const terms = nodesIn(state).map(({ kind, name }) => (kind === 'variable' ? env.names.get(name) : ''));
    const key = `${traces.indexOf(env.trace)} ${terms}`;
    if (!known.has(state)) known.set(state, new Map());
    if (known.get(state).has(key)) return known.get(state).get(key);
    const found = [];
    known.get(state).set(key, found);
    for (const now of range(env.trace.start, env.trace.end, 0.5)) {
      if (truthOf(state, { ...env, now }) !== true) continue;
      if (found.at(-1)?.last !== now - 0.5) found.push({ first: now, from: Math.floor(now) });
      Object.assign(found.at(-1), { last: now, to: Math.ceil(now) });
    }
    return found;
  }

  const cellOf = (time) => (Number.isInteger(time) ? time : Math.floor(time) + 0.5);

  function valueOf(node, env) {
    const inner = (part) => valueOf(part, env);
    switch (node.kind) {
      case 'constant':
        return node.value;
      case 'variable':
        return env.names.get(node.name);
      case 'builtin': {
        const args = node.args.map(inner);
        return args.includes(undefined) ? undefined : MATHS[node.name](...args);
      }
      case 'if':
        return inner(truthOf(node.condition, env) === true ? node.then : node.otherwise);
      case 'fallback':
        return inner(node.value) ?? inner(node.fallback);
      case 'value': {
        const key = node.atom.args.map(inner);
        const holds = ({ atom, truth }) => truth === 'true' && key.every((arg, i) => arg === atom.args[i]);
        return rowsNow(node.atom.name, env).find(holds)?.atom.args.at(-1);
      }
      case 'at':
        return inner(node.time) === undefined ? undefined : valueOf(node.value, at(node, env, inner(node.time)));
      case 'bound':
        return traceOf(node, env)[node.side];
      case 'aggregate': {
        const chosen = bindings(node.variables, node.where, env).filter((each) => truthOf(node.where, each) === true);
        const values = chosen.map((each) => valueOf(node.value, each)).filter((value) => value !== undefined);
        if (node.operator === 'count') return values.length;
        if (node.operator === 'sum') return values.reduce((a, b) => a + b, 0);
        return values.length === 0 ? undefined : Math[node.operator](...values);
      }
      case 'edge': {
        const cell = cellOf(inner(node.time));
        const found = episodes(node.state, at(node, env)).find(({ first, last }) => first <= cell && cell <= last);
        return node.side === 'start' ? found?.from : found?.to;
      }
      case 'measure':
      case 'statistic':
        return overWindow(node, at(node, env, env.now));
      case 'last-piece':
        return cuts.length - 2;
      case 'piece': {
        const arg = inner(node.arg);
        if (node.query === 'interval')
          return arg >= cuts[0] && arg < cuts.at(-1) ? cuts.findLastIndex((cut) => cut <= arg) : undefined;
        return arg >= 0 && arg < cuts.length - 1 ? cuts[arg + (node.query === 'end' ? 1 : 0)] : undefined;
      }
    }
    throw new Error(`The reference has no ${node.kind}`);
  }

  function overWindow(node, env) {
    const from = Math.max(env.trace.start, node.from ? valueOf(node.from, env) : -Infinity);
    const to = Math.min(env.trace.end, node.to ? valueOf(node.to, env) : Infinity);
    // Whole instants, and the open stretches between them, as far as they lie in the window.
    const cells = (from < to ? range(cellOf(from), cellOf(to) + (Number.isInteger(to) ? 0 : 0.5), 0.5) : []).map(
      (now) => {
        return { now, from: Math.max(from, Math.floor(now)), to: Math.min(to, Math.ceil(now)) };
      },
    );
    const total = (list, weight) => list.reduce((sum, cell) => sum + weight(cell) * (cell.to - cell.from), 0);
    if (node.kind === 'measure') {
      const held = cells.filter(({ now }) => truthOf(node.state, { ...env, now }) === true);
      const count = held.filter(({ now }, i) => held[i - 1]?.now !== now - 0.5).length;
      return { first: held[0]?.from, last: held.at(-1)?.to, duration: total(held, () => 1), episodes: count }[
        node.measure
      ];
    }
    const levels = cells.map((cell) => ({ ...cell, value: valueOf(node.value, { ...env, now: cell.now }) }));
    if (node.statistic === 'initial' || node.statistic === 'final')
      return levels.at(node.statistic === 'final' ? -1 : 0)?.value;
    const known = levels.filter(({ value }) => value !== undefined);
    if (known.length === 0) return undefined;
    if (node.statistic === 'mean') return total(known, ({ value }) => value) / total(known, () => 1);
    return Math[node.statistic === 'peak' ? 'max' : 'min'](...known.map(({ value }) => value));
  }

  function bindings(variables, body, outer) {
    const bind = (env, { name, sort }) =>
      membersFor(name, sort, body, env).map((member) => ({
        ...env,
        names: new Map(env.names).set(name, member),
        fractions: sort.kind === 'time' ? [...env.fractions, member - Math.floor(member)] : env.fractions,
      }));
    return variables.reduce((envs, variable) => envs.flatMap((env) => bind(env, variable)), [outer]);
  }

  function membersFor(name, sort, body, env) {
    if (sort.kind === 'listed') return sort.members;
    if (sort.kind === 'trace') return names;
    if (sort.kind === 'interval') return range(0, cuts.length - 1);
    if (sort.kind !== 'time') return numbers.filter((number) => sort.kind !== 'integer' || Number.isInteger(number));
    const used = nodesIn(body).filter(
      (node) => (node.time || node.from) && [node.time, node.from, node.to].some((time) => mentions(time, name)),
    );
    const spans = used.map((node) => traceOf(node, env));
    const [start, end] = spans.length
      ? [Math.max(...spans.map((each) => each.start)), Math.min(...spans.map((each) => each.end))]
      : [Math.min(...traces.map((each) => each.start)), Math.max(...traces.map((each) => each.end))];
    const marks = [...new Set([0, ...env.fractions])].sort(ascending);
    const fractions = marks.flatMap((mark, i) => [mark, (mark + (marks[i + 1] ?? 1)) / 2]);
    return range(start, end).flatMap((whole) => fractions.map((fraction) => whole + fraction));
  }

  return truthOf(formula, { names: new Map(), fractions: [], trace: traces[0] });
}

/** The bounds of the classic intervals, for formulas whose variables' sorts cover their places. */
function cutsOf(formula, traces, rows) {
  const cuts = nodesIn(formula)
    .filter(({ kind, trace }) => kind === 'holds' && trace)
    .flatMap(({ trace, state }) => {
      const patterns = nodesIn(state)
        .filter(({ kind }) => kind === 'atom')
        .map(({ atom }) => ({ name: atom.name, args: atom.args.map((arg) => arg.value ?? { variable: '_' }) }));
      return traces
        .filter((_, i) => trace.kind === 'variable' || trace.value === `trace${i + 1}`)
        .flatMap((each) => [
          each,
          ...rows.get(each).filter(({ atom }) => patterns.some((pattern) => matches(pattern, atom))),
        ]);
    });
  return [...new Set((cuts.length > 0 ? cuts : traces).flatMap(({ start, end }) => [start, end]))].sort(ascending);
}
