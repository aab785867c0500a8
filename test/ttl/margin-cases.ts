// Seeded random properties, each with its margin as a plain function of the trace, read straight off docs/margins.md.
// Traces change at whole times and offsets are whole, so a half stands for all of the times between two whole ones.
import { parsePattern } from '../../src/core/parse-term.js';
import { traceOf } from './support.js';

export const END = 8;
export const DECLARATIONS = 'sort Agent = a, b\nstate p, q, x: real, y(Agent): real, wobble: real\n';

const TIMES = Array.from({ length: 2 * END }, (_, i) => i / 2);
const least = (items, of) => Math.min(...items.map(of));
const most = (items, of) => Math.max(...items.map(of));
const crisp = (truth) => (truth ? Infinity : -Infinity);
const from = (t, last = Infinity) => TIMES.filter((u) => t <= u && u <= last);
const below = (u, bound) => u < bound || (u === bound && !Number.isInteger(u));

/** For each state its value in each unit of time. `wobble` lies between -1 and 1. */
export function randomRun({ below, pick }) {
  const series = (draw) => {
    let value = draw();
    return Array.from({ length: END }, () => (below(2) ? value : (value = draw())));
  };
  const level = () => (below(12) === 0 ? undefined : below(33) / 4);
  const run = { p: series(() => pick(true, false)), q: series(() => pick(true, false)) };
  for (const key of ['x(', 'y(a,', 'y(b,']) run[key] = series(level);
  run['wobble('] = series(() => pick(-1, 1, 0.5));
  const rows = Object.entries(run).flatMap(([key, values]) =>
    values.flatMap((value, t) =>
      value === undefined || value === false ? [] : [`${value === true ? key : `${key}${value})`} ${t} ${t + 1}`],
    ),
  );
  return { run, trace: traceOf(rows.join(', '), { end: END, closed: [parsePattern('_')] }) };
}

const GAPS = {
  '>': (a, b) => a - b,
  '>=': (a, b) => a - b,
  '<': (a, b) => b - a,
  '<=': (a, b) => b - a,
  '=': (a, b) => -Math.abs(a - b),
  '!=': (a, b) => Math.abs(a - b),
};

