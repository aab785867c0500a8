import { ungroup, type NameNode, type Node, type NodeOf } from '../../language/syntax/tree.js';
import {
  applied,
  cases,
  commas,
  either,
  fenced,
  fraction,
  isTall,
  keyword,
  phrase,
  root,
  row,
  run,
} from '../math/box.js';
import { grouped, scripted, SPACE, withBelow, word, type Box } from '../math/box.js';
import { numeral, SIGNS } from '../math/signs.js';
import { binderBox, compoundBox, isVariable, nameBox, variableBox } from './names.js';
import { BIG_SUM, CLOSED, NEGATIVE, OPEN, OR, POWER, PRODUCT, RELATION, SUM, WORDED } from './scope.js';
import { atLeast, closed, formulaIn, valueIn, type Printed, type Scope } from './scope.js';

export function printNumber(value: number): Printed {
  const text = String(value);
  return { box: numeral(text), level: text.includes('e') ? PRODUCT : value < 0 ? NEGATIVE : CLOSED };
}

export function printName(node: NameNode, scope: Scope): Printed {
  const { name } = node;
  const meaning = scope.meanings.of(node);
  if (name === '_') scope.conventions.add('wildcard');
  if (isVariable(node, scope) || meaning === 'parameter') {
    const value = meaning === 'parameter' ? undefined : scope.values?.get(name);
    return value ? scope.value(value, scope) : closed(variableBox(name));
  }
  const isInfix = name === '|' || name === ':';
  const args = (node as NameNode).args.map((arg) => valueIn(scope, arg, isInfix ? CLOSED : OPEN));
  if (meaning === 'builtin') return closed(builtinBox(name, args));
  if (meaning !== 'state' || !scope.time) return closed(compoundBox(name, args));
  return closed(
    isInfix ? applied(fenced(compoundBox(name, args)), [scope.time]) : compoundBox(name, [...args, scope.time]),
  );
}

function builtinBox(name: string, args: readonly Box[]): Box {
  const plain = applied(nameBox(name), args);
  switch (name) {
    case 'dt':
      return SIGNS.step;
    case 'pi':
      return SIGNS.pi;
    case 'abs':
      return fenced(args[0], 'bars');
    case 'floor':
    case 'ceiling':
      return fenced(args[0], name);
    case 'sqrt':
      return either(root(args[0]), plain);
    case 'log':
      return applied(word('ln'), args);
    case 'log10':
      return applied(scripted(word('log'), '_', numeral('10')), args);
    default:
      return args.length === 0 ? keyword(name) : plain;
  }
}

/** Brackets that the file has and the meaning does not need are left out. */
export function printArithmetic(node: NodeOf<'arithmetic'>, scope: Scope): Printed {
  const { operator, operands } = node;
  if (operator === '+' || operator === '-') return printChain(node, ['+', '-'], SUM, scope);
  if (operator === '*') return printChain(node, ['*'], PRODUCT, scope);
  const [left, right] = operands.map((operand) => scope.value(operand, scope));
  const tight = (printed: Printed, least: number): Box => atLeast(least, printed, 'round');
  switch (operator) {
    case 'negate':
      return { box: row(SIGNS.minus, tight(left, POWER)), level: NEGATIVE };
    case '/': {
      const inLine = run([tight(left, PRODUCT), row(SIGNS['/'], tight(right, POWER))]);
      // A fraction of fractions is too small to read.
      const box = isTall(left.box) || isTall(right.box) ? inLine : either(fraction(left.box, right.box), inLine);
      return { box, level: PRODUCT };
    }
    case '^': {
      const base = tight(left, CLOSED);
      const inLine = run([base, row(SIGNS.power, tight(right, CLOSED))]);
      return { box: either(scripted(base, '^', right.box), inLine), level: POWER };
    }
    case 'mod':
      // Readers disagree on how tightly it binds, so it gets brackets within any other arithmetic.
      return { box: run([tight(left, POWER), row(SIGNS.mod, tight(right, POWER))]), level: WORDED };
    default:
      return closed(
        builtinBox(
          operator,
          [left, right].flatMap((each) => each?.box ?? []),
        ),
      );
  }
}

/** `a - b + c`, whose tree leans to the left. */
function printChain(whole: Node, operators: readonly string[], level: number, scope: Scope): Printed {
  const links: Box[] = [];
  let node = whole;
  for (; node.kind === 'arithmetic' && operators.includes(node.operator); node = ungroup(node.operands[0])) {
    const printed = scope.value(node.operands[1], scope);
    const least = startsWithMinus(node.operands[1]) ? CLOSED : level === SUM ? BIG_SUM : PRODUCT;
    links.push(row(SIGNS[node.operator as '+' | '-' | '*'], atLeast(least, printed, 'round')));
  }
  return { box: run([valueIn(scope, node, level), ...links.reverse()]), level };
}

function startsWithMinus(written: Node): boolean {
  const node = ungroup(written);
  if (node.kind === 'number') return node.value < 0;
  if (node.kind !== 'arithmetic') return false;
  return node.operator === 'negate' || (node.operator === '*' && startsWithMinus(node.operands[0]));
}

export function printAggregate({ operator, binders, where, body }: NodeOf<'aggregate'>, scope: Scope): Printed {
  const variables = commas(binders.map((binder) => binderBox(binder, scope, !where)));
  if (!body) {
    const condition = where && row(SIGNS.bar, formulaIn(scope, where));
    return closed(row(SIGNS.count, fenced(run([variables, condition]), 'curly')));
  }
  const term = scope.value(body, scope);
  const inner = where && ungroup(where);
  const conjuncts = !inner ? [] : inner.kind === 'and' ? inner.operands : [inner];
  const conditions = conjuncts.map((each) => formulaIn(scope, each, conjuncts.length > 1 ? RELATION : OPEN));
  const condition = run(conditions.map((box, i) => (i > 0 ? row(SIGNS.and, box) : box)));
  const inWords = applied(keyword(operator), [
    run([term.box, phrase('for', variables), where && phrase('where', condition)], { gap: SPACE }),
  ]);
  if (operator === 'count') return closed(inWords);
  const top = operator === 'sum' || operator === 'product' ? SIGNS[operator] : word(operator);
  const whole = row(withBelow(top, [variables, ...conditions]), grouped(row(SPACE, atLeast(PRODUCT, term, 'round'))));
  return { box: either(whole, inWords), level: BIG_SUM };
}

/** `if C then X else Y`. `branch` prints a value, or else a formula. */
export function printConditional(
  node: Node,
  scope: Scope,
  branch: (scope: Scope, node: Node, least: number) => Box,
): Printed {
  const arms: { condition: Box; body: Box }[] = [];
  let rest: Node | undefined = node;
  for (; rest?.kind === 'if'; rest = rest.operands[2] && ungroup(rest.operands[2]))
    arms.push({ condition: formulaIn(scope, rest.operands[0], OR), body: branch(scope, rest.operands[1], RELATION) });
  const last = rest && branch(scope, rest, RELATION);
  const lines = arms.map(({ condition, body }, i) =>
    run([phrase(i > 0 ? 'else if' : 'if', condition), phrase('then', body)], { gap: SPACE, hangs: true }),
  );
  const inWords = run([...lines, last && phrase('else', last)], { gap: SPACE, breaks: 'together' });
  if (branch !== valueIn || !last) return { box: inWords, level: OPEN };
  const rows = arms.map(({ condition, body }, i) => [body, phrase(i > 0 ? 'else if' : 'if', condition)] as const);
  return { box: either(cases([...rows, [last, keyword('else')]]), inWords), level: OPEN };
}
