// What recorded traces observe of a model's states, and what they feed to it.
import { groups, pairs } from 'd3';
import { fail, warning, type Diagnostic } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import { argsOf, formatTerm, makeAtom, nameOf, signature, type Atom, type Term } from '../../core/term.js';
import type { Time } from '../../core/time.js';
import { listed } from '../../core/text.js';
import type { Model } from '../../model/model.js';
import { isMember } from '../../model/evaluate.js';
import { literalsOf, statesOf } from '../../model/walk.js';
import { TraceBuilder } from '../../trace/builder.js';
import { TRUE, TRUTHS, UNKNOWN, type Table } from '../../trace/table.js';
import type { Trace } from '../../trace/trace.js';
import type { Probe } from '../probe.js';

/** A number is compared with the model's. A truth value is given a probability: the model's `chance`, or its `truth` over runs. */
export type Kind = 'number' | 'chance' | 'truth';

/** The observations of one atom. */
export interface Series extends Probe {
  /** As the data have it, such as `mood(ann)`. */
  readonly label: string;
  /** The state's name. Its series share a scale. */
  readonly state: string;
  readonly kind: Kind;
  readonly values: readonly number[];
}

const TRUTH_WORDS = new Map<Term, number>(
  [0, 1].flatMap((truth) => (truth ? [1, 'true', 'yes'] : [0, 'false', 'no']).map((word) => [word, truth])),
);

/** Tells a model's states that data are compared with from those that data are fed to. */
export class StateMatcher {
  private readonly known: Set<string>;
  private readonly produced = new Set<string>();
  readonly unmatched = new Set<string>();

  constructor(
    private readonly model: Model,
    private readonly chances: Readonly<Record<string, string>> = {},
  ) {
    this.known = new Set(statesOf(model).map(({ name, arity }) => signature(name, arity)));
    for (const { consequent } of [...model.facts, ...model.rules]) {
      for (const { atom } of literalsOf(consequent)) this.produced.add(signature(atom.name, atom.args.length));
    }
    for (const { name, arity, input } of model.states) if (input) this.produced.delete(signature(name, arity));
  }

  isInput({ name, arity }: Table): boolean {
    return this.known.has(signature(name, arity)) && !this.produced.has(signature(name, arity));
  }

  /** In a trace that was not read as observations, each change counts as one. */
  seriesOf(trace: Trace): Series[] {
    return trace.data.tables.flatMap((table) => {
      if (this.isInput(table)) return [];
      const rows = Array.from({ length: table.length }, (_, row) => row).filter((row) => table.truth[row] !== UNKNOWN);
      const isValued = trace.data.valued?.includes(signature(table.name, table.arity)) ?? false;
      const found = rows.flatMap((row) => {
        const read = this.read(trace.atomOf(table, row), isValued, table.truth[row] === TRUE);
        if (!read) this.unmatched.add(table.name);
        if (!read) return [];
        const ends = read.kind !== 'number' && !trace.isObserved(table.name, table.arity) && table.end[row] < trace.end;
        const isFalseAfter =
          ends && !isValued && trace.truthAt(trace.atomOf(table, row), table.end[row]) === 'false' && read.value === 1;
        return [
          { ...read, time: table.start[row] },
          ...(isFalseAfter && trace.isClosed(read.atom) ? [{ ...read, value: 0, time: table.end[row] }] : []),
        ];
      });
      return groups(found, ({ label }) => label).map(([label, all]): Series => {
        const [{ atom, valued, kind }] = all;
        return {
          label,
          state: table.name,
          atom,
          valued,
          kind,
          times: all.map(({ time }) => time),
          values: all.map(({ value }) => value),
        };
      });
    });
  }

  /** What to read of a run for a state that is named with all its arguments but its value. */
  probeFor(atom: Atom): Pick<Series, 'label' | 'atom' | 'valued' | 'kind'> | undefined {
    const [name, args, label] = [nameOf(atom), argsOf(atom), formatTerm(atom)];
    const chance = Object.hasOwn(this.chances, name) ? this.chances[name] : undefined;
    if (this.produced.has(signature(chance ?? name, args.length + 1))) {
      return { label, atom: makeAtom(chance ?? name, args), valued: true, kind: chance ? 'chance' : 'number' };
    }
    return !chance && this.produced.has(signature(name, args.length))
      ? { label, atom, valued: false, kind: 'truth' }
      : undefined;
  }

