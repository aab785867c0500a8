// What patterns and measures mean for states that were only observed at instants. An observation is a row of one tick,
// so everything here is said in the ordinary logic. docs/ttl.md gives the meanings.
import { fail } from '../../core/diagnostic.js';
import { allOf, anyOf, comparison, not, some } from '../../model/build.js';
import { isFiniteSort } from '../../model/evaluate.js';
import { constant, type AtomExpr, type Expr, type Formula, type Variable } from '../../model/formula.js';
import { childrenOf, descendants, freeNames, mapChildren, type Change, type Node } from '../../model/walk.js';
import { at, call, own, quote, type Expanded } from './build.js';

/** Whether a state is observed, with or without values, in the traces that are meant. */
export type Observed = (name: string, arity: number) => 'values' | 'truths' | undefined;

type Read = Node & { kind: 'atom' | 'value' };

/** These read states at a time of their own. */
const TIMED = new Set<Node['kind']>(['holds', 'at', 'measure', 'statistic', 'edge', 'pattern', 'recently', 'since']);
const VALUE = own('_observed', 'any');

/** Nodes that are already in terms of observations. */
const REWRITTEN = new WeakSet<Node>();

function rewritten<Made extends Node>(node: Made): Made {
  REWRITTEN.add(node);
  return node;
}

export class Observations {
  constructor(
    private readonly observed: Observed,
    private readonly tick: Expr,
  ) {}

  /** The state formula, false wherever it turns on something that was not observed. */
  surely(state: Formula): Formula {
    return this.asked(state, true);
  }

  /** The state formula, true wherever it turns on something that was not observed. */
  possibly(state: Formula): Formula {
    return this.asked(state, false);
  }

  /** The times at which all the observed states in a node have an observation. Nothing if it reads none. */
  presence(node: Node): Formula | undefined {
    const parts = this.presences(node, []);
    return parts.length > 0 ? allOf(parts, node.span) : undefined;
  }

  /** The measure in terms of observations, or nothing if it needs no change. */
  measure(node: Expr & { kind: 'measure' }, areAllObserved: boolean): Expr | undefined {
    if (REWRITTEN.has(node) || !this.presence(node.state)) return undefined;
    if (node.measure === 'duration') {
      const state = quote(node.state);
      fail('observed-duration', `${state} is known only at the instants when it was observed, so it has no duration.`, {
        span: node.span,
        suggestion: `Count the observations with: episodes of ${state}. To let each value last until the next, leave out --read-as observations.`,
      });
    }
    const asked = rewritten({ ...node, state: this.surely(node.state) });
    return node.measure === 'last' && areAllObserved && this.readsOnlyObservations(node.state)
      ? call('-', asked, this.tick)
      : asked;
  }

  /** The mean weighs observations equally, and `initial` and `final` are the first and the last in the window. */
  statistic(node: Expr & { kind: 'statistic' }, areAllObserved: boolean): Expr | undefined {
    const { value, trace, from, to, statistic, span } = node;
    const state = this.presence(value);
    if (!state || statistic === 'peak' || statistic === 'lowest') return undefined;
    if (statistic !== 'mean') {
      const edge = rewritten<Expr>({
        kind: 'measure',
        measure: statistic === 'initial' ? 'first' : 'last',
        state,
        trace,
        from,
        to,
      });
      return { kind: 'at', value, trace, time: statistic === 'initial' ? edge : call('-', edge, this.tick), span };
    }
    // Among runs too, the mean stays one over time. Observations are equally long, so that comes to the same.
    if (!areAllObserved) return undefined;
    const time = own('_when');
    const onset: Formula = {
      kind: 'holds',
      state: { kind: 'becomes', operand: state, truth: true },
      time,
      trace,
      truth: 'true',
    };
    const bounds = [...(from ? [comparison(from, '<=', time)] : []), ...(to ? [comparison(time, '<', to)] : [])];
    const each: Expr = { kind: 'at', value, time, trace };
    return {
      kind: 'aggregate',
      operator: 'avg',
      variables: [time],
      where: allOf([onset, ...bounds]),
      value: each,
      span,
    };
  }

