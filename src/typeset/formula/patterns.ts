// Each pattern as the formula that docs/ttl.md gives for it. The checker's own forms are made for speed, not for reading.
import { present, type Clauses, type Node, type TemporalForm, type TemporalNode } from '../../language/syntax/tree.js';
import type { Comparison } from '../../model/formula.js';
import { freshName, nodesIn } from './names.js';

type Pattern = TemporalNode & { readonly form: 'pattern' };

/** `taken` holds the names that the new variables must avoid. Patterns stand only among connectives and quantifiers. */
export function withoutPatterns(node: Node, taken: ReadonlySet<string>): Node {
  const descend = (part: Node): Node => withoutPatterns(part, taken);
  if (node.kind === 'forall' || node.kind === 'exists')
    return { ...node, where: node.where && descend(node.where), body: descend(node.body) };
  if (node.kind === 'temporal' && node.form === 'pattern') return expand(node, new Set(taken));
  const joins = node.kind === 'temporal' ? node.form === 'on-trace' : JOINS.includes(node.kind);
  return joins && 'operands' in node ? { ...node, operands: node.operands.map(descend) } : node;
}

const JOINS: readonly Node['kind'][] = ['group', 'not', 'and', 'or', 'implies', 'iff', 'if'];

function looksBack(state: Node): boolean {
  return [...nodesIn(state)].some((node) => node.kind === 'temporal' && ['recently', 'pattern'].includes(node.form));
}

/** Builds syntax that has the place and the trace of one pattern. */
interface Builder {
  readonly start: Node;
  readonly join: (kind: 'and' | 'or' | 'implies' | 'not', ...parts: (Node | undefined)[]) => Node;
  readonly over: (kind: 'forall' | 'exists', body: (time: Node) => Node) => Node;
  readonly arithmetic: (operator: '+' | '-' | 'abs', ...operands: Node[]) => Node;
  readonly at: (state: Node, time: Node) => Node;
  readonly endOf: (state: Node, time: Node) => Node;
  readonly final: (value: Node) => Node;
  readonly onset: (state: Node) => Node;
  readonly is: (left: Node, operator: Comparison, right: Node) => Node;
  readonly plus: (time: Node, offset?: Node) => Node;
}

function builderFor({ span, clauses: { trace } }: Pattern, taken: Set<string>): Builder {
  const name = (text: string, spelling: 'name' | 'variable' = 'name'): Node => ({
    kind: 'name',
    spelling,
    name: text,
    args: [],
    span,
  });
  const temporal = (form: TemporalForm, operands: Node[], clauses: Clauses = {}): Node => ({
    kind: 'temporal',
    ...form,
    operands,
    clauses,
    span,
  });
  const join: Builder['join'] = (kind, ...parts) => {
    const operands = present(parts);
    return operands.length === 1 && kind !== 'not' ? operands[0] : { kind, operands, span };
  };
  /** The variable's name is free again outside its formula. */
  const over: Builder['over'] = (kind, body) => {
    const variable = freshName('t', taken);
    const node: Node = {
      kind,
      binders: [{ name: variable, sort: name('time'), span }],
      body: body(name(variable, 'variable')),
      span,
    };
    taken.delete(variable);
    return node;
  };
  const arithmetic: Builder['arithmetic'] = (operator, ...operands) => ({
    kind: 'arithmetic',
    operator,
    operands,
    span,
  });
  return {
    join,
    over,
    arithmetic,
    start: temporal({ form: 'field', name: 'start' }, [], { trace }),
    at: (state, time) => temporal({ form: 'at' }, [state], { time, trace }),
    endOf: (state, time) => temporal({ form: 'edge', name: 'end' }, [state], { time, trace }),
    final: (value) => temporal({ form: 'statistic', name: 'final' }, [value], { trace }),
    onset: (state) =>
      state.kind === 'temporal' && state.form === 'event' ? state : temporal({ form: 'event', name: 'true' }, [state]),
    is: (left, operator, right) => ({
      kind: 'compare',
      operators: [operator],
      operands: [left, right],
      span,
    }),
    plus: (time, offset) => (offset ? arithmetic('+', time, offset) : time),
  };
}

