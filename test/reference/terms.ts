// Terms, sorts and mathematics, as docs/notation.md gives them.

export class Refusal extends Error {}

export const makeAtom = (name, args) => (args.length === 0 ? name : { name, args });
export const nameOf = (atom) => atom.name ?? atom;
export const argsOf = (atom) => atom.args ?? [];

const TEXTS = new WeakMap();

/** Draws are keyed on this text. Of the operators, only the `|` of `part|atom` is in a model that draws. */
export function formatTerm(term) {
  if (typeof term === 'number') return String(term);
  if (typeof term === 'string')
    return /^[a-z]\w*$/.test(term) || /^\p{Ll}[\p{L}\d_]*$/u.test(term) ? term : `'${term}'`;
  if (!TEXTS.has(term)) {
    const args = term.args.map(formatTerm);
    const isJoined = term.name === '|' && term.args[0].name !== '|';
    TEXTS.set(term, isJoined ? args.join('|') : `${formatTerm(term.name)}(${args})`);
  }
  return TEXTS.get(term);
}

export const equalTerms = (a, b) =>
  a === b || (typeof a === 'object' && typeof b === 'object' && formatTerm(a) === formatTerm(b));

/** Numbers, then names, then compounds by their arity, name and arguments. */
export function compareTerms(a, b) {
  const rank = (term) => ['number', 'string', 'object'].indexOf(typeof term);
  if (rank(a) !== rank(b)) return rank(a) - rank(b);
  if (typeof a !== 'object') return Number(a > b) - Number(a < b);
  const [left, right] = [a, b].map(({ name, args }) => [args.length, name, ...args]);
  return left.reduce((order, part, i) => order || compareTerms(part, right[i]), 0);
}

export function compare(operator, a, b) {
  if (operator === '=') return equalTerms(a, b);
  if (operator === '!=') return !equalTerms(a, b);
  const truths = { '<': a < b, '<=': a <= b, '>': a > b, '>=': a >= b };
  return typeof a === 'number' && typeof b === 'number' && truths[operator];
}

export function matches(pattern, term) {
  const holes = [];
  const fits = (part, inner) => {
    if (part.variable !== undefined) return holes.push([part.variable, inner]);
    if (typeof part !== 'object') return part === inner;
    const alike = part.name === inner.name && part.args.length === inner.args.length;
    return alike && part.args.every((arg, i) => fits(arg, inner.args[i]));
  };
  const agree = ([name, one]) => name === '_' || holes.every(([other, two]) => other !== name || equalTerms(one, two));
  return Boolean(fits(pattern, term)) && holes.every(agree);
}

const MATHS = {
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => (b === 0 ? NaN : a / b),
  '^': Math.pow,
  negate: (a) => -a,
  mod: (a, b) => (Math.sign(a % b) === -Math.sign(b) ? (a % b) + b : a % b),
  round: (a) => (a < 0 ? -Math.round(-a) : Math.round(a)),
  truncate: Math.trunc,
  ceiling: Math.ceil,
  hypot: (a, b) => Math.sqrt(a * a + b * b),
  clamp: (a, low, high) => Math.min(high, Math.max(low, a)),
};

export function applyBuiltin(name, args) {
  if (args.some((arg) => typeof arg !== 'number')) throw new Refusal('not-finite');
  return (MATHS[name] ?? Math[name])(...args) + 0;
}

export function isFiniteSort(sort, within = []) {
  const parts = sort.args ?? sort.sorts;
  if (!parts) return sort.kind === 'listed' || sort.kind === 'range';
  return !within.includes(sort) && parts.every((part) => isFiniteSort(part, [...within, sort]));
}

/** `valueOf` gives the bounds of a range. */
export function isMember(term, sort, valueOf) {
  if (term === undefined) return false;
  if (sort.kind === 'listed') return sort.members.some((member) => equalTerms(member, term));
  if (sort.kind === 'union') return sort.sorts.some((part) => isMember(term, part, valueOf));
  if (sort.kind === 'range') return Number.isInteger(term) && valueOf(sort.low) <= term && term <= valueOf(sort.high);
  if (sort.kind === 'integer') return Number.isInteger(term);
  if (sort.kind !== 'compound') return sort.kind === 'any' || typeof term === 'number';
  const alike = term.name === sort.functor && term.args.length === sort.args.length;
  return alike && sort.args.every((part, i) => isMember(term.args[i], part, valueOf));
}

/** A member may come more than once. */
export function membersOf(sort, valueOf) {
  if (sort.kind === 'listed') return sort.members;
  if (sort.kind === 'union') return sort.sorts.flatMap((part) => membersOf(part, valueOf));
  if (sort.kind === 'range') {
    const members = [];
    for (let n = Math.ceil(valueOf(sort.low)); n <= valueOf(sort.high); n++) members.push(n + 0);
    return members;
  }
  let rows = [[]];
  for (const part of sort.args) rows = rows.flatMap((row) => membersOf(part, valueOf).map((term) => [...row, term]));
  return rows.map((args) => ({ name: sort.functor, args }));
}

const PARTS =
  'args operands operand premise conclusion condition then otherwise where value fallback left right body'.split(' ');

const CHILDREN = new WeakMap();

/** The formulas and expressions directly inside one, from left to right. */
export function childrenOf(node) {
  if (!CHILDREN.has(node)) {
    const parts = [node.atom?.args, ...PARTS.map((field) => node[field]), node.definition?.body];
    CHILDREN.set(
      node,
      parts.flat().filter((part) => part?.kind),
    );
  }
  return CHILDREN.get(node);
}
