import { constant, type Expr, type Formula, type Variable } from '../../model/formula.js';
import { descendants } from '../../model/walk.js';
import { all, at, call, END, forall, implies, is, not as negation, own, START } from '../expand/build.js';
import { atomsIn, conjuncts, not } from '../logic/goal.js';
import { plain } from '../logic/linear.js';
import { isFiniteDomain, ZERO, type Var } from '../logic/value.js';
import { momentOf } from '../lower/atoms.js';
import { just, unconditional, together, type Cases } from '../lower/cases.js';
import { lowerExpr, withNames, type Statement } from '../lower/context.js';
import { connectiveOf, lower, unwrap } from '../lower/formulas.js';
import { scopesAt } from '../lower/traces.js';
import { declare } from '../lower/variables.js';
import { withTimeInside } from '../lower/windows.js';
import { mentions } from '../run/mentions.js';
import { placeIn, type Place } from '../verdict/claims.js';
import { EMPTY, joined, type Block, type Part } from './block.js';
import { buriedIn, comparesValues, isDeadline, isEquation, type Compare } from './comparisons.js';

/** A statement, of which the margin is wanted or, with the sign -1, the negative of the margin. */
interface Task {
  readonly statement: Statement;
  readonly sign: 1 | -1;
  /** Whether the whole property is helped by the statement. */
  readonly isAsked: boolean;
  readonly place: Place;
}

const [NOW, THEN] = [own('_now'), own('_then')];

/** Takes a formula apart into blocks, down to its comparisons of values or to its deadlines. */
export class Grader {
  /** The comparisons of values that count as fixed, since they lie inside a value. */
  readonly buried = new Set<Formula>();
  private readonly boundByEquation = new Set<Var>();
  private readonly sought = new Set<Var>();

  constructor(private readonly grades: 'values' | 'deadlines') {}

  /** Nothing if the statement is simply true or false. */
  grade(task: Task): Block[] | undefined {
    const { statement } = task;
    const { formula, truth } = statement;
    const here = { ...task, place: placeIn(task.place, formula) };
    const inner = formula.kind === 'obeys' ? undefined : unwrap(statement);
    if (inner) return this.grade({ ...here, statement: inner });
    const connective = connectiveOf(statement);
    if (connective) return this.connective(connective.parts, connective.needsAll, here);
    if (formula.kind === 'forall' || formula.kind === 'exists')
      return this.quantifier(formula.variables, formula.body, (formula.kind === 'exists') === truth, here);
    // The rest have two values, so that to be false is not to be true.
    if (!truth)
      return this.grade({ ...opposite(task), statement: { ...statement, truth: true }, isAsked: !task.isAsked });
    if (formula.kind === 'holds' && formula.truth !== 'unknown') return this.holds(formula, here);
    if (formula.kind === 'becomes') return this.event(formula, here);
    const graded =
      formula.kind === 'compare' ? (this.lasting(formula, here) ?? this.extreme(formula, here)) : undefined;
    if (graded) return graded;
    for (const each of buriedIn(formula)) this.buried.add(each);
    return formula.kind === 'compare' ? this.comparison(formula, here) : undefined;
  }

  private connective(statements: readonly Statement[], needsAll: boolean, task: Task): Block[] | undefined {
    const graded = statements.map((statement) => this.grade({ ...task, statement }));
    const count = graded.filter(Boolean).length;
    if (count === 0) return undefined;
    const operands = statements.map(
      (each, i) => graded[i] ?? [{ ...EMPTY, goals: conjuncts(task.sign > 0 ? lower(each) : not(lower(each))) }],
    );
    if (needsAll !== task.sign > 0) return operands.flat();
    // One disjunction can be multiplied out. Several would double the work each.
    const factors = operands.map((blocks) =>
      blocks.length === 1 || count === 1 ? blocks : whole({ sign: 1, blocks }),
    );
    return factors.reduce((done, next) => done.flatMap((one) => next.map((other) => joined(one, other))));
  }

  private quantifier(variables: readonly Variable[], body: Formula, isAny: boolean, task: Task): Block[] | undefined {
    const declared = declare(variables, task.statement.scope);
    const statement = { formula: body, truth: task.statement.truth, scope: declared.scope };
    if (isAny === task.isAsked) for (const each of declared.variables) this.sought.add(each);
    const unlisted = declared.variables.filter(({ domain }) => domain && !isFiniteDomain(domain));
    // Lowering also settles which of these are times.
    const atoms = unlisted.length > 0 ? atomsIn(lower(statement)) : [];
    for (const each of unlisted) if (!atoms.some((atom) => mentions(atom, each))) this.boundByEquation.add(each);
    const blocks = this.grade({ ...task, statement, sign: isAny ? 1 : -1 });
    if (!blocks) return undefined;
    const ranges = { ...EMPTY, variables: declared.variables, goals: declared.ranges() };
    const bound = blocks.map((block) => joined(ranges, block));
    return isAny === task.sign > 0 ? bound : whole({ sign: -1, blocks: bound });
  }

  private holds(formula: Formula & { kind: 'holds' }, task: Task): Block[] | undefined {
    for (const each of buriedIn(formula.time)) this.buried.add(each);
    const cases = scopesAt(formula, task.statement.scope);
    const sign = unconditional(cases) ? task.sign : 1;
    const blocks = cases.flatMap(({ locals, needs, value: scope }) => {
      const statement = { formula: formula.state, truth: formula.truth === 'true', scope };
      const inner = this.grade({ ...task, statement, sign }) ?? [];
      return inner.map((block) => joined({ ...EMPTY, variables: locals, goals: needs }, block));
    });
    if (blocks.length === 0) return undefined;
    return sign === task.sign ? blocks : whole({ sign: -1, blocks });
  }

