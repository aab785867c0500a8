import { argsOf, compareTerms, formatTerm, nameOf, type Term } from '../core/term.js';
import type { Time } from '../core/time.js';
import { partsOfSort } from '../model/evaluate.js';
import type { Sort } from '../model/formula.js';
import type { Model } from '../model/model.js';
import type { Trace } from '../trace/trace.js';
import { COMBINATION_FUNCTIONS, type CombinationFunction } from './functions.js';
import { networkHistories } from './network-trace.js';

/** A number, or the node whose level stands in for it. A function of the user's own may take any term. */
export type Role = { readonly value: Term } | { readonly node: Term };

export interface NodeRoles {
  readonly node: Term;
  /** With gaps where the order of the impacts has them. */
  readonly links: readonly ({ readonly from: Term; readonly weight: Role } | undefined)[];
  /** An input has no speed, and no function. */
  readonly speed?: Role;
  readonly functions: readonly {
    readonly definition: Omit<CombinationFunction, 'number'> & { readonly number?: number };
    readonly share: Role;
    readonly parameters: readonly Role[];
  }[];
  readonly initial: Term;
}

const term = (name: string, ...args: Term[]): Term => ({ name, args });
const plainName = (of: Term): string => (typeof of === 'number' ? '' : nameOf(of).replace(/^network\w+\./, ''));
const partsOf = (of: Term): readonly Term[] => (typeof of === 'number' ? [] : argsOf(of));

/** What a run of a model on the networks library says of each node, when its roles are first given. */
export class RolesInTrace {
  /** The atoms that take more than one value, or do not hold throughout. */
  readonly changing = new Set<string>();
  private readonly states = new Map<string, Map<string, { args: readonly Term[]; value: Term; since: Time }>>();

  constructor(
    private readonly model: Model,
    private readonly trace: Trace,
  ) {}

  nodes(): NodeRoles[] {
    const mentioned = [
      ...['level', 'combination'].flatMap((name) => this.all(name, 1).map(({ args }) => args[0])),
      ...['link', 'adaptive_link'].flatMap((name) => this.all(name, 2).flatMap(({ args }) => args)),
    ].map(wholeOf);
    const ends = mentioned.flatMap((node) => (plainName(node) === 'weight' ? partsOf(node) : []));
    const nodes = [...new Map([...mentioned, ...ends].map((node) => [formatTerm(node), node])).values()];
    const listed = listedIn(this.model.states.find(({ name }) => name === 'level')!.sorts[0]).map(formatTerm);
    const placeOf = (node: Term): number => listed.indexOf(formatTerm(node)) + 1 || listed.length + depthOf(node) + 1;
    return nodes.sort((a, b) => placeOf(a) - placeOf(b) || compareTerms(a, b)).map((node) => this.rolesOf(node, nodes));
  }

  private rolesOf(node: Term, nodes: readonly Term[]): NodeRoles {
    const parts = this.all('combination', 1).filter(({ args }) => compareTerms(wholeOf(args[0]), node) === 0);
    const functions = parts.map(({ args: [part], value }) => {
      const [member, args] = [plainName(value), partsOf(value)];
      const own = { name: member, member, parameters: args.map((_, i) => `parameter ${i + 1}`) };
      const definition = COMBINATION_FUNCTIONS.find((each) => each.member === member) ?? own;
      const parameters = args.map((arg): Role =>
        plainName(arg) === 'adaptive' ? { node: partsOf(arg)[0] } : { value: arg },
      );
      return {
        definition,
        parameters,
        share: this.adaptive('adaptive_share', part) ?? { value: this.get('share', part) ?? 1 },
      };
    });
    const fixedSpeed = { value: this.get('fixed_speed', node) ?? this.model.parameters.default_speed };
    const speed = this.adaptive('adaptive_speed', node) ?? this.reified(term('speed', node)) ?? fixedSpeed;
    const level = this.entries('level', 1).get(formatTerm(node));
    return {
      node,
      links: this.linksTo(
        node,
        nodes,
        functions.some(({ definition }) => definition.name === 'hebb'),
      ),
      speed: functions.length > 0 ? speed : undefined,
      functions,
      initial: level?.since === this.trace.start ? level.value : 0,
    };
  }

  private linksTo(node: Term, nodes: readonly Term[], isHebbian: boolean): NodeRoles['links'] {
    const sources = this.all('source', 2).filter(({ args }) => compareTerms(args[0], node) === 0);
    if (isHebbian && sources.length === 0 && plainName(node) === 'weight')
      return [...partsOf(node), node].map((from) => ({ from, weight: { value: 1 } }));
    const again = ['link', 'adaptive_link'].flatMap((name) =>
      this.all(name, 2).flatMap(({ args: [from] }) => (plainName(from) === 'again' ? [from] : [])),
    );
    const links: NodeRoles['links'][number][] = [];
    const unordered: NodeRoles['links'][number][] = [];
    for (const from of new Map([...nodes, ...again].map((each) => [formatTerm(each), each])).values()) {
      const value = this.get('link', from, node);
      const weight =
        this.adaptive('adaptive_link', from, node) ??
        this.reified(term('weight', from, node)) ??
        (value === undefined ? undefined : { value });
      if (!weight) continue;
      const places = sources.filter((source) => compareTerms(source.value, from) === 0);
      for (const { args } of places) links[Number(args[1]) - 1] = { from: wholeOf(from), weight };
      if (places.length === 0) unordered.push({ from: wholeOf(from), weight });
    }
    return [...links, ...unordered];
  }

  private adaptive(name: string, ...args: Term[]): Role | undefined {
    const node = this.get(name, ...args);
    return node === undefined ? undefined : { node };
  }

  private reified(node: Term): Role | undefined {
    return this.get('level', node) === undefined ? undefined : { node };
  }

  private get(name: string, ...args: Term[]): Term | undefined {
    return this.entries(name, args.length).get(args.map(formatTerm).join())?.value;
  }

  private all(name: string, arity: number): { args: readonly Term[]; value: Term }[] {
    return [...this.entries(name, arity).values()];
  }

  private entries(name: string, arity: number): NonNullable<ReturnType<RolesInTrace['states']['get']>> {
    const { trace, states } = this;
    if (states.has(name)) return states.get(name)!;
    const entries = networkHistories(trace, name, arity + 1).map(({ key, table, rows: [row] }) => {
      if (name !== 'level' && (table.start[row] > trace.start || table.end[row] < trace.end))
        this.changing.add(formatTerm(key));
      const entry = {
        args: argsOf(key),
        value: trace.data.terms.decode(table.args[arity][row]),
        since: table.start[row],
      };
      return [entry.args.map(formatTerm).join(), entry] as const;
    });
    return states.set(name, new Map(entries)).get(name)!;
  }
}

function wholeOf(node: Term): Term {
  return ['part', 'again'].includes(plainName(node)) && partsOf(node).length === 2 ? partsOf(node)[0] : node;
}

function depthOf(node: Term): number {
  return Math.max(0, ...partsOf(node).map((part) => depthOf(part) + 1));
}

function listedIn(sort: Sort): readonly Term[] {
  return sort.kind === 'listed' ? sort.members : sort.kind === 'union' ? partsOfSort(sort).flatMap(listedIn) : [];
}
