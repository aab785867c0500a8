import { all, equation, freeSlots, isConstant, isPattern, mapAction, mapOperands } from '../query/goal.js';
import type { Action, Conjunction, Goal, Part, Slot, TableRows, Value } from '../query/goal.js';
import { isNumeric } from '../query/value-coder.js';
import { boundBy, type Steadiness } from './binding.js';
import { VALUES } from './field.js';
import { groupsOf, isBanded, withValuesApart, type Group } from './groups.js';
import { SteadyTable, type Use } from './table.js';

/** The tables whose rows are at hand at some place in the code, with all those above them. */
export type Place = readonly SteadyTable[];

/** What is left of a conjunction for each step. */
export interface Staged {
  readonly goal: Conjunction;
  readonly place: Place;
  /** The tables that it goes through that can have several rows. */
  readonly ranging: readonly { readonly table: SteadyTable; readonly slots: readonly Slot[] }[];
  /** Each combination of their rows gives at most one binding, and no other gives the same. */
  readonly isDistinct: boolean;
}

/** Hands out the numbers of the tables and columns of all kernels. */
export class Numbering {
  tables = 0;
  columns = VALUES + 1;
}

/** Moves all that is steady in one rule into tables, and leaves goals and values that read their columns. */
export class Staging {
  readonly root: SteadyTable;
  private readonly homes = new Map<Slot, SteadyTable>();

  /** In a recursion each row must be run by itself, so everything hangs under one table. */
  constructor(
    private readonly steadiness: Steadiness,
    private readonly numbering: Numbering,
    private readonly isRecursive: boolean,
    private readonly prefersBands: boolean,
  ) {
    this.root = new SteadyTable(numbering.tables++);
  }

  /** `after` is what is worked out for each solution, and `named` are the slots that tell solutions apart. */
  conjunction(written: Conjunction, outer: Place, after: readonly Part[] = [], named?: readonly Slot[]): Staged {
    const hasBand = isBanded(written, this.steadiness);
    const isByBand = hasBand && this.prefersBands;
    const { goals, locals } = isByBand ? withValuesApart(written) : written;
    for (const local of locals) this.homes.delete(local);
    const above = this.tableFor([...goals, ...after], outer);
    const isSteadyOutside = (slot: Slot): boolean => this.homes.has(slot) && above.isUnder(this.homes.get(slot)!);
    const skeleton = this.steadiness.skeletonOf(goals, locals, isSteadyOutside);
    const groups = groupsOf(skeleton, {
      rest: [...goals.filter((goal) => !skeleton.goals.includes(goal)), ...after],
      isSteadyOutside,
      isSteady: (part) =>
        this.steadiness.isSteady(part, (slot) => skeleton.steady.includes(slot) || isSteadyOutside(slot)),
      isByBand,
      apart: this.isRecursive ? 'none' : named ? 'one' : 'any',
    });
    const tables = groups.map((group) => this.addTable(group, group.isInner ? above : this.root, hasBand && !isByBand));
    const place = [...outer, ...tables];
    const rest = goals.filter((goal) => !groups.some((group) => group.goals.includes(goal)));
    const changing = locals.filter((slot) => !this.homes.has(slot));
    const unnamed = locals.filter((slot) => !named?.includes(slot));
    const rows = tables.map((table, i) => this.rowsOf(table, groups[i]));
    const staged = all(
      [...rows, ...rest.map((goal) => this.leftOf(goal, place))],
      [...rows.map(({ row }) => row), ...changing],
    );
    return {
      goal: this.binding(staged, rest.flatMap((goal) => this.patternsIn(goal)).flatMap(freeSlots), place),
      place,
      ranging: groups.flatMap(({ isSingle, steady }, i) => (isSingle ? [] : [{ table: tables[i], slots: steady }])),
      isDistinct:
        boundBy(rest, changing, 'single').size === changing.length &&
        boundBy(goals, unnamed, 'single').size === unnamed.length,
    };
  }

  value(value: Value, place: Place, use: Use = 'value'): Value {
    if (isConstant(value)) return value;
    const home = this.homeOf(value, place);
    if (home) return this.column(value, home, use);
    switch (value.kind) {
      case 'under': {
        const inner = this.conjunction(value.goal, place, [value.value]);
        const otherwise = value.otherwise && this.value(value.otherwise, place);
        return { kind: 'under', goal: inner.goal, value: this.value(value.value, inner.place), otherwise };
      }
      case 'aggregate':
        return this.aggregate(value, place);
      case 'if': {
        const [then, otherwise] = [value.then, value.otherwise].map((branch) => this.value(branch, place));
        return { kind: 'if', condition: this.goal(value.condition, place), then, otherwise };
      }
      default: {
        const inner: Use = value.kind === 'builtin' ? 'operand' : value.kind === 'element' ? 'read' : 'value';
        return mapOperands(value, (operand) => this.value(operand as Value, place, inner));
      }
    }
  }