  private read(
    atom: Atom,
    isValued: boolean,
    isTrue: boolean,
  ): (Pick<Series, 'label' | 'atom' | 'valued' | 'kind'> & { value: number }) | undefined {
    const [name, args] = [nameOf(atom), argsOf(atom)];
    const last = args.at(-1);
    const declared = this.model.states.find((state) => state.name === name && state.arity === args.length);
    const hasValue = last !== undefined && (isValued || (declared?.valued ?? typeof last === 'number'));
    const probe = this.probeFor(hasValue ? makeAtom(name, args.slice(0, -1)) : atom);
    if (!probe) return undefined;
    if (!hasValue) return { ...probe, kind: probe.valued ? 'chance' : 'truth', value: Number(isTrue) };
    if (probe.kind === 'number' && typeof last === 'number') return { ...probe, value: last };
    const truth = TRUTH_WORDS.get(last);
    const holdsNumbers = probe.kind !== 'number' || ['real', 'integer'].includes(declared?.sorts.at(-1)?.kind ?? '');
    // A value that is a name, as in `mode = busy`, is an atom that was seen to be true.
    if (!holdsNumbers) return { label: formatTerm(atom), atom, valued: false, kind: 'truth', value: 1 };
    if (truth !== undefined) return { ...probe, kind: probe.valued ? 'chance' : 'truth', value: truth };
    return fail(
      'bad-observation',
      `The data have ${formatTerm(last)} for ${probe.label}, which is ${probe.kind === 'number' ? 'a number' : 'true or false'}.`,
      {
        suggestion: 'Leave the cell empty if there is no observation.',
      },
    );
  }

  /** The data's input states. An observed one keeps its value until it is observed again. */
  inputOf(trace: Trace, until: Time, isFed: (table: Table) => boolean): Trace[] {
    const tables = trace.data.tables.filter((table) => this.isInput(table) && !isFed(table));
    if (tables.length === 0) return [];
    if (!trace.data.observed) return [trace.with({ tables })];
    const builder = new TraceBuilder();
    for (const table of tables) {
      const keyLength = table.arity - Number(trace.data.valued?.includes(signature(table.name, table.arity)) ?? false);
      const rows = Array.from({ length: table.length }, (_, row) => row);
      for (const [, history] of groups(rows, (row) =>
        table.args
          .slice(0, keyLength)
          .map((column) => column[row])
          .join(),
      )) {
        for (const [row, next] of pairs([...history, -1])) {
          builder.add(
            trace.atomOf(table, row),
            table.start[row],
            table.start[next] ?? Math.max(until, trace.end),
            TRUTHS[table.truth[row]],
          );
        }
      }
    }
    return [builder.build({ name: trace.name, valued: trace.data.valued })];
  }

  /** Advice for a column that is named after an agent or a node, and not after the state that it has of it. */
  private asArgument(header: string | undefined): string | undefined {
    if (header === undefined) return undefined;
    const atoms = this.model.states
      .filter(({ name, arity, valued }) => valued && arity === 2 && this.produced.has(signature(name, arity)))
      .filter(({ sorts: [key, value] }) => key.kind !== 'any' && isMember(header, key) && isMember(0.5, value))
      .map(({ name }) => formatTerm(makeAtom(name, [header])));
    return atoms.length > 0 ? `Write the whole state in the header. ${header} has ${listed(atoms, 5)}.` : undefined;
  }

  /** A column that names no state is left out with a warning, unless all are. */
  reportUnmatched(hasMatches: boolean, onWarning?: (found: Diagnostic) => void): void {
    const names = [...this.unmatched];
    const states = statesOf(this.model).filter(({ name, arity }) => this.produced.has(signature(name, arity)));
    const own = [...new Set(states.map(({ name }) => name))];
    const namesake = names.find((name) => own.includes(name));
    const guess = namesake
      ? `The model's ${namesake} has other arguments. Write them in the header, as in ${namesake}(ann), or give a column the role argument with --column.`
      : (this.asArgument(names[0]) ?? names.map((name) => didYouMean(name, own)).find(Boolean));
    const suggestion =
      guess ??
      `The model produces ${listed(own, 12) || 'no state'}. Name a column after one: --column 2=${own[0] ?? 'STATE'} renames the second. If ${names[0] ?? 'a column'} is true or false, and a state is its probability, add --chance ${names[0] ?? 'COLUMN'}=STATE.`;
    if (!hasMatches) {
      const has = names.length > 0 ? `They have ${listed(names)}.` : 'They hold only inputs, or nothing.';
      fail('no-matching-state', `The data match no state that the model produces. ${has}`, { suggestion });
    }
    if (names.length > 0)
      onWarning?.(
        warning('unmatched-data', `The fit leaves out ${listed(names)}, for which the model has no state.`, {
          suggestion: guess,
        }),
      );
  }
}
