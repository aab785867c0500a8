import { FIRST_SYMBOL, type Code } from '../../core/term-table.js';
import type { MemberGoal } from '../logic/goal.js';
import { isKnown, valuesOfDomain, type Var } from '../logic/value.js';
import type { Limit } from '../plan/limits.js';
import type { Planned } from '../plan/step.js';
import { Membership, membersOfDomain, withinExpansion } from './domains.js';
import type { Machine, Step } from './machine.js';
import { compileLimits, gridOf } from './limits.js';
import { compileValue } from './values.js';

/** Tests a value against a sort or, for a variable that nothing else binds, goes through the sort. */
export function compileMember(
  { value, domain }: MemberGoal,
  { bound, limits }: Planned,
  machine: Machine,
  next: Step,
): Step {
  if (value.kind !== 'variable' || isKnown(value, bound)) {
    if (value.kind === 'variable' && domain.kind === 'any') return next;
    const [members, known] = [new Membership(domain, machine), compileValue(value, machine)];
    return () => members.has(known.read()) && next();
  }
  const { variable } = value;
  if (domain.kind === 'range') {
    const own: Limit[] = [
      { side: 'low', of: 'number', value: domain.low },
      { side: 'high', of: 'number', value: domain.high },
    ];
    const members = new Membership(domain, machine);
    return count(
      variable,
      [...own, ...(limits ?? [])],
      machine,
      () => members.has(machine.slots[variable.id]) && next(),
    );
  }
  if (domain.kind === 'integer' || domain.kind === 'interval') return count(variable, limits ?? [], machine, next);
  const isFixed = valuesOfDomain(domain).every(({ kind }) => kind === 'code');
  let members: readonly Code[] | undefined;
  return each(
    variable,
    () => (members = (isFixed && members) || membersOfDomain(domain, variable, machine)),
    machine,
    next,
  );
}

function each({ id }: Var, members: () => readonly Code[], machine: Machine, next: Step): Step {
  const { zone, slots } = machine;
  const saved = zone.copy();
  return () => {
    zone.save(saved);
    for (const member of members()) {
      slots[id] = member;
      machine.meter.work++;
      if (next()) return true;
      zone.restore(saved);
    }
    return false;
  };
}

/** Goes through the integers, or the pieces, that the limits leave. */
function count(counter: Var, limits: readonly Limit[], machine: Machine, next: Step): Step {
  const { zone, slots } = machine;
  const grid = gridOf(counter, machine);
  const narrow = compileLimits(limits, grid, machine);
  const [window, saved] = [{ low: 0, high: 0 }, zone.copy()];
  return () => {
    narrow(window);
    const isCounted = counter.grid !== 'pieces';
    // A limit that is absent, or no number, leaves no integer.
    if (isCounted && !(window.high - window.low < FIRST_SYMBOL)) return false;
    zone.save(saved);
    for (let number = grid.firstFrom(window.low), done = 0; grid.timeOf(number) <= window.high; number++) {
      if (isCounted) withinExpansion(++done, counter, machine);
      slots[counter.id] = number;
      machine.meter.work++;
      if (next()) return true;
      zone.restore(saved);
    }
    return false;
  };
}
