import { EMPTY_CELL, FAULT, FaultRead, type Column, type RowRanges } from '../store/column.js';
import type { RunContext } from './context.js';
import type { Element, TableRows } from './goal.js';
import type { Writer } from './writer.js';

/** Reads a column at a position. If nothing is there it rejects the present solution, or else gives NaN. */
export function writeElement(
  out: Writer,
  { column, isNumber, state }: Element,
  at: string,
  rejects: boolean = true,
): string {
  const of = ({ support }: RunContext): Column => support.runtime.columns[column];
  const [form, hasGaps, hasFaults, hasNames] = (['form', 'hasGaps', 'hasFaults', 'hasNames'] as const).map((trait) =>
    out.observed((run) => of(run)[trait]),
  );
  const data = out.linked((run) => of(run).data);
  const firstValue = (): string => {
    // A burst is written for the one address that such a column holds.
    const isAddress = ({ data }: Column): boolean => data instanceof Int32Array && data[0] >= 0;
    const isKnown = out.keepsVariables && form === 'constant' && out.observed((run) => isAddress(of(run)));
    return isKnown ? String(out.observed((run) => of(run).data[0])) : out.field(`${data}[0]`);
  };
  const first = form === 'varied' ? undefined : firstValue();
  const stored = form === 'counting' ? `(${first} + ${at}) | 0` : (first ?? `${out.field(data)}[${at}]`);
  const variable = state && out.variables.get(state)?.read;
  if (variable) out.rejectIf(`${at} === ${EMPTY_CELL}`);
  const name = out.constant(variable ?? stored);
  if (hasGaps && rejects) out.rejectIf(`${name} !== ${name}`);
  if (hasFaults) out.line(`if (${name} === ${FAULT}) throw new ${out.object(FaultRead)}();`);
  if (isNumber || !hasNames) out.numbers.add(name);
  return name;
}

/**
 * A call whose result each row keeps until its argument changes. Two of the three exponentials in a logistic function
 * depend only on parameters, which may adapt but mostly do not.
 */
export function writeKept(out: Writer, callee: string, operand: string): string {
  if (!out.outerRow) return `${callee}(${operand})`;
  const { table, name } = out.outerRow;
  const kept = out.field(
    out.linked(({ support }) => new Float64Array(2 * support.runtime.ranges[table].first.at(-1)!).fill(NaN)),
  );
  const [argument, at] = [out.constant(operand), out.constant(`${name} << 1`)];
  out.line(`if (${argument} !== ${kept}[${at}]) ${kept}[${at} | 1] = ${callee}(${kept}[${at}] = ${argument});`);
  return out.constant(`${kept}[${at} | 1]`);
}

/** Goes through the rows that belong to the present row above. An ordered table goes from `from` to `to`. */
export function writeRows(out: Writer, { table, row, above, isOrdered }: TableRows): void {
  const of = ({ support }: RunContext): RowRanges => support.runtime.ranges[table];
  const array = (name: 'first' | 'faults' | 'order'): string => out.field(out.linked((run) => of(run)[name]));
  const parent = above ? out.names.get(above)! : '0';
  if (out.observed((run) => of(run).faults !== undefined))
    out.line(`if (${array('faults')}[${parent}] > 0) throw new ${out.object(FaultRead)}();`);
  // A single row that a parameter switches on or off is looked for, so that the same code serves both settings.
  const isSwitch = ({ form, first }: RowRanges): boolean => form !== 'any' && first.length <= 2;
  const isHot = out.keepsVariables;
  const form = out.observed((run) => (!isHot && isSwitch(of(run)) ? 'switch' : of(run).form));
  if (form === 'switch') out.rejectIf(`${out.field(`${out.linked((run) => of(run).first)}[1]`)} === 0`);
  if (form === 'none') out.line(out.reject);
  if (form !== 'any') return void out.names.set(row, parent);
  const [counter, end] = [out.fresh('i'), out.fresh('e')];
  const range = isOrdered ? ['from', 'to'] : [`${array('first')}[${parent}]`, `${array('first')}[${parent} + 1]`];
  out.loop(`let ${counter} = ${range[0]}, ${end} = ${range[1]}; ${counter} < ${end}; ${counter}++`, {
    table,
    name: counter,
  });
  out.names.set(row, isOrdered ? out.constant(`${array('order')}[${counter}]`) : counter);
}
