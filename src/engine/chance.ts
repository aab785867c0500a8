import { DrawKey } from '../core/random.js';
import { FIRST_SYMBOL, indexOfCode, type Code, type TermTable } from '../core/term-table.js';
import { formatTerm } from '../core/term.js';
import { fixedValue, type ParameterValues } from '../model/evaluate.js';
import type { Expr } from '../model/formula.js';
import type { Fact, Model, Rule } from '../model/model.js';
import { childrenOf, literalsOf, timesOf, type Node } from '../model/walk.js';

/** The site of a rule's random delay. The draws of its consequent are numbered from 0. */
export const DELAY_SITE = -1;
const MOST_KNOWN = 200_000;

/** The draws of one rule or fact: each is a function of the seed, the rule, the binding and the time. */
export class Chance {
  private base: DrawKey | undefined = undefined;
  private order: readonly number[] | undefined = undefined;
  /** For each name or nested term that has been met, its text, and the key of a binding that starts with it. */
  private readonly known = new Map<number, { readonly text: string; first?: DrawKey }>();

  constructor(
    private readonly run: { readonly seed: number; readonly terms: TermTable },
    private readonly drawName: () => string,
    private readonly variables: readonly { readonly name?: string }[],
    private readonly ignored?: ReadonlySet<string | undefined>,
  ) {}

  key(cells: ArrayLike<Code>, offset: number, time: number, site: number, over: readonly Code[]): DrawKey {
    let key = (this.base ??= DrawKey.ofSeed(this.run.seed).withText(this.drawName()));
    this.order ??= orderByName(this.variables).filter((i) => !this.ignored?.has(this.variables[i].name));
    for (const position of this.order) key = this.withTerm(key, cells[offset + position]);
    for (const code of over) key = this.withTerm(key, code);
    return key.withNumber(time).withNumber(site);
  }

  private withTerm(key: DrawKey, code: Code): DrawKey {
    if (code < FIRST_SYMBOL || code === Infinity) return key.withNumber(code);
    const index = indexOfCode(code) | 0;
    let known = this.known.get(index);
    if (!known) {
      // A term with a changing number inside is new at every step.
      if (this.known.size === MOST_KNOWN) this.known.clear();
      this.known.set(index, (known = { text: formatTerm(this.run.terms.decode(code)), first: undefined }));
    }
    return key === this.base ? (known.first ??= key.withText(known.text)) : key.withText(known.text);
  }
}

/** The variables' positions, in the order of their names, so that the order of conjuncts does not matter. */
function orderByName(variables: readonly { readonly name?: string }[]): number[] {
  const names = variables.flatMap(({ name }) => name?.toLowerCase() ?? []);
  return names.map((_, i) => i).sort((a, b) => Number(names[a] > names[b]) - Number(names[a] < names[b]));
}

type Drawer = Rule | Fact;

/**
 * A rule is known by its name, or else by the atoms that it reads and writes. Its numbers and timing stay out, so that
 * runs with other parameters draw alike; they only tell apart rules that would otherwise be the same.
 */
export class DrawNames {
  /** Only rules that are alike under no parameters at all can be alike under some. */
  private rivals: Map<string, Drawer[]> | undefined = undefined;
  private readonly known = new WeakMap<ParameterValues, Map<Drawer, string>>();

  constructor(private readonly model: Pick<Model, 'rules' | 'facts'>) {}

  of(origin: Drawer, parameters: ParameterValues): string {
    let known = this.known.get(parameters);
    if (!known) this.known.set(parameters, (known = new Map()));
    if (known.has(origin)) return known.get(origin)!;
    this.rivals ??= group([...this.model.rules, ...this.model.facts], (each) => shapeOf(each));
    const rivals = this.rivals.get(shapeOf(origin))!;
    const counts = new Map<string, number>();
    const all = rivals.map((each) => ({ each, detail: rivals.length > 1 ? detailOf(each, parameters) : '' }));
    for (const { each } of all.sort((a, b) => Number(a.detail > b.detail) - Number(a.detail < b.detail))) {
      const shape = shapeOf(each, parameters);
      counts.set(shape, (counts.get(shape) ?? 0) + 1);
      known.set(each, `${shape}#${counts.get(shape)}`);
    }
    return known.get(origin)!;
  }
}

function group<Item>(items: readonly Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** Without parameters, no argument is spelt out. */
function shapeOf(origin: Drawer, parameters?: ParameterValues): string {
  if ('timing' in origin && origin.name !== undefined) return origin.name;
  const atomsIn = (node: Node): string[] => {
    if (node.kind !== 'atom') return childrenOf(node).flatMap(atomsIn);
    return [`${node.atom.name}(${node.atom.args.map((arg) => (parameters && textOf(arg, parameters)) ?? '_').join()})`];
  };
  const written = literalsOf(origin.consequent).map(
    ({ atom, truth }) => `${truth}${atomsIn({ kind: 'atom', atom })[0]}`,
  );
  return `${'timing' in origin ? atomsIn(origin.antecedent).sort().join() : ''}>${written.sort().join()}`;
}

function detailOf(origin: Drawer, parameters: ParameterValues): string {
  const constants = (node: Node): string[] | string =>
    textOf(node as Expr, parameters) ?? childrenOf(node).flatMap(constants);
  if (!('timing' in origin)) return [origin.from, origin.to].flatMap(constants).join();
  return [...timesOf(origin.timing).flatMap(constants), ...[constants(origin.antecedent)].flat().sort()].join();
}

function textOf(expr: Expr, parameters: ParameterValues): string | undefined {
  const value = fixedValue(expr, parameters);
  return value === undefined ? undefined : formatTerm(value);
}
