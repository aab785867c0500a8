// A plain, slow evaluator of docs/semantics.md. At every time at which anything may change, it works out the whole
// state from a list of effects, and tries every binding of every rule. This folder imports nothing from src, so that it
// shares no mistake with what it judges.
import { drawNames, drawOf, drawSites } from './draws.js';
import { solutions, truthOf, valueOf } from './formulas.js';
import { argsOf, formatTerm, makeAtom, matches, nameOf, Refusal } from './terms.js';

const DELAY_SITE = -1;

/** The rules and facts, with a constant for all that follows from the parameters alone. */
function withValues(model) {
  const put = (part) => {
    if (Array.isArray(part)) return part.map(put);
    if (typeof part !== 'object' || part.kind === 'constant') return part;
    if (part.fixed) return { kind: 'constant', value: valueOf(part, new Map(), model) };
    const fields = Object.entries(part).map(([key, held]) => [
      key,
      key === 'span' || key === 'sort' ? held : put(held),
    ]);
    return Object.fromEntries(fields);
  };
  return { ...model, rules: put(model.rules), facts: put(model.facts) };
}

export function referenceSimulate(written, { seed = 1 } = {}) {
  const model = withValues(written);
  // Times have nine decimals, and one more for each zero after the point in the length of the run.
  const perUnit = 10 ** (9 + Math.max(0, -1 - Math.floor(Math.log10(model.end - model.start))));
  const ticks = (time) => Math.round(time * perUnit);
  const timeOf = (count) => count / perUnit;
  const [start, end, step] = [model.start, model.end, model.step ?? 1].map(ticks);
  const isClosed = (atom) => model.closed.some((pattern) => matches(pattern, atom));
  const declared = (atom) =>
    model.states.find(({ name, arity }) => name === nameOf(atom) && arity === argsOf(atom).length);
  const keyOf = (atom) => formatTerm(declared(atom)?.valued ? makeAtom(atom.name, atom.args.slice(0, -1)) : atom);
  const nothing = worldOf([], isClosed);

  /** `{ literals, from, to }`, where `to` is Infinity while the antecedent goes on holding. */
  let effects = [];
  /** The literal in force for each persistent atom. */
  let kept = new Map();
  const running = model.rules.map(() => new Map());
  const intervals = [];
  const latest = new Map();
  let names;

  const drawKey = (origin, binding, time, site, over = []) => {
    const name = (names ??= drawNames(model)).get(origin);
    return drawOf({ seed, name, binding, over, time: timeOf(time), site });
  };

  const consequences = (origin, binding, time, period) => {
    const sites = drawSites(origin.consequent);
    const expand = (part, env, over) => {
      const draw = (node) => drawKey(origin, binding, time, sites.indexOf(node), over);
      const world = { ...nothing, draw, now: timeOf(time), period };
      if (part.kind === 'all') return part.parts.flatMap((each) => expand(each, env, over));
      if (part.kind === 'literal') {
        const args = part.atom.args.map((arg) => valueOf(arg, env, world));
        return args.includes(undefined) ? [] : [{ atom: makeAtom(part.atom.name, args), truth: part.truth }];
      }
      if (part.kind === 'if') {
        const taken = truthOf(part.condition, env, world) ? part.then : part.otherwise;
        return taken ? expand(taken, env, over) : [];
      }
      if (part.kind === 'each') {
        return solutions(part.variables, part.guard, env, world).flatMap((each) =>
          expand(part.body, each, [...over, ...part.variables.map(({ name }) => each.get(name))]),
        );
      }
      const weights = part.options.map(({ weight }) => valueOf(weight, env, world));
      const point = draw(part).uniform() * weights.reduce((a, b) => a + b, 0);
      let reached = 0;
      return expand(part.options[weights.findIndex((weight) => point < (reached += weight))].body, env, over);
    };
    return expand(origin.consequent, binding, []);
  };

  for (const fact of model.facts) {
    for (const env of solutions(fact.variables, fact.guard, new Map(), nothing)) {
      const [from, to, period] = [fact.from, fact.to, fact.period].map(
        (time) => time && ticks(valueOf(time, env, nothing)),
      );
      for (let shift = 0; from + shift < end; shift += period ?? Infinity) {
        const begins = Math.max(from + shift, start);
        if (begins < to + shift)
          effects.push({ literals: consequences(fact, env, begins), from: begins, to: to + shift });
      }
    }
  }

  /** The literals in force at `now`, given some more that start now. */
  const inForce = (now, more) => {
    const ordinary = [];
    const persistent = new Map(kept);
    for (const { literals, from, to } of [...effects, { literals: more, from: now, to: Infinity }]) {
      for (const literal of literals) {
        if (!declared(literal.atom)?.persistent) {
          if (from <= now && now < to) ordinary.push(literal);
        } else if (from === now) {
          const earlier = persistent.get(keyOf(literal.atom));
          // A rival that starts together stays in view, as a conflict.
          if (earlier?.since === now) ordinary.push(earlier);
          if (literal.truth || !earlier || formatTerm(earlier.atom) === formatTerm(literal.atom)) {
            persistent.set(keyOf(literal.atom), { ...literal, since: now });
          }
        }
      }
    }
    return { literals: [...ordinary, ...persistent.values()], persistent };
  };

  const timingOf = (rule, env, now) => {
    const [e, f, g, h] = [...'efgh'].map((name) => ticks(valueOf(rule.timing[name], env, nothing)));
    const share = model.lambda ?? drawKey(rule, env, now, DELAY_SITE).uniform();
    return { env, since: now, d: e + Math.round(share * (f - e)), g, h };
  };

  const bindingsOf = (rule, world, now) => {
    const { variables, antecedent } =
      rule.timing.kind === 'sampled' ? { ...rule.timing, antecedent: rule.timing.trigger } : rule;
    const suffix = rule.timing.eachStep ? Math.floor((now - start) / step) : '';
    const label = (env) => `${variables.map(({ name }) => formatTerm(env.get(name)))}@${suffix}`;
    return new Map(solutions(variables, antecedent, new Map(), world).map((env) => [label(env), env]));
  };

  /** What the instantaneous rules give when positive atoms are read in `world`. */
  const instantaneous = (world, now) =>
    model.rules.flatMap((rule, i) => {
      if (rule.timing.kind !== 'interval' || [rule.timing.e, rule.timing.g].some(({ value }) => value > 0)) return [];
      return [...bindingsOf(rule, world, now)].flatMap(([key, env]) => {
        const firing = running[i].get(key) ?? timingOf(rule, env, now);
        if (firing.g + firing.d > 0) return [];
        return consequences(rule, env, firing.since).filter(
          ({ atom }) => firing.since === now || !declared(atom)?.persistent,
        );
      });
    });

  const settle = (now) => {
    // Starting from nothing and repeating reaches the least fixed point, and over acyclic data the only one.
    let derived = [];
    for (let round = 0; round < 200; round++) {
      const state = inForce(now, derived);
      const next = instantaneous(worldOf(state.literals, isClosed), now);
      if (textOf(next) === textOf(derived)) return state;
      derived = next;
    }
    throw new Refusal('instant-cycle');
  };

  for (let now = start; now < end;) {
    for (const [i, rule] of model.rules.entries()) {
      for (const firing of running[i].values()) {
        if (rule.timing.kind !== 'interval' || firing.effect || firing.since + firing.g !== now) continue;
        const from = now + firing.d;
        effects.push(
          (firing.effect = {
            literals: from < end ? consequences(rule, firing.env, firing.since) : [],
            from,
            to: Infinity,
          }),
        );
      }
      // An effect with no delay and no duration holds now only if it is derived now.
      for (const { effect, d, h } of running[i].values()) if (effect && d + h === 0) effect.to = now;
    }
    const { literals, persistent } = settle(now);
    kept = persistent;
    refuseConflicts(literals, isClosed, declared, keyOf);
    const world = worldOf(literals, isClosed);
    const upcoming = [end];

    for (const [i, rule] of model.rules.entries()) {
      const holding = bindingsOf(rule, world, now);
      for (const [key, firing] of running[i]) {
        if (holding.has(key)) continue;
        if (firing.effect) firing.effect.to = now + firing.d + firing.h;
        running[i].delete(key);
      }
      for (const [key, env] of holding) {
        if (!running[i].has(key))
          running[i].set(key, rule.timing.kind === 'sampled' ? { env, next: now } : timingOf(rule, env, now));
        const firing = running[i].get(key);
        if (rule.timing.kind === 'sampled') {
          if (firing.next === now) {
            const period = rule.timing.period ? ticks(valueOf(rule.timing.period, env, world)) : Infinity;
            firing.next = now + period;
            const sampled = { ...world, period: timeOf(period) };
            for (const each of solutions(rule.variables, rule.antecedent, env, sampled)) {
              const from = now + ticks(valueOf(rule.timing.delay, each, sampled));
              const to = from + ticks(valueOf(rule.timing.duration, each, sampled));
              if (from < end) effects.push({ literals: consequences(rule, each, now, sampled.period), from, to });
            }
          }
          upcoming.push(firing.next);
        } else if (firing.g === 0 && !firing.effect) {
          const from = now + firing.d;
          effects.push(
            (firing.effect = { literals: from < end ? consequences(rule, env, now) : [], from, to: Infinity }),
          );
        } else {
          if (firing.effect) firing.effect.to = Infinity;
          upcoming.push(firing.since + firing.g);
        }
      }
      if (rule.timing.eachStep) upcoming.push(now + step - ((now - start) % step));
    }

    effects = effects.filter(({ from, to }) => Math.max(from, to) > now);
    const next = [...upcoming, ...effects.flatMap(({ from, to }) => [from, to])].reduce(
      (a, b) => (b > now && b < a ? b : a),
      end,
    );
    for (const { atom, truth } of literals) {
      if (!truth && isClosed(atom)) continue;
      const key = `${truth} ${formatTerm(atom)}`;
      if (!(latest.get(key)?.end >= timeOf(now))) {
        intervals.push({ atom, start: timeOf(now), truth: String(truth) });
        latest.set(key, intervals.at(-1));
      }
      latest.get(key).end = timeOf(next);
    }
    now = next;
  }
  return { intervals: () => intervals };
}