  /** `x rises` compares an observation with the one before it. `now` is the time at which it is asked. */
  change({ kind, value, span }: Formula & { kind: 'rises' | 'falls' }, now: Expr): Formula | undefined {
    const state = this.presence(value);
    const before: Expr = { kind: 'statistic', statistic: 'final', value, to: now };
    const onset: Formula | undefined = state && { kind: 'becomes', operand: state, truth: true };
    return onset && allOf([onset, comparison(value, kind === 'rises' ? '>' : '<', before)], span);
  }

  /** A state holds for a while if it is observed to at the start, and no observation within it says otherwise. */
  start(state: Formula, time: Expr): Formula | undefined {
    return this.presence(state) && at(this.surely(state), time);
  }

  private asked(state: Formula, isSure: boolean): Formula {
    const presence = this.presence(state);
    if (!presence) return state;
    const { span } = state;
    switch (state.kind) {
      case 'not':
        return { ...state, operand: this.asked(state.operand, !isSure) };
      case 'implies':
        return {
          ...state,
          premise: this.asked(state.premise, !isSure),
          conclusion: this.asked(state.conclusion, isSure),
        };
      case 'and':
      case 'or':
        return mapChildren(state, ((part: Formula) => this.asked(part, isSure)) as Change);
      case 'forall':
      case 'exists':
        // A variable that only an observation binds has nothing to range over where there is none.
        if (state.variables.every((each) => isFiniteSort(each.sort) || this.isArgument(each, state.body)))
          return { ...state, body: this.asked(state.body, isSure) };
    }
    const guarded: Expanded = {
      ...(isSure ? allOf([state, presence], span) : anyOf([state, not(presence)], span)),
      written: state,
    };
    return guarded;
  }

  /** Whether a variable says whose state is meant, rather than standing for its value. */
  private isArgument({ name }: Variable, body: Formula): boolean {
    return [...descendants(body)].some(
      (part) =>
        (part.kind === 'atom' || part.kind === 'value') &&
        this.keyOf(part).some((arg) => freeNames(arg).includes(name)),
    );
  }

  private kindOf({ kind, atom }: Read): ReturnType<Observed> {
    return this.observed(atom.name, atom.args.length + Number(kind === 'value'));
  }

  private keyOf(read: Read): readonly Expr[] {
    return read.kind === 'atom' && this.kindOf(read) === 'values' ? read.atom.args.slice(0, -1) : read.atom.args;
  }

  /** `inner` are the variables that are declared between the node that is asked about and this one. */
  private presences(node: Node, inner: readonly Variable[]): Formula[] {
    if (TIMED.has(node.kind)) return [];
    if (node.kind === 'call' || node.kind === 'named') return this.presences(inlined(node), inner);
    const variables = 'variables' in node ? [...inner, ...node.variables] : inner;
    const inside = childrenOf(node).flatMap((child) => this.presences(child, variables));
    if (node.kind !== 'atom' && node.kind !== 'value') return inside;
    const kind = this.kindOf(node);
    if (!kind) return inside;
    const key = this.keyOf(node);
    const atom = (all: AtomExpr['args']): Formula => ({
      kind: 'atom',
      atom: { ...node.atom, args: all },
      span: node.span,
    });
    const used = inner.filter((each) => key.some((arg) => freeNames(arg).includes(each.name)));
    if (kind === 'values' || node.kind === 'value') return [...inside, some([...used, VALUE], atom([...key, VALUE]))];
    // Unknown is neither true nor false, but an outer `not` would keep it unknown. A condition has two values.
    const known: Expr = {
      kind: 'if',
      condition: some(used, anyOf([atom(key), not(atom(key))])),
      then: constant(1),
      otherwise: constant(0),
    };
    return [...inside, comparison(known, '=', constant(1))];
  }

  private readsOnlyObservations(state: Formula): boolean {
    return [...descendants(state)].every(
      (part) => (part.kind !== 'atom' && part.kind !== 'value') || this.kindOf(part),
    );
  }
}

/** The body of a function or of a named property, with its arguments in place. */
function inlined(node: Node & { kind: 'call' | 'named' }): Node {
  const names = node.kind === 'call' ? node.definition.parameters : node.parameters.map(({ name }) => name);
  const put = (part: Node): Node => {
    if (part.kind === 'variable') return node.args[names.indexOf(part.name)] ?? part;
    if (part.kind === 'call' || part.kind === 'named') return { ...part, args: part.args.map(put as Change) };
    return mapChildren(part, put as Change);
  };
  return put(node.kind === 'call' ? node.definition.body : node.body);
}
