import { formatTerm } from '../../core/term.js';
import { countIntervals } from '../../trace/queries.js';
import { textTimeline } from '../../trace/text-timeline.js';
import type { Trace } from '../../trace/trace.js';
import { counted, paint, print, terminalWidth } from '../output.js';

/** `time 0 to 50, seed 1, 3 states, 120 intervals` */
export function describeRun(trace: Trace): string {
  const states = trace.data.tables.filter((table) => table.length > 0).length;
  const counts = [counted(states, 'state'), counted(countIntervals(trace), 'interval')];
  return [`time ${trace.start} to ${trace.end}`, `seed ${trace.data.seed}`, ...counts].join(', ');
}

/** What `run` shows of one run when it writes no file. */
export function printRun(trace: Trace, path: string, position: number): void {
  if (position > 0) print();
  print(`${paint('bold', trace.name === undefined ? path : `${path}, ${trace.name}`)}: ${describeRun(trace)}`);
  const settings = Object.entries(trace.data.replay?.settings ?? {});
  if (settings.length > 0)
    print(`with ${settings.map(([name, value]) => `${name} = ${formatTerm(value)}`).join(', ')}`);
  print();
  const options = { width: terminalWidth(), advice: ': choose with --only' };
  print(countIntervals(trace) > 0 ? textTimeline(trace, options).trimEnd() : 'No atom was recorded.');
}
