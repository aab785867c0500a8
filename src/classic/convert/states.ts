import { coverage, isPatternVariable, type Pattern } from '../../core/pattern.js';
import { quoteName, signature, type Term } from '../../core/term.js';
import { isMember } from '../../model/evaluate.js';
import { constant, type AtomExpr, type Expr, type Formula, type Sort, type Variable } from '../../model/formula.js';
import type { Consequent, Model, Rule } from '../../model/model.js';
import { branchesOf, childrenOf, descendants, literalsOf } from '../../model/walk.js';
import { yieldOfSort } from '../lower/arithmetic.js';
import { valueOf } from './constants.js';
import { BREAK } from './layout.js';
import type { Printer } from './printer.js';
import { dependsOnVariable } from './sorts.js';

type Sorts = ReadonlyMap<string, Sort>;

/** All that stands as one argument of one state: the sorts of variables and of sums, and fixed terms. */
interface Place {
  readonly sorts: Set<Sort>;
  readonly terms: Term[];
  chosen?: Sort;
}

const [ANY, REAL, INTEGER]: Sort[] = [{ kind: 'any' }, { kind: 'real' }, { kind: 'integer' }];
const KEEPS_WHOLE = ['+', '-', '*', 'mod', 'min', 'max', 'negate', 'abs'];

/** Classic models declare no states. Each argument gets the narrowest sort that holds all that ever stands there. */
export class States {
  private readonly states = new Map<string, { name: string; places: Place[] }>();

  constructor(private readonly model: Model) {
    for (const { variables, consequent } of model.facts)
      this.visitEffect(consequent, withVariables(new Map(), variables));
    for (const { variables, antecedent, consequent } of model.rules) {
      this.visitCondition(antecedent, withVariables(new Map(), variables));
      this.visitEffect(consequent, withVariables(new Map(), variables));
    }
    const { panels = [], hidden = [] } = model.hints;
    const drawn = panels.flatMap((panel) => ('patterns' in panel ? panel.patterns : []));
    for (const pattern of [...model.closed, ...drawn, ...hidden]) this.visitPattern(pattern);
  }

  declarations(printer: Printer): string[] {
    const { closed } = this.model;
    const groups = { state: [] as string[], 'open state': [] as string[] };
    for (const { name, places } of this.states.values()) {
      const [text] = printer.call(name, places, (place) => printer.sorts.reference(sortOf(place), name));
      groups[coverage(closed, name, places.length) === 'all' ? 'state' : 'open state'].push(text);
    }
    const partly = closed.flatMap((pattern) => {
      if (typeof pattern !== 'object' || isPatternVariable(pattern)) return [];
      if (coverage(closed, pattern.name, pattern.args.length) === 'all') return [];
      // After `closed`, these words would start a declaration of states.
      return [printer.declaration(() => printer.pattern(pattern)).replace(/^(open|state|persistent)\b/, quoteName)];
    });
    const lists = Object.entries({ ...groups, closed: partly }).filter(([, items]) => items.length > 0);
    return lists.map(([keyword, items]) => `${keyword} ${items.join(`,${BREAK}`)}`);
  }

  /** The variables of a rule that do not get their sorts from where they stand. */
  undetermined({ variables, antecedent, consequent }: Rule): readonly Variable[] {
    if (variables.some(({ sort }) => dependsOnVariable(sort))) return variables;
    const atomsOf = (nodes: Iterable<Formula | Expr>): AtomExpr[] =>
      [...nodes].flatMap((node) => (node.kind === 'atom' ? [node.atom] : []));
    const binding = atomsOf(antecedent.kind === 'and' ? antecedent.operands : [antecedent]);
    const all = [...atomsOf(descendants(antecedent)), ...literalsOf(consequent).map(({ atom }) => atom)];
    return variables.filter(({ name, sort }) => {
      const isIt = (expr: Expr): boolean => expr.kind === 'variable' && expr.name === name;
      const isNested = (expr: Expr): boolean =>
        expr.kind === 'compound' && expr.args.some((arg) => isIt(arg) || isNested(arg));
      const agrees = (atom: AtomExpr): boolean =>
        atom.args.every((arg, i) => (isIt(arg) ? sortOf(this.placesOf(atom)[i]) === plain(sort) : !isNested(arg)));
      return !binding.some(({ args }) => args.some(isIt)) || !all.every(agrees);
    });
  }