  /** `p becomes true`: it holds now, and did not during the tick before. */
  private event({ operand, truth }: Formula & { kind: 'becomes' }, task: Task): Block[] | undefined {
    const { scope } = task.statement;
    const { time } = momentOf(scope, operand.span);
    const tick = constant(scope.context.world.resolution.fromTicks(1));
    const justBefore = (claim: Formula): Formula => throughout(call('-', NOW, tick), NOW, claim);
    const formula = truth
      ? all(at(operand, NOW), justBefore(negation(at(operand, THEN))))
      : all(negation(at(operand, NOW)), justBefore(at(operand, THEN)), is(START, '<', NOW), is(NOW, '<', END));
    return this.rewritten(formula, task, withNames(scope, [[NOW.name, () => just(time)]]));
  }

  /** `(end of p at t) >= t + d`, which is how a pattern says that p lasts, is `p` at each time in between. */
  private lasting({ operator, left, right }: Compare, task: Task): Block[] | undefined {
    const [edge, until] = operator === '>=' ? [left, right] : operator === '<=' ? [right, left] : [];
    if (edge?.kind !== 'edge' || edge.side !== 'end' || !until) return undefined;
    const { state, time, trace } = edge;
    const holdsAt = (moment: Expr): Formula => ({ kind: 'holds', state, time: moment, trace, truth: 'true' });
    const end: Expr = { kind: 'bound', side: 'end', trace };
    return this.rewritten(all(holdsAt(time), throughout(time, until, holdsAt(THEN)), is(until, '<=', end)), task);
  }

  /** The peak between two quantified times, as the values at each time between them. */
  private extreme(formula: Compare, task: Task): Block[] | undefined {
    const isExtreme = formula.left.kind === 'statistic' || formula.right.kind === 'statistic';
    const simpler = isExtreme && withTimeInside(formula, task.statement.scope);
    return simpler ? this.rewritten(simpler, task) : undefined;
  }

  /** The bounds in such a formula are nobody's deadlines. */
  private rewritten(formula: Formula, task: Task, scope = task.statement.scope): Block[] | undefined {
    return this.grades === 'values' ? this.grade({ ...task, statement: { formula, truth: true, scope } }) : undefined;
  }

  private comparison(formula: Compare, { statement, sign, isAsked, place }: Task): Block[] | undefined {
    const [left, right] = [formula.left, formula.right].map((side) => lowerExpr(side, statement.scope));
    const sides = [left.map(({ value }) => value), right.map(({ value }) => value)] as const;
    const isTime = this.grades === 'deadlines';
    if (left.length === 0 || right.length === 0) return undefined;
    if (
      !(isTime
        ? isDeadline(formula, sides, isAsked, this.sought)
        : comparesValues(formula, sides, this.boundByEquation))
    )
      return undefined;
    const { operator } = formula;
    const blocksOf = (...cases: Cases[]): Block[] =>
      together(cases).map(({ locals, needs, value }) => ({
        ...{ variables: locals, goals: needs, parts: [] },
        gap: { operator, left: value[0], right: value[1], isTime, statement, place },
      }));
    if (isTime || isEquation(formula)) return whole({ sign, blocks: blocksOf(left, right) });

    const cases = (side: Expr): Cases => lowerExpr(side, statement.scope);
    /** The comparison of a term with 0, with the term on the left or on the right. */
    const half = (term: Expr, isLeft: boolean): Part => {
      if (term.kind === 'builtin' && term.name === 'negate') return half(term.args[0], !isLeft);
      const blocks = isLeft ? blocksOf(cases(term), just(plain(ZERO))) : blocksOf(just(plain(ZERO)), cases(term));
      if (term.kind !== 'builtin' || (term.name !== '+' && term.name !== '-') || !readsTwice(term))
        return { sign, blocks };
      return { sign, blocks, halves: [half(term.args[0], isLeft), half(term.args[1], isLeft === (term.name === '+'))] };
    };
    const partOf = (a: Expr, b: Expr): Part => ({
      sign,
      blocks: blocksOf(cases(a), cases(b)),
      halves: [half(a, true), half(b, false)],
    });

    // `abs(d) <= 1` has the margin of `d <= 1 and -d <= 1`, in which the times of d can be taken apart.
    const distance = [formula.left, formula.right].find(
      (side) => side.kind === 'builtin' && side.name === 'abs' && readsTwice(side),
    );
    if (distance?.kind !== 'builtin') return whole(partOf(formula.left, formula.right));
    const isLeft = distance === formula.left;
    const parts = [distance.args[0], call('negate', distance.args[0])].map((each) =>
      isLeft ? partOf(each, formula.right) : partOf(formula.left, each),
    );
    const needsBoth = isLeft === operator.startsWith('<');
    return needsBoth === sign > 0 ? [{ ...EMPTY, parts }] : parts.flatMap(whole);
  }
}

/** Whether an expression reads the trace at more than one written time. */
function readsTwice(expr: Expr): boolean {
  return [...descendants(expr)].filter(({ kind }) => kind === 'at').length > 1;
}

function opposite(task: Task): Task {
  return { ...task, sign: task.sign > 0 ? -1 : 1 };
}

function whole(part: Part): Block[] {
  return [{ ...EMPTY, parts: [part] }];
}

/** The claim is about the time THEN. */
function throughout(from: Expr, to: Expr, claim: Formula): Formula {
  return forall([THEN], implies(all(is(from, '<=', THEN), is(THEN, '<', to)), claim));
}
