import { constant, TRUE, type Expr, type Formula, type OnTrace, type TemporalPattern } from '../../model/formula.js';
import { ANY, REAL, TIME, TRACE } from '../declare/sort-algebra.js';
import { childrenOf, ungroup, type Node, type NodeOf, type PatternName, type TemporalNode } from '../syntax/tree.js';
import { summands } from './comparison.js';
import { hedged, NEEDS_TIME, type Context } from './context.js';
import { lowerExpression, lowerFormula, lowerNumber } from './descend.js';
import { mayBeUndeclaredState, meaningOf } from './name.js';
import { refuseCondition, refuseFormula, refuseValue } from './operand.js';
import { inPart } from './part.js';
import { lowerObeys } from './property.js';
import { BROKEN, type Typed } from './typed.js';
import { slotOf } from './variables.js';

function inState(context: Context): Context {
  return { ...context, noStates: undefined };
}

/** `mood(A) > 0.4 at t` is parsed with the time on its last value. It belongs to the whole comparison. */
export function liftTime(node: NodeOf<'compare'>, context: Context): Node | undefined {
  if (context.noStates !== NEEDS_TIME) return undefined;
  const lift = (part: Node): (TemporalNode & { form: 'at' }) | undefined => {
    if (part.kind === 'temporal') return part.form === 'at' && !part.truth ? part : undefined;
    if (part.kind !== 'compare' && part.kind !== 'arithmetic' && part.kind !== 'otherwise') return undefined;
    const last = lift(part.operands.at(-1)!);
    return (
      last && { ...last, span: part.span, operands: [{ ...part, operands: part.operands.with(-1, last.operands[0]) }] }
    );
  };
  const readsUntimed = (part: Node): boolean => {
    if (part.kind !== 'name') return part.kind !== 'temporal' && childrenOf(part).some(readsUntimed);
    const meaning = meaningOf(part, context);
    const called =
      meaning === 'function' ? context.namespace.propertyFunctions.get(`${part.name}/${part.args.length}`) : undefined;
    return (
      meaning === 'state' || mayBeUndeclaredState(part, context) || called?.readsStates || part.args.some(readsUntimed)
    );
  };
  const lifted = lift(node);
  return lifted && readsUntimed(node) ? lifted : undefined;
}

function lowerTime(node: Node, context: Context): Expr {
  const alone = slotOf(ungroup(node), context);
  if (alone && alone.timing !== 'first') alone.timing = alone.uses === 0 ? 'first' : 'later';
  for (const slot of summands(node, context)) slot.timing ??= 'near';
  return lowerNumber(node, context);
}

function lowerTrace({ clauses: { trace } }: TemporalNode, context: Context): OnTrace {
  if (!trace) return {};
  const isName = trace.kind === 'name' && meaningOf(trace, context) !== 'variable';
  if (isName && trace.args.length === 0) return { trace: constant(trace.name, trace.span) };
  return {
    trace: lowerExpression(trace, context, isName ? { sort: ANY, as: 'term' } : { sort: TRACE, as: 'place' }).expr,
  };
}

export function lowerTemporalFormula(node: TemporalNode, context: Context): Formula {
  const { span, operands, clauses } = node;
  const withinState = !context.noStates;
  const refuseUntimed = (pattern: string): Formula =>
    refuseFormula(context, 'Nothing says when this happens.', span, `Put ${pattern} before it, or "at t" after it.`);
  switch (node.form) {
    case 'at': {
      const { truth = 'true' } = node;
      const time = lowerTime(clauses.time!, context);
      const written = clauses.part ? inPart(operands[0], clauses.part, context) : operands[0];
      const state = lowerFormula(written, inState(truth === 'true' ? context : hedged(context)));
      return { kind: 'holds', time, state, truth, ...lowerTrace(node, context), span };
    }
    case 'on-trace': {
      const body = lowerFormula(operands[0], context);
      const where = { ...lowerTrace(node, context), span };
      return body.kind === 'named' && !body.trace
        ? { ...body, ...where }
        : { kind: 'named', name: '', parameters: [], args: [], body, ...where };
    }
    case 'recently': {
      if (!withinState) return refuseUntimed('"always"');
      const [notBefore, within] = [clauses.notBefore, clauses.within].map((each) => each && lowerNumber(each, context));
      return {
        kind: 'recently',
        operand: lowerFormula(operands[0], hedged(context)),
        notBefore,
        within: within!,
        span,
      };
    }
    case 'event':
      if (!withinState) return refuseUntimed('"eventually"');
      if (node.name === 'rises' || node.name === 'falls')
        return { kind: node.name, value: lowerNumber(operands[0], context), span };
      return { kind: 'becomes', operand: lowerFormula(operands[0], context), truth: node.name === 'true', span };
    case 'pattern': {
      if (withinState && node.name === 'since' && Object.values(clauses).every((clause) => !clause)) {
        const [left, right] = operands.map((operand) => lowerFormula(operand, hedged(context)));
        return { kind: 'since', left, right, span };
      }
      if (withinState) {
        const suggestion = 'For a response, write: whenever p, q. For anything else, quantify over times.';
        return refuseFormula(
          context,
          'A pattern is about a whole trace, so it cannot stand inside a state formula.',
          span,
          suggestion,
        );
      }
      const [after, before] = [clauses.after, clauses.before].map(
        (event) => event && lowerFormula(event, inState(hedged(context))),
      );
      return {
        kind: 'pattern',
        pattern: lowerPattern(node.name, node, context),
        after,
        length: clauses.length && lowerNumber(clauses.length, context),
        before,
        ...lowerTrace(node, context),
        span,
      };
    }
    case 'obeys': {
      const obeyed = lowerObeys(node.rule, context);
      return obeyed ? { kind: 'obeys', ...obeyed, ...lowerTrace(node, context), span } : TRUE;
    }
    default:
      return refuseValue(context, span);
  }
}