  private placesOf({ name, args }: { name: string; args: readonly unknown[] }): Place[] {
    const key = signature(name, args.length);
    let state = this.states.get(key);
    if (!state) this.states.set(key, (state = { name, places: args.map(() => ({ sorts: new Set(), terms: [] })) }));
    return state.places;
  }

  private visitAtom(atom: AtomExpr, sorts: Sorts): void {
    this.placesOf(atom).forEach((place, i) => {
      const value = valueOf(atom.args[i]);
      if (value === undefined) place.sorts.add(widestSortOf(atom.args[i], sorts));
      else place.terms.push(value);
    });
  }

  private visitCondition(node: Formula | Expr, sorts: Sorts): void {
    if (node.kind === 'atom') return this.visitAtom(node.atom, sorts);
    const inner = node.kind === 'forall' || node.kind === 'exists' ? withVariables(sorts, node.variables) : sorts;
    for (const child of childrenOf(node)) this.visitCondition(child, inner);
  }

  private visitEffect(effect: Consequent, sorts: Sorts): void {
    if (effect.kind === 'literal') this.visitAtom(effect.atom, sorts);
    else if (effect.kind === 'each') this.visitEffect(effect.body, withVariables(sorts, effect.variables));
    else for (const part of branchesOf(effect)) this.visitEffect(part, sorts);
  }

  private visitPattern(pattern: Pattern): void {
    if (typeof pattern === 'string') this.placesOf({ name: pattern, args: [] });
    if (typeof pattern !== 'object' || isPatternVariable(pattern)) return;
    this.placesOf(pattern).forEach((place, i) => {
      const arg = pattern.args[i];
      if (typeof arg !== 'object') place.terms.push(arg);
      else if (!isPatternVariable(arg)) place.sorts.add(ANY);
    });
  }
}

function withVariables(outer: Sorts, variables: readonly Variable[]): Sorts {
  return variables.length === 0
    ? outer
    : new Map([...outer, ...variables.map(({ name, sort }) => [name, sort] as const)]);
}

/** One object for each built-in sort, so that they can be compared. */
function plain(sort: Sort): Sort {
  return sort.name === undefined ? ([ANY, REAL, INTEGER].find(({ kind }) => kind === sort.kind) ?? sort) : sort;
}

function widestSortOf(expr: Expr, sorts: Sorts): Sort {
  if (expr.kind === 'variable') return plain(sorts.get(expr.name) ?? ANY);
  if (expr.kind === 'constant')
    return typeof expr.value !== 'number' ? ANY : Number.isInteger(expr.value) ? INTEGER : REAL;
  if (expr.kind !== 'builtin') return ANY;
  return KEEPS_WHOLE.includes(expr.name) && expr.args.every((arg) => isWhole(widestSortOf(arg, sorts)))
    ? INTEGER
    : REAL;
}

function isWhole({ kind }: Sort): boolean {
  return kind === 'integer' || kind === 'range';
}

function sortOf(place: Place): Sort {
  return (place.chosen ??= narrowest(place));
}

function narrowest({ sorts, terms }: Place): Sort {
  const [first] = sorts;
  if (sorts.size === 1 && first.name !== undefined && terms.every((term) => isMember(term, first))) return first;
  const all = [...sorts, ...new Set(terms.map((term) => widestSortOf(constant(term), new Map())))];
  if (all.length === 0 || all.some((sort) => yieldOfSort(sort) !== 'number')) return ANY;
  return sorts.size > 0 && all.every(isWhole) ? INTEGER : REAL;
}