function expand(pattern: Pattern, taken: Set<string>): Node {
  const { name, operands, clauses } = pattern;
  const { after, before, length, within, notBefore, lasting, heldFor, target, by } = clauses;
  const { join, over, arithmetic, start, at, endOf, final, onset, is, plus } = builderFor(pattern, taken);
  const [p, q] = operands;
  const all = (...parts: (Node | undefined)[]): Node | undefined =>
    parts.some(Boolean) ? join('and', ...parts) : undefined;

  const withinStretch = (from?: Node): Node => {
    /** The time is before the end of the stretch, or with `<=` not after it. */
    const beforeEnd = (time: Node, operator: '<' | '<='): Node | undefined => {
      const closes = (z: Node): Node =>
        all(from && is(from, '<', z), is(z, operator === '<' ? '<=' : '<', time), at(onset(before!), z))!;
      return all(length && is(time, operator, plus(from!, length)), before && join('not', over('exists', closes)));
    };
    const inside = (time: Node): Node | undefined => all(from && is(from, '<=', time), beforeEnd(time, '<'));
    const everywhere = (premise: (t: Node) => Node | undefined, body: (t: Node) => Node): Node =>
      over('forall', (t) => join('implies', all(inside(t), premise(t)), body(t)));
    const somewhere = (state: Node, bound: (u: Node) => Node | undefined): Node =>
      over('exists', (u) => all(inside(u), bound(u), at(state, u))!);
    const lasts = (state: Node, time: Node, duration?: Node): Node =>
      duration
        ? all(is(endOf(state, time), '>=', plus(time, duration)), beforeEnd(plus(time, duration), '<='))!
        : at(state, time);
    const response = (state: Node, due: Node): Node =>
      over('exists', (u) => {
        const earliest = due === start && !notBefore ? undefined : is(plus(due, notBefore), '<=', u);
        return all(earliest, within && is(u, '<=', plus(due, within)), beforeEnd(u, '<'), lasts(state, u, lasting))!;
      });
    const inOrder = ([state, ...later]: readonly Node[], earlier?: Node): Node =>
      over('exists', (t) => {
        const place = earlier ? all(is(earlier, '<', t), beforeEnd(t, '<')) : inside(t);
        return all(place, at(onset(state), t), later.length > 0 ? inOrder(later, t) : undefined)!;
      });
    const none = (): undefined => undefined;

    switch (name) {
      case 'always':
        return everywhere(none, (t) => at(p, t));
      case 'never':
        return everywhere(none, (t) => join('not', at(p, t)));
      case 'eventually':
        return response(p, from ?? start);
      case 'whenever':
        return everywhere(
          (t) => lasts(p, t, heldFor),
          (t) => (within || !looksBack(q) ? response(q, plus(t, heldFor)) : lasts(q, plus(t, heldFor), lasting)),
        );
      case 'until':
      case 'since': {
        const covered = (t: Node): Node =>
          join(
            'or',
            at(p, t),
            somewhere(q, (u) => is(u, name === 'until' ? '<=' : '>=', t)),
          );
        return join('and', somewhere(q, none), everywhere(none, covered));
      }
      case 'before':
        return everywhere(
          (t) => at(q, t),
          (t) => somewhere(p, (u) => is(u, '<', t)),
        );
      case 'not-before':
        return everywhere(
          (t) => at(p, t),
          (t) => somewhere(q, (u) => is(u, '<=', t)),
        );
      case 'in-order':
        return inOrder(operands);
      case 'settles': {
        const inBand = (value: Node): Node =>
          is(arithmetic('abs', arithmetic('-', value, target ?? final(p))), '<=', within!);
        return all(
          by &&
            everywhere(
              (t) => is(t, '>=', by),
              (t) => inBand(at(p, t)),
            ),
          inBand(final(p)),
        )!;
      }
    }
  };

  // The last value of a stretch has no short formula.
  if (name === 'settles' && (after || before)) return pattern;
  return after
    ? over('forall', (from) => join('implies', at(onset(after), from), withinStretch(from)))
    : withinStretch();
}