const textOf = (literals) =>
  [...new Set(literals.map(({ atom, truth }) => `${truth} ${formatTerm(atom)}`))].sort().join();

function worldOf(literals, isClosed) {
  const truths = new Map();
  const byState = new Map();
  for (const { atom, truth } of literals) {
    const [text, state] = [formatTerm(atom), `${nameOf(atom)}/${argsOf(atom).length}`];
    if (!truths.has(text)) byState.set(state, [...(byState.get(state) ?? []), atom]);
    truths.set(text, truth || truths.get(text) === true);
  }
  return {
    truthOf: (atom) => truths.get(formatTerm(atom)) ?? (isClosed(atom) ? false : undefined),
    atomsOf: (name, arity) => byState.get(`${name}/${arity}`) ?? [],
  };
}

function refuseConflicts(literals, isClosed, declared, keyOf) {
  const seen = new Map();
  for (const { atom, truth } of literals) {
    const claims = [];
    if (!isClosed(atom) || declared(atom)?.persistent) claims.push([`truth ${formatTerm(atom)}`, truth]);
    if (truth && declared(atom)?.valued) claims.push([`value ${keyOf(atom)}`, formatTerm(atom)]);
    for (const [subject, claim] of claims) {
      if (seen.has(subject) && seen.get(subject) !== claim) throw new Refusal('conflict');
      seen.set(subject, claim);
    }
  }
}
