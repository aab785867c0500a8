import { fail } from '../../core/diagnostic.js';
import { signature } from '../../core/term.js';
import { fixedValue, isMember } from '../../model/evaluate.js';
import { constant, type AtomExpr, type Expr, type Sort } from '../../model/formula.js';
import type { Consequent, Model, Rule, StateDeclaration } from '../../model/model.js';
import { unmatchedRules } from '../../model/unmatched.js';
import { branchesOf, conditionOf, descendants, literalsOf, mapChildren, mapConsequent } from '../../model/walk.js';
import { variablesOf, type Change, type Node } from '../../model/walk.js';

/** A model's difference equations, rewritten to say at once what they would make of the present values. */
export interface StepModel extends Pick<Model, 'rules' | 'states'> {
  /** The signatures of the states that follow difference equations. */
  readonly stepped: ReadonlySet<string>;
  /** Those of the states that are defined from them within an instant. */
  readonly derived: ReadonlySet<string>;
  readonly draws: boolean;
  /** The equations as they were written. */
  readonly equations: readonly Rule[];
}

/** What a state's next value is called. */
export const NEXT = 'next ';

const [ZERO, NOTHING]: [Expr, Consequent] = [constant(0), { kind: 'all', parts: [] }];
const AT_ONCE = { kind: 'interval', e: ZERO, f: ZERO, g: ZERO, h: ZERO } as const;
const ANY: Sort = { kind: 'any' };

const stateOf = ({ name, args }: AtomExpr): string => signature(name, args.length);
const writesOf = ({ consequent }: Rule): string[] => literalsOf(consequent).map(({ atom }) => stateOf(atom));

function readsOf(rule: Rule): string[] {
  return [...descendants(conditionOf(rule))].flatMap((node) =>
    node.kind === 'atom'
      ? stateOf(node.atom)
      : node.kind === 'value'
        ? signature(node.atom.name, node.atom.args.length + 1)
        : [],
  );
}

/** The time between a rule's reading and its effect, or NaN if that varies. */
export function lagOf({ timing }: Rule, { parameters }: Model): number {
  const valueOf = (expr: Expr): number => Number(fixedValue(expr, parameters) ?? NaN);
  return timing.kind === 'sampled' ? valueOf(timing.delay) : valueOf(timing.f) + valueOf(timing.g);
}

/** `now` stands still at the time given. Inputs give atoms of the states in `supplied`. */
export function stepModelOf(model: Model, now: number, supplied: ReadonlySet<string>): StepModel {
  const unmatched = unmatchedRules(model.rules, model.facts, supplied);
  const live = model.rules.filter((rule) => !unmatched.has(rule));
  const declarations = new Map(model.states.map((state) => [signature(state.name, state.arity), state]));
  const isInstant = (rule: Rule): boolean => rule.timing.kind === 'interval' && lagOf(rule, model) === 0;
  const definitions = live.filter(
    (rule) => isInstant(rule) && !writesOf(rule).some((state) => declarations.get(state)?.persistent),
  );
  // A rule that waits for an event is no equation.
  const timed = live.filter(
    (rule) => !isInstant(rule) && (rule.timing.kind === 'interval' || rule.timing.period !== undefined),
  );
  const reals = new Set(
    timed.flatMap(({ consequent }) =>
      literalsOf(consequent).flatMap(({ atom, truth }) =>
        truth && hasRealValue(atom, declarations.get(stateOf(atom))) ? stateOf(atom) : [],
      ),
    ),
  );
  const flows = [
    ...definitions.map((rule) => ({ from: readsOf(rule), to: writesOf(rule) })),
    ...timed.map((rule) => ({ from: readsOf(rule), to: writesOf(rule).filter((state) => reals.has(state)) })),
  ];
  const looping = [...reals].filter((state) => reached([state], flows).has(state));
  const stepped = new Set([...reached(looping, flows)].filter((state) => reals.has(state)));
  const equations = timed.filter((rule) => writesOf(rule).some((state) => stepped.has(state)));

  const instant = flows.slice(0, definitions.length);
  const read = equations.flatMap(readsOf);
  const backwards = instant.map(({ from, to }) => ({ from: to, to: from }));
  const needed = new Set([...read, ...reached(read, backwards)]);
  const derived = new Set(
    [...reached([...stepped], instant)].filter((state) => needed.has(state) && !stepped.has(state)),
  );
  const rewriter = new Rewriter(now);
  const rules = [
    ...definitions.flatMap((rule) => rewriter.rewrite(rule, derived, '')),
    ...equations.flatMap((rule) => rewriter.rewrite(rule, stepped, NEXT)),
  ];
  const states = [...declarations].flatMap(([key, state]): StateDeclaration[] => {
    const plain = { ...state, persistent: false, sorts: state.sorts.map(() => ANY) };
    return stepped.has(key) ? [plain, { ...plain, name: NEXT + state.name }] : [state];
  });
  return { rules, states, stepped, derived, draws: rewriter.draws, equations };
}

/** A classic model declares no states, so there a value is a last argument that is computed. */
function hasRealValue({ args }: AtomExpr, declaration: StateDeclaration | undefined): boolean {
  const [last, sort] = [args.at(-1), declaration?.sorts.at(-1)];
  if (!last || (sort && !isMember(Math.SQRT1_2, sort))) return false;
  return declaration?.valued || (last.kind !== 'constant' && last.kind !== 'compound');
}

/** The states to which one or more flows lead. */
function reached(starts: readonly string[], flows: readonly { from: string[]; to: string[] }[]): Set<string> {
  const found = new Set<string>();
  for (const queue = [...starts]; queue.length > 0;) {
    const state = queue.pop()!;
    for (const { from, to } of flows) {
      for (const next of from.includes(state) ? to : []) if (!found.has(next) && found.add(next)) queue.push(next);
    }
  }
  return found;
}

class Rewriter {
  draws = false;

  constructor(private readonly now: number) {}

  /** The rule without a delay, and with only its effects on some states, which get a prefix. */
  rewrite(rule: Rule, kept: ReadonlySet<string>, prefix: string): Rule[] {
    const change = ((node: Node): Node => this.steady(mapChildren(node, change), rule)) as Change;
    const keeps = (part: Consequent): boolean =>
      part.kind === 'literal' ? part.truth && kept.has(stateOf(part.atom)) : branchesOf(part).some(keeps);
    const narrow = (part: Consequent): Consequent => {
      if (!keeps(part)) return NOTHING;
      if (part.kind === 'choice') {
        fail('equilibria-chance', 'This rule chooses its effect by chance, so a step has no one result.', {
          span: rule.span,
          suggestion: 'Write its expected effect in place of choose.',
        });
      }
      const mapped = mapConsequent(part, change, narrow);
      return mapped.kind === 'literal'
        ? { ...mapped, atom: { ...mapped.atom, name: prefix + mapped.atom.name } }
        : mapped;
    };
    if (!keeps(rule.consequent)) return [];
    const [variables, antecedent] = [variablesOf(rule), conditionOf(rule)];
    return [{ ...rule, variables, antecedent, consequent: narrow(rule.consequent), timing: AT_ONCE }];
  }

  private steady(node: Node, { timing }: Rule): Node {
    if (node.kind === 'now') return constant(this.now, node.span);
    if (node.kind === 'period' && timing.kind === 'sampled') return timing.period!;
    if (node.kind !== 'draw') return node;
    this.draws = true;
    if (node.distribution === 'normal') return node.args[0];
    return { kind: 'builtin', name: '/', args: [{ kind: 'builtin', name: '+', args: node.args }, constant(2)] };
  }
}
