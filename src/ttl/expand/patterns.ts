import { constant, type Expr, type Formula, type TemporalPattern } from '../../model/formula.js';
import { FAR } from '../logic/value.js';
import {
  all,
  any,
  at,
  call,
  END,
  exists,
  forall,
  guarded,
  implies,
  is,
  not,
  own,
  quote,
  quoted,
  START,
} from './build.js';
import { looksBack } from './looking-back.js';
import type { Observations } from './observations.js';

/** The times that a pattern is about. A bound that is left out is the trace's own. */
interface Stretch {
  readonly from?: Expr;
  readonly to?: Expr;
  /** The least time that the trace can tell from none. */
  readonly tick: Expr;
  /** Where the trace has any. */
  readonly observations?: Observations;
}

const [T, U] = [own('t'), own('u')];

/** The formula that a pattern stands for, as docs/ttl.md gives it. */
export function expandPattern(
  formula: Formula & { kind: 'pattern' },
  resolution: number,
  observations?: Observations,
): Formula {
  const { pattern, length } = formula;
  const [after, before] = [formula.after, formula.before].map((event) => event && surely(event, { observations }));
  const tick = constant(resolution);
  const [from, to] = [own('from'), own('_to', 'real')];
  const body = withinStretch(pattern, { from: after && from, to: (before || length) && to, tick, observations });
  // A stretch that nothing closes has no bound at all, so that what it leaves undone counts as cut short.
  const closedAt: Expr | undefined = before && {
    kind: 'fallback',
    value: firstOnset(before, after && call('+', from, tick)),
    fallback: constant(FAR),
  };
  const limit = length && call('+', from, length);
  const closing = closedAt && limit ? call('min', closedAt, limit) : (closedAt ?? limit);
  const closed = closing ? forall([to], guarded([is(to, '=', closing)], body)) : body;
  if (!after) return closed;
  // What these say of the stretch from the first event, they say of those from the later ones.
  const isFirstEnough = !closing && ['always', 'never', 'whenever'].includes(pattern.name);
  const opening = isFirstEnough
    ? quoted(is(from, '=', firstOnset(after)), quote(after), after.span)
    : at(onset(after), from);
  return forall([from], implies(opening, closed));
}

/** What a pattern waits for or reacts to counts only where it was observed. */
function surely(state: Formula, { observations }: Pick<Stretch, 'observations'>): Formula {
  return observations?.surely(state) ?? state;
}

/** What a pattern demands throughout is asked only where it was observed. */
function possibly(state: Formula, { observations }: Stretch): Formula {
  return observations?.possibly(state) ?? state;
}

function onset(operand: Formula): Formula {
  return operand.kind === 'becomes' ? operand : { kind: 'becomes', operand, truth: true, span: operand.span };
}

function firstOnset(state: Formula, from?: Expr): Expr {
  return { kind: 'measure', measure: 'first', state: onset(state), from };
}

function inside(time: Expr, { from, to }: Stretch): Formula[] {
  return [from && is(from, '<=', time), to && is(time, '<', to)].filter((part) => part !== undefined);
}

