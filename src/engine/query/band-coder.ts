import { FIRST_SYMBOL, indexOfCode } from '../../core/term-table.js';
import { BandIndex } from '../store/band-index.js';
import type { Coder } from './coder.js';
import type { Value } from './goal.js';
import type { Step } from './plan.js';

/** Goes through the bindings that lie within the step's ranges. They are indexed once in a call, when first needed. */
export function followBand(coder: Coder, { steps, slots, axes }: Step & { kind: 'band' }): void {
  const { out, values } = coder;
  const width = axes.length + slots.length;
  const index = out.linked(() => new BandIndex(axes.length, width));
  const isIndexed = out.flag();
  // What is no number must not be refused here, ahead of the conditions that may guard it. The index lets it pass.
  const numberOf = (value: Value, isExact = false): string => {
    if (value.kind === 'code' || value.kind === 'builtin') return values.unchecked(value);
    const name = out.constant(values.unchecked(value));
    return `(${name} < ${FIRST_SYMBOL} ? ${name} : ${isExact ? `${out.object(indexOfCode)}(${name})` : 'NaN'})`;
  };

  out.line(`if (!${isIndexed}) { ${isIndexed} = true; ${index}.clear();`);
  out.block(() => {
    coder.follow(steps);
    const coordinates = axes.map(({ coordinate, isExact }) => out.constant(numberOf(coordinate, isExact)));
    coder.gather(`${index}.records`, [...coordinates, ...slots.map((slot) => out.names.get(slot)!)]);
  });
  out.line('}');

  axes.forEach(({ centre, below, above, period, isExact }, axis) => {
    out.line(
      `${index}.limit(${axis}, ${[centre, below, above, period].map((value) => numberOf(value, isExact)).join(', ')});`,
    );
  });
  out.line(`${index}.search();`);
  const [records, found, count] = ['records.data', 'found.data', 'found.length'].map((field) =>
    out.constant(`${index}.${field}`),
  );
  const counter = out.fresh('i');
  out.loop(`let ${counter} = 0; ${counter} < ${count}; ${counter}++`);
  const at = out.constant(`${found}[${counter}]`);
  slots.forEach((slot, i) => out.names.set(slot, out.constant(`${records}[${at} + ${axes.length + i}]`)));
}
