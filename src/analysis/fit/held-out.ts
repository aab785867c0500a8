import { fail } from '../../core/diagnostic.js';
import { didYouMean } from '../../core/suggest.js';
import { listed } from '../../core/text.js';
import type { Observation } from './likelihood.js';
import type { FitOptions } from './options.js';
import type { FitSetup, Unit } from './setup.js';

export interface Split {
  readonly fitted: readonly Unit[];
  readonly heldOut: readonly Unit[];
}

function splitBy(
  units: readonly Unit[],
  heldIn: (unit: Unit, place: number) => (observation: Observation) => boolean,
): Split {
  const [fitted, heldOut] = [false, true].map((isHeld) =>
    units
      .map((unit, place) => {
        const test = heldIn(unit, place);
        return {
          ...unit,
          observations: unit.observations.filter((each) => (each.time !== undefined && test(each)) === isHeld),
        };
      })
      .filter(({ observations }) => observations.length > 0),
  );
  return { fitted, heldOut };
}

export function heldOutSplit(units: readonly Unit[], { holdOut = [], holdOutAfter }: FitOptions): Split {
  const names = units.flatMap(({ participant }) => participant ?? []);
  for (const name of holdOut.filter((each) => !names.includes(each))) {
    fail('unknown-participant', `The data have no participant ${name}.`, {
      suggestion:
        didYouMean(name, names) ??
        (names.length > 0 ? `They have ${listed(names)}.` : 'To hold out times, use --hold-out-after.'),
    });
  }
  const isLate = ({ time = -Infinity }: Observation): boolean => time > (holdOutAfter ?? Infinity);
  if (holdOutAfter !== undefined && !units.some(({ observations }) => observations.some(isLate))) {
    fail('bad-design', `There is no observation after time ${holdOutAfter} to hold out.`);
  }
  const split = splitBy(
    units,
    ({ participant }) =>
      (each) =>
        holdOut.some((name) => name === participant) || isLate(each),
  );
  return split.fitted.length > 0
    ? split
    : fail('bad-design', 'All the observations are held out, and none is left to fit.');
}

/** Whole participants are held out if they are enough and have no parameters of their own; otherwise stretches of time. */
export function foldsOf(
  { own }: FitSetup,
  units: readonly Unit[],
  count: number,
): { by: 'participant' | 'time'; splits: Split[] } {
  const by =
    own.length === 0 && units.filter(({ participant }) => participant !== undefined).length >= count
      ? 'participant'
      : 'time';
  const splits = Array.from({ length: count }, (_, fold) =>
    splitBy(units, ({ observations }, place) => {
      if (by === 'participant') return () => place % count === fold;
      const times = [...new Set(observations.map(({ time }) => time))].sort((a = 0, b = 0) => a - b);
      const held = new Set(times.filter((_, rank) => Math.floor((rank * count) / times.length) === fold));
      return ({ time }) => held.has(time);
    }),
  );
  if (splits.some(({ heldOut }) => heldOut.length === 0))
    fail('bad-design', `The data have too few times or participants for ${count} folds.`);
  return { by, splits };
}