function withinStretch(pattern: TemporalPattern, stretch: Stretch): Formula {
  const everywhere = (body: Formula): Formula => forall([T], guarded(inside(T, stretch), body));
  const somewhere = (state: Formula, bound: Formula | undefined, words: string): Formula =>
    quoted(
      exists([U], ...inside(U, stretch), bound, at(surely(state, stretch), U)),
      `${quote(state)} ${words}`,
      state.span,
    );
  switch (pattern.name) {
    case 'always':
      return everywhere(at(possibly(pattern.state, stretch), T));
    case 'never':
      return everywhere(not(at(surely(pattern.state, stretch), T)));
    case 'eventually':
      return response(pattern.state, stretch.from ?? START, pattern, stretch, T);
    case 'whenever': {
      const { trigger, heldFor } = pattern;
      const due = heldFor ? call('+', T, heldFor) : T;
      const hasHeld =
        heldFor && quoted(lasts(trigger, T, heldFor, stretch), `${quote(trigger)} for ${quote(heldFor)}`, trigger.span);
      // A response that looks back is due at once. Any later time would also see what came after the trigger.
      const answer =
        pattern.within || !looksBack(pattern.response)
          ? response(pattern.response, due, pattern, stretch, U)
          : pattern.lasting
            ? quoted(
                lasts(pattern.response, due, pattern.lasting, stretch),
                `${quote(pattern.response)} for at least ${quote(pattern.lasting)}`,
                pattern.response.span,
              )
            : at(surely(pattern.response, stretch), due);
      return everywhere(implies(hasHeld ?? at(surely(trigger, stretch), T), answer));
    }
    case 'until':
    case 'since': {
      const { left, right } = pattern;
      const [bound, words] =
        pattern.name === 'until' ? [is(U, '<=', T), 'then or earlier'] : [is(U, '>=', T), 'then or later'];
      const covered = quoted(
        any(at(possibly(left, stretch), T), somewhere(right, bound, words)),
        `${quote(left)}, or ${quote(right)} ${words}`,
        left.span,
      );
      return all(somewhere(right, undefined, 'at some time'), everywhere(covered));
    }
    case 'before':
      return everywhere(
        implies(at(surely(pattern.right, stretch), T), somewhere(pattern.left, is(U, '<', T), 'earlier')),
      );
    case 'not-before':
      return everywhere(
        implies(at(surely(pattern.right, stretch), T), somewhere(pattern.left, is(U, '<=', T), 'then or earlier')),
      );
    case 'in-order':
      return inOrder(pattern.states, stretch);
    case 'settles':
      return settles(pattern, stretch);
  }
}

/** The state holds from a time on, for a length that fits in the stretch. */
function lasts(state: Formula, time: Expr, length: Expr, stretch: Stretch): Formula {
  const { to, observations } = stretch;
  const until = call('+', time, length);
  return all(
    observations?.start(state, time),
    is({ kind: 'edge', side: 'end', state: possibly(state, stretch), time }, '>=', until),
    to && is(until, '<=', to),
  );
}

function response(
  state: Formula,
  due: Expr,
  { notBefore, within, lasting }: { notBefore?: Expr; within?: Expr; lasting?: Expr },
  stretch: Stretch,
  time: typeof T,
): Formula {
  const window = [
    is(notBefore ? call('+', due, notBefore) : due, '<=', time),
    within && is(time, '<=', call('+', due, within)),
    stretch.to && is(time, '<', stretch.to),
  ];
  const found = exists(
    [time],
    ...window,
    lasting ? lasts(state, time, lasting, stretch) : at(surely(state, stretch), time),
  );
  const words = [
    quote(state),
    lasting && `for at least ${quote(lasting)}`,
    within
      ? `within ${notBefore ? `${quote(notBefore)} to ` : ''}${quote(within)}`
      : time === T
        ? 'at some time'
        : 'then or later',
  ];
  return quoted(found, words.filter(Boolean).join(' '), state.span);
}

/** Taking the earliest onset each time leaves the most room for the rest, so no other choice needs trying. */
function inOrder(states: readonly Formula[], stretch: Stretch): Formula {
  const times = states.map((_, i) => own(`t${i + 1}`));
  const steps = states.map((state, i) => {
    const first = firstOnset(surely(state, stretch), i === 0 ? stretch.from : call('+', times[i - 1], stretch.tick));
    const step = all(is(times[i], '=', first), stretch.to && is(times[i], '<', stretch.to));
    return quoted(step, `${quote(state)} begins${i === 0 ? '' : ` after t${i}`}`, state.span);
  });
  return exists(times, ...steps);
}

function settles(
  { value, band, target, by }: TemporalPattern & { name: 'settles' },
  { from, to, tick, observations }: Stretch,
): Formula {
  const observed = observations?.presence(value);
  const level: Expr = target ?? { kind: 'statistic', statistic: 'final', value, from, to };
  const last: Expr = observed
    ? { kind: 'measure', measure: 'last', state: observed, from, to }
    : call('-', to ? call('min', to, END) : END, tick);
  const since = by ? call('min', from ? call('+', from, by) : by, last) : last;
  const inBand = is(call('abs', call('-', { kind: 'at', value, time: T }, level)), '<=', band);
  const text = `${quote(value)} within ${quote(band)} of ${target ? quote(target) : 'its final value'}`;
  return forall(
    [T],
    guarded(
      [is(since, '<=', T), ...inside(T, { from, to, tick }), ...(observed ? [at(observed, T)] : [])],
      quoted(inBand, text, value.span),
    ),
  );
}
