import type { Code } from '../../core/term-table.js';
import { Pieces } from '../data/grid.js';
import { mergeTimes } from '../data/merge-times.js';
import type { Relation } from '../data/relation.js';
import type { WorldTrace, World } from '../data/world.js';
import type { AtomGoal } from '../logic/goal.js';
import { valuesOfDomain, type Value, type Var } from '../logic/value.js';
import { Membership } from './domains.js';
import { Machine, type Environment } from './machine.js';
import { compileMatcher, compoundMatcher, type Matcher } from './values.js';

export function runsOf(trace: Value, world: World): readonly WorldTrace[] {
  const named = trace.kind === 'code' ? world.run(trace.code) : undefined;
  return named ? [named] : world.runs;
}

/** Calls `visit` with each row that an atom of a formula can be about, under any binding, until it gives true. */
export function someMentionedRow(
  atom: AtomGoal,
  machine: Machine,
  visit: (relation: Relation, row: number) => boolean,
): boolean {
  const seen = new Set<Var>();
  const matchers = atom.args.map((arg) => looseMatcher(arg, seen, machine));
  return runsOf(atom.moment.trace, machine.world).some((run) => {
    const relation = run.relation(atom.name, atom.args.length);
    if (!relation) return false;
    const { columns, length } = relation;
    for (let row = 0; row < length; row++) {
      let i = 0;
      while (i < matchers.length && matchers[i](columns[i][row])) i++;
      if (i === matchers.length && visit(relation, row)) return true;
    }
    return false;
  });
}

/** A variable matches the members of its sort, and what is computed matches anything. */
function looseMatcher(value: Value, seen: Set<Var>, machine: Machine): Matcher {
  if (value.kind === 'compound') {
    return compoundMatcher(
      value.functor,
      value.args.map((arg) => looseMatcher(arg, seen, machine)),
      machine.world.terms,
    );
  }
  if (value.kind === 'code') return (code) => code === value.code;
  if (value.kind !== 'variable') return () => true;
  const matches = compileMatcher(value, seen, machine);
  const members = membershipOf(value.variable, machine);
  return members ? (code) => members.has(code) && matches(code) : matches;
}

/** Nothing for a sort that depends on other variables, or on the pieces. */
function membershipOf({ domain }: Var, machine: Machine): Membership | undefined {
  const isFixed = domain && domain.kind !== 'interval' && valuesOfDomain(domain).every(({ kind }) => kind === 'code');
  return isFixed ? new Membership(domain, machine) : undefined;
}

/** Whether an atom can be about every row, which is the usual case and quick to tell. */
function mentionsAll({ args }: AtomGoal, { columns, length }: Relation, machine: Machine): boolean {
  const variables = args.flatMap((arg) => (arg.kind === 'variable' ? [arg.variable] : []));
  if (new Set(variables).size < args.length) return false;
  return variables.every((each, i) => membershipOf(each, machine)?.hasAll(columns[i], length) ?? true);
}

export function mentions(atom: AtomGoal, of: Var): boolean {
  const holds = (value: Value): boolean =>
    value.kind === 'compound' ? value.args.some(holds) : value.kind === 'variable' && value.variable === of;
  return atom.args.some(holds);
}

/** The terms that stand where a variable does in these atoms, at any time. */
export function termsInPlaceOf(of: Var, atoms: readonly AtomGoal[], environment: Environment): Code[] {
  const machine = new Machine(environment);
  const found = new Set<Code>();
  for (const atom of atoms) someMentionedRow(atom, machine, () => !found.add(machine.slots[of.id]));
  return [...found].sort((a, b) => environment.world.terms.compare(a, b));
}

/** The classic sort `interval`: time is cut wherever an atom that the property can mention changes. */
export function piecesOf(atoms: readonly AtomGoal[], environment: Environment): Pieces {
  const { world } = environment;
  const machine = new Machine(environment);
  const whole = new Set<Relation>();
  const marks = new Map<Relation, Uint8Array>();
  for (const atom of new Map(atoms.map((each) => [keyOf(each), each])).values()) {
    const relations = runsOf(atom.moment.trace, world).flatMap(
      (run) => run.relation(atom.name, atom.args.length) ?? [],
    );
    if (relations.every((relation) => whole.has(relation) || mentionsAll(atom, relation, machine))) {
      for (const relation of relations) whole.add(relation);
      continue;
    }
    for (const relation of relations) if (!marks.has(relation)) marks.set(relation, new Uint8Array(relation.length));
    someMentionedRow(atom, machine, (relation, row) => !((marks.get(relation) as Uint8Array)[row] = 1));
  }
  const runs =
    atoms.length === 0 ? world.runs : [...new Set(atoms.flatMap(({ moment }) => runsOf(moment.trace, world)))];
  const spans = [runs.map(({ trace }) => trace.start), runs.map(({ trace }) => trace.end)].map((times) =>
    Float64Array.from(times),
  );
  const cuts = [
    ...[...whole].flatMap(({ start, end, length }) => [start.subarray(0, length), end.subarray(0, length)]),
    ...[...marks].flatMap(([{ start, end }, marked]) => [picked(start, marked), picked(end, marked)]),
  ];
  return new Pieces(mergeTimes([...spans, ...cuts], world.start, world.end));
}

function keyOf({ name, args, moment }: AtomGoal): string {
  const textOf = (value: Value): string => {
    if (value.kind === 'compound') return `${value.functor}(${value.args.map(textOf)})`;
    return value.kind === 'code' ? String(value.code) : value.kind === 'variable' ? `#${value.variable.id}` : '_';
  };
  return `${[moment.trace, ...args].map(textOf)} ${name}`;
}

function picked(column: Float64Array, marked: Uint8Array): Float64Array {
  const times = new Float64Array(marked.length);
  let length = 0;
  for (let row = 0; row < marked.length; row++) if (marked[row]) times[length++] = column[row];
  return times.subarray(0, length);
}
