import { DrawKey } from '../core/random.js';
import type { Code, TermTable } from '../core/term-table.js';
import { formatTerm, type Term } from '../core/term.js';
import type { Fact, Model, Rule } from '../model/model.js';
import { childrenOf, literalsOf, type Node } from '../model/walk.js';

/** The site of a rule's random delay. The draws of its consequent are numbered from 0. */
export const DELAY_SITE = -1;

/** The draws of one rule or fact: each is a function of the seed, the rule, the binding and the time. */
export class Chance {
  private base: DrawKey | undefined = undefined;
  /** The variables' positions, in the order of their names, so that the order of conjuncts does not matter. */
  private readonly order: readonly number[];

  constructor(
    private readonly model: Model,
    private readonly origin: Rule | Fact,
    private readonly seed: number,
    private readonly terms: TermTable,
    names: readonly string[],
  ) {
    const lower = names.map((name) => name.toLowerCase());
    this.order = names.map((_, i) => i).sort((a, b) => Number(lower[a] > lower[b]) - Number(lower[a] < lower[b]));
  }

  key(cells: ArrayLike<Code>, offset: number, time: number, site: number, over: readonly Code[]): DrawKey {
    let key = (this.base ??= DrawKey.ofSeed(this.seed).withText(identityOf(this.origin, this.model)));
    for (const position of this.order) key = withTerm(key, this.terms.decode(cells[offset + position]));
    for (const code of over) key = withTerm(key, this.terms.decode(code));
    return key.withNumber(time).withNumber(site);
  }
}

function withTerm(key: DrawKey, term: Term): DrawKey {
  return typeof term === 'number' ? key.withNumber(term) : key.withText(formatTerm(term));
}

const identities = new WeakMap<Model, Map<Rule | Fact, string>>();

/**
 * A rule is known by its name, or else by the atoms that it reads and writes. Its numbers and timing stay out, so that
 * runs with other parameters draw alike; they only tell apart rules that would otherwise be the same.
 */
function identityOf(origin: Rule | Fact, model: Model): string {
  let known = identities.get(model);
  if (!known) {
    identities.set(model, (known = new Map()));
    const counts = new Map<string, number>();
    const all = [...model.rules, ...model.facts].map((each) => ({ each, detail: detailOf(each) }));
    for (const { each } of all.sort((a, b) => Number(a.detail > b.detail) - Number(a.detail < b.detail))) {
      const shape = shapeOf(each);
      counts.set(shape, (counts.get(shape) ?? 0) + 1);
      known.set(each, `${shape}#${counts.get(shape)}`);
    }
  }
  return known.get(origin) as string;
}

function shapeOf(origin: Rule | Fact): string {
  if ('timing' in origin && origin.name !== undefined) return origin.name;
  const written = literalsOf(origin.consequent).map(
    ({ atom, truth }) => `${truth}${atomsIn({ kind: 'atom', atom })[0]}`,
  );
  return `${'timing' in origin ? atomsIn(origin.antecedent).sort().join() : ''}>${written.sort().join()}`;
}

function atomsIn(node: Node): string[] {
  if (node.kind !== 'atom') return childrenOf(node).flatMap(atomsIn);
  const args = node.atom.args.map((arg) => (arg.kind === 'constant' ? formatTerm(arg.value) : '_'));
  return [`${node.atom.name}(${args.join()})`];
}

function detailOf(origin: Rule | Fact): string {
  const constants = (node: Node): string[] =>
    node.kind === 'constant' ? [formatTerm(node.value)] : childrenOf(node).flatMap(constants);
  if (!('timing' in origin)) return [origin.from, origin.to].flatMap(constants).join();
  const { timing, antecedent } = origin;
  const times = timing.kind === 'interval' ? [timing.e, timing.f, timing.g, timing.h] : [timing.delay, timing.duration];
  return [...times.flatMap(constants), ...constants(antecedent).sort()].join();
}