/** Gives [text, margin]. In the text, § follows the left side of each comparison, and ‹2› is a deadline. */
export function randomProperty({ below: under, pick }, run) {
  let names = 0;
  const valueOf = (key, t) => run[key][Math.floor(t)];
  const gap = (operator, a, b) => (a === undefined || b === undefined ? -Infinity : GAPS[operator](a, b));
  const operator = () => pick('>', '>=', '<', '<=', '>', '<', '=', '!=');

  function level(agents) {
    const agent = pick('a', 'b', ...agents, ...agents);
    return pick(['x', (t) => valueOf('x(', t)], [`y(${agent})`, (t, env) => valueOf(`y(${env[agent] ?? agent},`, t)]);
  }

  function connective(make) {
    const [[one, f], [other, g]] = [make(), make()];
    return pick(
      [`(not ${one})`, (...at) => -f(...at)],
      [`(${one} and ${other})`, (...at) => Math.min(f(...at), g(...at))],
      [`(${one} or ${other})`, (...at) => Math.max(f(...at), g(...at))],
      [`(${one} implies ${other})`, (...at) => Math.max(-f(...at), g(...at))],
    );
  }

  function overAgents(agents, make) {
    const [name, [word, fold]] = [`A${names++}`, pick(['forall', least], ['exists', most])];
    const [text, f] = make([...agents, name]);
    return [
      `(${word} ${name}: Agent: ${text})`,
      (t, env) => fold(['a', 'b'], (each) => f(t, { ...env, [name]: each })),
    ];
  }

  function state(agents, depth) {
    if (depth > 0 && under(3) > 0) {
      return under(4) > 0
        ? connective(() => state(agents, depth - 1))
        : overAgents(agents, (all) => state(all, depth - 1));
    }
    const atom = pick('p', 'q');
    if (under(4) === 0) return [atom, (t) => crisp(valueOf(atom, t))];
    const [bound, sign] = [under(9), operator()];
    const [[left, f], [right, g]] = [level(agents), pick([bound, () => bound], [bound, () => bound], level(agents))];
    return [`(${left}§ ${sign} ${right})`, (t, env) => gap(sign, f(t, env), g(t, env))];
  }

  /** A formula about the time `t`, with further times inside it. */
  function at(t, agents, depth) {
    const [u, z, width] = [`u${names++}`, `z${names++}`, under(4)];
    const [[one, f], [other, g]] = [state(agents, 1), state(agents, 1)];
    const [[left, l], [right, r], sign] = [level(agents), level(agents), operator()];
    const nested = () => {
      const [text, inner] = at(u, agents, depth - 1);
      return pick(
        [
          `(exists ${u}: time: ${t} <= ${u} <= ${t} + ‹${width}› and ${text})`,
          (s, env) => most(from(s, s + width), (v) => inner(v, env)),
        ],
        [
          `(forall ${u}: time: ${t} - ${width} <= ${u} <= ${t} implies ${text})`,
          (s, env) => least(from(s - width, s), (v) => inner(v, env)),
        ],
        [`(exists ${u}: time: ${t} <= ${u} and ${text})`, (s, env) => most(from(s), (v) => inner(v, env))],
      );
    };
    const [word, fold] = pick(['forall', least], ['exists', most]);
    const difference = (s, v, env, change = (d) => d) =>
      l(s, env) === undefined || r(v, env) === undefined ? undefined : change(l(s, env) - r(v, env));
    /** Forwards or backwards, with any bound open or closed, and perhaps within a window. */
    const until = () => {
      const [way, isBounded] = [pick(1, -1), under(3) === 0];
      const [apart, afterT, beforeU] = [0, 1, 2].map(() => pick(true, false));
      const link = (a, isStrict, b) => `${a} ${way > 0 ? '<' : '>'}${isStrict ? '' : '='} ${b}`;
      const precedes = (a, isStrict, b) => (isStrict ? below(way * a, way * b) : way * a <= way * b);
      const window = isBounded ? ` and ${link(u, false, `${t} ${way > 0 ? '+' : '-'} ${width + 1}`)}` : '';
      const held = (s, v, env) =>
        least(
          TIMES.filter((w) => precedes(s, afterT, w) && precedes(w, beforeU, v)),
          (w) => f(w, env),
        );
      const at = (s, v, env) => {
        if (v !== s) return held(s, v, env);
        // Within one open stretch, u is t itself, or just beside it.
        return apart || !(afterT || beforeU) ? f(s, env) : Infinity;
      };
      return [
        `(exists ${u}: time: ${link(t, apart, u)}${window} and ${other} at ${u} and (forall ${z}: time: ${link(t, afterT, z)} and ${link(z, beforeU, u)} implies ${one} at ${z}))`,
        (s, env) =>
          most(
            TIMES.filter((v) => precedes(s, apart, v) && (!isBounded || Math.abs(v - s) <= width + 1)),
            (v) => Math.min(g(v, env), at(s, v, env)),
          ),
      ];
    };
    if (depth === 0) return [`(${one} at ${t})`, f];
    return pick(
      nested,
      nested,
      () => connective(() => at(t, agents, depth - 1)),
      () => overAgents(agents, (all) => at(t, all, depth - 1)),
      [
        `(forall ${u}: time: ${t} <= ${u} implies ((${left}§) at ${t}) ${sign} (${right} at ${u}))`,
        (s, env) => least(from(s), (v) => gap(sign, l(s, env), r(v, env))),
      ],
      [
        `(forall V${u}: real: (${left} = V${u}) at ${t} implies (exists ${u}: time: ${t} <= ${u} and ((${right}§) at ${u}) > V${u}))`,
        (s, env) => (l(s, env) === undefined ? Infinity : most(from(s), (v) => gap('>', r(v, env), l(s, env)))),
      ],
      until,
      until,
      [
        `((${one} since ${other}) at ${t})`,
        (s, env) =>
          most(from(0, s), (v) =>
            Math.min(
              g(v, env),
              least(v === s ? [] : from(v, s).filter((w) => below(-w, -v)), (w) => Math.max(f(w, env), g(w, env))),
            ),
          ),
      ],
      [
        `(forall ${u}: time: ${t} <= ${u} implies (((${left}§) at ${t}) - (${right} at ${u})) ${sign} ${width})`,
        (s, env) => least(from(s), (v) => gap(sign, difference(s, v, env), width)),
      ],
      [
        `(${word} ${u}: time: abs(((${left}§) at ${t}) - (${right} at ${u})) ${sign} ${width})`,
        (s, env) => fold(TIMES, (v) => gap(sign, difference(s, v, env, Math.abs), width)),
      ],
    );
  }

  function pattern(agents) {
    const [[one, f], [other, g]] = [state(agents, 2), state(agents, 1)];
    const [w, d] = [under(4), 1 + under(2)];
    const lasts = (h, t, env) =>
      t + d > END
        ? -Infinity
        : least(
            from(t).filter((u) => below(u, t + d)),
            (u) => h(u, env),
          );
    const whenever = (trigger, response) => (_, env) =>
      least(TIMES, (t) => Math.max(-trigger(t, env), response(t, env)));
    const begins = (t, env) => Math.min(f(t, env), t === 0 ? Infinity : -f(t - 0.5, env));
    return pick(
      [`(always ${one})`, (_, env) => least(TIMES, (t) => f(t, env))],
      [`(never ${one})`, (_, env) => least(TIMES, (t) => -f(t, env))],
      [`(eventually ${one} within ‹${w}›)`, (_, env) => most(from(0, w), (t) => f(t, env))],
      [`(eventually ${one} for at least ${d})`, (_, env) => most(TIMES, (t) => lasts(f, t, env))],
      [`(whenever ${one}, ${other} within ‹${w}›)`, whenever(f, (t, env) => most(from(t, t + w), (u) => g(u, env)))],
      [
        `(whenever ${one} becomes true, ${other} within ‹${w}›)`,
        whenever(begins, (t, env) => most(from(t, t + w), (u) => g(u, env))),
      ],
      [
        `(whenever ${one} for ${d}, ${other} within ‹${w}›)`,
        whenever(
          (t, env) => lasts(f, t, env),
          (t, env) => most(from(t + d, t + d + w), (u) => g(u, env)),
        ),
      ],
      [
        `(${one} until ${other})`,
        (_, env) =>
          Math.min(
            most(TIMES, (t) => g(t, env)),
            least(TIMES, (t) =>
              Math.max(
                f(t, env),
                most(from(0, t), (u) => g(u, env)),
              ),
            ),
          ),
      ],
      [`(no ${one} before ${other})`, whenever(f, (t, env) => most(from(0, t), (u) => g(u, env)))],
    );
  }

  function closed(agents, depth) {
    const t = `t${names++}`;
    const overTime = () => {
      const [[word, fold], [text, f]] = [pick(['forall', least], ['exists', most]), at(t, agents, 1 + under(2))];
      return [`(${word} ${t}: time: ${text})`, (_, env) => fold(TIMES, (s) => f(s, env))];
    };
    if (depth === 0) return pick(() => pattern(agents), overTime);
    return pick(
      () => closed(agents, 0),
      () => closed(agents, 0),
      () => connective(() => closed(agents, 0)),
      () => overAgents(agents, (all) => closed(all, 0)),
    );
  }

  const [text, margin] = closed([], 1);
  return [text, margin(0, {}) + 0];
}
