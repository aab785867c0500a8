import { warning, type Diagnostic } from '../../core/diagnostic.js';
import { childrenOf, isWord, ungroup, writtenText, type Node, type TemporalNode } from '../syntax/tree.js';

/** The value of a parameter, by its name. */
type Parameters = (name: string) => unknown;

/** Arithmetic that could stand inside a measure or outside it, where the two readings can give different values. */
export function ambiguousMeasures(node: Node, parameters: Parameters): Diagnostic[] {
  const own = arithmeticAfter(node, parameters) ?? (isMeasure(node) ? arithmeticWithin(node) : undefined);
  const inner = childrenOf(node).flatMap((child) => ambiguousMeasures(child, parameters));
  return own ? [own, ...inner.filter(({ span }) => span?.from !== node.span.from)] : inner;
}

function isMeasure(node: Node): node is TemporalNode & { name: string } {
  return node.kind === 'temporal' && (node.form === 'measure' || node.form === 'statistic');
}

function isOperation(node: Node): node is Node & { operands: readonly [Node, Node] } {
  return node.kind === 'otherwise' || (node.kind === 'arithmetic' && node.operands.length === 2);
}

/** `mean of x ^ 2` is the square of the mean. */
function arithmeticAfter(whole: Node, parameters: Parameters): Diagnostic | undefined {
  const operations = [];
  let measure = whole;
  for (; isOperation(measure); measure = measure.operands[0]) operations.push(measure);
  if (!isMeasure(measure) || measure.form !== 'statistic' || Object.values(measure.clauses).some(Boolean)) return;
  const { name, span, operands } = measure;
  if (operations.every((operation) => commutes(name, operation, parameters))) return;
  const [all, measured] = [writtenText(whole.span), writtenText(span)];
  const words = measured.slice(0, -writtenText(operands[0].span).length);
  const rest = all.slice(measured.length);
  return warning('ambiguous-measure', `This takes ${measured} first, and only then applies ${rest.trim()}.`, {
    span: whole.span,
    suggestion: `To measure the whole expression, write ${words}(${all.slice(words.length)}). To keep this meaning, write (${measured})${rest}.`,
  });
}

/** Whether the operation gives the same before the measure is taken as after. */
function commutes(statistic: string, operation: Node & { operands: readonly Node[] }, parameters: Parameters): boolean {
  if (statistic === 'initial' || statistic === 'final') return true;
  const other = ungroup(operation.operands[1]);
  if (operation.kind !== 'arithmetic') return statistic === 'peak' && other.kind === 'number' && other.value <= 0;
  if (operation.operator === '^' || operation.operator === 'mod') return false;
  if (operation.operator === '+' || operation.operator === '-' || statistic === 'mean') return true;
  // A negative factor turns the peak into the lowest.
  const factor = other.kind === 'number' ? other.value : other.kind === 'name' ? parameters(other.name) : undefined;
  return typeof factor === 'number' ? factor >= 0 : !(other.kind === 'arithmetic' && other.operator === 'negate');
}

/** In `duration of p from 0 to 10 / 10` and `duration of x > 3 / end`, the division belongs to the last number. */
function arithmeticWithin(measure: TemporalNode): Diagnostic | undefined {
  const { clauses, operands, span } = measure;
  let operand = operands[0];
  while (operand.kind === 'not') operand = operand.operands[0];
  const bound = clauses.to ?? (operand.kind === 'compare' ? operand.operands.at(-1) : undefined);
  if (!bound || bound.span.to !== span.to) return;
  let last = bound;
  while (isOperation(last) && !seemsOutside(last.operands, bound === clauses.to)) last = last.operands[0];
  if (!isOperation(last)) return;
  const [all, written] = [writtenText(span), writtenText(bound.span)];
  const [before, first] = [all.slice(0, -written.length), writtenText(last.operands[0].span)];
  const role = bound === clauses.to ? 'the end of the window' : 'one side of the comparison';
  return warning('ambiguous-measure', `All of ${written} is read as ${role}.`, {
    span: bound.span,
    suggestion: `To compute with the measure, write (${before}${first})${written.slice(first.length)}. To keep this meaning, write ${before}(${written}).`,
  });
}

/** Whether what follows an operator is unlikely to be part of a time, or of a threshold. */
function seemsOutside([left, right]: readonly [Node, Node], isTime: boolean): boolean {
  // Written without spaces, as in 1/3, two numbers are one.
  if (left.kind === 'number' && right.kind === 'number') return right.span.from - left.span.to > 1;
  const operand = ungroup(right);
  if (isMeasure(operand)) return isTime ? !['first', 'last'].includes(operand.name) : operand.form === 'measure';
  return !isTime && (isOperation(operand) ? operand.operands : [operand]).some((part) => isWord(part, 'end'));
}
