import { LeadstoError, textOf, warning, type Diagnostic, type Span } from '../../core/diagnostic.js';
import { equalTerms, signature } from '../../core/term.js';
import { decide } from '../../model/evaluate.js';
import type { AtomExpr, Expr, Formula, Located } from '../../model/formula.js';
import type { Model, Rule } from '../../model/model.js';
import type { Specification } from '../../model/specification.js';
import { conditionOf, literalsOf, type Node } from '../../model/walk.js';
import { writtenText } from '../syntax/tree.js';
import { conjunctsOf, readOf } from './parts.js';
import { settingsProof } from './switches.js';
import { takesInputs } from './unproduced-states.js';

interface Obstacle {
  readonly reason: string;
  readonly span?: Span;
  readonly suggestion?: string;
}

/** The atoms that can come to hold, by their state. */
class Supply {
  private readonly atoms = new Map<string, AtomExpr[]>();

  add({ consequent }: Pick<Rule, 'consequent'>): void {
    for (const { atom, truth } of literalsOf(consequent)) {
      const key = signature(atom.name, atom.args.length);
      if (truth && !this.atoms.get(key)?.push(atom)) this.atoms.set(key, [atom]);
    }
  }

  offers(key: string, { args }: AtomExpr, isFixed: (expr: Expr) => boolean): boolean {
    const differ = (a: Expr, b: Expr): boolean =>
      a.kind === 'constant' && b.kind === 'constant' && !equalTerms(a.value, b.value) && isFixed(a) && isFixed(b);
    return this.atoms.get(key)?.some((atom) => !args.some((arg, i) => differ(arg, atom.args[i]))) ?? false;
  }
}

/** Rules that can never fire. Of a chain that hangs on one missing atom, only the first is named. */
export function idleRules(model: Model, specification: Specification): Diagnostic[] {
  // What a parameter switches off can fire under another setting.
  const isFixed = settingsProof(model);
  const [written, reachable] = [new Supply(), new Supply()];
  for (const fact of model.facts) for (const supply of [written, reachable]) supply.add(fact);
  for (const rule of model.rules) written.add(rule);
  const inputs = new Set(model.states.filter(({ input }) => input).map(({ name, arity }) => signature(name, arity)));
  const isOffered = (supply: Supply, key: string, atom: AtomExpr): boolean =>
    inputs.has(key) || supply.offers(key, atom, isFixed);
  const fed = takesInputs(model, specification);

  const warnings: Diagnostic[] = [];
  const warn = (rule: Rule, { reason, span = rule.span, suggestion }: Obstacle): void => {
    const label = rule.name === undefined ? 'This rule' : `The rule ${rule.name}`;
    warnings.push(warning('never-fires', `${label} can never fire: ${reason}.`, { span, suggestion }));
  };
  const lacking = (rule: Rule, supply: Supply): Node | undefined =>
    fed
      ? undefined
      : missing(
          conditionOf(rule),
          (key, atom) => isOffered(supply, key, atom) || (supply === reachable && !isOffered(written, key, atom)),
          isFixed,
        );

  let waiting = model.rules.filter((rule) => {
    const absent = lacking(rule, written);
    const obstacle = absent
      ? { reason: `nothing produces ${describe(absent)}`, span: absent.span }
      : impossibility(rule, model, isFixed);
    if (obstacle) warn(rule, obstacle);
    if (obstacle) reachable.add(rule);
    return !obstacle;
  });
  for (let count = Infinity; waiting.length < count;) {
    count = waiting.length;
    waiting = waiting.filter((rule) => lacking(rule, reachable) || reachable.add(rule)).reverse();
  }
  for (const rule of waiting) {
    const absent = lacking(rule, reachable)!;
    const suggestion = 'Give it a start, with a fact that holds initially.';
    warn(rule, { reason: `${describe(absent)} comes only from rules that never fire`, span: absent.span, suggestion });
  }
  return warnings;
}