  action(action: Action, place: Place): Action {
    switch (action.kind) {
      case 'effect':
        return { ...action, args: action.args.map((arg, i) => this.value(arg, place, i === 0 ? 'write' : 'value')) };
      case 'sequence':
        return { ...action, actions: action.actions.map((part) => this.action(part, place)) };
      case 'each': {
        const inner = this.conjunction(action.goal, place, partsOf(action.action));
        // Draws are keyed by the variables.
        const goal = this.binding(
          inner.goal,
          action.goal.locals.filter(({ name }) => name !== undefined),
          inner.place,
        );
        return { kind: 'each', goal, action: this.action(action.action, inner.place) };
      }
      case 'if': {
        const [then, otherwise] = [action.then, action.otherwise].map((branch) => this.action(branch, place));
        return { kind: 'if', condition: this.goal(action.condition, place), then, otherwise };
      }
      case 'choice': {
        const options = action.options.map((option) => ({
          weight: this.value(option.weight, place),
          action: this.action(option.action, place),
        }));
        return { ...action, options };
      }
    }
  }

  private goal(goal: Goal, place: Place): Goal {
    return this.conjunction(goal.kind === 'all' ? goal : all([goal]), place).goal;
  }

  /** A goal that the tables do not settle. */
  private leftOf(goal: Goal, place: Place): Goal {
    if (goal.kind === 'all') return this.goal(goal, place);
    const patterns = this.patternsIn(goal);
    return mapOperands(goal, (operand) => {
      if (goal.kind === 'any' || goal.kind === 'none') return this.goal(operand as Goal, place);
      return patterns.includes(operand as Value) ? operand : this.value(operand as Value, place);
    });
  }

  /** What must stay a pattern, so that it can bind. */
  private patternsIn(goal: Goal): readonly Value[] {
    if (goal.kind === 'lookup') return goal.args;
    if (goal.kind !== 'compare' || goal.operator !== '=') return [];
    return [goal.left, goal.right].filter((side) => side.kind === 'compound' && isPattern(side));
  }

  /** The same conjunction, in which those of some slots that are steady are bound again, from their columns. */
  private binding({ goals, locals }: Conjunction, slots: readonly Slot[], place: Place): Conjunction {
    const steady = [...new Set(slots)].filter((slot) => this.homes.has(slot) && !locals.includes(slot));
    return all([...goals, ...steady.map((slot) => equation(slot, this.value(slot, place)))], [...locals, ...steady]);
  }

  private aggregate({ operator, over, goal, value, span }: Value & { kind: 'aggregate' }, place: Place): Value {
    const inner = this.conjunction(goal, place, [value], over);
    const lastRanging = over.findLastIndex((slot) => inner.ranging[0]?.slots.includes(slot));
    const needsOrder = operator !== 'count' && operator !== 'min' && operator !== 'max';
    const isInOrder =
      inner.isDistinct && (!needsOrder || over.slice(0, lastRanging + 1).every((slot) => this.homes.has(slot)));
    const wanted = isInOrder ? over.slice(0, operator.startsWith('arg') ? 1 : 0) : over;
    const staged = this.binding(inner.goal, wanted, inner.place);
    const item = this.value(value, inner.place);
    return { kind: 'aggregate', operator, over: wanted, goal: staged, value: item, span, isInOrder };
  }

  /** Of the tables at hand, the last that has the most of the steady slots of some parts. */
  private tableFor(parts: readonly Part[], place: Place): SteadyTable {
    const homes = parts.flatMap(freeSlots).flatMap((slot) => this.homes.get(slot) ?? []);
    const counts = place.map((table) => homes.filter((home) => table.isUnder(home)).length);
    return place[counts.lastIndexOf(Math.max(...counts))];
  }

  /** The highest table in which a steady value can be worked out. */
  private homeOf(value: Value, place: Place): SteadyTable | undefined {
    if (!this.steadiness.isSteady(value, (slot) => this.homes.has(slot))) return undefined;
    if (this.isRecursive) return place[place.length - 1];
    const homes = [this.root, ...freeSlots(value).map((slot) => this.homes.get(slot)!)];
    return homes.find((table) => homes.every((home) => table.isUnder(home)));
  }

  private addTable({ steady, goals }: Group, above: SteadyTable, mayBeBanded: boolean): SteadyTable {
    const table = new SteadyTable(this.numbering.tables++, above, steady, goals, mayBeBanded && above !== this.root);
    for (const slot of steady) this.homes.set(slot, table);
    return table;
  }

  private rowsOf({ id, row, above }: SteadyTable, { isSingle }: Group): TableRows {
    const isTop = above === this.root;
    const isOrdered = isTop && this.isRecursive;
    return { kind: 'rows', table: id, row, above: isTop ? undefined : above!.row, isSingle, isOrdered };
  }

  private column(value: Value, table: SteadyTable, wanted: Use): Value {
    const use = wanted === 'operand' && value.kind !== 'builtin' ? 'value' : wanted;
    let column = table.columns.find((known) => known.value === value && known.use === use);
    if (!column) table.columns.push((column = { id: this.numbering.columns++, value, use }));
    const at: Value = table === this.root ? { kind: 'code', code: 0 } : table.row;
    return { kind: 'element', column: column.id, at, isNumber: isNumeric(value) };
  }
}

/** The goals and values of an action. */
export function partsOf(action: Action): Part[] {
  const parts: Part[] = [];
  mapAction(action, (part) => (parts.push(part), part));
  return parts;
}