function lowerPattern(name: PatternName, { operands, clauses }: TemporalNode, context: Context): TemporalPattern {
  const [within, notBefore, lasting, heldFor, target, by] = (
    ['within', 'notBefore', 'lasting', 'heldFor', 'target', 'by'] as const
  ).map((clause) => clauses[clause] && lowerNumber(clauses[clause], context));
  if (name === 'settles') return { name, value: lowerNumber(operands[0], inState(context)), band: within!, target, by };
  const inner = inState(operands.length > 1 ? hedged(context) : context);
  const states = operands.map((operand) => lowerFormula(operand, inner));
  const [first, second] = states;
  switch (name) {
    case 'always':
    case 'never':
      return { name, state: first };
    case 'eventually':
      return { name, state: first, notBefore, within, lasting };
    case 'whenever':
      return { name, trigger: first, heldFor, response: second, notBefore, within, lasting };
    case 'in-order':
      return { name, states };
    case 'not-before':
      return { name, left: second, right: first };
    default:
      return { name, left: first, right: second };
  }
}

export function lowerTemporalExpression(node: TemporalNode, context: Context): Typed {
  const { span, operands, clauses } = node;
  const [time, from, to] = [clauses.time, clauses.from, clauses.to].map((each) => each && lowerTime(each, context));
  const where = { ...lowerTrace(node, context), span };
  const inner = inState(context);
  if (node.form === 'at' && !node.truth) {
    const { expr, sort } = lowerExpression(operands[0], inner);
    return { expr: { kind: 'at', value: expr, time: time!, ...where }, sort };
  }
  switch (node.form) {
    case 'measure': {
      const state = lowerFormula(operands[0], hedged(inner));
      return { expr: { kind: 'measure', measure: node.name, state, from, to, ...where }, sort: REAL };
    }
    case 'statistic': {
      const anySort = node.name === 'initial' || node.name === 'final';
      const { expr, sort } = anySort
        ? lowerExpression(operands[0], inner)
        : { expr: lowerNumber(operands[0], inner), sort: REAL };
      return { expr: { kind: 'statistic', statistic: node.name, value: expr, from, to, ...where }, sort };
    }
    case 'edge':
      return {
        expr: { kind: 'edge', side: node.name, state: lowerFormula(operands[0], inner), time: time!, ...where },
        sort: REAL,
      };
    case 'margin': {
      const formula = lowerFormula(operands[0], { ...context, noStates: NEEDS_TIME });
      return { expr: { kind: 'margin', formula, inTime: node.inTime, span }, sort: REAL };
    }
    case 'field':
      return lowerField(node.name, where, context);
    default:
      return refuseCondition(context, span);
  }
}

function lowerField(name: string, where: OnTrace & Pick<Node, 'span'>, { namespace, pass }: Context): Typed {
  const { parameters } = namespace;
  const parameter = parameters.declared.has(name) ? parameters.get(name) : undefined;
  if (parameter)
    return { expr: { kind: 'parameter', name, fallback: parameter.value, ...where }, sort: parameter.sort };
  if (name === 'start' || name === 'end') return { expr: { kind: 'bound', side: name, ...where }, sort: TIME };
  if (name === 'seed' || namespace.undeclared) return { expr: { kind: 'parameter', name, ...where }, sort: ANY };
  if (parameters.declared.has(name)) pass.faults++;
  else pass.unknown('parameter', name, where.span, [...parameters.names(), 'seed', 'start', 'end']);
  return BROKEN;
}