function describe(node: Node): string {
  return node.span ? writtenText(node.span) : readOf(node)!.atom.name;
}

/** An atom or a value without which the node can never be true, or have a value. */
function missing(
  node: Node,
  isOffered: (key: string, atom: AtomExpr) => boolean,
  isFixed: (part: Located) => boolean,
): Node | undefined {
  // A parameter has chosen this branch.
  if (node.span && /^\(*if\b/.test(textOf(node.span)) && !isFixed(node)) return undefined;
  const first = (parts: readonly Node[]): Node | undefined =>
    parts.map((part) => missing(part, isOffered, isFixed)).find(Boolean);
  const read = readOf(node);
  if (read) return isOffered(read.key, read.atom) ? first(read.atom.args) : node;
  switch (node.kind) {
    case 'and':
      return first(node.operands);
    case 'or':
      return node.operands.every((operand) => missing(operand, isOffered, isFixed)) ? first(node.operands) : undefined;
    case 'exists':
      return missing(node.body, isOffered, isFixed);
    case 'compare':
      return first([node.left, node.right]);
    case 'builtin':
    case 'compound':
      return first(node.args);
    case 'call':
      return first([...node.args, node.definition.body]);
    default:
      return undefined;
  }
}

function impossibility(rule: Rule, model: Model, isFixed: (part: Located) => boolean): Obstacle | undefined {
  const conjuncts = conjunctsOf(conditionOf(rule)).filter(({ span }) => span);
  const never = conjuncts.find((conjunct) => isFixed(conjunct) && isFalse(conjunct));
  if (never) return { reason: `${describe(never)} is always false`, span: never.span };
  const texts = new Set(conjuncts.filter(({ kind }) => kind !== 'not').map(describe));
  const denial = conjuncts.find(
    (part) => part.kind === 'not' && part.operand.span && texts.has(describe(part.operand)),
  );
  if (denial)
    return {
      reason: `it needs both ${describe((denial as Formula & { kind: 'not' }).operand)} and its opposite`,
      span: denial.span,
    };
  const gap = emptyInterval(conjuncts.filter(isFixed));
  if (gap) return { reason: `it needs both ${describe(gap[0])} and ${describe(gap[1])}`, span: gap[1].span };
  const { timing } = rule;
  if (
    timing.kind !== 'interval' ||
    timing.g.kind !== 'constant' ||
    ![timing.g, { span: model.timeSpan }].every(isFixed)
  )
    return undefined;
  const length = model.end - model.start;
  if (timing.g.value === 0 || (timing.g.value as number) < length || !timing.g.span) return undefined;
  return { reason: `its antecedent must hold for ${timing.g.value}, and the run lasts ${length}`, span: timing.g.span };
}

function isFalse(formula: Formula): boolean {
  try {
    return decide(formula) === false;
  } catch (thrown) {
    if (thrown instanceof LeadstoError) return false;
    throw thrown;
  }
}

/** Two comparisons of one thing with numbers that leave no room, such as `x > 5` and `x < 3`. */
function emptyInterval(conjuncts: readonly Formula[]): [Formula, Formula] | undefined {
  const bounds = conjuncts.flatMap((formula) => {
    if (formula.kind !== 'compare' || formula.operator === '!=' || !formula.left.span) return [];
    const { operator, left, right } = formula;
    if (right.kind !== 'constant' || typeof right.value !== 'number') return [];
    const [low, high] = [operator[0] === '<' ? -Infinity : right.value, operator[0] === '>' ? Infinity : right.value];
    return [{ formula, subject: describe(left), low, high, strict: !operator.includes('=') }];
  });
  for (const [i, a] of bounds.entries()) {
    const b = bounds.slice(i + 1).find((other) => {
      const [low, high] = [Math.max(a.low, other.low), Math.min(a.high, other.high)];
      return other.subject === a.subject && (low > high || (low === high && (a.strict || other.strict)));
    });
    if (b) return [a.formula, b.formula];
  }
  return undefined;
}
