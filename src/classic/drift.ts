import type { Time } from '../core/time.js';
import type { TraceBuilder } from '../trace/builder.js';

const GREATEST_DRIFT = 1e-6;

/**
 * The classic tool adds floats, so after many steps a time is further off than rounding to the resolution mends:
 * 3000.0000000027 for 3000. Only a file with times of more than 15 digits has such drift; exact ones are left alone.
 */
export function removeDrift(traces: readonly { builder: TraceBuilder; span?: { start: Time; end: Time } }[]): void {
  const columns = traces.flatMap(({ builder }) => builder.timeColumns());
  if (!columns.some((times) => times.some((time) => !isShort(time) && rounded(time, 15) !== time))) return;
  for (const times of columns) for (let i = 0; i < times.length; i++) times[i] = meant(times[i]);
  for (const { span } of traces) if (span) span.end = meant(span.end);
}

function meant(time: Time): Time {
  if (isShort(time)) return time;
  const short = rounded(time, 8);
  return Math.abs(short - time) <= Math.min(Math.abs(time) * 1e-10, GREATEST_DRIFT) ? short : time;
}

/** Spares most times the slower test. */
function isShort(time: Time): boolean {
  return Math.round(time * 1e6) / 1e6 === time;
}

function rounded(time: Time, digits: number): Time {
  return Number(time.toPrecision(digits));
}
